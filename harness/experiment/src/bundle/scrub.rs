//! Strips the user's name, the host's name and the paths of this machine.

use std::fs;
use std::path::{Path, PathBuf};

use regex::{NoExpand, Regex};
use serde_json::Value;
use walkdir::WalkDir;

/// Names that tell nothing of a person or a place, and that are common words too.
const COMMON: [&str; 5] = ["root", "user", "admin", "test", "localhost"];

pub(super) struct Scrubber {
    home: Option<String>,
    /// The longest first, each with what stands in for it.
    paths: Vec<(Regex, String)>,
    names: Vec<(Regex, String)>,
}

/// Rewrites each text in a JSON value, but not the keys.
pub(super) fn map_text(value: &mut Value, change: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| map_text(item, change)),
        Value::Object(table) => table.values_mut().for_each(|item| map_text(item, change)),
        _ => {}
    }
}

fn replace(text: &str, patterns: &[(Regex, String)]) -> String {
    patterns
        .iter()
        .fold(text.to_owned(), |text, (pattern, by)| {
            pattern.replace_all(&text, NoExpand(by)).into_owned()
        })
}

impl Scrubber {
    /// Strips the home folder, and each of `folders` in favour of its label.
    pub(super) fn new(folders: &[(&Path, &str)]) -> Self {
        let home = std::env::var("HOME").ok().filter(|home| home.len() > 1);
        let labelled = folders
            .iter()
            .copied()
            .chain(home.iter().map(|home| (Path::new(home), "HOME")));
        let spellings = labelled.flat_map(|(path, label)| {
            [std::path::absolute(path), fs::canonicalize(path)]
                .map(|path| Some((path.ok()?, label)))
        });
        let mut paths: Vec<_> = spellings
            .flatten()
            .filter(|(path, _)| path.parent().is_some())
            .collect();
        paths.sort_by_key(|(path, _)| std::cmp::Reverse(path.as_os_str().len()));
        let whole = |text: &str| {
            Regex::new(&format!(
                r"\b{{start-half}}{}\b{{end-half}}",
                regex::escape(text)
            ))
            .ok()
        };
        let host = fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
        let users =
            ["USER", "LOGNAME"].map(|name| (std::env::var(name).unwrap_or_default(), "USER"));
        let hosts = [
            host.trim(),
            host.trim().split('.').next().unwrap_or_default(),
        ]
        .map(|name| (name.to_owned(), "HOST"));
        let names = hosts
            .into_iter()
            .chain(users)
            .filter(|(name, _)| !name.is_empty() && !COMMON.contains(&name.as_str()));
        Self {
            paths: paths
                .iter()
                .filter_map(|(path, label)| Some((whole(path.to_str()?)?, format!("/{label}"))))
                .collect(),
            names: names
                .filter_map(|(name, label)| Some((whole(&name)?, label.to_owned())))
                .collect(),
            home,
        }
    }

    pub(super) fn paths(&self, text: &str) -> String {
        replace(text, &self.paths)
    }

    pub(super) fn all(&self, text: &str) -> String {
        replace(&self.paths(text), &self.names)
    }

    /// A binary names the source files that it was built from, for its panic messages.
    pub(super) fn blank_home(&self, binary: &mut [u8]) {
        let Some(home) = &self.home else { return };
        let places: Vec<_> =
            memchr::memmem::find_iter(binary, format!("{home}/").as_bytes()).collect();
        places
            .into_iter()
            .for_each(|at| binary[at + 1..at + home.len()].fill(b'_'));
    }

    /// The files below `folder` in whose name or content something would be stripped.
    pub(super) fn traces_in(&self, folder: &Path) -> Vec<PathBuf> {
        let files = WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let traced = files.filter_map(|entry| {
            let name = entry.path().strip_prefix(folder.parent()?).ok()?;
            let text = format!(
                "{}\n{}",
                name.display(),
                String::from_utf8_lossy(&fs::read(entry.path()).ok()?)
            );
            self.paths
                .iter()
                .chain(&self.names)
                .any(|(pattern, _)| pattern.is_match(&text))
                .then(|| name.to_owned())
        });
        traced.collect()
    }
}
