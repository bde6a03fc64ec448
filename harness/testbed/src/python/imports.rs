//! The folders from which a project's packages are imported.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use regex::bytes::Regex;

use crate::workspace::files_with_extension;

/// The folders that hold the packages of `files`, and `src`. With these first on the path, the copy
/// is imported and no installed release.
pub(super) fn roots<'a>(project: &Path, files: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
    let packages: IndexSet<_> = files
        .filter_map(|file| outermost_package(project, Path::new(file)))
        .collect();
    let root = |package| above_namespaces(project, package);
    let src = project.join("src").is_dir().then(|| "src".into());
    Vec::from_iter(
        packages
            .into_iter()
            .map(root)
            .chain(src)
            .collect::<IndexSet<_>>(),
    )
}

fn outermost_package<'a>(project: &Path, file: &'a Path) -> Option<&'a Path> {
    let around = file.ancestors().skip(1);
    around
        .take_while(|folder| project.join(folder).join("__init__.py").is_file())
        .last()
}

/// A namespace package looks like any folder, but the project imports through it. Were it on the
/// path, its `logging` would hide Python's.
fn above_namespaces(project: &Path, mut package: &Path) -> PathBuf {
    let mut sources = None;
    while let Some(around) = package
        .parent()
        .filter(|around| *around != Path::new("src"))
        && let (Some(outer), Some(inner)) = (around.file_name(), package.file_name())
    {
        let [outer, inner] = [outer, inner].map(|name| regex::escape(&name.to_string_lossy()));
        let pattern =
            format!(r"(?m)^\s*(from|import)\s+(\w+\.)*{outer}(\.|\s+import\b.*\b){inner}\b");
        let pattern = Regex::new(&pattern).expect("the names are escaped");
        let imports_it = |file: &PathBuf| fs::read(file).is_ok_and(|text| pattern.is_match(&text));
        if !sources
            .get_or_insert_with(|| files_with_extension(project, "py"))
            .iter()
            .any(imports_it)
        {
            break;
        }
        package = around;
    }
    package.parent().unwrap_or(Path::new("..")).to_owned()
}
