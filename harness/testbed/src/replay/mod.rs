//! Runs one test on many texts of its file, and describes how it ends.

mod command;
mod project;
mod python;

use std::path::Path;
use std::time::Duration;

use regex::Regex;
use reprise_syntax::{Language, TestBody};
use serde::Deserialize;

pub use project::project_of;

use crate::csharp;
use crate::java::JUnit;
use crate::workspace::Workspace;
use crate::{Error, Setup};

/// What to run.
#[derive(Debug, Clone, Copy)]
pub struct Replay<'a> {
    /// The project and how to test it. Its `tests` hold the name that a test command is given.
    pub setup: &'a Setup,
    /// The file that varies, from the project's folder.
    pub file: &'a str,
    /// The test in it; none if the file is an input to the test command.
    pub test: Option<&'a TestBody>,
    /// What the output of a test command shows when it fails as wanted.
    pub pattern: Option<&'a Regex>,
    /// The symbols that C# is compiled with.
    pub defines: &'a [String],
}

/// How much of earlier runs a run may share.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// One copy of the project for all runs, and a warm worker if the language has one.
    Fast,
    /// A new copy, the real compiler and a new process.
    Fresh,
}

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
            message: crate::session::EXITED.to_owned(),
            ..Failure::default()
        })
    }
}

/// One language's way to run a test. `limit` is for the test alone, where that can be told apart.
pub(crate) trait Player {
    /// Runs `text` in the copy that the player was made with.
    fn fast(&mut self, copy: &Workspace, text: &[u8], limit: Duration) -> Result<Ending, Error>;

    /// Runs the test as it stands in a new copy.
    fn fresh(&mut self, copy: &Workspace, limit: Duration) -> Result<Ending, Error>;

    /// Starts what the next fresh run in `copy` will need, while fast runs go on.
    fn anticipate(&mut self, _copy: &Workspace) -> Result<(), Error> {
        Ok(())
    }
}

/// A built project, on which texts of one file are tried. The project itself is only read.
pub struct Replayer {
    player: Box<dyn Player>,
    setup: Setup,
    file: String,
    copy: Workspace,
    /// The copy for the next fresh run.
    spare: Option<Workspace>,
}

impl Replayer {
    /// Copies the project, with `text` as the file, and builds it.
    pub fn open(replay: Replay, text: &[u8]) -> Result<Self, Error> {
        let Replay {
            setup, file, test, ..
        } = replay;
        let copy = Workspace::copy(&setup.root()?)?;
        copy.write(Path::new(file), text)?;
        let player: Box<dyn Player> = match (&setup.test_command, test) {
            (Some(text), _) => Box::new(command::Command::new(text, replay)?),
            (None, Some(test)) => match test.file().language {
                Language::Python => Box::new(python::Pytest::new(setup, test)?),
                Language::Java => Box::new(JUnit::open(setup, test, &copy)?),
                Language::CSharp => csharp::open(setup, test, replay.defines, &copy)?,
                _ => {
                    return Err(needs_command(
                        "only C#, Java and Python tests run without one",
                    ));
                }
            },
            (None, None) => return Err(needs_command("or name a test in the file with --test")),
        };
        Ok(Self {
            player,
            setup: setup.clone(),
            file: file.to_owned(),
            copy,
            spare: None,
        })
    }

    /// Gets the next fresh run ready in the background, where that saves time.
    pub fn anticipate(&mut self) -> Result<(), Error> {
        let spare = Workspace::copy(&self.setup.root()?)?;
        self.player.anticipate(self.spare.insert(spare))
    }

    /// Runs the test with `text` as its file.
    pub fn run(&mut self, way: Way, text: &[u8], limit: Duration) -> Result<Ending, Error> {
        let mut ending = match way {
            Way::Fast => self.player.fast(&self.copy, text, limit)?,
            Way::Fresh => {
                let new = || Workspace::copy(&self.setup.root()?);
                let copy = self.spare.take().map_or_else(new, Ok)?;
                copy.write(Path::new(&self.file), text)?;
                let mut ending = self.player.fresh(&copy, limit)?;
                ending.forget(&copy);
                ending
            }
        };
        ending.forget(&self.copy);
        Ok(ending)
    }
}

impl Ending {
    /// Takes the place of a copy out of what was said in it.
    fn forget(&mut self, copy: &Workspace) {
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

fn needs_command(why: &str) -> Error {
    Error::Setup(format!(
        "give --test-command, such as --test-command 'node --test {{file}}' --match 'AssertionError'; {why}"
    ))
}
