//! What runs on a node.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::submission::Submission;
use crate::environment::Environment;
use crate::{Error, journal, local};

/// Slurm signals a task's processes one by one, so a tool may die of it before we hear of it.
const SIGNAL_LAG: Duration = Duration::from_millis(250);

/// Runs the trials of one task of the submission `number` that an earlier start of it did not end.
/// `runner` is as for [`crate::Run::execute`].
pub fn work(
    folder: &Path,
    number: u64,
    task: usize,
    runner: &(dyn Fn() -> Command + Sync),
) -> Result<(), Error> {
    let submission = Submission { folder, number };
    let (requests, starts) = submission.unfinished(task)?;
    let mut journal =
        journal::Writer::create(submission.journal(task, starts), &Environment::of_node())?;
    local::execute(
        requests.len(),
        |i| requests[i].clone(),
        1,
        runner,
        SIGNAL_LAG,
        |_, record| journal.append(&record),
    )?;
    // Other machines see the file whole only once it is synced.
    journal.close()
}
