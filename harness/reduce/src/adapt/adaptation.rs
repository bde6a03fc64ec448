//! The result of an adaptation.

use std::path::{Path, PathBuf};

use reprise_syntax::{Program, SourceFile, Statements};
use reprise_testbed::{Standing, TestId, Testbed, Until};
use reprise_trial::Stopped;
use serde::Serialize;

use super::{Roles, Spectrum};
use crate::apply::{self, Change};
use crate::change::as_text;
use crate::{Error, Removed};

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

impl Adaptation {
    /// Changes all files of the project or none, as when one was edited during the search.
    pub fn apply(&self, project: &Path) -> Result<(), Error> {
        self.apply_with_backups(project).map(drop)
    }

    /// As [`Self::apply`], and says where it has left the originals that git cannot restore.
    pub fn apply_with_backups(&self, project: &Path) -> Result<Vec<PathBuf>, Error> {
        apply::all(&self.changes, project)
    }

    /// What can be said of some removals without knowing how they were found.
    pub(super) fn of(
        testbed: &Testbed,
        roles: &Roles,
        removed: &Statements,
    ) -> Result<Self, reprise_testbed::Error> {
        let (program, suite) = (testbed.program(), testbed.suite());
        let disabled = broken(testbed, removed, &roles.sacrificed)?;
        let name = |test: &TestId| suite[*test].name.clone();
        Ok(Self {
            statements: program.ids().len(),
            evaluations: 0,
            minimal: false,
            stopped: Stopped::Complete,
            seconds: 0.0,
            patch: program.patch(removed),
            removed: describe(program, Spectrum::of(testbed, roles).as_ref(), removed),
            retained: roles.retained.len(),
            sacrificed: roles.sacrificed.iter().map(name).collect(),
            still_passing: roles
                .sacrificed
                .iter()
                .filter(|test| !disabled.contains(test))
                .map(name)
                .collect(),
            warnings: Vec::new(),
            changes: changes(program, removed),
        })
    }
}

/// Those of `tests` that do not pass on a variant.
pub(super) fn broken(
    testbed: &Testbed,
    removed: &Statements,
    tests: &[TestId],
) -> Result<Vec<TestId>, reprise_testbed::Error> {
    if removed.is_empty() || tests.is_empty() {
        return Ok(Vec::new());
    }
    let run = if tests
        .iter()
        .all(|&test| testbed.suite()[test].standing == Standing::Passes)
    {
        testbed.run_warm(0, removed, tests, Until::End)?
    } else {
        testbed.run_plain(0, removed, tests)?
    };
    Ok(run.failed().unwrap_or_else(|| tests.to_vec()))
}

fn changes(program: &Program, removed: &Statements) -> Vec<Change> {
    let change = |(number, file): (usize, &SourceFile)| Change {
        path: file.path.clone(),
        before: file.text.clone(),
        after: program.render(number, removed),
    };
    program.files().iter().enumerate().map(change).collect()
}

fn describe(program: &Program, spectrum: Option<&Spectrum>, removed: &Statements) -> Vec<Removed> {
    let describe = |id| Removed {
        file: program.files()[program[id].file].path.clone(),
        lines: program[id].lines,
        text: program.text(id),
        reason: spectrum.map(|spectrum| spectrum.reason(id)),
        concern: program[id].concern,
    };
    removed.iter().map(describe).collect()
}
