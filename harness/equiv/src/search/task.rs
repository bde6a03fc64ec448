//! What a search works with: a language, a judge and a budget.

use reprise_trial::Stopped;

use super::Judge;
use crate::clock::Clock;
use crate::error::Result;
use crate::language::{Executor, Language, ScenarioId, Signature, Vocabulary};
use crate::options::Options;

/// Making and sending a program takes about as long as this many calls.
const PROGRAM_COST: u64 = 20;

/// Counts work, so that a seed gives the same answer on any machine.
pub(crate) struct Budget {
    pub total: u64,
    pub work: u64,
    /// How many programs the work has gone into.
    pub evaluations: u64,
    pub clock: Clock,
}

pub(crate) struct Task<'a> {
    pub vocabulary: &'a dyn Vocabulary,
    pub executor: &'a dyn Executor,
    pub options: &'a Options,
    /// Whether the target changes the state in any scenario.
    pub has_effect: bool,
    pub judge: Judge<'a>,
    pub budget: Budget,
}

impl<'a> Task<'a> {
    pub fn new(language: Language<'a>, options: &'a Options, clock: Clock) -> Self {
        Self {
            vocabulary: language.vocabulary,
            executor: language.executor,
            options,
            has_effect: language.executor.has_effect(),
            judge: Judge::new(language, options, clock),
            budget: Budget {
                total: options.budget.saturating_mul(1000),
                work: 0,
                evaluations: 0,
                clock,
            },
        }
    }

    pub(super) fn signature(&self) -> &'a Signature {
        self.vocabulary.signature()
    }

    /// Why the search must end now, if it must.
    pub(super) fn should_stop(&self) -> Option<Stopped> {
        let spent = self.budget.work >= self.budget.total || self.judge.is_full();
        self.budget
            .clock
            .should_stop()
            .or(spent.then_some(Stopped::Budget))
    }

    /// Runs a request on the search's scenarios, and counts it against the budget.
    pub(super) fn evaluate<T>(
        &mut self,
        programs: usize,
        request: impl FnOnce(&[ScenarioId]) -> Result<T>,
    ) -> Result<T> {
        let before = self.executor.work();
        let answer = request(&self.judge.scenarios)?;
        self.budget.evaluations += programs as u64;
        self.budget.work += self.executor.work() - before + PROGRAM_COST * programs as u64;
        Ok(answer)
    }
}
