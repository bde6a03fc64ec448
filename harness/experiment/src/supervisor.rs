//! Watches over one runner process, and replaces it when it hangs or dies.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use reprise_process::Child;
use reprise_trial::Outcome;

use crate::Record;
use crate::journal::write_line;
use crate::protocol::{Reply, Request};

/// How long a trial has after its deadline to return its result.
const GRACE: Duration = Duration::from_secs(2);
/// The bound on a trial's set-up, unless its own time limit is longer.
const SETUP_LIMIT: Duration = Duration::from_secs(60 * 60);
const POLL: Duration = Duration::from_millis(50);

pub(crate) struct Supervisor {
    command: Command,
    runner: Option<Runner>,
}

struct Runner {
    child: Child,
    replies: Receiver<Reply<'static>>,
}

impl Supervisor {
    /// `command` starts a process that calls [`crate::serve`].
    pub(crate) fn new(command: Command) -> Self {
        Self {
            command,
            runner: None,
        }
    }

    /// Runs a trial. There is no record if it was `cancelled` first.
    pub(crate) fn run(
        &mut self,
        request: &Request,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Option<Record>> {
        let mut runner = self.begin(request)?;
        let mut clock = Clock::start();
        let mut best = Outcome::default();
        let mut last_weighed = Instant::now();
        let failure = loop {
            match runner.replies.recv_timeout(POLL) {
                Ok(Reply::Ended(mut record)) => {
                    // A runner that has grown too large would fail the next trial too.
                    if !request.enforce_memory(&mut record) {
                        self.runner = Some(runner);
                    }
                    return Ok(Some(*record));
                }
                Ok(Reply::Panicked(record)) => return Ok(Some(*record)),
                Ok(Reply::SetupStarted) => clock.setup_since = Some(Instant::now()),
                Ok(Reply::SetupEnded) => {
                    (clock.past_setup, clock.setup_since) = (clock.setup(), None)
                }
                Ok(Reply::Best(outcome)) => best = outcome.into_owned(),
                Ok(Reply::Started) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let status = runner
                        .child
                        .wait_timeout(GRACE)
                        .unwrap_or_else(|| runner.child.kill());
                    break Some(format!("the runner process crashed ({status})"));
                }
            }
            if cancelled() {
                return Ok(None);
            }
            if let Some(limit) = request.memory.filter(|_| last_weighed.elapsed() >= POLL) {
                let own = if limit.counts_runner {
                    runner.child.resident_bytes()
                } else {
                    0
                };
                let resident = own + runner.child.descendants_resident_bytes();
                last_weighed = Instant::now();
                if resident > limit.bytes {
                    let mut record = request.record(best, None, clock.trial(), clock.setup());
                    record.peak_bytes = Some(resident);
                    request.enforce_memory(&mut record);
                    return Ok(Some(record));
                }
            }
            if request
                .timeout
                .is_some_and(|limit| clock.trial() > limit.saturating_add(GRACE))
            {
                break None;
            }
            if request
                .timeout
                .is_some_and(|limit| clock.setup() > limit.max(SETUP_LIMIT))
            {
                break Some("the set-up did not end".to_owned());
            }
        };
        Ok(Some(request.record(
            best,
            failure,
            clock.trial(),
            clock.setup(),
        )))
    }

    /// A runner that has taken up the request. One that died while idle is not the trial's fault.
    fn begin(&mut self, request: &Request) -> io::Result<Runner> {
        if let Some(runner) = self.runner.take().filter(|runner| runner.accepts(request)) {
            return Ok(runner);
        }
        let mut runner = Runner::start(&mut self.command)?;
        if runner.accepts(request) {
            return Ok(runner);
        }
        Err(io::Error::other(format!(
            "it ended at once ({})",
            runner.child.kill()
        )))
    }
}

impl Drop for Supervisor {
    /// Lets an idle runner end by itself, so that its techniques remove their scratch files.
    fn drop(&mut self) {
        if let Some(runner) = &mut self.runner {
            runner.child.stdin = None;
            runner.child.wait_timeout(GRACE);
        }
    }
}

impl Runner {
    fn start(command: &mut Command) -> io::Result<Self> {
        let mut child = Child::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (sender, replies) = mpsc::sync_channel(16);
        std::thread::Builder::new().spawn(move || {
            let mut replies = output
                .lines()
                .map_while(|line| serde_json::from_str(&line.ok()?).ok());
            replies.try_for_each(|reply| sender.send(reply).ok())
        })?;
        Ok(Self { child, replies })
    }

    fn accepts(&self, request: &Request) -> bool {
        let sent = self
            .child
            .stdin
            .as_ref()
            .is_some_and(|input| write_line(input, request).is_ok());
        sent && matches!(self.replies.recv(), Ok(Reply::Started))
    }
}

/// A trial's clock as seen from outside, for when its runner cannot report.
struct Clock {
    started: Instant,
    past_setup: Duration,
    setup_since: Option<Instant>,
}

impl Clock {
    fn start() -> Self {
        Self {
            started: Instant::now(),
            past_setup: Duration::ZERO,
            setup_since: None,
        }
    }

    fn setup(&self) -> Duration {
        self.past_setup
            + self
                .setup_since
                .map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn trial(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.setup())
    }
}
