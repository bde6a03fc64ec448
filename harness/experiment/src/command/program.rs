//! What the words of `run` say of the tool, before it has run.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Says why the words cannot start a program in `folder`, if that can be known yet.
pub(super) fn check(words: &[String], folder: &Path) -> Result<(), String> {
    let name = words
        .first()
        .ok_or("`run` is empty; list the program and its arguments")?;
    Err(match find(name, folder) {
        None if name.contains('{') => return Ok(()),
        Some(path) if is_executable(&path) => return Ok(()),
        Some(_) => format!("`{name}` is not executable; try chmod +x"),
        None if name.contains(' ') => format!(
            "there is no program `{name}`; no shell is involved, so make each argument an item of the list"
        ),
        None if name.contains('/') => format!(
            "there is no program `{name}`; paths start at {}",
            folder.display()
        ),
        None => format!(
            "there is no program `{name}` on the PATH; write `./{name}` for one beside the config"
        ),
    })
}

pub(super) fn find(name: &str, folder: &Path) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(folder.join(name)).filter(|path| path.is_file());
    }
    let search_path = std::env::var_os("PATH")?;
    let mut candidates =
        std::env::split_paths(&search_path).map(|entry| folder.join(entry).join(name));
    candidates.find(|path| is_executable(path))
}

pub(super) fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
