//! The files whose checksums are part of a trial's identity. A trial counts only if they stay as
//! they were planned.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use reprise_subject::{checksum_path, files_below};

use crate::plan::Configuration;
use crate::protocol::Request;
use crate::{Error, Plan};

/// What changes whenever a file is written, and costs no read of it.
type Stamp = Vec<Option<(u64, u64, i64, i64)>>;

fn stamp(path: &Path) -> Stamp {
    let of = |path: &Path| {
        let file = path.metadata().ok()?;
        Some((file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
    };
    if !path.is_dir() {
        return vec![of(path)];
    }
    let files = files_below(path).unwrap_or_default();
    files.iter().map(|file| of(&path.join(file))).collect()
}

/// The stamp that each file had when its checksum was last found right.
#[derive(Default)]
pub(crate) struct Watch(HashMap<PathBuf, Stamp>);

impl Watch {
    /// Fails if a file is not as planned. Otherwise says whether any was written since the last
    /// check, which may have been an edit that was taken back.
    pub(crate) fn check(&mut self, request: &Request) -> Result<bool, Error> {
        let mut was_written = false;
        for (name, planned) in &request.watched {
            let path = request.folder.join(name);
            let now = stamp(&path);
            if self.0.get(&path) == Some(&now) {
                continue;
            }
            if !checksum_path(&path).is_ok_and(|checksum| checksum == *planned) {
                return Err(Error::Edited(name.clone()));
            }
            was_written = true;
            self.0.insert(path, now);
        }
        Ok(was_written)
    }
}

impl Plan {
    /// The files and folders whose change makes trials run again.
    pub fn watched(&self) -> Vec<&Path> {
        let paths = self.configurations.iter().flat_map(|c| &c.watched);
        Vec::from_iter(IndexSet::<_>::from_iter(paths.map(PathBuf::as_path)))
    }

    /// The programs of the outside tools that have no such file.
    pub fn unwatched(&self) -> Vec<&str> {
        let bare = self.configurations.iter().filter(|c| c.inputs.is_empty());
        let outside = bare.filter(|c| self.techniques[&c.technique].external);
        let programs = outside.filter_map(|c| c.params["run"][0].as_str());
        Vec::from_iter(IndexSet::<_>::from_iter(programs))
    }

    /// The files that make a configuration of `earlier` run again.
    pub(crate) fn edits_since(&self, earlier: &Self) -> Vec<String> {
        let key = |c: &Configuration| (c.technique.clone(), c.params.to_string());
        let before: HashMap<_, _> = earlier.configurations.iter().map(|c| (key(c), c)).collect();
        let mut edits = IndexSet::new();
        for now in &self.configurations {
            let Some(before) = before.get(&key(now)) else {
                continue;
            };
            for (path, checksum) in now.watched.iter().zip(&now.inputs) {
                let what = match before.watched.contains(path) {
                    _ if before.inputs.contains(checksum) => continue,
                    true => "has changed",
                    false => "has changed or was not watched",
                };
                edits.insert(format!(
                    "{} {what}, so its trials run again",
                    path.display()
                ));
            }
        }
        Vec::from_iter(edits)
    }
}
