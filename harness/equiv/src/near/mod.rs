//! What can be learnt from bodies that agree with the target in only some scenarios: the conditions
//! under which they hold, and the faults that they may show.

mod conditional;
mod conditions;
mod suspects;
mod terms;
mod within;

use rand_chacha::ChaCha8Rng;

use crate::clock::Clock;
use crate::error::Result;
use crate::findings::Findings;
use crate::language::{Compiler, Language};
use crate::options::Options;
use crate::program::Program;
use crate::search::{Confirmed, Task, run_rounds};
use conditions::Conditions;

/// Fills `findings` with the equivalences, and with the conditional ones and suspects if they are wanted.
pub(crate) fn explore(
    language: Language,
    compiler: &dyn Compiler,
    options: &Options,
    (clock, rng): (Clock, ChaCha8Rng),
    findings: &mut Findings,
) -> Result<Vec<Confirmed>> {
    let mut task = Task::new(language, options, clock);
    let confirmed = run_rounds(&mut task, compiler, rng, findings)?;
    if !options.conditional && !options.suspects || clock.should_stop().is_some() {
        findings.stopped = clock
            .should_stop()
            .filter(|_| options.conditional || options.suspects)
            .unwrap_or(findings.stopped);
        return Ok(confirmed);
    }
    let mut conditions = Conditions::new(language, task.judge.screen())?;
    let misses = near_misses(&task);
    if options.suspects {
        let method = findings.method.split('(').next().unwrap_or_default();
        findings.suspects = suspects::find(&task, compiler, &mut conditions, &misses, method)?;
        for suspect in &mut findings.suspects {
            suspect.method.clone_from(&findings.method);
        }
    }
    if options.conditional {
        findings.conditional = Some(conditional::find(&task, compiler, &mut conditions, misses)?);
    }
    findings.stopped = clock.should_stop().unwrap_or(findings.stopped);
    Ok(confirmed)
}

/// The refuted candidates that agreed somewhere, the lightest first.
fn near_misses(task: &Task) -> Vec<Program> {
    let standing = task.judge.results.found();
    let mut misses = Vec::from_iter(task.judge.agreements.iter().filter(|(program, agrees)| {
        agrees.count() > 0 && standing.iter().all(|found| found.program != **program)
    }));
    misses.sort_by_key(|(program, _)| task.vocabulary.weight(program));
    misses.into_iter().map(|(it, _)| it.clone()).collect()
}

#[cfg(test)]
mod tests;
