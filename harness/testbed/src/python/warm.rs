//! One Python test in a warm pytest, through the plugin `reprise_replay.py`.

use std::time::Duration;

use reprise_workers::{Reply, Request, Worker};

use super::START_LIMIT;
use super::events::Events;
use super::launch::Launcher;
use crate::test_worker::as_latin_1;
use crate::toolchain::Warm;
use crate::workspace::Workspace;
use crate::{Ending, Error};

const HUNG: i32 = 1;
const UNBUILDABLE: i32 = 2;

pub(super) struct WarmTest {
    launcher: Launcher,
    worker: Option<Worker>,
}

impl WarmTest {
    pub fn new(launcher: Launcher) -> Self {
        Self {
            launcher,
            worker: None,
        }
    }

    fn ask(
        &mut self,
        copy: &Workspace,
        request: &Request,
        limit: Duration,
    ) -> Result<Reply, Error> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start(&mut self.launcher.serving(copy)?)?,
        };
        Events::start(copy)?;
        worker.send(request.bytes())?;
        let reply = worker.receive_unless_interrupted(limit + START_LIMIT)?;
        self.worker = Some(worker);
        Ok(reply.into())
    }
}

impl Warm for WarmTest {
    fn run(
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
        let mut reply = match self.ask(copy, &request, limit) {
            Ok(reply) => reply,
            Err(Error::Worker(reprise_workers::Error::Interrupted)) => {
                return Err(Error::Interrupted);
            }
            Err(Error::Worker(reprise_workers::Error::TimedOut)) => return Ok(Ending::Hung),
            Err(Error::Worker(error)) => return Ok(Ending::NotRun(error.to_string())),
            Err(error) => return Err(error),
        };
        let cut_off = match reply.integer() {
            UNBUILDABLE => return Ok(Ending::Unbuildable(reply.text())),
            HUNG => Ending::Hung,
            _ => Ending::exited(),
        };
        Ok(Ending::of(Ok(
            Events::read(copy)?.results(self.launcher.whole(), cut_off)
        )))
    }
}
