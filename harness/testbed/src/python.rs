//! Testing a Python project with pytest.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use reprise_process::Output;
use reprise_syntax::Program;

use crate::run::Results;
use crate::runner::{FirstRun, Plain, Prepared, Runner, execute, log};
use crate::workspace::Workspace;
use crate::{Error, Setup, Test, Verdict};

static WORKER: Dir = include_dir!("$CARGO_MANIFEST_DIR/python");

pub(crate) struct Pytest {
    python: PathBuf,
    worker: PathBuf,
    /// Where the targets' packages lie, so that the copy is imported and no installed version.
    import_roots: Vec<PathBuf>,
    paths: Vec<String>,
}

impl Pytest {
    /// Runs the tests in `paths`, with the packages of `files` taken from the copy.
    pub fn new<'a>(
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

    pub fn check_installed(&self, output: &Output) -> Result<(), Error> {
        if output.stderr_text().contains("No module named pytest") {
            let python = self.python.display();
            return Err(Error::Setup(format!(
                "{python} has no pytest; install it, or activate the project's environment"
            )));
        }
        Ok(())
    }

    pub fn prepare(
        setup: &Setup,
        program: &Program,
        workspace: &Workspace,
    ) -> Result<Prepared, Error> {
        let files = program.files().iter().map(|file| file.path.as_str());
        let pytest = Self::new(setup, files, setup.tests.clone())?;
        let (results, output) = pytest.run_chosen(workspace, None, setup.timeout)?;
        pytest.check_installed(&output)?;
        // Statuses from 2 to 4 say that pytest itself gave up; 5 says that it found no test.
        let finished = matches!(output.end, reprise_process::End::Exited(status) if matches!(status.code(), Some(0 | 1 | 5)));
        let only_errors =
            !results.0.is_empty() && results.0.keys().all(|name| !name.contains("::"));
        if !finished || (only_errors && results.failure().is_some()) {
            return Err(Error::Build(log(&output)));
        }
        Ok(Prepared {
            runner: Box::new(pytest),
            first_run: FirstRun::Done(results),
            warnings: Vec::new(),
        })
    }

    /// The interpreter with `entry` as its first arguments, then pytest's.
    pub fn command(&self, workspace: &Workspace, entry: &[&str]) -> Result<Command, Error> {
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

    fn run_chosen(
        &self,
        workspace: &Workspace,
        names: Option<Vec<&str>>,
        limit: Duration,
    ) -> Result<(Results, Output), Error> {
        let (chosen, outcomes) = (
            workspace.beside("chosen.json"),
            workspace.beside("outcomes.jsonl"),
        );
        fs::write(&chosen, serde_json::json!(names).to_string()).map_err(Error::at(&chosen))?;
        fs::write(&outcomes, "").map_err(Error::at(&outcomes))?;
        let mut command = self.command(workspace, &["-m", "pytest", "-p", "reprise_outcome"])?;
        let output = execute(
            command
                .env("REPRISE_CHOSEN", chosen)
                .env("REPRISE_OUTCOMES", &outcomes),
            limit,
        )?;
        let lines = fs::read_to_string(&outcomes).map_err(Error::at(&outcomes))?;
        let mut results = Results::default();
        for [name, outcome, message] in lines
            .lines()
            .filter_map(|line| serde_json::from_str::<[String; 3]>(line).ok())
        {
            match outcome.as_str() {
                "passed" => results.add(name, Verdict::Passed),
                "failed" => results.add(name, Verdict::Failed(message)),
                _ => results.add(name, Verdict::Skipped),
            }
        }
        Ok((results, output))
    }
}

impl Runner for Pytest {
    fn run(&self, workspace: &Workspace, tests: &[&Test], limit: Duration) -> Result<Plain, Error> {
        let names = tests.iter().map(|test| test.name.as_str()).collect();
        let (results, output) = self.run_chosen(workspace, Some(names), limit)?;
        Ok(if results.0.is_empty() && !tests.is_empty() {
            Err(log(&output))
        } else {
            Ok(results)
        })
    }

    fn worker(&self, workspace: &Workspace) -> Result<Option<Command>, Error> {
        self.command(workspace, &["-m", "reprise_worker"]).map(Some)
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
