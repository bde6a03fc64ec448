//! Testing a Python project with pytest: a whole suite, or one test on many texts of its file.

mod replay;
mod suite;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use include_dir::{Dir, include_dir};
use reprise_process::Output;

pub(crate) use replay::PytestPlayer;
pub(crate) use suite::PytestSuite;

use crate::workspace::Workspace;
use crate::{Error, Setup};

static WORKER: Dir = include_dir!("$CARGO_MANIFEST_DIR/python");

/// How to start pytest in a copy of a project, with our plugins within its reach.
struct Pytest {
    python: PathBuf,
    worker: PathBuf,
    /// Where the targets' packages lie, so that the copy is imported and no installed version.
    import_roots: Vec<PathBuf>,
    paths: Vec<String>,
}

impl Pytest {
    /// Runs the tests in `paths`, with the packages of `files` taken from the copy.
    fn new<'a>(
        setup: &Setup,
        files: impl Iterator<Item = &'a str>,
        paths: Vec<String>,
    ) -> Result<Self, Error> {
        let root = setup.root()?;
        let packages = files.filter_map(|file| import_root(&root, Path::new(file)));
        Ok(Self {
            import_roots: packages
                .chain(root.join("src").is_dir().then(|| "src".into()))
                .collect(),
            python: interpreter(&root),
            worker: unpack_worker()?,
            paths,
        })
    }

    fn check_installed(&self, output: &Output) -> Result<(), Error> {
        if output.stderr_text().contains("No module named pytest") {
            let python = self.python.display();
            return Err(Error::Setup(format!(
                "{python} has no pytest; install it, or activate the project's environment"
            )));
        }
        Ok(())
    }

    /// The interpreter with `entry` as its first arguments, then pytest's.
    fn command(&self, workspace: &Workspace, entry: &[&str]) -> Result<Command, Error> {
        let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let inherited =
            std::env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
        let roots = self
            .import_roots
            .iter()
            .map(|root| workspace.root().join(root));
        let path = std::env::join_paths(roots.chain(inherited).chain([self.worker.clone()]))
            .map_err(|error| Error::Setup(format!("cannot make a PYTHONPATH: {error}")))?;
        let mut command = workspace.command(&self.python);
        command
            .env("PYTHONPATH", path)
            .env("PYTHONHASHSEED", "0")
            .env_remove("PYTHONDONTWRITEBYTECODE");
        command.args(entry).args([
            "-q",
            "--tb=short",
            "--maxfail=0",
            "--continue-on-collection-errors",
        ]);
        command
            .args(["-p", "no:randomly", "--rootdir", "."])
            .args(&self.paths);
        Ok(command)
    }
}

/// The active environment's interpreter, else that of an environment in the project, else the PATH's.
fn interpreter(project: &Path) -> PathBuf {
    let active = std::env::var_os("VIRTUAL_ENV").map(PathBuf::from);
    let environments = active
        .into_iter()
        .chain([".venv", "venv", "env"].map(|name| project.join(name)));
    let mut interpreters = environments.map(|environment| environment.join("bin/python"));
    interpreters
        .find(|python| python.is_file())
        .unwrap_or_else(|| "python3".into())
}

/// The folder above the outermost package around a file, if the file is in a package.
fn import_root(project: &Path, file: &Path) -> Option<PathBuf> {
    let packages = file
        .ancestors()
        .skip(1)
        .take_while(|folder| project.join(folder).join("__init__.py").is_file());
    Some(
        packages
            .last()?
            .parent()
            .unwrap_or(Path::new(".."))
            .to_owned(),
    )
}

fn unpack_worker() -> Result<PathBuf, Error> {
    let contents: Vec<_> = WORKER.files().map(|file| file.contents()).collect();
    let name = format!(
        "pytest-{}",
        &reprise_subject::checksum(contents.concat())[..16]
    );
    reprise_subject::cached("workers", &name, |folder| {
        WORKER
            .files()
            .try_for_each(|file| fs::write(folder.join(file.path()), file.contents()))
            .map_err(Error::at(folder))
    })
}
