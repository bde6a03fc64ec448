//! What an outside tool is given, and the order that it returns.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;

use reprise_frame::{Column, Frame};
use reprise_trial::{Result, Row};
use serde_json::Value;

use super::shelf::Tables;
use crate::suite::{Folder, TestId};
use crate::{Profile, Suite};

/// A suite with the trial's spectra and without its faults, and the profile as a table.
pub(super) fn task(tables: &Tables, profile: &Profile, scratch: &Path) -> Result<Row> {
    let (suite, table) = (scratch.join("suite"), scratch.join("profile.csv"));
    fs::create_dir(&suite)?;
    let files = Folder::open(&tables.folder)?;
    for name in ["tests".to_owned()]
        .into_iter()
        .chain(tables.suite.criterion().map(|criterion| criterion.table()))
    {
        let path = files.required(&name)?;
        fs::copy(&path, suite.join(path.file_name().unwrap_or_default()))?;
    }
    let (names, shares) = profile
        .partitions(&tables.suite)
        .map(|(name, share)| (name.into(), share.into()))
        .unzip();
    let mut frame = Frame::default();
    frame.insert("partition", Column::new(names));
    frame.insert("probability", Column::new(shares));
    frame.write_csv(File::create(&table)?)?;
    Ok([("suite", suite), ("profile", table)]
        .into_iter()
        .map(|(name, path)| (name.to_owned(), path.to_string_lossy().into()))
        .collect())
}

/// The tests of an answer's `order`.
pub(super) fn order(answer: &Value, suite: &Suite) -> Result<Vec<TestId>> {
    let mut seen = HashSet::new();
    let test = |name: &Value| {
        let name = reprise_frame::Cell::from(name).to_string();
        match suite.known(&name)? {
            test if seen.insert(test.index()) => Ok(test),
            _ => Err(format!("`order` has `{name}` twice").into()),
        }
    };
    answer["order"]
        .as_array()
        .ok_or("it has no list `order`")?
        .iter()
        .map(test)
        .collect()
}
