//! The folder for what is fetched or compiled once and used many times.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::Error;

/// `$REPRISE_CACHE`, or `reprise` in the user's cache folder. It may not exist yet.
pub fn cache_dir() -> Result<PathBuf, Error> {
    let chosen = std::env::var_os("REPRISE_CACHE").filter(|path| !path.is_empty());
    let folder = chosen
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("reprise")))
        .ok_or(Error::NoCache)?;
    std::path::absolute(&folder).map_err(Error::at(&folder))
}

/// The cache's folder `section/name`, which `fill` makes if it is missing.
///
/// `fill` works in a temporary folder that is renamed when it succeeds, so an entry is whole or
/// absent. Those who fill one section take turns, so `fill` must not use its own section.
pub fn cached<E: From<Error>>(
    section: &str,
    name: &str,
    fill: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<PathBuf, E> {
    let section = cache_dir()?.join(section);
    let entry = section.join(name);
    if entry.is_dir() {
        return Ok(entry);
    }
    let failed = Error::at(&section);
    fs::create_dir_all(&section).map_err(&failed)?;
    let lock = File::create(section.join(".lock")).map_err(&failed)?;
    lock.lock().map_err(&failed)?;
    if !entry.is_dir() {
        // A fill that was killed has left its draft.
        let draft = section.join(".draft");
        let _ = fs::remove_dir_all(&draft);
        let scratch = fs::create_dir_all(&draft).and_then(|()| tempfile::tempdir_in(&draft));
        let scratch = scratch.map_err(&failed)?;
        fill(scratch.path())?;
        fs::rename(scratch.path(), &entry).map_err(&failed)?;
    }
    Ok(entry)
}
