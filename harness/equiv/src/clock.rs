//! The time that the work on one target has taken, and may take.

use std::time::{Duration, Instant};

use reprise_trial::Stopped;

/// The part of a time limit that is kept for confirming.
const CONFIRMING_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub start: Instant,
    pub deadline: Option<Instant>,
}

impl Clock {
    pub fn unlimited() -> Self {
        Self::limited(None)
    }

    pub fn limited(limit: Option<Duration>) -> Self {
        let start = Instant::now();
        let deadline = limit.and_then(|it| start.checked_add(it - CONFIRMING_TIME.min(it / 2)));
        Self { start, deadline }
    }

    pub fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    pub fn should_stop(&self) -> Option<Stopped> {
        if reprise_process::interrupted() {
            return Some(Stopped::Interrupted);
        }
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
            .then_some(Stopped::Time)
    }
}
