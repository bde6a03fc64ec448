//! What `adapt` and `reduce` share: showing a search's progress, and applying its result.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::ProgressBar;
use reprise_reduce::{Progress, Stopped};

use crate::{Exit, output};

/// With no terminal, a line tells the progress this often.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

/// `best` is where the search keeps its best result so far, if it does.
pub(super) fn with_progress<T>(
    best: Option<&Path>,
    search: impl FnOnce(&dyn Fn(Progress)) -> T,
) -> T {
    let (spinner, (searching, ended)) = (ProgressBar::new_spinner(), mpsc::channel::<()>());
    spinner.enable_steady_tick(Duration::from_millis(120));
    let shown = spinner.clone();
    let lines = std::thread::spawn(move || {
        while shown.is_hidden()
            && ended.recv_timeout(BETWEEN_LINES) == Err(RecvTimeoutError::Timeout)
        {
            output::message(&shown.message());
        }
    });
    let kept = best.map_or_else(String::new, |best| {
        format!("; the best so far is in {}", best.display())
    });
    let result = search(&|progress| match progress {
        Progress::Preparing => spinner.set_message("building and testing the unchanged project"),
        Progress::Warning(warning) => spinner.suspend(|| output::warning(warning)),
        Progress::Searching {
            evaluations,
            removed,
            ..
        } => spinner.set_message(format!(
            "{evaluations} candidates judged, {removed} statements removed{kept}"
        )),
        Progress::Shrinking {
            evaluations, bytes, ..
        } => {
            spinner.set_message(format!(
                "{evaluations} candidates judged, {bytes} bytes left{kept}"
            ));
        }
        Progress::Isolating { evaluations, .. } => {
            spinner.set_message(format!("{evaluations} sets of earlier tests tried"));
        }
        Progress::Confirming => spinner.set_message("confirming the result in a fresh process"),
        _ => {}
    });
    drop(searching);
    _ = lines.join();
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
