//! Other code for a test to run on: a git revision of its project, or another folder.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use crate::tool::{execute, log};
use crate::workspace::Workspace;
use crate::{Error, Setup};

/// A copy of that code. The folder of tests is today's, since a test may need a new helper.
#[derive(Debug)]
pub struct Version(Workspace);

impl Version {
    /// `name` is a folder or else a revision, and `file` is the test's, from the project's folder.
    pub fn open(setup: &Setup, name: &OsStr, file: &str) -> Result<Self, Error> {
        let project = setup.root()?;
        let is_for_tests = |folder: &&Path| folder.ends_with("test") || folder.ends_with("tests");
        let tests = Path::new(file)
            .ancestors()
            .find(is_for_tests)
            .unwrap_or(Path::new(file));
        if !Path::new(name).is_dir() {
            return Self::of_revision(setup, &project, name, tests);
        }
        let folder = fs::canonicalize(name).map_err(Error::at(Path::new(name)))?;
        let copy = Workspace::copy(&folder)?;
        let entries = WalkDir::new(project.join(tests)).into_iter();
        for entry in entries
            .filter_entry(|entry| entry.file_name() != "__pycache__")
            .flatten()
        {
            if let (true, Ok(path)) = (
                entry.file_type().is_file(),
                entry.path().strip_prefix(&project),
            ) {
                copy.write(
                    path,
                    &fs::read(entry.path()).map_err(Error::at(entry.path()))?,
                )?;
            }
        }
        Ok(Self(copy))
    }

    /// Files that git does not track stay as they are, since a build may need them.
    fn of_revision(
        setup: &Setup,
        project: &Path,
        name: &OsStr,
        tests: &Path,
    ) -> Result<Self, Error> {
        let git = |arguments: &[&OsStr]| {
            let mut git = Command::new("git");
            git.current_dir(project)
                .env("GIT_OPTIONAL_LOCKS", "0")
                .args(arguments);
            let output = execute(&mut git, setup.timeout)?;
            match output.success() {
                true => Ok(output.stdout),
                false => Err(Error::Setup(format!(
                    "`{}` is no folder, and git cannot read it as a revision of {}: {}",
                    name.display(),
                    project.display(),
                    log(&output)
                ))),
            }
        };
        let words = |text: &'static str| Vec::from_iter(text.split(' ').map(OsStr::new));
        let id = git(&[words("rev-parse --verify --end-of-options"), vec![name]].concat())?;
        let id = OsStr::from_bytes(id.trim_ascii());
        // Unlike `git diff`, this never writes the index.
        let listing =
            words("diff-index --name-status -z --relative --no-renames --ignore-submodules");
        let changes = git(&[listing, vec![id, OsStr::new("--")]].concat())?;
        let (copy, changes) = (
            Workspace::copy(project)?,
            Vec::from_iter(changes.split(|&byte| byte == 0)),
        );
        for [status, path] in changes.as_chunks().0 {
            let path = Path::new(OsStr::from_bytes(path));
            if path.starts_with(tests) || project.join(path).is_symlink() {
                continue;
            } else if *status == b"A" {
                copy.remove(path)?;
                continue;
            }
            let object = [id, OsStr::new(":./"), path.as_os_str()].join(OsStr::new(""));
            copy.write(
                path,
                &git(&[words("cat-file --filters"), vec![&object]].concat())?,
            )?;
        }
        Ok(Self(copy))
    }

    pub(super) fn root(&self) -> &Path {
        self.0.root()
    }
}
