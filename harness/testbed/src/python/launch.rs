//! How to start pytest in a copy of a project, with our plugins within its reach.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use include_dir::{Dir, include_dir};
use reprise_process::Output;
use serde_json::{Value, json};

use super::events::Events;
use super::{imports, write};
use crate::Error;
use crate::toolchain::Project;
use crate::workspace::Workspace;

static WORKER: Dir = include_dir!("$CARGO_MANIFEST_DIR/python");

#[derive(Clone)]
pub(super) struct Launcher {
    python: PathBuf,
    worker: PathBuf,
    /// The user's own folder, from which nothing may be imported.
    original: PathBuf,
    import_roots: Vec<PathBuf>,
    paths: Vec<String>,
    /// The one test that is wanted, as `reprise_replay.py` reads it.
    test: Option<Value>,
    last: Option<String>,
    /// The functions that are one test each, whatever their cases, and the file that lists them.
    whole: (BTreeSet<String>, PathBuf),
}

impl Launcher {
    pub fn new(project: &Project, copy: &Workspace) -> Result<Self, Error> {
        let (original, replay) = (project.setup.root()?, project.replay);
        let test = replay.and_then(|replay| replay.test).map(|test| {
            let name = test.name();
            json!({
                "file": test.file().path, "lines": test.lines(),
                "classes": name.classes, "function": name.function, "case": name.case,
            })
        });
        let files = project.files.iter().map(|file| file.path.as_str());
        let mut launcher = Self {
            python: interpreter(&original),
            worker: unpack_worker()?,
            import_roots: imports::roots(copy.root(), files),
            paths: match replay {
                Some(replay) => vec![format!("./{}", replay.heir.unwrap_or(replay.file))],
                None => project.setup.tests.clone(),
            },
            whole: (BTreeSet::new(), copy.beside("whole.json")),
            last: project.last.map(str::to_owned),
            original,
            test,
        };
        launcher.take_whole(BTreeSet::new())?;
        Ok(launcher)
    }

    pub fn is_for_one(&self) -> bool {
        self.test.is_some()
    }

    pub fn whole(&self) -> &BTreeSet<String> {
        &self.whole.0
    }

    pub fn take_whole(&mut self, functions: BTreeSet<String>) -> Result<(), Error> {
        write(&self.whole.1, json!(functions).to_string())?;
        self.whole.0 = functions;
        Ok(())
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

    /// A pytest that runs the chosen tests, or all, and leaves [`Events`].
    pub fn plain(&self, copy: &Workspace, chosen: Option<&[&str]>) -> Result<Command, Error> {
        self.pytest(copy, chosen, false)
    }

    /// A pytest that runs the one test for each text that it is sent.
    pub fn serving(&self, copy: &Workspace) -> Result<Command, Error> {
        self.pytest(copy, None, true)
    }

    fn pytest(
        &self,
        copy: &Workspace,
        chosen: Option<&[&str]>,
        serves: bool,
    ) -> Result<Command, Error> {
        let (mut command, list) = (self.python(copy, "pytest")?, copy.beside("chosen.json"));
        write(&list, json!(chosen).to_string())?;
        command.args(["-p", "reprise_outcome"]);
        command
            .env("REPRISE_CHOSEN", list)
            .env("REPRISE_LAST", self.last.as_deref().unwrap_or_default())
            .env("REPRISE_OUTCOMES", Events::start(copy)?);
        if let Some(mut test) = self.test.clone() {
            test["serves"] = serves.into();
            command
                .args(["-p", "reprise_replay"])
                .env("REPRISE_REPLAY", test.to_string());
        }
        Ok(command)
    }

    /// The interpreter on a module that takes pytest's arguments.
    pub fn python(&self, copy: &Workspace, module: &str) -> Result<Command, Error> {
        let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let inherited =
            std::env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
        let roots = self.import_roots.iter().map(|root| copy.root().join(root));
        // Ours comes first, for its `sitecustomize.py`.
        let path = std::env::join_paths(
            [self.worker.clone()]
                .into_iter()
                .chain(roots)
                .chain(inherited),
        )
        .map_err(|error| Error::Setup(format!("cannot make a PYTHONPATH: {error}")))?;
        let mut command = copy.command(&self.python);
        command
            .env("PYTHONPATH", path)
            .env("PYTHONHASHSEED", "0")
            .env("REPRISE_ORIGINAL", &self.original)
            .env("REPRISE_COPY", copy.root())
            .env("REPRISE_WHOLE", &self.whole.1)
            .env_remove("PYTHONDONTWRITEBYTECODE");
        command.args([
            "-m",
            module,
            "-q",
            "--tb=short",
            "--maxfail=0",
            "--continue-on-collection-errors",
        ]);
        command
            .args(["-p", "reprise_options", "--rootdir", "."])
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

fn unpack_worker() -> Result<PathBuf, Error> {
    let contents: Vec<_> = WORKER.files().map(|file| file.contents()).collect();
    let name = format!(
        "pytest-{}",
        &reprise_subject::checksum(contents.concat())[..16]
    );
    reprise_subject::cached("workers", &name, |folder| {
        WORKER
            .files()
            .try_for_each(|file| write(&folder.join(file.path()), file.contents()))
    })
}
