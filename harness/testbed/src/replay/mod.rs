//! Runs one test on many texts of its file, and describes how it ends.

mod ending;
mod project;

use std::path::{Path, PathBuf};
use std::time::Duration;

use regex::Regex;
use reprise_syntax::{Language, TestBody};

pub use ending::{Ending, Failure, Frame};
pub use project::project_of;

use crate::command::CommandPlayer;
use crate::csharp;
use crate::java::JUnitPlayer;
use crate::python::PytestPlayer;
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

/// One language's way to run a test. `limit` is for the test alone, where that can be told apart.
pub(crate) trait Player {
    /// Runs with `text` as `file`, in the copy that the player was made with.
    fn fast(
        &mut self,
        copy: &Workspace,
        file: &str,
        text: &[u8],
        limit: Duration,
    ) -> Result<Ending, Error> {
        copy.write(Path::new(file), text)?;
        self.fresh(copy, limit)
    }

    /// Runs the test as it stands in a new copy.
    fn fresh(&mut self, copy: &Workspace, limit: Duration) -> Result<Ending, Error>;
}

/// A built project, on which texts of one file are tried. The project itself is only read.
pub struct Replayer {
    player: Box<dyn Player>,
    root: PathBuf,
    file: String,
    copy: Workspace,
    /// The copy for the next fresh run.
    spare: Option<Workspace>,
}

impl Replayer {
    /// Copies the project, with `text` as the file, and builds it. With more than one job, the first
    /// fresh run gets ready in the background.
    pub fn open(replay: Replay, text: &[u8]) -> Result<Self, Error> {
        let Replay {
            setup, file, test, ..
        } = replay;
        let root = setup.root()?;
        let copy = Workspace::copy(&root)?;
        copy.write(Path::new(file), text)?;
        let spare = (setup.jobs > 1)
            .then(|| Workspace::copy(&root))
            .transpose()?;
        let player: Box<dyn Player> = match (&setup.test_command, test) {
            (Some(text), _) => Box::new(CommandPlayer::new(text, replay)?),
            (None, Some(test)) => match test.file().language {
                Language::Python => Box::new(PytestPlayer::new(setup, test, spare.as_ref())?),
                Language::Java => Box::new(JUnitPlayer::open(setup, test, &copy, spare.as_ref())?),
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
            root,
            file: file.to_owned(),
            copy,
            spare,
        })
    }

    /// Runs the test with `text` as its file.
    pub fn run(&mut self, way: Way, text: &[u8], limit: Duration) -> Result<Ending, Error> {
        let mut ending = match way {
            Way::Fast => self.player.fast(&self.copy, &self.file, text, limit)?,
            Way::Fresh => {
                let new = || Workspace::copy(&self.root);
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

fn needs_command(why: &str) -> Error {
    Error::Setup(format!(
        "give --test-command, such as --test-command 'node --test {{file}}' --match 'AssertionError'; {why}"
    ))
}
