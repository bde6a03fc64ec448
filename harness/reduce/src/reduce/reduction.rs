//! The answer.

use std::path::{Path, PathBuf};

use reprise_trial::Stopped;
use serde::Serialize;

use super::flaky::Flakiness;
use super::target::Target;
use crate::apply::{self, Change};
use crate::change::as_text;
use crate::{Error, Removed};

/// A reduced file, which a fresh process has seen fail in the same way as the original.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Reduction {
    /// The statements of the test before the reduction. Of an input, its lines, its JSON members
    /// and elements, or its files.
    pub statements: usize,
    /// Each of those that went whole, nested ones too. A block whose body took its place is one.
    pub removed: Vec<Removed>,
    /// The rows that went from the test's tables, and the cases that went from its parameters.
    pub removed_rows: Vec<String>,
    /// The candidates that were run, or that a compiler refused.
    pub evaluations: usize,
    /// The failure's type and message.
    pub failure: String,
    /// The whole file, with the test reduced. For a folder, the path of the result.
    #[serde(serialize_with = "as_text")]
    pub reduced: Vec<u8>,
    /// The first and last line of the test in `reduced`; none for an input.
    pub lines: Option<[usize; 2]>,
    /// The size of the file or of the folder's files, before and after.
    pub bytes: [usize; 2],
    /// The ids of the earlier tests that break this one, if those were asked for.
    pub polluters: Option<Vec<String>>,
    /// How often the failure showed, if it was said to be flaky.
    pub flaky: Option<Flakiness>,
    /// Why the search ended.
    pub stopped: Stopped,
    /// The time from reading the file to the confirmation.
    pub seconds: f64,
    /// What the user should know.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(super) original: (PathBuf, Vec<u8>),
}

impl Reduction {
    pub(super) fn unchanged(target: &Target) -> Self {
        Self {
            statements: target.parts.ids().len(),
            removed: Vec::new(),
            removed_rows: Vec::new(),
            evaluations: 0,
            failure: String::new(),
            reduced: target.original.clone(),
            lines: target.parts.test().map(|test| test.lines()),
            bytes: [target.size_of(&target.original); 2],
            polluters: None,
            flaky: None,
            stopped: Stopped::Complete,
            seconds: 0.0,
            warnings: target.warnings.clone(),
            original: (target.path.clone(), target.original.clone()),
        }
    }

    /// Overwrites the file, unless it was edited during the search. A folder is refused.
    pub fn apply(&self) -> Result<(), Error> {
        self.apply_with_backups().map(drop)
    }

    /// As [`Self::apply`], and says where the original was left if git cannot restore it.
    pub fn apply_with_backups(&self) -> Result<Vec<PathBuf>, Error> {
        let (path, before) = self.original.clone();
        let change = Change {
            path: path.display().to_string(),
            before,
            after: self.reduced.clone(),
        };
        apply::all(&[change], Path::new(""))
    }
}
