//! What the user says about a project.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reprise_syntax::Program;

use crate::Error;
use crate::workspace::files_with_extension;

/// A project, the files of it that may change, and how to run its tests.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Setup {
    /// The project's folder, which is only read.
    pub project: PathBuf,
    /// The files that may change, relative to the project.
    pub targets: Vec<PathBuf>,
    /// The libraries of Java sources that are built without Maven. `DIR/*` is every jar in a folder.
    pub class_path: Option<Vec<PathBuf>>,
    /// More options for the JVMs that run tests.
    pub jvm_args: Vec<String>,
    /// A command that builds and tests the project, in place of the built-in ways.
    pub test_command: Option<String>,
    /// The part of the suite to use; all of it if empty. These are globs over test classes in Java,
    /// paths for pytest, and the names of tests for a command.
    pub tests: Vec<String>,
    /// Files to add to the copies of the project, each with its path there.
    pub extra_files: Vec<(PathBuf, Vec<u8>)>,
    /// The longest that the unchanged project may take to build and test. One test gets a tenth.
    pub timeout: Duration,
    /// How many variants can run at once.
    pub jobs: usize,
}

impl Setup {
    /// A setup that finds the rest out from the project.
    pub fn new(
        project: impl Into<PathBuf>,
        targets: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> Self {
        Self {
            project: project.into(),
            targets: targets.into_iter().map(Into::into).collect(),
            class_path: None,
            jvm_args: Vec::new(),
            test_command: None,
            tests: Vec::new(),
            extra_files: Vec::new(),
            timeout: Duration::from_secs(20 * 60),
            jobs: 1,
        }
    }

    /// The project's folder, with links resolved.
    pub(crate) fn root(&self) -> Result<PathBuf, Error> {
        let root = fs::canonicalize(&self.project).map_err(Error::at(&self.project))?;
        if !root.is_dir() {
            return Err(Error::Setup(format!(
                "{} is a file; give the project's folder",
                self.project.display()
            )));
        }
        Ok(root)
    }

    /// The class path with absolute entries, or else the files in `lib` with this extension.
    pub(crate) fn libraries(&self, extension: &str) -> Result<Vec<PathBuf>, Error> {
        let Some(entries) = &self.class_path else {
            return Ok(files_with_extension(&self.root()?.join("lib"), extension));
        };
        let mut libraries = Vec::new();
        for entry in entries.iter().filter(|entry| !entry.as_os_str().is_empty()) {
            let files = std::path::absolute(entry)
                .ok()
                .and_then(|path| reprise_subject::expand_wildcard(&path, extension).ok())
                .filter(|files| files.iter().all(|file| file.exists()));
            libraries.extend(files.ok_or_else(|| {
                let entry = entry.display();
                Error::Setup(format!("{entry} is on the class path but does not exist"))
            })?);
        }
        Ok(libraries)
    }

    /// Reads and parses the targets.
    pub fn program(&self) -> Result<Program, Error> {
        let root = self.root()?;
        let mut program = Program::default();
        for target in &self.targets {
            let path = inside(&root, target)?;
            if program.files().iter().all(|file| file.path != path) {
                program.add(
                    &path,
                    fs::read(root.join(&path)).map_err(Error::at(target))?,
                )?;
            }
        }
        if program.files().is_empty() {
            return Err(Error::Setup("name at least one target file".to_owned()));
        }
        Ok(program)
    }
}

fn inside(root: &Path, target: &Path) -> Result<String, Error> {
    let refuse = |why: &str| Error::Setup(format!("the target {} {why}", target.display()));
    let path = fs::canonicalize(root.join(target)).map_err(|_| {
        refuse(&format!(
            "does not exist; its path starts at the project, {}",
            root.display()
        ))
    })?;
    if path.is_dir() {
        return Err(refuse("is a folder; name the source files in it"));
    }
    let relative = path
        .strip_prefix(root)
        .map_err(|_| refuse("lies outside the project"))?;
    relative
        .to_str()
        .map(str::to_owned)
        .ok_or_else(|| refuse("has a name that is not UTF-8"))
}
