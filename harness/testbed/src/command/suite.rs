//! A project's suite, through the user's command.

use std::collections::HashSet;
use std::time::Duration;

use reprise_process::Output;

use super::{CommandLine, Ran, UNTESTABLE};
use crate::junit_xml::{Case, Unread};
use crate::measure::{Count, gcov};
use crate::run::Results;
use crate::tool::{log, status};
use crate::toolchain::{Build, Built, Listing, Plain, Project};
use crate::workspace::Workspace;
use crate::{Error, Verdict};

/// The one test of a command that neither reports tests nor is told any.
const WHOLE_COMMAND: &str = "the test command";

struct CommandSuite {
    line: CommandLine,
    files: Vec<String>,
    /// Whether tests need their class to be told apart.
    qualified: bool,
}

pub(super) fn build(
    line: CommandLine,
    project: &Project,
    workspace: &Workspace,
) -> Result<Built, Error> {
    let (setup, files) = (project.setup, project.files.iter());
    let mut command = CommandSuite {
        line,
        files: files.map(|file| file.path.clone()).collect(),
        qualified: false,
    };
    if !setup.tests.is_empty() && !command.line.has("tests") {
        return Err(Error::Setup(
            "the test command needs {tests} to be told which tests to run".to_owned(),
        ));
    }
    let names: Vec<_> = setup.tests.iter().map(String::as_str).collect();
    let mut warnings = Vec::new();
    let Ran { output, report } =
        command
            .line
            .run_in(workspace, &command.files, &names, setup.timeout)?;
    let results = if let Some(report) = report {
        let cases = report.map_err(|cause| match cause {
            Unread::Damaged(_) => Error::Setup(cause.of_command()),
            Unread::Missing if output.success() => Error::NoTests(cause.of_command()),
            Unread::Missing => Error::Build(log(&output)),
        })?;
        let mut seen = HashSet::new();
        let distinct: HashSet<_> = cases.iter().map(|case| (&case.class, &case.name)).collect();
        command.qualified = !distinct.iter().all(|(_, name)| seen.insert(name));
        command.reported(cases, &output).map_err(Error::Build)?
    } else {
        warnings.push(
            "the test command has no {report}, so Reprise cannot tell when no test ran".to_owned(),
        );
        let results = command
            .unreported(workspace, &names, &output, setup.timeout)?
            .map_err(Error::Build)?;
        if let Some(failure) = results.failure().filter(|_| names.is_empty()) {
            return Err(Error::Setup(format!(
                "the test command fails before any change:\n{failure}"
            )));
        }
        results
    };
    Ok(Built {
        warnings,
        ..Built::new(command, Listing::Ran(results))
    })
}

impl CommandSuite {
    fn reported(&self, cases: Vec<Case>, output: &Output) -> Plain {
        let mut results = Results::default();
        for Case {
            class,
            name,
            verdict,
            ..
        } in cases
        {
            results.add(
                if self.qualified {
                    format!("{class}.{name}")
                } else {
                    name
                },
                verdict,
            );
        }
        let is_explained =
            output.success() || (results.failure().is_some() && status(output).is_some());
        if is_explained && status(output) != Some(UNTESTABLE) {
            Ok(results)
        } else {
            Err(log(output))
        }
    }

    /// With no report, only a run of one test tells which failed.
    fn unreported(
        &self,
        workspace: &Workspace,
        names: &[&str],
        output: &Output,
        limit: Duration,
    ) -> Result<Plain, Error> {
        let mut results = Results::default();
        match (status(output), names) {
            (Some(UNTESTABLE), _) => return Ok(Err(log(output))),
            (Some(0), []) => results.add(WHOLE_COMMAND.to_owned(), Verdict::Passed),
            (Some(0), _) => names
                .iter()
                .for_each(|name| results.add(name.to_string(), Verdict::Passed)),
            (_, [] | [_]) => results.add(
                names.first().unwrap_or(&WHOLE_COMMAND).to_string(),
                Verdict::Failed(log(output)),
            ),
            (_, _) => {
                for name in names {
                    match self.run_named(workspace, &[name], limit)? {
                        Ok(alone) => results.extend(alone),
                        unbuildable => return Ok(unbuildable),
                    }
                }
                if results.failure().is_none() {
                    return Ok(Err(log(output)));
                }
            }
        }
        Ok(Ok(results))
    }

    fn run_named(
        &self,
        workspace: &Workspace,
        names: &[&str],
        limit: Duration,
    ) -> Result<Plain, Error> {
        let Ran { output, report } = self.line.run_in(workspace, &self.files, names, limit)?;
        match report {
            Some(Ok(cases)) => Ok(self.reported(cases, &output)),
            Some(Err(Unread::Missing)) => Ok(Err(log(&output))),
            Some(Err(cause)) => Ok(Err(cause.of_command())),
            None => self.unreported(workspace, names, &output, limit),
        }
    }
}

impl Build for CommandSuite {
    fn run(&self, workspace: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        let names: Vec<_> = tests
            .iter()
            .copied()
            .filter(|&name| name != WHOLE_COMMAND)
            .collect();
        self.run_named(workspace, &names, limit)
    }

    /// In C, one test's crash would take the others' outcomes with it.
    fn runs_together(&self) -> bool {
        false
    }

    fn count(
        &self,
        copy: &Workspace,
        test: &str,
        limit: Duration,
    ) -> Result<(Plain, Vec<Count>), Error> {
        gcov::clear(copy)?;
        Ok((self.run(copy, &[test], limit)?, gcov::read(copy, limit)?))
    }
}
