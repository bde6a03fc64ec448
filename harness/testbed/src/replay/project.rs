//! The folder of the project that a file belongs to.

use std::fs;
use std::path::{Path, PathBuf};

use reprise_syntax::{Language, TestBody};
use walkdir::WalkDir;

use crate::Error;
use crate::toolchain::{TOOLCHAINS, is_everyones};
use crate::workspace::is_derived;

/// A guessed project is copied several times, so it may hold only this many files and bytes.
const LARGEST_GUESS: (usize, u64) = (100_000, 2 << 30);

/// Guesses the project of `file`, whose links are resolved. A command is written for the current
/// folder, so that comes first for one.
pub fn project_of(
    file: &Path,
    test: Option<&TestBody>,
    has_command: bool,
) -> Result<PathBuf, Error> {
    let folder = file.parent().unwrap_or(file);
    let language = test.map(|test| test.file().language);
    let current = std::env::current_dir().and_then(fs::canonicalize).ok();
    let current = current.filter(|current| file.starts_with(current) && !is_everyones(current));
    let package = match test {
        Some(test) if language == Some(Language::Java) => test.name().namespace.replace('.', "/"),
        _ => String::new(),
    };
    let depth = Path::new(&package).iter().count() * usize::from(folder.ends_with(&package));
    let root = folder
        .ancestors()
        .skip(depth)
        .find(|folder| !folder.join("__init__.py").is_file())
        .unwrap_or(folder);
    let guess = current
        .as_deref()
        .filter(|_| has_command)
        .or_else(|| marked(folder, language?))
        .or_else(|| above_tests(root).filter(|folder| !is_everyones(folder)))
        .or(current
            .as_deref()
            .filter(|_| language == Some(Language::Python)))
        .unwrap_or(root);
    if is_too_large(guess) {
        return Err(Error::Setup(format!(
            "{} would be copied as the project, and holds over 100,000 files or 2 GiB; name the project's folder with --project",
            guess.display()
        )));
    }
    Ok(guess.to_owned())
}

/// The folder around a source file in which to look for the classes that it names.
pub fn sources_around(file: &Path) -> &Path {
    let folder = file.parent().unwrap_or(file);
    let marked = Language::of(file).and_then(|language| marked(folder, language));
    marked
        .or_else(|| folder.ancestors().find_map(above_tests))
        .unwrap_or(folder)
}

fn marked(folder: &Path, language: Language) -> Option<&Path> {
    TOOLCHAINS
        .iter()
        .find_map(|toolchain| toolchain.folder_around(folder, language))
}

/// The project around a folder that is named for tests, or that lies directly in one.
pub(crate) fn above_tests(root: &Path) -> Option<&Path> {
    let is_for_tests = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let name = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        ["test", "tests", "unittests"].contains(&name.as_str())
    };
    let is_layer = |folder: &Path| {
        ["java", "unit", "integration"]
            .iter()
            .any(|name| folder.ends_with(name))
    };
    let above = root
        .ancestors()
        .take(1 + usize::from(is_layer(root)))
        .find(is_for_tests)?
        .parent()?;
    above
        .parent()
        .filter(|_| above.ends_with("src"))
        .or(Some(above))
}

fn is_too_large(folder: &Path) -> bool {
    let is_copied = |entry: &walkdir::DirEntry| {
        let path = entry.path();
        entry.depth() == 0
            || !entry.file_type().is_dir()
            || !(is_derived(path)
                || path.ends_with("node_modules")
                || path.join("pyvenv.cfg").exists())
    };
    let entries = WalkDir::new(folder).into_iter().filter_entry(is_copied);
    let mut bytes = 0;
    entries.flatten().enumerate().any(|(number, entry)| {
        bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        number > LARGEST_GUESS.0 || bytes > LARGEST_GUESS.1
    })
}
