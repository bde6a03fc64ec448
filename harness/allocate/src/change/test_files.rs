//! Files of tests, and the one name under which a runner takes all the tests of such a file.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use reprise_syntax::Language;

/// The endings of the names, without their extension, by which the runners find files of tests.
const ENDINGS: [&str; 6] = ["_test", ".test", ".spec", "Test", "Tests", "TestCase"];

pub(crate) fn is_named_as_tests(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.starts_with("test_") || ENDINGS.iter().any(|end| stem.ends_with(end))
}

/// The groups that are a file, or a Java class with a file of its own, by that file.
pub(crate) fn groups_by_file<'a>(
    groups: &BTreeSet<&'a str>,
    files: &'a BTreeSet<String>,
) -> HashMap<&'a str, &'a str> {
    let group_in = |file: &'a String| {
        let dotted = file
            .strip_suffix(".java")
            .unwrap_or_default()
            .replace('/', ".");
        let classes = dotted.match_indices('.').map(|(at, _)| &dotted[at + 1..]);
        let group = [file, &dotted]
            .into_iter()
            .map(String::as_str)
            .chain(classes)
            .find_map(|name| groups.get(name))?;
        Some((file.as_str(), *group))
    };
    files.iter().filter_map(group_in).collect()
}

/// Nothing where tests are named by their package, as in Go and Rust.
pub(super) fn group_for(file: &str, text: &[u8]) -> Option<String> {
    match Language::of(Path::new(file))? {
        Language::Java => {
            let (text, class) = (
                String::from_utf8_lossy(text),
                Path::new(file).file_stem()?.to_str()?,
            );
            let package = text
                .lines()
                .find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
            Some(package.map_or(class.to_owned(), |(package, _)| {
                format!("{}.{class}", package.trim())
            }))
        }
        Language::Python | Language::JavaScript => Some(file.to_owned()),
        _ => None,
    }
}
