//! The files that a report writes into a results folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use reprise_experiment::{Error, write_atomically};

/// The report's own files. Those of the last report that are not written again are removed, and
/// a user's files beside them are not.
const LIST: &str = "journal/report-files.txt";
const FOLDERS: [&str; 4] = ["observations", "details", "tables", "figures"];

/// A name that is safe in a path, a URL and a LaTeX label.
pub fn file_stem(name: &str) -> String {
    let safe = |c: char| {
        if c.is_alphanumeric() || "-_.".contains(c) {
            c
        } else {
            '-'
        }
    };
    let stem: String = name.trim().chars().map(safe).take(60).collect();
    match stem.trim_matches(['.', '-']) {
        "" => "unnamed".to_owned(),
        stem => stem.to_owned(),
    }
}

pub(crate) struct Outputs {
    folder: PathBuf,
    written: BTreeSet<String>,
    _lock: File,
}

impl Outputs {
    /// Waits for any other report on this folder to end.
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("journal/report.lock");
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        let lock = lock.map_err(|cause| Error::Io { path, cause })?;
        for name in FOLDERS {
            let path = folder.join(name);
            fs::create_dir_all(&path).map_err(|cause| Error::Io { path, cause })?;
        }
        Ok(Self {
            folder: folder.to_owned(),
            written: BTreeSet::new(),
            _lock: lock,
        })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// `folder/name`, numbered if a file of that stem and `extension` has been written.
    pub(crate) fn free_stem(&self, folder: &str, name: &str, extension: &str) -> String {
        let base = format!("{folder}/{}", file_stem(name));
        let mut stems = [base.clone()]
            .into_iter()
            .chain((2..).map(|n| format!("{base}-{n}")));
        stems
            .find(|stem| !self.written.contains(&format!("{stem}.{extension}")))
            .expect("numbers do not run out")
    }

    pub(crate) fn write(
        &mut self,
        path: &str,
        content: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.written.insert(path.to_owned());
        write_atomically(&self.folder.join(path), content)
    }

    pub(crate) fn write_bytes(&mut self, path: &str, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        self.write(path, |file| file.write_all(bytes.as_ref()))
    }

    pub(crate) fn remove_stale(self) -> Result<(), Error> {
        let list = self.folder.join(LIST);
        let is_ours = |path: &str| {
            path.split_once('/')
                .is_some_and(|(folder, name)| FOLDERS.contains(&folder) && !name.contains('/'))
        };
        for path in fs::read_to_string(&list).unwrap_or_default().lines() {
            if is_ours(path) && !self.written.contains(path) {
                let _ = fs::remove_file(self.folder.join(path));
            }
        }
        write_atomically(&list, |file| {
            self.written
                .iter()
                .try_for_each(|path| writeln!(file, "{path}"))
        })
    }
}
