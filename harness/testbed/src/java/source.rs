//! A project's Java files, and the folders at which their packages start.

use std::fs;
use std::path::{Path, PathBuf};

use regex::bytes::regex;
use wildmatch::WildMatch;

use crate::Error;
use crate::workspace::files_with_extension;

/// A source file. Its paths are relative to the project.
pub(super) struct Source {
    pub path: PathBuf,
    pub root: PathBuf,
    pub class: String,
    pub text: Vec<u8>,
}

impl Source {
    pub fn all(project: &Path) -> Result<Vec<Self>, Error> {
        let paths = files_with_extension(project, "java")
            .into_iter()
            .filter(|path| !path.ends_with("module-info.java"));
        paths.map(|path| Self::read(project, &path)).collect()
    }

    pub fn uses_junit(&self) -> bool {
        regex!(r"(?-u)\b(org\.junit|junit\.framework)\.").is_match(&self.text)
    }

    /// Its root, and the folder of resources beside that.
    pub fn folders(&self, project: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let resources = Some(self.root.with_file_name("resources"));
        let resources = resources.filter(|folder| project.join(folder).is_dir());
        [self.root.clone()].into_iter().chain(resources)
    }

    fn read(project: &Path, path: &Path) -> Result<Self, Error> {
        let text = fs::read(path).map_err(Error::at(path))?;
        let path = path.strip_prefix(project).unwrap_or(path).to_owned();
        let package = regex!(r"(?m-u)^\s*(?:@\w+\s*)*package\s+([\w.]+)\s*;")
            .captures(&text)
            .map(|found| String::from_utf8_lossy(&found[1]).into_owned());
        let folder = path.parent().unwrap_or(Path::new(""));
        let depth = package
            .iter()
            .filter(|name| folder.ends_with(name.replace('.', "/")))
            .flat_map(|name| name.split('.'));
        let root = folder
            .ancestors()
            .nth(depth.count())
            .unwrap_or(folder)
            .to_owned();
        let name = path.file_stem().unwrap_or_default().display();
        let class = package.map_or(name.to_string(), |package| format!("{package}.{name}"));
        Ok(Self {
            path,
            root,
            class,
            text,
        })
    }

    pub fn is_under_tests(&self) -> bool {
        self.root
            .iter()
            .any(|part| part == "test" || part == "tests")
    }
}

/// Whether one of the globs matches a class, with or without its package. With none, all are chosen.
pub(super) fn is_chosen(class: &str, patterns: &[String]) -> bool {
    let simple = class.rsplit('.').next().unwrap_or_default();
    let mut globs = patterns.iter().map(|pattern| WildMatch::new(pattern));
    patterns.is_empty() || globs.any(|glob| glob.matches(class) || glob.matches(simple))
}
