//! The ways to recognise, build and test a project, and their one list.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use reprise_syntax::{Language, SourceFile, TestBody};

use crate::command::{Interesting, UserCommand};
use crate::csharp::CSharp;
use crate::go::Go;
use crate::java::{Gradle, Javac, Maven};
use crate::measure::Count;
use crate::node::Node;
use crate::python::Pytest;
use crate::run::Results;
use crate::rust::Cargo;
use crate::workspace::Workspace;
use crate::{Ending, Error, Replay, Setup};

/// The first that recognises a project builds it.
pub(crate) static TOOLCHAINS: &[&dyn Toolchain] = &[
    &Interesting,
    &UserCommand,
    &Maven,
    &Gradle,
    &Javac,
    &Pytest,
    &Go,
    &Cargo,
    &Node,
    &CSharp,
];

const KNOWN: &str = "without one, only Java, Python, C#, Go modules, Cargo packages, Vitest, Jest and node:test are tested";

/// What a toolchain is asked to build.
#[derive(Clone, Copy)]
pub(crate) struct Project<'a> {
    pub setup: &'a Setup,
    /// The source files that will vary. An input to a command is none.
    pub files: &'a [SourceFile],
    /// The one test that will run, unless it is the whole suite.
    pub replay: Option<Replay<'a>>,
    /// The copy of the first plain run, if that may get ready in the background.
    pub spare: Option<&'a Workspace>,
    /// The id of a test to run after all others, where the order can be chosen.
    pub last: Option<&'a str>,
    /// Whether a suite's tests must be listed, which may take a run of them all.
    pub lists: bool,
}

/// Which tests a build is for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    One(&'a TestBody),
    /// Those of the setup, listed.
    Suite,
    /// Any that a run will name.
    Later,
}

impl<'a> Project<'a> {
    /// For its whole suite.
    pub fn new(setup: &'a Setup, files: &'a [SourceFile]) -> Self {
        Self {
            setup,
            files,
            replay: None,
            spare: None,
            last: None,
            lists: true,
        }
    }

    pub fn wanted(&self) -> Wanted<'a> {
        match self.replay.and_then(|replay| replay.test) {
            Some(test) => Wanted::One(test),
            None if self.lists => Wanted::Suite,
            None => Wanted::Later,
        }
    }

    pub fn is_in(&self, language: Language) -> bool {
        !self.files.is_empty() && self.files.iter().all(|file| file.language == language)
    }
}

pub(crate) trait Toolchain: Sync {
    /// The folder of its project around a folder with sources in this language.
    fn folder_around<'a>(&self, _folder: &'a Path, _language: Language) -> Option<&'a Path> {
        None
    }

    fn recognises(&self, project: &Project, copy: &Workspace) -> bool;

    /// The language that it tests in this project's folder with no command.
    fn language_in(&self, _folder: &Path) -> Option<Language> {
        None
    }

    /// Builds the project and runs its tests in a steady order; with `is_last`, `test` at the end
    /// if that can be chosen. A later run has just the tests that it is given.
    fn line_up(
        &self,
        _project: &Project,
        _test: &TestBody,
        _is_last: bool,
        _copy: &Workspace,
    ) -> Result<Lined, Error> {
        Err(Error::Setup(
            "neither a command nor .NET can be told which tests to run before another".to_owned(),
        ))
    }

    /// Builds the project as it stands in `copy`, and lists its tests.
    fn build(&self, project: &Project, copy: &Workspace) -> Result<Built, Error>;
}

/// A test's id, and the build that has run it among others.
pub(crate) type Lined = (String, Built);

pub(crate) struct Built {
    pub build: Box<dyn Build>,
    pub listing: Listing,
    pub warm: Option<Box<dyn Warm>>,
    pub warnings: Vec<String>,
}

impl Built {
    pub fn new(build: impl Build + 'static, listing: Listing) -> Self {
        Self {
            build: Box::new(build),
            listing,
            warm: None,
            warnings: Vec::new(),
        }
    }

    pub fn with_warm(self, warm: impl Warm + 'static) -> Self {
        Self {
            warm: Some(Box::new(warm)),
            ..self
        }
    }
}

