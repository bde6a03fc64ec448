//! The installed Python.

use std::path::PathBuf;
use std::process::Command;

use crate::Error;

/// The folder of the standard library of the `python3` on the PATH.
pub(crate) fn standard_library() -> Result<PathBuf, Error> {
    let ask = "import sysconfig; print(sysconfig.get_path('stdlib'))";
    let answer = crate::client::run(Command::new("python3").args(["-c", ask]))?;
    Ok(answer.trim().into())
}
