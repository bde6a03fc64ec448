//! Search, attack and confirmation, in turn, until the results stand.

use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::confirmation::{Confirmed, confirm};
use super::{Enumerative, Genetic, Sbes, Synthesis, Task};
use crate::error::Result;
use crate::findings::{Equivalence, Findings};
use crate::language::Compiler;
use crate::options::Search;

/// The search goes on after its results have been refuted, until it has run so many times.
const MOST_ROUNDS: usize = 4;

/// Adds what it finds to `findings`, and returns the equivalences in their order there.
pub(crate) fn run_rounds(
    task: &mut Task,
    compiler: &dyn Compiler,
    rng: ChaCha8Rng,
    findings: &mut Findings,
) -> Result<Vec<Confirmed>> {
    let mut synthesis: Box<dyn Synthesis> = match task.options.search {
        Search::Enumerative => Box::new(Enumerative::new()),
        Search::Genetic => Box::new(Genetic::new(task, rng)),
        Search::Sbes => Box::new(Sbes::new(task, rng)),
    };
    let mut confirmed = Vec::new();
    for round in 1..=MOST_ROUNDS {
        let started = Instant::now();
        findings.stopped = synthesis.run(task)?;
        findings.search_seconds += started.elapsed().as_secs_f64();
        let is_final = synthesis.seeks_own_counterexamples();
        let all_stand = is_final || task.judge.attack()?;
        let is_last = is_final || round == MOST_ROUNDS || task.budget.clock.should_stop().is_some();
        let is_confirmed = (all_stand || is_last) && confirm(task, compiler, &mut confirmed)?;
        if is_confirmed || is_last {
            break;
        }
    }
    let worth_reading = task.judge.results.worth_reading();
    confirmed.retain(|(found, ..)| {
        worth_reading
            .iter()
            .any(|kept| kept.program == found.program)
    });
    confirmed.sort_by_key(|(found, equivalence, _)| {
        (
            task.vocabulary.weight(&found.program),
            equivalence.brief.len(),
        )
    });
    let mut bodies = FxHashSet::default();
    confirmed.retain(|(_, equivalence, _)| bodies.insert(equivalence.body.clone()));
    for (index, (found, equivalence, _)) in confirmed.iter().enumerate() {
        let variation_of = confirmed[..index]
            .iter()
            .position(|(earlier, ..)| found.idea.is_some() && earlier.idea == found.idea);
        findings.equivalences.push(Equivalence {
            variation_of,
            ..equivalence.clone()
        });
    }
    findings.evaluations = task.budget.evaluations;
    findings.discarded = task.judge.counterexamples.len();
    findings.counterexamples = std::mem::take(&mut task.judge.counterexamples);
    Ok(confirmed)
}
