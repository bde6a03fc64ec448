//! Running an experiment's trials from this binary, for the commands that do.

use std::num::NonZeroUsize;
use std::process::Command;

use reprise_experiment::Run;

use crate::progress::Progress;
use crate::{arguments, output};

/// Says what is about to run, and what has changed since the earlier trials.
pub fn announce(run: &Run) {
    for change in run.changes() {
        output::warning(format!("since the earlier trials, {change}"));
    }
    let plan = run.results().plan();
    output::message(&format!(
        "{}: running {} of {} trials",
        plan.name(),
        run.pending(),
        plan.trial_count()
    ));
}

/// Makes the command that starts a runner.
pub fn runners() -> anyhow::Result<impl Fn() -> Command + Sync> {
    let binary = std::env::current_exe()?;
    Ok(move || {
        let mut command = Command::new(&binary);
        command.arg("runner");
        command
    })
}

/// Runs the pending trials on this machine.
pub fn execute(run: &mut Run, jobs: Option<NonZeroUsize>) -> anyhow::Result<()> {
    let jobs = jobs.map_or_else(arguments::default_jobs, Into::into);
    let mut progress = Progress::start(run.pending());
    Ok(run.execute(jobs, &runners()?, |record| progress.advance(record))?)
}
