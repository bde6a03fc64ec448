//! The files of a project that are its product, and not its tests or tools.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use reprise_syntax::{Language, Program};
use walkdir::{DirEntry, WalkDir};

use super::MeasureOptions;
use crate::Error;
use crate::change::test_files::{groups_by_file, is_named_as_tests};

const OTHER_FOLDERS: &[&str] = &[
    "__tests__",
    "__mocks__",
    "benches",
    "coverage",
    "dist",
    "testdata",
    "vendor",
    "test",
    "tests",
    "testing",
    "doc",
    "docs",
    "example",
    "examples",
    "bench",
    "benchmark",
    "benchmarks",
    "build",
    "target",
    "node_modules",
];
const OTHER_FILES: [&str; 8] = [
    "setup",
    "conftest",
    "noxfile",
    "versioneer",
    "test",
    "tests",
    "package-info",
    "module-info",
];

/// Paths relative to the project.
pub(crate) fn find(
    project: &Path,
    options: &MeasureOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>, Error> {
    if !project.is_dir() {
        return Err(Error::at(
            project,
            "this is not a folder; give the project's folder",
        ));
    }
    let mut files = Vec::new();
    let whole = [PathBuf::new()];
    for source in if options.sources.is_empty() {
        &whole[..]
    } else {
        &options.sources
    } {
        let entries = WalkDir::new(project.join(source))
            .sort_by_file_name()
            .into_iter();
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || is_product(entry)) {
            let path = entry.map_err(|error| Error(error.to_string()))?.into_path();
            files.extend(
                Language::of(&path)
                    .filter(|_| path.is_file())
                    .map(|language| (language, path)),
            );
        }
    }
    let count = |language| files.iter().filter(|(own, _)| *own == language).count();
    let has_c = count(Language::C) + count(Language::Cpp) > 0;
    // Of those with equally many sources, the first is taken.
    let main = reprise_testbed::tested_languages(project)
        .filter(|&language| count(language) > 0)
        .rev()
        .max_by_key(|&language| count(language));
    let languages = match (&options.test_command, main) {
        (Some(_), _) if has_c => vec![Language::C, Language::Cpp],
        (Some(_), _) => {
            return Err(Error::at(
                project,
                "--test-command is for C and C++, and there are no such sources; other languages need none",
            ));
        }
        (None, None) if has_c => {
            return Err(Error::at(
                project,
                "C needs --test-command, such as \"sh -c 'make -s && ./check {tests}'\"",
            ));
        }
        (None, None) => {
            return Err(Error::at(
                project,
                "found no sources in a language that Reprise knows; name them with --source",
            ));
        }
        (None, Some(language)) => vec![language],
    };
    let mut sources = Vec::new();
    for (_, path) in files
        .iter()
        .filter(|(language, _)| languages.contains(language))
    {
        let relative = path.strip_prefix(project).unwrap_or(path);
        let text = std::fs::read(path).map_err(|error| Error::at(path, error))?;
        match Program::default().add(&relative.to_string_lossy(), text) {
            Ok(()) => sources.push(relative.to_owned()),
            Err(error) => warnings.push(format!("nothing is counted in {error}")),
        }
    }
    Ok(sources)
}

/// The files of tests: those that are named so, and those of these groups.
pub(super) fn of_tests(project: &Path, groups: &BTreeSet<&str>) -> Vec<String> {
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.')
                || name == "node_modules"
                || entry.path().join("pyvenv.cfg").exists())
    };
    let entries = WalkDir::new(project)
        .into_iter()
        .filter_entry(is_own)
        .flatten();
    let code = entries.filter(|entry| Language::of(entry.path()).is_some());
    let files = BTreeSet::from_iter(code.filter_map(|entry| {
        Some(
            entry
                .path()
                .strip_prefix(project)
                .ok()?
                .to_str()?
                .to_owned(),
        )
    }));
    let by_file = groups_by_file(groups, &files);
    let is_of_tests =
        |file: &&String| is_named_as_tests(Path::new(file)) || by_file.contains_key(file.as_str());
    files.iter().filter(is_of_tests).cloned().collect()
}

fn is_product(entry: &DirEntry) -> bool {
    let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    // Below Maven's `src/main`, a folder is a package such as `com/example`.
    let is_package = || {
        path.ancestors()
            .skip(1)
            .take(entry.depth())
            .any(|folder| folder.ends_with("src/main"))
    };
    let is_java_package = || {
        name.starts_with("example")
            && ["com", "org", "net"]
                .iter()
                .any(|domain| path.parent().is_some_and(|parent| parent.ends_with(domain)))
    };
    if entry.file_type().is_dir() {
        let is_other =
            OTHER_FOLDERS.contains(&&*name.to_lowercase()) && !is_package() && !is_java_package();
        !is_other && !name.starts_with('.') && !path.join("pyvenv.cfg").exists()
    } else {
        let is_test =
            is_named_as_tests(path) || [".config", ".d"].iter().any(|end| stem.ends_with(end));
        !OTHER_FILES.contains(&&*stem) && (!is_test || is_package())
    }
}
