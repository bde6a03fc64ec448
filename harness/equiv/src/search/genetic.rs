//! The SBES paper's genetic synthesis within our own loop: the distance is over what observers
//! show, counterexamples come from the [`Judge`](super::Judge), and there is one budget for all.

use rand_chacha::ChaCha8Rng;
use reprise_trial::Stopped;

use super::evolution::evolve;
use super::sequences::Sequences;
use super::{Ruling, Synthesis, Task};
use crate::error::Result;
use crate::language::{Language, ScenarioId};
use crate::program::Program;

pub(crate) struct Genetic<'a>(Sequences<'a>);

impl<'a> Genetic<'a> {
    pub fn new(task: &Task<'a>, rng: ChaCha8Rng) -> Self {
        Self(Sequences::new(task, rng, distances))
    }
}

fn distances(
    language: Language,
    programs: &[Program],
    scenarios: &[ScenarioId],
) -> Result<Vec<u64>> {
    let parts = language.executor.distance(programs, scenarios, true)?;
    Ok(parts.iter().map(|part| part.states + part.values).collect())
}

impl Synthesis for Genetic<'_> {
    fn run(&mut self, task: &mut Task) -> Result<Stopped> {
        while let Some(candidate) = evolve(&mut self.0, task)? {
            if task.judge.consider(&candidate, 0)? == Ruling::Accepted
                && let Some(found) = task.judge.results.found().last()
            {
                self.0
                    .withdraw(&found.program, |op| task.vocabulary.is_call(op));
            }
        }
        Ok(task.should_stop().unwrap_or(Stopped::Budget))
    }
}
