//! What git knows of a project. Nothing here writes to it.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::Error;

const LIMIT: Duration = Duration::from_secs(120);

/// A project's working tree beside one commit. Paths are from the project's folder.
pub(super) struct Revision<'a> {
    project: &'a Path,
    commit: String,
}

impl<'a> Revision<'a> {
    pub fn new(project: &'a Path, name: &str) -> Result<Self, Error> {
        let wanted = format!("{name}^{{commit}}");
        let found = git(project, &["rev-parse", "--verify", "--end-of-options", &wanted]).map_err(|cause| {
            Error(format!(
                "git cannot read `{name}` as a revision of {} ({cause}); run this in the project's folder, with enough history fetched",
                project.display()
            ))
        })?;
        let commit = String::from_utf8_lossy(found.trim_ascii()).into_owned();
        Ok(Self { project, commit })
    }

    /// The files that may differ from the commit's, and those that git neither tracks nor ignores.
    pub fn touched(&self) -> Result<Vec<String>, Error> {
        // Unlike `git diff`, this never writes the index.
        let tracked = [
            "diff-index",
            "--name-only",
            "-z",
            "--relative",
            "--no-renames",
            "--ignore-submodules",
            &self.commit,
            "--",
        ];
        let others = ["ls-files", "-z", "--others", "--exclude-standard"];
        Ok([self.paths(&tracked)?, self.paths(&others)?].concat())
    }

    pub fn tracked(&self) -> Result<Vec<String>, Error> {
        self.paths(&["ls-files", "-z"])
    }

    /// Nothing if the commit has no such file.
    pub fn text(&self, path: &str) -> Option<Vec<u8>> {
        git(
            self.project,
            &["cat-file", "blob", &format!("{}:./{path}", self.commit)],
        )
        .ok()
    }

    fn paths(&self, arguments: &[&str]) -> Result<Vec<String>, Error> {
        let listing = git(self.project, arguments).map_err(Error)?;
        let listing = String::from_utf8_lossy(&listing);
        Ok(listing.split_terminator('\0').map(str::to_owned).collect())
    }
}

fn git(project: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let mut git = Command::new("git");
    git.current_dir(project)
        .env("GIT_OPTIONAL_LOCKS", "0")
        .args(arguments);
    let output = reprise_process::run(&mut git, Some(LIMIT))
        .map_err(|error| format!("git did not start: {error}"))?;
    match output.success() {
        true => Ok(output.stdout),
        false => Err(output.stderr_text().trim().to_owned()),
    }
}
