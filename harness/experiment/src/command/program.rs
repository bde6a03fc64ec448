//! What the words of `run` say of the tool, before it has run.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Programs whose first file argument is the real tool.
const INTERPRETERS: [&str; 9] = [
    "sh", "bash", "python", "node", "ruby", "perl", "Rscript", "julia", "java",
];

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

/// The user's own file among the words: the program, or what an interpreter is given.
pub(super) fn own_file(words: &[String], folder: &Path) -> Option<PathBuf> {
    let (program, arguments) = words.split_first()?;
    let name = program.rsplit('/').next().unwrap_or(program);
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let file = if INTERPRETERS.contains(&unversioned) {
        arguments.iter().find(|word| !word.starts_with('-'))
    } else {
        program.contains('/').then_some(program)
    };
    Some(folder.join(file?)).filter(|path| path.is_file())
}

fn find(name: &str, folder: &Path) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(folder.join(name)).filter(|path| path.is_file());
    }
    let search_path = std::env::var_os("PATH")?;
    let mut candidates =
        std::env::split_paths(&search_path).map(|entry| folder.join(entry).join(name));
    candidates.find(|path| is_executable(path))
}

fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
