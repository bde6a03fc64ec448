//! The time that the work on one target has taken, and may take.

use std::time::Instant;

use reprise_trial::Stopped;

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub start: Instant,
    pub deadline: Option<Instant>,
}

impl Clock {
    pub fn unlimited() -> Self {
        Self {
            start: Instant::now(),
            deadline: None,
        }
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
