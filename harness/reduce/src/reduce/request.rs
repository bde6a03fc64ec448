//! What to reduce, and how.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A failing test, or an input that makes a command fail.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The file or folder to reduce, which is only read; or a test's id as its runner prints it.
    pub file: PathBuf,
    /// The name of the test in it. With none, the file is an input to the test command.
    pub test: Option<String>,
    /// The project's folder. By default it is found from the file.
    pub project: Option<PathBuf>,
    /// A folder or a git revision on whose code the result must pass.
    pub good: Option<OsString>,
    /// The search.
    pub search: Algorithm,
    /// The jars or assemblies of sources that have no build tool. `DIR/*` is all in a folder.
    pub class_path: Option<Vec<PathBuf>>,
    /// More options for the JVMs that run the test.
    pub jvm_args: Vec<String>,
    /// The symbols that Mono compiles C# with.
    pub defines: Vec<String>,
    /// A command that runs the test in a copy of the project, in place of the built-in ways.
    pub test_command: Option<String>,
    /// A script that says by status 0 that an input is still wanted, as for C-Reduce.
    pub interesting: Option<String>,
    /// The failure is to be still running after this long.
    pub hang: Option<Duration>,
    /// The failure shows only in some runs.
    pub is_flaky: bool,
    /// Files and folders of tests. With any, the job is to find those of them that break the test.
    pub after: Vec<PathBuf>,
    /// Leaves the rows of the test's tables, and its cases, as they are.
    pub keeps_rows: bool,
    /// Where the best result so far is kept, and the result in the end. A folder needs it.
    pub out: Option<PathBuf>,
    /// A regular expression that stands for the failure's type, message and top frame.
    pub pattern: Option<String>,
    /// What may differ in a failure that still counts as the same.
    pub ignored: Vec<Aspect>,
    /// After this long the unchanged test counts as hung: 30 s by default, or 2 minutes for a command.
    pub test_timeout: Option<Duration>,
    /// Bounds the search. The first runs and the confirmation come on top.
    pub time_limit: Option<Duration>,
    /// Gives every candidate a new copy of the project, a real build and a fresh process.
    pub plain: bool,
    /// The cores that it may keep busy. An input's candidates run on all. For a test, a second gets
    /// the confirmation ready during the search.
    pub jobs: usize,
}

impl Request {
    /// A request with the defaults.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            test: None,
            project: None,
            good: None,
            search: Algorithm::default(),
            class_path: None,
            jvm_args: Vec::new(),
            defines: Vec::new(),
            test_command: None,
            interesting: None,
            hang: None,
            is_flaky: false,
            after: Vec::new(),
            keeps_rows: false,
            out: None,
            pattern: None,
            ignored: Vec::new(),
            test_timeout: None,
            time_limit: None,
            plain: false,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
        }
    }
}

/// How a failing test is gone through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Algorithm {
    /// By the failing line, the variables and the categories of the statements.
    #[default]
    Guided,
    /// Hierarchical delta debugging: one level of the tree after another.
    Hdd,
    /// Delta debugging on the statements as a flat list.
    Ddmin,
}

/// A part of what makes two failures the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Aspect {
    /// The type of the error.
    Type,
    /// Its message, with the expected and actual values.
    Message,
    /// The statement of the test that it comes from.
    Statement,
    /// Its top frame in the project.
    Frame,
    /// What the objects that the failing statement reads have been through.
    State,
}
