//! Finds the tables of a suite in its folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Criterion, Error};

/// The file that says how a measured suite was made, and in which format it is.
pub(crate) const DESCRIPTION: &str = "suite.json";
pub(crate) const FORMAT: u32 = 1;

/// Null for a suite that was not measured.
pub(crate) fn description(folder: &Path) -> serde_json::Value {
    let text = reprise_document::read_text(&folder.join(DESCRIPTION));
    serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default()
}

pub(crate) struct Folder {
    path: PathBuf,
    files: Vec<PathBuf>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let entries = fs::read_dir(path).map_err(|error| {
            Error::at(
                path,
                format!("{error}; a suite is a folder with the table `tests`"),
            )
        })?;
        let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        files.sort();
        let format = description(path)["format"].as_u64().unwrap_or(0);
        reprise_document::check_format("suite", format, FORMAT)
            .map_err(|message| Error::at(path, message))?;
        Ok(Self {
            path: path.to_owned(),
            files,
        })
    }

    pub fn table(&self, name: &str) -> Result<Option<PathBuf>, Error> {
        let names = ["csv", "tsv", "parquet"].map(|extension| format!("{name}.{extension}"));
        let is_table = |file: &&PathBuf| {
            names.iter().any(|name| {
                file.file_name()
                    .is_some_and(|own| own.eq_ignore_ascii_case(name))
            })
        };
        let mut found = self.files.iter().filter(is_table);
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => Err(Error::at(
                one,
                format!("{} is the same table; remove one of them", other.display()),
            )),
            (one, _) => Ok(one.cloned()),
        }
    }

    pub fn required(&self, name: &str) -> Result<PathBuf, Error> {
        self.table(name)?.ok_or_else(|| {
            Error::at(
                &self.path,
                format!("the suite has no {name}.csv or {name}.parquet"),
            )
        })
    }

    pub fn default_criterion(&self) -> Result<Option<Criterion>, Error> {
        for criterion in [Criterion::Branch, Criterion::Statement, Criterion::Function] {
            if self.table(&criterion.table())?.is_some() {
                return Ok(Some(criterion));
            }
        }
        Ok(None)
    }
}
