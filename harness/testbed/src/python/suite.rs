//! A project's suite, through pytest and the plugin `reprise_outcome.py`.

use std::fs;
use std::process::Command;
use std::time::Duration;

use reprise_process::Output;
use reprise_syntax::Program;

use super::Pytest;
use crate::run::Results;
use crate::runner::{FirstRun, Plain, Prepared, Runner};
use crate::tool::{execute, log, status};
use crate::workspace::Workspace;
use crate::{Error, Setup, Test, Verdict};

pub(crate) struct PytestSuite(Pytest);

impl PytestSuite {
    pub fn prepare(
        setup: &Setup,
        program: &Program,
        workspace: &Workspace,
    ) -> Result<Prepared, Error> {
        let files = program.files().iter().map(|file| file.path.as_str());
        let pytest = Self(Pytest::new(setup, files, setup.tests.clone())?);
        let (results, output) = pytest.run_chosen(workspace, None, setup.timeout)?;
        pytest.0.check_installed(&output)?;
        // Statuses from 2 to 4 say that pytest itself gave up; 5 says that it found no test.
        let finished = matches!(status(&output), Some(0 | 1 | 5));
        let only_errors =
            !results.0.is_empty() && results.0.keys().all(|name| !name.contains("::"));
        if !finished || (only_errors && results.failure().is_some()) {
            return Err(Error::Build(log(&output)));
        }
        Ok(Prepared {
            runner: Box::new(pytest),
            first_run: FirstRun::Done(results),
            warnings: Vec::new(),
        })
    }

    fn run_chosen(
        &self,
        workspace: &Workspace,
        names: Option<Vec<&str>>,
        limit: Duration,
    ) -> Result<(Results, Output), Error> {
        let (chosen, outcomes) = (
            workspace.beside("chosen.json"),
            workspace.beside("outcomes.jsonl"),
        );
        fs::write(&chosen, serde_json::json!(names).to_string()).map_err(Error::at(&chosen))?;
        fs::write(&outcomes, "").map_err(Error::at(&outcomes))?;
        let mut command = self
            .0
            .command(workspace, &["-m", "pytest", "-p", "reprise_outcome"])?;
        let output = execute(
            command
                .env("REPRISE_CHOSEN", chosen)
                .env("REPRISE_OUTCOMES", &outcomes),
            limit,
        )?;
        let lines = fs::read_to_string(&outcomes).map_err(Error::at(&outcomes))?;
        let mut results = Results::default();
        for [name, outcome, message] in lines
            .lines()
            .filter_map(|line| serde_json::from_str::<[String; 3]>(line).ok())
        {
            match outcome.as_str() {
                "passed" => results.add(name, Verdict::Passed),
                "failed" => results.add(name, Verdict::Failed(message)),
                _ => results.add(name, Verdict::Skipped),
            }
        }
        Ok((results, output))
    }
}

impl Runner for PytestSuite {
    fn run(&self, workspace: &Workspace, tests: &[&Test], limit: Duration) -> Result<Plain, Error> {
        let names = tests.iter().map(|test| test.name.as_str()).collect();
        let (results, output) = self.run_chosen(workspace, Some(names), limit)?;
        Ok(if results.0.is_empty() && !tests.is_empty() {
            Err(log(&output))
        } else {
            Ok(results)
        })
    }

    fn worker_command(&self, workspace: &Workspace) -> Result<Option<Command>, Error> {
        self.0
            .command(workspace, &["-m", "reprise_worker"])
            .map(Some)
    }
}
