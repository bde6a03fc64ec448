//! A user's command that runs one test at a time, in the current folder.

use std::process::Command;
use std::time::Duration;

use super::{CommandLine, UNTESTABLE};
use crate::junit_xml;
use crate::tool::{execute, log, status};
use crate::{Error, Verdict};

/// A command with `{tests}`, and perhaps `{report}`.
#[derive(Debug)]
pub struct TestCommand(CommandLine);

impl TestCommand {
    /// Splits the command into words.
    pub fn new(text: &str) -> Result<Self, Error> {
        let command = CommandLine::parse(text)?;
        if !command.has("tests") {
            return Err(Error::Setup(
                "the command needs {tests} to be told which test to run, as in 'pytest -q {tests}'"
                    .to_owned(),
            ));
        }
        Ok(Self(command))
    }

    /// Refuses a name that would not reach the test runner as a name.
    pub fn check(&self, test: &str) -> Result<(), Error> {
        if test.starts_with('-') && self.0.starts_a_word_with_tests() {
            return Err(Error::Setup(format!(
                "a command would take the test `{test}` for an option; rename it"
            )));
        }
        self.0.filled(&[("tests", &[test])]).map(drop)
    }

    /// Runs one test. It fails if it takes longer than `limit`.
    pub fn run(&self, test: &str, limit: Duration) -> Result<Verdict, Error> {
        self.check(test)?;
        let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        let report = scratch.path().join("report.xml");
        let (program, arguments) = self
            .0
            .filled(&[("tests", &[test]), ("report", &[&report.to_string_lossy()])])?;
        let output = execute(Command::new(program).args(arguments), limit)?;
        let reported = junit_xml::read(&report).map(|cases| {
            cases
                .into_iter()
                .map(|case| case.verdict)
                .collect::<Vec<_>>()
        });
        let failure = reported
            .iter()
            .flatten()
            .find(|verdict| matches!(verdict, Verdict::Failed(_)))
            .cloned();
        Ok(match (status(&output), failure, reported) {
            (Some(UNTESTABLE), ..) => Verdict::Skipped,
            (_, Some(failure), _) => failure,
            (Some(_), _, Ok(verdicts)) if !verdicts.contains(&Verdict::Passed) => Verdict::Skipped,
            (Some(0), _, Err(cause)) if self.0.has("report") => {
                return Err(Error::Setup(cause.of_command()));
            }
            (Some(0), ..) => Verdict::Passed,
            (Some(_), _, Err(cause @ junit_xml::Unread::Damaged(_))) => {
                Verdict::Failed(format!("{}\n{}", cause.of_command(), log(&output)))
            }
            _ => Verdict::Failed(log(&output)),
        })
    }
}
