//! The ways to build and test a project, and the choice among them.

use std::process::Command;
use std::time::Duration;

use reprise_syntax::{Language, Program};

use crate::command::CommandSuite;
use crate::java::{Maven, Unmanaged};
use crate::python::PytestSuite;
use crate::run::Results;
use crate::workspace::Workspace;
use crate::{Error, Setup, Test};

/// The outcome of a plain run, or the log of a build that failed.
pub(crate) type Plain = Result<Results, String>;

/// A way to build a project and run its tests.
pub(crate) trait Runner: Send + Sync {
    /// Builds the variant that stands in `workspace`, and runs at least `tests` in a fresh process.
    fn run(&self, workspace: &Workspace, tests: &[&Test], limit: Duration) -> Result<Plain, Error>;

    /// The command that starts a warm worker in `workspace`, if this way has one.
    fn worker_command(&self, _workspace: &Workspace) -> Result<Option<Command>, Error> {
        Ok(None)
    }

    /// Runs every test of `groups` the plain way, if the first run was left to the warm workers.
    fn run_groups(
        &self,
        _workspace: &Workspace,
        _groups: &[String],
        _limit: Duration,
    ) -> Result<Results, Error> {
        Ok(Results::default())
    }

    /// A `java` command that has the variant of the last plain run in `workspace` on its class path.
    fn java(&self, _workspace: &Workspace) -> Result<Option<Command>, Error> {
        Ok(None)
    }
}

/// A project that has been built as it stands.
pub(crate) struct Prepared {
    pub runner: Box<dyn Runner>,
    pub first_run: FirstRun,
    pub warnings: Vec<String>,
}

/// What is known of the suite after the first build.
pub(crate) enum FirstRun {
    /// The project's own way has run it.
    Done(Results),
    /// The project has no way of its own. These groups may hold tests.
    Pending(Vec<String>),
}

/// Chooses the way for a project, and builds it in `workspace`.
pub(crate) fn prepare(
    setup: &Setup,
    program: &Program,
    workspace: &Workspace,
) -> Result<Prepared, Error> {
    let all_in = |language| program.files().iter().all(|file| file.language == language);
    if let Some(command) = &setup.test_command {
        CommandSuite::prepare(command, setup, program, workspace)
    } else if all_in(Language::Python) {
        PytestSuite::prepare(setup, program, workspace)
    } else if !all_in(Language::Java) {
        let advice = "only Java and Python are tested without --test-command, and only one at a time; \
            give the command that builds and tests the project, such as --test-command 'make check'";
        Err(Error::Setup(advice.to_owned()))
    } else if Maven::builds(setup, workspace) {
        Maven::prepare(setup, program, workspace)
    } else {
        Unmanaged::prepare(setup, program, workspace)
    }
}
