//! The result of an adaptation.

use std::path::Path;

use reprise_syntax::{Concern, Program, Statements};
use reprise_trial::Stopped;
use serde::Serialize;

use super::Spectrum;
use crate::Error;
use crate::change::{self, Change, as_text};

/// A patch that the project's own build and its retained tests have confirmed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Adaptation {
    /// The statements in the targets, before the patch.
    pub statements: usize,
    /// The candidates that were judged.
    pub evaluations: usize,
    /// Whether the search showed that no single statement more can go.
    pub minimal: bool,
    /// Why the search ended.
    pub stopped: Stopped,
    /// The time from the first build to the confirmation.
    pub seconds: f64,
    /// For `git apply` in the project's folder, in the files' own encodings.
    #[serde(serialize_with = "as_text")]
    pub patch: Vec<u8>,
    /// Every statement that went, nested ones too.
    pub removed: Vec<Removed>,
    /// How many tests were kept, and pass.
    pub retained: usize,
    /// The tests that were given up.
    pub sacrificed: Vec<String>,
    /// Those of them that pass all the same.
    pub still_passing: Vec<String>,
    /// What the user should know, such as tests that were set aside.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(super) changes: Vec<Change>,
}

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

impl Adaptation {
    /// Changes the files of the project, unless one was edited during the search.
    pub fn apply(&self, project: &Path) -> Result<(), Error> {
        change::apply(&self.changes, project)
    }
}

pub(super) fn changes(program: &Program, removed: &Statements) -> Vec<Change> {
    let change = |(number, file): (usize, &reprise_syntax::SourceFile)| Change {
        path: file.path.clone(),
        before: file.text.clone(),
        after: program.render(number, removed),
    };
    program
        .files()
        .iter()
        .enumerate()
        .map(change)
        .filter(|change| change.before != change.after)
        .collect()
}

pub(super) fn describe(
    program: &Program,
    spectrum: Option<&Spectrum>,
    removed: &Statements,
) -> Vec<Removed> {
    let describe = |id| Removed {
        file: program.files()[program[id].file].path.clone(),
        lines: program[id].lines,
        text: program.text(id),
        reason: spectrum.map(|spectrum| spectrum.reason(id)),
        concern: program[id].concern,
    };
    removed.iter().map(describe).collect()
}
