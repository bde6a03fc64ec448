//! The journal: for each run one append-only file of JSON lines, a header and then a record for
//! each trial that ended.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use reprise_trial::Outcome;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Error;
use crate::environment::Environment;
use crate::folder::{FORMAT, journal_dir};

/// How a trial ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It returned an outcome in time.
    Ok,
    /// It returned an error, or crashed.
    Failed,
    /// It passed its time limit.
    Timeout,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Timeout => "timeout",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// One attempt at a trial.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The trial's identity.
    pub trial: String,
    /// How it ended.
    pub status: Status,
    /// Why it is not `ok`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Wall time, without set-up.
    pub seconds: f64,
    /// Wall time of the set-up.
    pub setup_seconds: f64,
    /// CPU time, without set-up. Unknown if the runner died.
    pub cpu_seconds: Option<f64>,
    /// Peak resident memory. Unknown if the runner died.
    pub peak_bytes: Option<u64>,
    /// The limit that a timed-out trial passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<f64>,
    /// The limit that a trial passed if it took too much memory.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_limit_bytes: Option<u64>,
    /// The result, or the best so far.
    #[serde(default)]
    pub outcome: Outcome,
}

pub(crate) struct Writer {
    path: PathBuf,
    file: File,
}

impl Writer {
    /// Starts a new file, so that nothing is ever appended to a torn record.
    pub(crate) fn create(path: PathBuf, environment: &Environment) -> Result<Self, Error> {
        let file = File::create_new(&path).map_err(Error::at(&path))?;
        let mut writer = Self { path, file };
        writer.append(&header(environment))?;
        Ok(writer)
    }

    pub(crate) fn append(&mut self, record: &impl Serialize) -> Result<(), Error> {
        write_line(&mut self.file, record).map_err(|cause| self.failed(cause))
    }

    pub(crate) fn close(self) -> Result<(), Error> {
        self.file.sync_data().map_err(|cause| self.failed(cause))
    }

    fn failed(&self, cause: io::Error) -> Error {
        let path = self.path.clone();
        Error::Journal { path, cause }
    }
}

/// The first line of a file.
pub(crate) fn header(environment: &Environment) -> serde_json::Value {
    let started = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    json!({"format": FORMAT, "started": started, "environment": environment})
}

/// The number of the next run.
pub(crate) fn next_number(folder: &Path) -> Result<u64, Error> {
    Ok(files(folder)?.last().map_or(0, |(number, _)| *number) + 1)
}

/// The file of a run. `writer` is empty, or a hyphen and a name if the run has several.
pub(crate) fn path(folder: &Path, number: u64, writer: &str) -> PathBuf {
    journal_dir(folder).join(format!("{number:06}{writer}.jsonl"))
}

/// Writes a value and its line end with one call.
pub(crate) fn write_line(mut to: impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    to.write_all(&line)
}

/// Visits the records from oldest to latest, and returns the places of the damaged ones.
pub(crate) fn read(folder: &Path, mut visit: impl FnMut(Record)) -> Result<Vec<String>, Error> {
    let mut damaged = Vec::new();
    for (_, path) in files(folder)? {
        damaged.extend(read_file(&path, &mut visit)?);
    }
    Ok(damaged)
}

/// As [`read`], for one file.
pub(crate) fn read_file(path: &Path, mut visit: impl FnMut(Record)) -> Result<Vec<String>, Error> {
    let mut reader = BufReader::new(File::open(path).map_err(Error::at(path))?);
    let (mut line, mut damaged) = (Vec::new(), Vec::new());
    for number in 1.. {
        line.clear();
        reader
            .read_until(b'\n', &mut line)
            .map_err(Error::at(path))?;
        if !line.ends_with(b"\n") {
            break; // The end of the file, or a record torn by a kill or a full disk.
        }
        match serde_json::from_slice(&line) {
            Ok(record) => visit(record),
            Err(_) if number == 1 => {}
            Err(_) => damaged.push(format!("{}:{number}", path.display())),
        }
    }
    Ok(damaged)
}

/// The journal's files with their numbers, in order. What follows the digits may name a writer.
pub(crate) fn files(folder: &Path) -> Result<Vec<(u64, PathBuf)>, Error> {
    let journal = journal_dir(folder);
    let mut files = Vec::new();
    for entry in fs::read_dir(&journal).map_err(Error::at(&journal))? {
        let entry = entry.map_err(Error::at(&journal))?;
        let name = entry.file_name();
        let stem = name.to_str().and_then(|name| name.strip_suffix(".jsonl"));
        let number = stem.and_then(|stem| stem.split('-').next()?.parse().ok());
        files.extend(number.map(|number| (number, entry.path())));
    }
    files.sort();
    Ok(files)
}
