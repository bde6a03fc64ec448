//! A results folder: who may write to it, and the manifest that says what it holds.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::environment::Environment;
use crate::{Error, Plan};

/// The version of the manifest and the journal.
pub(crate) const FORMAT: u32 = 1;

pub(crate) fn journal_dir(folder: &Path) -> PathBuf {
    folder.join("journal")
}

/// What the latest run in a folder set out to do, and with what.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub(crate) format: u32,
    #[serde(flatten)]
    pub(crate) environment: Environment,
    pub(crate) config: Value,
    pub(crate) plan: Plan,
}

impl Manifest {
    /// Reads the journal's copy, from which `manifest.json` is rebuilt.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let path = journal_dir(folder).join("manifest.json");
        if !path.exists() {
            return Err(Error::NotResults(folder.to_owned()));
        }
        Ok(reprise_document::read_stored(
            &path,
            "results folder",
            FORMAT,
        )?)
    }

    /// Writes it as JSON.
    pub fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *to, self)?;
        writeln!(to)
    }

    /// The config, after `--set`.
    pub fn config(&self) -> &Value {
        &self.config
    }

    /// The trials.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// How its build, tools and machine differ from those of `earlier`.
    pub fn changes_since(&self, earlier: &Self) -> Vec<String> {
        self.environment.changes_since(&earlier.environment)
    }

    /// The seed, the versions and the machine, for a person.
    pub fn facts(&self) -> Vec<(String, String)> {
        let mut facts = vec![
            ("seed".to_owned(), self.plan.seed.get().to_string()),
            ("repetitions".to_owned(), self.plan.repetitions.to_string()),
        ];
        facts.extend(self.environment.facts());
        facts
    }
}

/// As [`reprise_document::replace_file`], in a folder that is made if need be.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), Error> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| reprise_document::replace_file(path, write))
        .map_err(Error::at(path))
}

/// The manifest in `folder`, if the experiment `name` may be written there.
pub(crate) fn earlier_run(folder: &Path, name: &str) -> Result<Option<Manifest>, Error> {
    match Manifest::read(folder) {
        Ok(manifest) if manifest.plan.name == name => Ok(Some(manifest)),
        Ok(manifest) => Err(Error::OtherExperiment {
            folder: folder.to_owned(),
            found: manifest.plan.name,
            name: name.to_owned(),
        }),
        Err(Error::NotResults(_)) => {
            // Hidden files, and the lock of a run killed as it began, are no obstacle.
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let mut names = entries.map(|entry| entry.file_name());
            if names.any(|name| name != "journal" && !name.as_encoded_bytes().starts_with(b".")) {
                return Err(Error::Occupied(folder.to_owned()));
            }
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Takes the folder for one run. The system releases the lock however the run ends.
pub(crate) fn lock(folder: &Path) -> Result<File, Error> {
    let journal = journal_dir(folder);
    fs::create_dir_all(&journal).map_err(Error::at(folder))?;
    let path = journal.join("run.lock");
    let file = File::create(&path).map_err(Error::at(&path))?;
    // `is_running` and a run that is just being killed hold the lock for a moment.
    for _ in 0..10 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            Err(TryLockError::Error(cause)) => return Err(Error::Io { path, cause }),
        }
    }
    Err(Error::Locked(folder.to_owned()))
}

pub(crate) fn is_running(folder: &Path) -> bool {
    File::open(journal_dir(folder).join("run.lock"))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
