//! One folder for all temporary files of this process, which goes however the process ends.

use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

use tempfile::TempDir;

use crate::registry::registry;

pub(crate) static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Makes `tempfile` work in a new folder, which is removed when the result is dropped, or by the
/// watchdog if this process is killed. Call it once, before any child is started.
pub fn own_scratch() -> io::Result<TempDir> {
    let scratch = tempfile::Builder::new().prefix("reprise-").tempdir()?;
    let folder = FOLDER.get_or_init(|| scratch.path().to_owned());
    tempfile::env::override_temp_dir(folder)
        .map_err(|_| io::Error::other("this process has a scratch folder already"))?;
    registry().start_watchdog()?;
    Ok(scratch)
}
