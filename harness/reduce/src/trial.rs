//! What the two studies share as techniques of the harness.

use std::time::{Duration, Instant};

use reprise_trial::{Context, Row};
use serde_json::Value;

/// Half of what a trial has left, so that the best result so far can still be confirmed.
pub(crate) fn search_time(context: &Context) -> Option<Duration> {
    Some(
        context
            .deadline()?
            .saturating_duration_since(Instant::now())
            / 2,
    )
}

/// What an outside tool is given.
pub(crate) fn task_row(names: &[&str], values: impl IntoIterator<Item = Value>) -> Row {
    names.iter().map(ToString::to_string).zip(values).collect()
}
