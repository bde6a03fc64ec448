//! What `adapt` and `reduce` share: showing a search's progress, and applying its result.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use reprise_reduce::{Progress, Stopped};

use crate::{Exit, output};

/// With no terminal, a line tells the progress this often.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub(super) fn with_progress<T>(search: impl FnOnce(&dyn Fn(Progress)) -> T) -> T {
    let (spinner, last_line) = (ProgressBar::new_spinner(), Cell::new(Instant::now()));
    spinner.enable_steady_tick(Duration::from_millis(120));
    let show = |state: String| {
        if spinner.is_hidden() && last_line.get().elapsed() >= BETWEEN_LINES {
            output::message(&state);
            last_line.set(Instant::now());
        }
        spinner.set_message(state);
    };
    let result = search(&|progress| match progress {
        Progress::Preparing => show("building and testing the unchanged project".to_owned()),
        Progress::Warning(warning) => spinner.suspend(|| output::warning(warning)),
        Progress::Searching {
            evaluations,
            removed,
            ..
        } => show(format!(
            "{evaluations} candidates judged, {removed} statements removed"
        )),
        Progress::Confirming => show("confirming the result in a fresh process".to_owned()),
        _ => {}
    });
    spinner.finish_and_clear();
    result
}

/// Applies a result if that is wanted, but never after Ctrl-C.
pub(super) fn finish(
    stopped: Stopped,
    applies: bool,
    apply: impl FnOnce() -> Result<Vec<PathBuf>, reprise_reduce::Error>,
) -> anyhow::Result<Exit> {
    if stopped == Stopped::Interrupted {
        if applies {
            output::message("the search was interrupted, so no file was changed");
        }
        return Ok(Exit::Interrupted);
    }
    if applies {
        for backup in apply()? {
            output::message(&format!(
                "git could not restore the original, so it is kept as {}",
                backup.display()
            ));
        }
    }
    Ok(Exit::Done)
}
