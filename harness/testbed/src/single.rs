//! A user's command that runs one test at a time, in the current folder.

use std::process::Command;
use std::time::Duration;

use crate::command::{UNTESTABLE, code, expand, words};
use crate::runner::{execute, log};
use crate::{Error, Verdict, junit_xml};

/// A command with `{tests}`, and perhaps `{report}`.
#[derive(Debug)]
pub struct TestCommand(Vec<String>);

impl TestCommand {
    /// Splits the command into words.
    pub fn new(text: &str) -> Result<Self, Error> {
        let command = Self(words(text)?);
        if !command.has("{tests}") {
            return Err(Error::Setup(
                "the command needs {tests} to be told which test to run, as in 'pytest -q {tests}'"
                    .to_owned(),
            ));
        }
        Ok(command)
    }

    fn has(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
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
        let path = report.display().to_string();
        let lists = [("{tests}", &[test][..]), ("{report}", &[path.as_str()][..])];
        let mut words = self.0.iter().flat_map(|word| expand(word, &lists));
        let output = execute(
            Command::new(words.next().unwrap_or_default()).args(words),
            limit,
        )?;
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
        Ok(match (code(&output), failure, reported) {
            (Some(UNTESTABLE), ..) => Verdict::Skipped,
            (_, Some(failure), _) => failure,
            (Some(_), _, Ok(verdicts)) if !verdicts.contains(&Verdict::Passed) => Verdict::Skipped,
            (Some(0), _, Err(cause)) if self.has("{report}") => {
                return Err(Error::Setup(format!(
                    "the command wrote no JUnit XML to {{report}}: {cause}"
                )));
            }
            (Some(0), ..) => Verdict::Passed,
            _ => Verdict::Failed(log(&output)),
        })
    }
}
