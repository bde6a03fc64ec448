//! What a search has removed, and writing that into the user's project.

use std::io::Write;
use std::path::Path;

use reprise_document::replace_file;
use reprise_syntax::Concern;
use serde::{Serialize, Serializer};

use crate::Error;

/// A statement that went.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Removed {
    /// Its file, relative to the project.
    pub file: String,
    /// Its first and last line before the patch.
    pub lines: [usize; 2],
    /// Its text.
    pub text: String,
    /// Why it could go. This needs coverage.
    pub reason: Option<Reason>,
    /// The duty that it served, if it is one that tests seldom check.
    pub concern: Option<Concern>,
}

/// Why the retained tests did not need a statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// Only sacrificed tests reach it.
    SacrificedOnly,
    /// Retained tests reach it, but none checks what it does.
    Unchecked,
    /// No test reaches it.
    NeverReached,
}

/// A file, with its content before and after a search.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub path: String,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// Changes the files, unless one was edited during the search.
pub(crate) fn apply(changes: &[Change], project: &Path) -> Result<(), Error> {
    let failed = |change: &Change, cause: &dyn std::fmt::Display| {
        Error::Input(format!("{}: {cause}", change.path))
    };
    let changes = || {
        changes
            .iter()
            .filter(|change| change.before != change.after)
    };
    for change in changes() {
        if std::fs::read(project.join(&change.path)).map_err(|error| failed(change, &error))?
            != change.before
        {
            return Err(failed(
                change,
                &"the file was edited during the search, so the patch was not applied",
            ));
        }
    }
    for change in changes() {
        replace_file(&project.join(&change.path), |file| {
            file.write_all(&change.after)
        })
        .map_err(|error| failed(change, &error))?;
    }
    Ok(())
}

pub(crate) fn as_text<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_utf8_lossy(bytes))
}
