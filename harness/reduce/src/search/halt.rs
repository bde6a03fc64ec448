//! How a search ends early: by its time limit, by Ctrl-C, or by an error.

use std::time::{Duration, Instant};

use reprise_testbed::Error;
use reprise_trial::Stopped;

/// Why a search cannot go on.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped(Stopped),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::Stopped(Stopped::Interrupted),
            error => Self::Failed(error),
        }
    }
}

impl Halt {
    /// Why a search that `ended` in this way stopped, unless it failed.
    pub fn reason(ended: Result<(), Self>) -> Result<Stopped, Error> {
        match ended {
            Ok(()) => Ok(Stopped::Complete),
            Err(Self::Stopped(stopped)) => Ok(stopped),
            Err(Self::Failed(error)) => Err(error),
        }
    }
}

/// When a search must stop, if ever.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub fn after(limit: Option<Duration>) -> Self {
        Self(limit.and_then(|limit| Instant::now().checked_add(limit)))
    }

    /// Halts once it has passed, or after Ctrl-C.
    pub fn check(self) -> Result<(), Halt> {
        if reprise_process::interrupted() {
            Err(Halt::Stopped(Stopped::Interrupted))
        } else if self.0.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Halt::Stopped(Stopped::Time))
        } else {
            Ok(())
        }
    }
}

/// Ctrl-C ends the run that it arrives in. The result is worth running that one again.
pub(crate) fn despite_interrupt<T>(mut work: impl FnMut() -> Result<T, Error>) -> Result<T, Error> {
    match work() {
        Err(Error::Interrupted) => work(),
        other => other,
    }
}

/// Ctrl-C may also arrive after the search, during the confirmation.
pub(crate) fn unless_interrupted(stopped: Stopped) -> Stopped {
    if reprise_process::interrupted() {
        Stopped::Interrupted
    } else {
        stopped
    }
}
