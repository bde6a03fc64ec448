//! Testing through a command that the user gives.

use std::collections::HashSet;
use std::time::Duration;

use reprise_process::{End, Output};
use reprise_syntax::Program;

use crate::junit_xml::{self, Case};
use crate::run::Results;
use crate::runner::{FirstRun, Plain, Prepared, Runner, execute, log};
use crate::workspace::Workspace;
use crate::{Error, Setup, Test, Verdict};

pub(crate) const UNTESTABLE: i32 = 125;
/// The one test of a command that neither reports tests nor is told any.
const WHOLE_COMMAND: &str = "the test command";

pub(crate) struct UserCommand {
    words: Vec<String>,
    files: Vec<String>,
    /// Whether tests need their class to be told apart.
    qualified: bool,
}

impl UserCommand {
    pub fn new(text: &str, files: Vec<String>) -> Result<Self, Error> {
        Ok(Self {
            words: words(text)?,
            files,
            qualified: false,
        })
    }

    pub fn prepare(
        text: &str,
        setup: &Setup,
        program: &Program,
        workspace: &Workspace,
    ) -> Result<Prepared, Error> {
        let files = program.files().iter().map(|file| file.path.clone());
        let mut command = Self::new(text, files.collect())?;
        if !setup.tests.is_empty() && !command.has("{tests}") {
            return Err(Error::Setup(
                "the test command needs {tests} to be told which tests to run".to_owned(),
            ));
        }
        let names: Vec<_> = setup.tests.iter().map(String::as_str).collect();
        let mut warnings = Vec::new();
        let results = if command.has("{report}") {
            let output = command.execute(workspace, &names, setup.timeout)?;
            let cases = junit_xml::read(&workspace.beside("report.xml")).map_err(|cause| {
                match output.success() {
                    true => Error::NoTests(format!(
                        "the test command wrote no JUnit XML to {{report}}: {cause}"
                    )),
                    false => Error::Build(log(&output)),
                }
            })?;
            let mut seen = HashSet::new();
            let distinct: HashSet<_> = cases.iter().map(|case| (&case.class, &case.name)).collect();
            command.qualified = !distinct.iter().all(|(_, name)| seen.insert(name));
            command.reported(cases, &output).map_err(Error::Build)?
        } else {
            warnings.push(
                "the test command has no {report}, so Reprise cannot tell when no test ran"
                    .to_owned(),
            );
            let results = command
                .run_named(workspace, &names, setup.timeout)?
                .map_err(Error::Build)?;
            if let Some(failure) = results.failure().filter(|_| names.is_empty()) {
                return Err(Error::Setup(format!(
                    "the test command fails before any change:\n{failure}"
                )));
            }
            results
        };
        Ok(Prepared {
            runner: Box::new(command),
            first_run: FirstRun::Done(results),
            warnings,
        })
    }

    pub fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    pub fn execute(
        &self,
        workspace: &Workspace,
        tests: &[&str],
        limit: Duration,
    ) -> Result<Output, Error> {
        let report = workspace.beside("report.xml");
        if report.exists() {
            std::fs::remove_file(&report).map_err(Error::at(&report))?;
        }
        let files: Vec<_> = self.files.iter().map(String::as_str).collect();
        let report = report.display().to_string();
        let lists = [
            ("{tests}", tests),
            ("{file}", &files[..]),
            ("{report}", &[report.as_str()][..]),
        ];
        let mut words = self.words.iter().flat_map(|word| expand(word, &lists));
        let program = words.next().unwrap_or_default();
        let program = if program.contains('/') {
            workspace.root().join(program)
        } else {
            program.into()
        };
        execute(workspace.command(program).args(words), limit)
    }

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
            output.success() || (results.failure().is_some() && code(output).is_some());
        if is_explained && code(output) != Some(UNTESTABLE) {
            Ok(results)
        } else {
            Err(log(output))
        }
    }

    /// With no report, only a run of one test tells which failed.
    fn run_named(
        &self,
        workspace: &Workspace,
        names: &[&str],
        limit: Duration,
    ) -> Result<Plain, Error> {
        let output = self.execute(workspace, names, limit)?;
        let mut results = Results::default();
        match (code(&output), names) {
            (Some(UNTESTABLE), _) => return Ok(Err(log(&output))),
            (Some(0), []) => results.add(WHOLE_COMMAND.to_owned(), Verdict::Passed),
            (Some(0), _) => names
                .iter()
                .for_each(|name| results.add(name.to_string(), Verdict::Passed)),
            (_, [] | [_]) => results.add(
                names.first().unwrap_or(&WHOLE_COMMAND).to_string(),
                Verdict::Failed(log(&output)),
            ),
            (_, _) => {
                for name in names {
                    match self.run_named(workspace, &[name], limit)? {
                        Ok(alone) => results.extend(alone),
                        unbuildable => return Ok(unbuildable),
                    }
                }
                if results.failure().is_none() {
                    return Ok(Err(log(&output)));
                }
            }
        }
        Ok(Ok(results))
    }
}

impl Runner for UserCommand {
    fn run(&self, workspace: &Workspace, tests: &[&Test], limit: Duration) -> Result<Plain, Error> {
        let names: Vec<_> = tests
            .iter()
            .map(|test| test.name.as_str())
            .filter(|&name| name != WHOLE_COMMAND)
            .collect();
        if !self.has("{report}") {
            return self.run_named(workspace, &names, limit);
        }
        let output = self.execute(workspace, &names, limit)?;
        let cases = junit_xml::read(&workspace.beside("report.xml")).map_err(|_| log(&output));
        Ok(cases.and_then(|cases| self.reported(cases, &output)))
    }
}

/// Splits a user's command as a shell would.
pub(crate) fn words(text: &str) -> Result<Vec<String>, Error> {
    let Some(words) = shlex::split(text).filter(|words| !words.is_empty()) else {
        return Err(Error::Setup(
            "the test command is empty, or a quote in it is not closed".to_owned(),
        ));
    };
    if let Some(word) = words
        .iter()
        .find(|word| ["&&", "||", "|", ";", ">"].contains(&word.as_str()))
    {
        return Err(Error::Setup(format!(
            "the test command runs with no shell; for `{word}`, write sh -c '…'"
        )));
    }
    Ok(words)
}

pub(crate) fn code(output: &Output) -> Option<i32> {
    match output.end {
        End::Exited(status) => status.code(),
        _ => None,
    }
}

/// A placeholder that is a whole word becomes a word for each item. Inside a word, which a shell
/// may read, the items are joined by spaces and quoted where they need it.
pub(crate) fn expand(word: &str, lists: &[(&str, &[&str])]) -> Vec<String> {
    if let Some((_, items)) = lists.iter().find(|(placeholder, _)| *placeholder == word) {
        return items.iter().map(|item| item.to_string()).collect();
    }
    let pieces = word.split_inclusive('}').map(|piece| {
        let list = lists
            .iter()
            .find_map(|(placeholder, items)| Some((piece.strip_suffix(placeholder)?, items)));
        let Some((before, items)) = list else {
            return piece.to_owned();
        };
        before.to_owned() + &shlex::try_join(items.iter().copied()).unwrap_or_default()
    });
    vec![pieces.collect()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let lists = [
            ("{tests}", &["a", "b; {file}"][..]),
            ("{file}", &["x.c"][..]),
        ];
        assert_eq!(expand("{tests}", &lists), ["a", "b; {file}"]);
        assert_eq!(
            expand("cc {file} && ./run {tests} ${X}", &lists),
            ["cc x.c && ./run a 'b; {file}' ${X}"]
        );
    }
}
