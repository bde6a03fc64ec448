//! Builds a project, lists its tests, and runs them on variants of its source. Internal to Reprise.
//!
//! A [`Testbed`] runs a suite on variants of a program, and a [`Replayer`] runs one test on variants
//! of itself. Each has two ways. The *plain* way is the project's own build and a fresh process.
//! The *warm* way compiles the variant's real text in a worker that stays alive. Both work in copies
//! of the project. For one test they are [`Way::Fresh`] and [`Way::Fast`].
//!
//! ```
//! use reprise_syntax::Statements;
//! use reprise_testbed::{Setup, Testbed};
//!
//! let project = tempfile::tempdir()?;
//! std::fs::write(project.path().join("a.py"), "def f():\n    return 1\n")?;
//! let mut setup = Setup::new(project.path(), ["a.py"]);
//! setup.test_command = Some("grep -q return a.py".to_owned());
//!
//! let testbed = Testbed::open(&setup)?;
//! let tests: Vec<_> = testbed.suite().ids().collect();
//! let nothing_left: Statements = testbed.program().ids().collect();
//! assert!(!testbed.run_plain(0, &nothing_left, &tests)?.passed());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod command;
mod csharp;
mod error;
mod go;
mod java;
mod junit_xml;
mod lanes;
mod lineup;
mod live;
mod measure;
mod node;
mod node_modules;
mod proof;
mod python;
mod replay;
mod run;
mod rust;
mod setup;
mod suite;
mod survey;
mod test_worker;
mod testbed;
mod tool;
mod toolchain;
mod workspace;

pub use command::TestCommand;
pub use error::Error;
pub use lineup::Lineup;
pub use live::LiveProject;
pub use measure::{Counted, Counter, Seeder, with_coverage};
pub use replay::{
    Effect, Effects, Ending, Failure, Frame, Member, Replay, Replayer, Version, Way, project_of,
    sources_around,
};
pub use run::{Run, TestResult, Until, Verdict};
pub use setup::Setup;

pub use suite::{Standing, Suite, Test, TestId, group_of};
pub use testbed::Testbed;
pub use toolchain::tested_languages;
