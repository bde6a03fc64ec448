//! The files beside a manifest, on disk or embedded in the binary.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use walkdir::WalkDir;

use crate::{Error, cached, checksum, checksum_path};

pub(crate) static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../subjects");

/// The folder that a manifest's paths start from.
#[derive(Debug, Clone)]
pub(crate) enum Home {
    Bundled,
    Folder(PathBuf),
}

impl Home {
    pub(crate) fn has(&self, path: &str) -> bool {
        match self {
            Self::Bundled => BUNDLED.contains(path),
            Self::Folder(folder) => folder.join(path).exists(),
        }
    }

    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        match self {
            Self::Bundled => {
                let file = BUNDLED.get_file(path).ok_or_else(|| not_bundled(path))?;
                Ok(file.contents().to_vec())
            }
            Self::Folder(folder) => {
                let path = folder.join(path);
                std::fs::read(&path).map_err(Error::at(&path))
            }
        }
    }

    pub(crate) fn checksum(&self, path: &str) -> Result<String, Error> {
        match (self, BUNDLED.get_file(path)) {
            (Self::Bundled, Some(file)) => Ok(checksum(file.contents())),
            _ => checksum_path(&self.on_disk(path)?),
        }
    }

    /// A real path for `path`. Bundled files are unpacked into the cache.
    pub(crate) fn on_disk(&self, path: &str) -> Result<PathBuf, Error> {
        if let Self::Folder(folder) = self {
            return Ok(folder.join(path));
        }
        let entry = BUNDLED.get_entry(path).ok_or_else(|| not_bundled(path))?;
        let folder = cached("bundled", &version(entry), |draft| {
            let parent = draft.join(entry.path().parent().unwrap_or(Path::new("")));
            std::fs::create_dir_all(parent)
                .and_then(|()| Dir::new("", std::slice::from_ref(entry)).extract(draft))
                .map_err(Error::at(draft))
        })?;
        Ok(folder.join(path))
    }
}

fn not_bundled(path: &str) -> Error {
    Error::Unknown(format!("no file `{path}` is bundled"))
}

fn version(entry: &DirEntry) -> String {
    let content = match entry {
        DirEntry::File(file) => checksum(file.contents()),
        DirEntry::Dir(dir) => dir.entries().iter().map(version).collect(),
    };
    checksum(format!("{}\0{content}", entry.path().display()))
}

/// Whether this names a folder of version control or of caches, which is no part of a subject.
pub fn is_kept_by_tools(name: &OsStr) -> bool {
    [".git", ".hg", ".svn", "__pycache__"]
        .iter()
        .any(|kept| name == *kept)
}

/// The files below `folder`, sorted and relative to it, without those that tools keep there.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_kept_by_tools(entry.file_name())) {
        let entry = entry.map_err(|error| Error::at(folder)(error.into()))?;
        if entry.path().is_file() {
            files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
        }
    }
    Ok(files)
}

/// What an entry of a class path stands for: as for `java`, `DIR/*` is the files in `DIR` that
/// have this extension.
pub fn expand_wildcard(entry: &Path, extension: &str) -> Result<Vec<PathBuf>, Error> {
    if !entry.ends_with("*") {
        return Ok(vec![entry.to_owned()]);
    }
    let listing = entry.with_file_name(".").read_dir();
    let files = listing.map_err(Error::at(entry))?.flatten();
    let mut files: Vec<_> = files.map(|file| file.path()).collect();
    files.retain(|file| {
        let found = file.extension().unwrap_or_default();
        found.eq_ignore_ascii_case(extension) && file.is_file()
    });
    files.sort();
    Ok(files)
}
