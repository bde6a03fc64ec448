//! What a trial is given besides its parameters.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use reprise_subject::Subject;

use crate::{Outcome, Result, Seed, Stopped};

/// What a running trial tells whoever runs it.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// The trial's clock has stopped.
    SetupStarted,
    /// The trial's clock runs again.
    SetupEnded,
    /// This is the result to keep if the trial ends badly.
    Best(&'a Outcome),
}

/// The subject, seed, clock and limits of one trial. Threads may share it.
pub struct Context<'a> {
    subject: Option<&'a Subject>,
    case: Option<&'a str>,
    seed: Seed,
    jobs: usize,
    folder: PathBuf,
    timeout: Option<Duration>,
    started: Instant,
    setup_nanos: AtomicU64,
    setting_up: AtomicBool,
    listener: &'a (dyn Fn(Event) + Sync),
}

impl<'a> Context<'a> {
    /// A context with no subject, one job and no time limit. Its clock starts now.
    pub fn new(seed: Seed) -> Self {
        Self {
            subject: None,
            case: None,
            seed,
            jobs: 1,
            folder: PathBuf::from("."),
            timeout: None,
            started: Instant::now(),
            setup_nanos: AtomicU64::new(0),
            setting_up: AtomicBool::new(false),
            listener: &|_| {},
        }
    }

    /// Sets the subject and the case.
    pub fn with_subject(mut self, subject: &'a Subject, case: Option<&'a str>) -> Self {
        (self.subject, self.case) = (Some(subject), case);
        self
    }

    /// Sets [`Self::jobs`].
    pub fn with_jobs(mut self, jobs: usize) -> Self {
        self.jobs = jobs;
        self
    }

    /// Sets [`Self::folder`].
    pub fn with_folder(mut self, folder: &Path) -> Self {
        self.folder = folder.to_owned();
        self
    }

    /// Limits the trial's time.
    pub fn with_timeout(mut self, timeout: Option<Duration>) -> Self {
        self.timeout = timeout;
        self
    }

    /// Sends the trial's events to `listener`.
    pub fn with_listener(mut self, listener: &'a (dyn Fn(Event) + Sync)) -> Self {
        self.listener = listener;
        self
    }

    /// The subject. Only an external technique can be without one.
    pub fn subject(&self) -> Result<&'a Subject> {
        self.subject
            .ok_or_else(|| "this trial needs a subject".into())
    }

    /// The name of the case. Only an external technique can be without one.
    pub fn case(&self) -> Result<&'a str> {
        self.case.ok_or_else(|| "this trial needs a case".into())
    }

    /// The source of all randomness.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// How many cores the trial may keep busy. Its outcome must not depend on this.
    pub fn jobs(&self) -> usize {
        self.jobs
    }

    /// The folder at which relative paths in the parameters start: that of the config.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The trial's time so far, without set-up.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.setup_time())
    }

    /// The time spent in [`Self::setup`].
    pub fn setup_time(&self) -> Duration {
        Duration::from_nanos(self.setup_nanos.load(Relaxed))
    }

    /// When the trial times out. Set-up moves it back, so ask again after set-up.
    ///
    /// A trial that returns later has the status `timeout` and keeps its outcome. One that is
    /// still running two seconds later is killed, and keeps what it gave [`Self::best_so_far`].
    pub fn deadline(&self) -> Option<Instant> {
        self.started
            .checked_add(self.timeout?.checked_add(self.setup_time())?)
    }

    /// Why the trial should return now, if it should.
    pub fn should_stop(&self) -> Option<Stopped> {
        if reprise_process::interrupted() {
            return Some(Stopped::Interrupted);
        }
        let late = self.timeout.is_some_and(|limit| self.elapsed() >= limit);
        (late && !self.setting_up.load(Relaxed)).then_some(Stopped::Time)
    }

    /// Runs `work` with the trial's clock stopped: starting a worker, say, or scoring a result.
    pub fn setup<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.setting_up.swap(true, Relaxed) {
            return work();
        }
        let started = Instant::now();
        (self.listener)(Event::SetupStarted);
        let result = work();
        (self.listener)(Event::SetupEnded);
        self.setup_nanos
            .fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
        self.setting_up.store(false, Relaxed);
        result
    }

    /// Hands in the result to keep if the trial fails, crashes or times out.
    pub fn best_so_far(&self, outcome: &Outcome) {
        (self.listener)(Event::Best(outcome));
    }
}
