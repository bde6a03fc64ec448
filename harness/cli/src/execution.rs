//! Running an experiment's trials from this binary, for the commands that do.

use std::num::NonZeroUsize;
use std::process::Command;

use reprise_experiment::{Plan, Run};

use crate::progress::Progress;
use crate::{arguments, output};

/// Says what is about to run, and what has changed since the earlier trials.
pub fn announce(run: &Run) {
    for change in run.changes() {
        output::warning(format!("since the earlier trials, {change}"));
    }
    run.warnings().iter().for_each(output::warning);
    let plan = run.results().plan();
    describe_tools(plan);
    output::message(&format!(
        "{}: running {} of {} trials",
        plan.name(),
        run.pending(),
        plan.trial_count()
    ));
}

/// Says which edits will be noticed, and which parameters a tool never sees.
pub fn describe_tools(plan: &Plan) {
    const SHOWN: usize = 10;
    let watched = plan.watched();
    let names = watched
        .iter()
        .take(SHOWN)
        .map(|path| path.display().to_string());
    let more = (watched.len() > SHOWN).then(|| format!("and {} more", watched.len() - SHOWN));
    if !watched.is_empty() {
        let names = Vec::from_iter(names.chain(more)).join(", ");
        output::message(&format!(
            "watching {names}: an edit makes their trials run again"
        ));
    }
    for program in plan.unwatched().iter().take(SHOWN) {
        output::message(&format!(
            "watching no file of `{program}`: list those that it reads in params.depends_on"
        ));
    }
    for (variant, name) in plan.unused().iter().take(SHOWN) {
        output::message(&format!(
            "the command of `{variant}` has no {{{name}}}: with without = [\"{name}\"] it runs once, and stands at every value"
        ));
    }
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
