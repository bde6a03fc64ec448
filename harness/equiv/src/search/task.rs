//! What a search works with: a language, a judge and a budget.

use reprise_trial::Stopped;

use super::Judge;
use crate::clock::Clock;
use crate::error::Result;
use crate::language::{Executor, Language, ScenarioId, Signature, Vocabulary};
use crate::options::Options;

/// Making and sending a program takes about as long as this many calls.
const PROGRAM_COST: u64 = 20;

/// And breeding and sending a scenario as this many.
const SCENARIO_COST: u64 = 120;

/// Judging has a budget of its own, of at least this: where very many candidates look right, it
/// costs more than finding them.
const JUDGING_WORK: u64 = 15_000_000;

/// Counts work, so that a seed gives the same answer on any machine.
pub(crate) struct Budget {
    pub total: u64,
    pub work: u64,
    /// How many programs the work has gone into.
    pub evaluations: u64,
    pub clock: Clock,
}

impl Budget {
    /// Begins a phase that has the whole budget to itself.
    pub(super) fn renew(&mut self) {
        self.work = 0;
    }
}

pub(crate) struct Task<'a> {
    pub language: Language<'a>,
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
            language,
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
        let spent = self.budget.work >= self.budget.total
            || self.judge.work >= self.budget.total.max(JUDGING_WORK)
            || self.judge.is_full();
        self.budget
            .clock
            .should_stop()
            .or(spent.then_some(Stopped::Budget))
    }

    /// Runs a request in so many new scenarios, and counts it against the budget.
    pub(super) fn evaluate_scenarios<T>(
        &mut self,
        count: usize,
        request: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let before = self.executor.work();
        let answer = request()?;
        self.budget.work += self.executor.work() - before + SCENARIO_COST * count as u64;
        Ok(answer)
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
