//! One Python test, through pytest and the plugin `reprise_replay.py`.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use reprise_process::{Child, End};
use reprise_syntax::TestBody;
use reprise_workers::{Reply, Request, Worker};
use serde_json::{Value, json};

use super::Pytest;
use crate::replay::Player;
use crate::test_worker::as_latin_1;
use crate::tool::{execute, log, status};
use crate::workspace::Workspace;
use crate::{Ending, Error, Setup};

const REPORT: &str = "ending.json";
/// For pytest's start and the imports, on top of a test's own limit.
const START_LIMIT: Duration = Duration::from_secs(15);

pub(crate) struct PytestPlayer {
    pytest: Pytest,
    test: Value,
    worker: Option<Worker>,
    /// A pytest for the next fresh run. It reads nothing of the project until its input ends.
    spare: Option<Child>,
}

impl PytestPlayer {
    /// The first fresh run will be in `spare`, if there is one.
    pub fn new(setup: &Setup, test: &TestBody, spare: Option<&Workspace>) -> Result<Self, Error> {
        let (file, name) = (test.file().path.as_str(), test.name());
        let mut player = Self {
            pytest: Pytest::new(setup, [file].into_iter(), vec![format!("./{file}")])?,
            test: json!({
                "file": file, "lines": test.lines(),
                "classes": name.classes, "function": name.function, "case": name.case,
            }),
            worker: None,
            spare: None,
        };
        if let Some(spare) = spare {
            let mut command =
                player.command(spare, Some(spare.beside(REPORT).display().to_string()))?;
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            player.spare = Child::spawn(&mut command).ok();
        }
        Ok(player)
    }

    fn command(&self, copy: &Workspace, report: Option<String>) -> Result<Command, Error> {
        let mut test = self.test.clone();
        (test["root"], test["report"]) = (copy.root().to_string_lossy().into(), report.into());
        let mut command = self
            .pytest
            .command(copy, &["-m", "pytest", "-p", "reprise_replay"])?;
        command.env("REPRISE_REPLAY", test.to_string());
        Ok(command)
    }

    fn ask(
        &mut self,
        copy: &Workspace,
        request: &Request,
        limit: Duration,
    ) -> Result<Vec<u8>, Error> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start(&mut self.command(copy, None)?)?,
        };
        worker.send(request.bytes())?;
        let reply = worker.receive_unless_interrupted(limit + START_LIMIT)?;
        self.worker = Some(worker);
        Ok(reply)
    }
}

impl Player for PytestPlayer {
    fn fast(
        &mut self,
        copy: &Workspace,
        _: &str,
        text: &[u8],
        limit: Duration,
    ) -> Result<Ending, Error> {
        let mut request = Request::default();

        request
            .text(&as_latin_1(text))
            .wide(limit.as_millis().min(i32::MAX as u128) as i64);
        match self.ask(copy, &request, limit) {
            Ok(reply) => Ok(ending(Reply::from(reply).text().as_bytes())),
            Err(Error::Worker(reprise_workers::Error::Interrupted)) => Err(Error::Interrupted),
            Err(Error::Worker(reprise_workers::Error::TimedOut)) => Ok(Ending::Hung),
            Err(Error::Worker(error)) => Ok(Ending::NotRun(error.to_string())),
            Err(error) => Err(error),
        }
    }

    fn fresh(&mut self, copy: &Workspace, limit: Duration) -> Result<Ending, Error> {
        let report = copy.beside(REPORT);
        if let Some(mut spare) = self.spare.take() {
            drop(spare.stdin.take());
            if spare.wait_timeout(limit + START_LIMIT).is_none() {
                return Ok(Ending::Hung);
            }
            // With no report, the run below tells why.
            if let Ok(report) = fs::read(&report) {
                return Ok(ending(&report));
            }
        }
        let mut command = self.command(copy, Some(report.display().to_string()))?;
        let output = execute(&mut command, limit + START_LIMIT)?;
        self.pytest.check_installed(&output)?;
        Ok(match fs::read(report) {
            _ if output.end == End::TimedOut => Ending::Hung,
            Ok(report) => ending(&report),
            Err(_) if status(&output) == Some(5) => {
                Ending::NotRun("pytest does not collect it as a test".to_owned())
            }
            Err(_) => Ending::Unbuildable(log(&output)),
        })
    }
}

fn ending(json: &[u8]) -> Ending {
    serde_json::from_slice(json).unwrap_or_else(|error| Ending::NotRun(error.to_string()))
}