/// What is known of the tests after the first build. Their names are the same in every copy and run.
pub(crate) enum Listing {
    /// The project's own way has run them.
    Ran(Results),
    /// These names stand for them, and none has run.
    Named(Vec<String>),
}

/// The outcome of a plain run, or the log of a build that failed.
pub(crate) type Plain = Result<Results, String>;

/// A project that has been built once.
pub(crate) trait Build: Send + Sync {
    /// Builds the variant that stands in `copy`, and runs at least `tests` in a fresh process.
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error>;

    /// Runs the unchanged project's tests, if the listing has only named their groups.
    fn run_groups(
        &self,
        _copy: &Workspace,
        _groups: &[String],
        _limit: Duration,
    ) -> Result<Results, Error> {
        Ok(Results::default())
    }

    /// The command of a warm worker for a suite, which also tells what each test runs.
    fn coverage_worker(&self, _copy: &Workspace) -> Result<Option<Command>, Error> {
        Ok(None)
    }

    /// Runs one test of a project that has no such worker, and tells what it has run.
    fn count(
        &self,
        _copy: &Workspace,
        _test: &str,
        _limit: Duration,
    ) -> Result<(Plain, Vec<Count>), Error> {
        Err(Error::Setup(
            "this project's toolchain gives no coverage".to_owned(),
        ))
    }

    /// Whether one run of many tests tells how each ends.
    fn runs_together(&self) -> bool {
        true
    }

    /// Whether no copy may serve for two runs.
    fn needs_new_copy(&self) -> bool {
        false
    }

    /// The folder of the project in which its build runs a group of tests, if it has several.
    fn folder_of(&self, _group: &str) -> Option<&Path> {
        None
    }

    /// A `java` command that has the variant of the last plain run in `copy` on its class path.
    fn java(&self, _copy: &Workspace) -> Result<Option<Command>, Error> {
        Ok(None)
    }
}

/// Runs one test on texts of its file, faster than a plain run.
pub(crate) trait Warm {
    /// `copy` is the one that was built. `limit` is for the test alone.
    fn run(
        &mut self,
        copy: &Workspace,
        file: &str,
        text: &[u8],
        limit: Duration,
    ) -> Result<Ending, Error>;
}

/// The languages that a toolchain would test in this folder with no command.
pub fn tested_languages(folder: &Path) -> impl DoubleEndedIterator<Item = Language> {
    TOOLCHAINS.iter().filter_map(|it| it.language_in(folder))
}

/// Chooses the toolchain of a project, and builds it in `copy`.
pub(crate) fn build(project: &Project, copy: &Workspace) -> Result<Built, Error> {
    choose(project, copy)?.build(project, copy)
}

pub(crate) fn choose(project: &Project, copy: &Workspace) -> Result<&'static dyn Toolchain, Error> {
    let mut toolchains = TOOLCHAINS.iter().copied();
    if let Some(toolchain) = toolchains.find(|toolchain| toolchain.recognises(project, copy)) {
        return Ok(toolchain);
    }
    let example =
        "give --test-command, such as --test-command 'mocha {file}' --match 'AssertionError'";
    Err(Error::Setup(
        match project.replay.map(|replay| replay.test) {
            Some(Some(_)) => format!("{example}; {KNOWN}"),
            Some(None) => format!(
                "{example}; or give --interesting SCRIPT, or name a test in the file with --test"
            ),
            None => format!(
                "give the command that builds and tests the project, such as --test-command 'make check'; {KNOWN}, one language at a time"
            ),
        },
    ))
}

/// The nearest folder that has a file whose name ends in one of `marks`.
pub(crate) fn nearest_with<'a>(folder: &'a Path, marks: &[&str]) -> Option<&'a Path> {
    let is_marked = |folder: &&Path| {
        let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
        files.any(|file| {
            let name = file.file_name();
            marks
                .iter()
                .any(|mark| name.to_string_lossy().ends_with(mark))
        })
    };
    let mut around = folder
        .ancestors()
        .take_while(|folder| !is_everyones(folder));
    around.find(is_marked)
}

/// Whether a folder is too widely shared to be one project.
pub(crate) fn is_everyones(folder: &Path) -> bool {
    let shared = [std::env::home_dir(), Some(std::env::temp_dir())];
    folder.parent().is_none() || shared.contains(&Some(folder.to_owned()))
}
