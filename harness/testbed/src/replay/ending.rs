//! How one run of a test ended.

use serde::Deserialize;

use crate::test_worker::EXITED;
use crate::workspace::Workspace;

/// How a test ended.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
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
}

/// A line of a source file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Frame {
    /// Its path from the project's folder.
    pub file: String,
    /// Its number.
    pub line: usize,
}

impl Ending {
    pub(crate) fn exited() -> Self {
        Self::Failed(Failure {
            kind: "exit".to_owned(),
            message: EXITED.to_owned(),
            ..Failure::default()
        })
    }

    /// Takes the place of a copy out of what was said in it.
    pub(super) fn forget(&mut self, copy: &Workspace) {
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
