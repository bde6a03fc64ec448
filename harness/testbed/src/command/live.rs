//! A user's command that runs one test at a time, in the current folder.

use std::process::Command;
use std::time::Duration;

use super::{CommandLine, UNTESTABLE};
use crate::tool::{execute, log, status};
use crate::{Error, Verdict, junit_xml};

/// A command with `{tests}`, and perhaps `{report}`.
#[derive(Debug)]
pub struct TestCommand(CommandLine);

impl TestCommand {
    /// Splits the command into words.
    pub fn new(text: &str) -> Result<Self, Error> {
        let command = CommandLine::parse(text)?;
        if !command.has("{tests}") {
            return Err(Error::Setup(
                "the command needs {tests} to be told which test to run, as in 'pytest -q {tests}'"
                    .to_owned(),
            ));
        }
        Ok(Self(command))
    }

    /// Runs one test. It fails if it takes longer than `limit`.
    pub fn run(&self, test: &str, limit: Duration) -> Result<Verdict, Error> {
        if test.starts_with('-') {
            return Err(Error::Setup(format!(
                "a command would take the test `{test}` for an option; rename it"
            )));
        }
        let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        let report = scratch.path().join("report.xml");
        let (program, arguments) = self.0.filled(&[
            ("{tests}", &[test]),
            ("{report}", &[&report.to_string_lossy()]),
        ]);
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
            (Some(0), _, Err(cause)) if self.0.has("{report}") => {
                return Err(Error::Setup(format!(
                    "the command wrote no JUnit XML to {{report}}: {cause}"
                )));
            }
            (Some(0), ..) => Verdict::Passed,
            _ => Verdict::Failed(log(&output)),
        })
    }
}
