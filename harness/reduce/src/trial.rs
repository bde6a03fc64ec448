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

/// A cell that counts or numbers something.
pub(crate) fn whole_number<const N: usize>(
    row: &reprise_frame::Row<N>,
    column: usize,
) -> Result<usize, String> {
    match row.amount(column)? {
        number if number >= 0.0 && number.fract() == 0.0 => Ok(number as usize),
        _ => Err(format!("`{}` is not a whole number", row.name(column)?)),
    }
}
