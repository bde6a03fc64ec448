//! Runs one test on many texts of its file, and describes how it ends.

mod ending;
mod folder;
mod project;
mod version;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use regex::Regex;
use reprise_syntax::TestBody;

pub use ending::{Ending, Failure, Frame};
pub use folder::Member;
pub(crate) use project::above_tests;
pub use project::{project_of, sources_around};
pub use version::Version;
pub use watch::{Effect, Effects};

use crate::toolchain::{self, Build, Listing, Project, Warm};
use crate::workspace::Workspace;
use crate::{Error, Setup};

/// What to run.
#[derive(Debug, Clone, Copy)]
pub struct Replay<'a> {
    /// The project and how to test it. Its `tests` hold the name that a test command is given.
    pub setup: &'a Setup,
    /// The file that varies, from the project's folder.
    pub file: &'a str,
    /// Whether the file is a folder, whose text is that of its [`Member`]s.
    pub is_folder: bool,
    /// A script in C-Reduce's convention, in place of the project's tests.
    pub interesting: Option<&'a str>,
    /// Whether the failure is to hang, so that nothing need be recognised in a command's output.
    pub wants_hang: bool,
    /// The test in it; none if the file is an input to the test command.
    pub test: Option<&'a TestBody>,
    /// The file of the class through which the test runs, if that only inherits it.
    pub heir: Option<&'a str>,
    /// Other code to run it on than the project's own.
    pub version: Option<&'a Version>,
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

/// A built project, on which texts of one file are tried. The project itself is only read.
pub struct Replayer {
    /// What the user should know about the build.
    pub warnings: Vec<String>,
    build: Box<dyn Build>,
    warm: Option<Box<dyn Warm>>,
    tests: Vec<String>,
    root: PathBuf,
    file: String,
    is_folder: bool,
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
        let root = replay
            .version
            .map_or_else(|| setup.root(), |version| Ok(version.root().to_owned()))?;
        let copy = Workspace::copy(&root)?;
        put(&copy, file, replay.is_folder, Some(text))?;
        let spare = (setup.jobs > 1)
            .then(|| Workspace::copy(&root))
            .transpose()?;
        let project = Project {
            replay: Some(replay),
            spare: spare.as_ref(),
            ..Project::new(setup, test.map_or(&[], |test| test.program().files()))
        };
        let built = toolchain::build(&project, &copy)?;
        Ok(Self {
            warnings: built.warnings,
            build: built.build,
            warm: built.warm,
            tests: match built.listing {
                Listing::Named(tests) => tests,
                Listing::Ran(results) => results.0.into_keys().collect(),
            },
            root,
            file: file.to_owned(),
            is_folder: replay.is_folder,
            copy,
            spare,
        })
    }

    /// Runs the test with `text` as its file.
    pub fn run(&mut self, way: Way, text: &[u8], limit: Duration) -> Result<Ending, Error> {
        let mut ending = match (way, &mut self.warm) {
            (Way::Fast, Some(warm)) => warm.run(&self.copy, &self.file, text, limit)?,
            (Way::Fast, None) if !self.build.needs_new_copy() => {
                self.run_in(&self.copy, Some(text), limit)?
            }
            _ => self.run_fresh(Some(text), limit)?,
        };
        ending.forget(&self.copy);
        Ok(ending)
    }

    /// Runs it in a new copy that lacks the file.
    pub fn run_without_file(&mut self, limit: Duration) -> Result<Ending, Error> {
        self.run_fresh(None, limit)
    }

    /// Runs the unchanged test warm, and tells how it ended and what its statements changed. There
    /// is no answer in a language that cannot be watched.
    pub fn watch(
        &mut self,
        test: &TestBody,
        limit: Duration,
    ) -> Result<Option<(Ending, Effects)>, Error> {
        let Some(text) = test.render_watched().filter(|_| self.warm.is_some()) else {
            return Ok(None);
        };
        let ending = self.run(Way::Fast, &text, limit)?;
        Ok(Some((ending, Effects::take(&self.copy))))
    }

    fn run_fresh(&mut self, text: Option<&[u8]>, limit: Duration) -> Result<Ending, Error> {
        let copy = self
            .spare
            .take()
            .map_or_else(|| Workspace::copy(&self.root), Ok)?;
        let mut ending = self.run_in(&copy, text, limit)?;
        ending.forget(&copy);
        Ok(ending)
    }

    fn run_in(
        &self,
        copy: &Workspace,
        text: Option<&[u8]>,
        limit: Duration,
    ) -> Result<Ending, Error> {
        put(copy, &self.file, self.is_folder, text)?;
        let tests = Vec::from_iter(self.tests.iter().map(String::as_str));
        Ok(Ending::of(self.build.run(copy, &tests, limit)?))
    }
}

/// With no text, the file goes, and a folder is left empty.
fn put(copy: &Workspace, file: &str, is_folder: bool, text: Option<&[u8]>) -> Result<(), Error> {
    match (Path::new(file), text) {
        (folder, _) if is_folder => {
            let folder = copy.clear(folder)?;
            Member::all_in(text.unwrap_or_default()).try_for_each(|member| member.write(&folder))
        }
        (file, Some(text)) => copy.write(file, text),
        (file, None) => copy.remove(file),
    }
}
