//! The programs that fetch and unpack, and the check of what they bring.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::files::files_below;
use crate::{Error, checksum_path};

pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

/// Runs a program and returns its output.
pub(crate) fn run(command: &mut Command) -> Result<String, Error> {
    let tool = command.get_program().display().to_string();
    let failure = |reason| Error::Tool {
        tool: tool.clone(),
        reason,
    };
    let output = reprise_process::run(command, Some(TIME_LIMIT))
        .map_err(|error| failure(format!("could not be run: {error}")))?;
    if !output.success() {
        let printed = output.stdout_text() + output.stderr_text();
        return Err(failure(format!(
            "failed ({}):\n{}",
            output.end,
            printed.trim()
        )));
    }
    Ok(output.stdout_text().into_owned())
}

/// Refuses a file that has another checksum.
pub(crate) fn verify(path: &Path, sha256: &str) -> Result<(), Error> {
    let found = checksum_path(path)?;
    if found.eq_ignore_ascii_case(sha256) {
        return Ok(());
    }
    Err(Error::Checksum {
        path: path.to_owned(),
        expected: sha256.to_owned(),
        found,
    })
}

/// The file in `folder` that has `mark` in its name, if it has this checksum.
pub(crate) fn downloaded(folder: &Path, mark: &str, sha256: &str) -> Result<PathBuf, Error> {
    let mut files = files_below(folder)?.into_iter();
    let file = files.find(|file| file.to_string_lossy().contains(mark));
    let missing = || Error::Unknown(format!("the download has no `{mark}` file"));
    let path = folder.join(file.ok_or_else(missing)?);
    verify(&path, sha256).map(|()| path)
}
