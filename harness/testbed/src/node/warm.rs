//! One test in a runner that stays loaded, through `node/worker.mjs`. Each run loads the
//! project's modules anew.

use std::path::Path;
use std::time::Duration;

use reprise_workers::{Error as Lost, Worker};

use super::report::Report;
use super::{OneTest, START_LIMIT};
use crate::toolchain::Warm;
use crate::workspace::Workspace;
use crate::{Ending, Error};

/// The runners keep some memory of every run.
const LIFETIME: usize = 200;

pub(super) struct WarmTest {
    test: OneTest,
    worker: Option<Worker>,
    runs: usize,
}

impl WarmTest {
    pub fn new(test: OneTest) -> Self {
        Self {
            test,
            worker: None,
            runs: 0,
        }
    }

    fn ask(&mut self, copy: &Workspace, mut limit: Duration) -> Result<(), Lost> {
        let mut worker = match self.worker.take().filter(|_| self.runs < LIFETIME) {
            Some(worker) => worker,
            None => {
                (self.runs, limit) = (0, limit + START_LIMIT);
                Worker::start(&mut self.test.launcher.worker(copy, &self.test.choice))?
            }
        };
        worker.send(&[])?;
        worker.receive_unless_interrupted(limit)?;
        (self.worker, self.runs) = (Some(worker), self.runs + 1);
        Ok(())
    }
}

impl Warm for WarmTest {
    fn run(
        &mut self,
        copy: &Workspace,
        file: &str,
        text: &[u8],
        limit: Duration,
    ) -> Result<Ending, Error> {
        copy.write(Path::new(file), text)?;
        Report::clear(copy)?;
        let silent = || Ending::NotRun("its runner does not take the file".to_owned());
        Ok(match self.ask(copy, limit) {
            Ok(()) => self.test.outcome(copy).map_or_else(silent, Ending::of),
            Err(Lost::Interrupted) => return Err(Error::Interrupted),
            Err(Lost::TimedOut) => Ending::Hung,
            Err(error) => Ending::NotRun(error.to_string()),
        })
    }
}
