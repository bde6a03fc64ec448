//! How one run of a test ended.

use std::fmt;

use serde::Deserialize;

use crate::run::Results;
use crate::test_worker::{EXITED, HUNG};
use crate::toolchain::Plain;
use crate::workspace::Workspace;
use crate::{TestResult, Verdict};

/// How a test ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    /// It passed.
    Passed,
    /// It failed.
    Failed(Failure),
    /// Its file does not build, as this log says.
    Unbuildable(String),
    /// It did not run, for this reason.
    NotRun(String),
    /// It passed its time limit.
    Hung,
}

/// How a test failed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The type of the error. It may be unknown, and then empty.
    pub kind: String,
    /// Its message, with those of its causes.
    pub message: String,
    /// The places in the project that it came through, the innermost first.
    pub frames: Vec<Frame>,
    /// Whether the frames are only mentioned in some output, in no known order.
    #[serde(default)]
    pub is_unordered: bool,
    /// The cases of a parameterised test that passed all the same, by their place in the run.
    #[serde(default)]
    pub passing_cases: Vec<usize>,
}

impl fmt::Display for Failure {
    /// Its type and message.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [self.kind.as_str(), &self.message];
        f.write_str(&Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(": "))
    }
}

/// A line of a source file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Frame {
    /// Its path from the project's folder.
    pub file: String,
    /// Its number.
    pub line: usize,
}

impl From<Ending> for TestResult {
    fn from(ending: Ending) -> Self {
        let verdict = match &ending {
            Ending::Passed => Verdict::Passed,
            Ending::Failed(failure) => Verdict::Failed(failure.to_string()),
            Ending::Hung => Verdict::Failed(format!("{HUNG} its limit")),
            Ending::Unbuildable(_) | Ending::NotRun(_) => Verdict::Skipped,
        };
        Self {
            ending: Some(Box::new(ending)),
            ..verdict.into()
        }
    }
}

impl From<Ending> for Plain {
    /// A run of one test.
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Unbuildable(log) => Err(log),
            ending => Ok(Results([(String::new(), ending.into())].into())),
        }
    }
}

impl Ending {
    /// How a run of one test ended. Of several cases, the first that failed counts.
    pub(crate) fn of(run: Plain) -> Self {
        let cases = match run {
            Ok(results) => Vec::from_iter(results.0.into_values()),
            Err(log) => return Self::Unbuildable(log),
        };
        let passing_cases = Vec::from_iter((0..cases.len()).filter(|&case| cases[case].passed()));
        let weight = |case: &TestResult| match case.verdict {
            Verdict::Failed(_) => 0,
            Verdict::Passed => 1,
            Verdict::Skipped => 2,
        };
        let case = cases.into_iter().min_by_key(weight).unwrap_or_default();
        match (case.ending.map(|ending| *ending), case.verdict) {
            (Some(Self::Failed(failure)), _) => Self::Failed(Failure {
                passing_cases,
                ..failure
            }),
            (Some(ending), _) => ending,
            (None, Verdict::Failed(message)) => Self::Failed(Failure {
                message,
                ..Failure::default()
            }),
            (None, Verdict::Passed) => Self::Passed,
            (None, Verdict::Skipped) => Self::NotRun(
                "its framework skips it, expects it to fail, or finds no such test; for a test of an abstract class, name a subclass".to_owned(),
            ),
        }
    }

    pub(crate) fn exited() -> Self {
        Self::Failed(Failure {
            kind: "exit".to_owned(),
            message: EXITED.to_owned(),
            ..Failure::default()
        })
    }

    /// Takes the place of a copy out of what was said in it.
    pub(crate) fn forget(&mut self, copy: &Workspace) {
        match self {
            Self::Failed(failure) => {
                failure.message = copy.without_place(failure.message.trim());
                for frame in &mut failure.frames {
                    frame.file = copy.without_place(&frame.file);
                }
            }
            Self::Unbuildable(log) | Self::NotRun(log) => *log = copy.without_place(log),
            Self::Passed | Self::Hung => {}
        }
    }
}
