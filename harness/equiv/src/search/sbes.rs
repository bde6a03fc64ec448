//! The algorithm of Goffi, Gorla, Mattavelli, Pezzè and Tonella, "Search-based Synthesis of
//! Equivalent Method Sequences", FSE 2014, and none of ours.
//!
//! 1. A genetic search seeks a sequence at distance zero from the target in all scenarios so far.
//!    The distance is that of the results plus that of the objects, field by field.
//! 2. A second one seeks a scenario in which the distance is positive. If it finds one, that joins
//!    the scenarios. If not, the sequence is a result, and its methods are withdrawn.
//!
//! Each phase has a budget of its own, and all ends when the first runs out.

use std::time::Instant;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use reprise_trial::Stopped;

use super::evolution::{Species, evolve};
use super::minimise::minimise;
use super::sequences::Sequences;
use super::{Synthesis, Task};
use crate::error::Result;
use crate::language::{Breeder, Language, ScenarioId};
use crate::program::Program;
use crate::scenario::Scenario;

/// As in the authors' talk.
const FIRST_SCENARIOS: usize = 2;

/// The paper sets no bound on the rounds. Without one, a run need not end.
const MOST_ROUNDS: usize = 50;

pub(crate) struct Sbes<'a>(Sequences<'a>);

impl<'a> Sbes<'a> {
    pub fn new(task: &mut Task<'a>, rng: ChaCha8Rng) -> Self {
        task.judge.scenarios.truncate(FIRST_SCENARIOS);
        Self(Sequences::new(task, rng, distances))
    }
}

fn distances(
    language: Language,
    programs: &[Program],
    scenarios: &[ScenarioId],
) -> Result<Vec<u64>> {
    language.breeder()?.distances(programs, scenarios)
}

impl Synthesis for Sbes<'_> {
    fn run(&mut self, task: &mut Task) -> Result<Stopped> {
        let language = task.language;
        for _ in 0..MOST_ROUNDS {
            task.budget.renew();
            let Some(found) = evolve(&mut self.0, task)? else {
                break;
            };
            let candidate = minimise(
                task.vocabulary,
                &task.judge.scenarios,
                found,
                |programs, scenarios| {
                    Ok(Vec::from_iter(
                        distances(language, programs, scenarios)?
                            .iter()
                            .map(|gap| *gap == 0),
                    ))
                },
            )?;

            task.budget.renew();
            let started = Instant::now();
            if let Some(counterexample) = self.refute(&candidate, task)? {
                if let Some(scenario) = language.breeder()?.adopt(counterexample)? {
                    task.judge.discard(&candidate, scenario, started)?;
                }
            } else if task.budget.clock.should_stop().is_none() {
                task.judge.accept(&candidate);
                // A sequence that only reads fields would otherwise be found for ever.
                let has_call = candidate
                    .steps
                    .iter()
                    .any(|step| task.vocabulary.is_call(step.op));
                self.0
                    .withdraw(&candidate, |op| !has_call || task.vocabulary.is_call(op));
                if candidate.steps.is_empty() {
                    return Ok(Stopped::Complete);
                }
            }
        }
        Ok(task.should_stop().unwrap_or(Stopped::Budget))
    }

    fn seeks_own_counterexamples(&self) -> bool {
        true
    }
}

impl Sbes<'_> {
    fn refute(&mut self, candidate: &Program, task: &mut Task) -> Result<Option<Scenario>> {
        let (breeder, rng) = (task.language.breeder()?, ChaCha8Rng::from_rng(self.0.rng()));
        match breeder.draw().filter(|_| task.options.counterexamples) {
            Some(spare) => evolve(
                &mut Counterexamples {
                    candidate,
                    breeder,
                    spare,
                    rng,
                },
                task,
            ),
            None => Ok(None),
        }
    }
}

struct Counterexamples<'a> {
    candidate: &'a Program,
    breeder: &'a dyn Breeder,
    /// Stands in when a draw fails.
    spare: Scenario,
    rng: ChaCha8Rng,
}

impl Species for Counterexamples<'_> {
    type Individual = Scenario;

    fn rng(&mut self) -> &mut ChaCha8Rng {
        &mut self.rng
    }

    fn random(&mut self) -> Scenario {
        self.breeder.draw().unwrap_or_else(|| self.spare.clone())
    }

    fn cross(&mut self, mother: &Scenario, father: &Scenario) -> Scenario {
        self.breeder.cross(
            mother,
            father,
            self.rng.random_range(0..=mother.roots.len()),
        )
    }

    fn mutate(&mut self, scenario: Scenario) -> Scenario {
        self.breeder.mutate(&scenario)
    }

    fn length(scenario: &Scenario) -> usize {
        scenario.setup.steps.len()
    }

    /// A scenario that reaches the comparison is nearer than one in which the target throws.
    fn fitness(&mut self, task: &mut Task, all: &[Scenario]) -> Result<Vec<u64>> {
        let gaps =
            task.evaluate_scenarios(all.len(), || self.breeder.separations(self.candidate, all))?;
        Ok(gaps
            .iter()
            .map(|gap| gap.map_or(2, |gap| u64::from(gap == 0)))
            .collect())
    }
}
