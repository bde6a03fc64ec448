//! The paper's second phase: the search for a counterexample to each candidate.

use std::collections::BTreeSet;
use std::time::Instant;

use reprise_trial::Stopped;
use rustc_hash::FxHashSet;

use super::Vocabulary;
use super::key::key;
use super::minimise::minimise;
use crate::error::Result;
use crate::evidence::Evidence;
use crate::findings::Counterexample;
use crate::java::Program;
use crate::lab::Lab;
use crate::narration::narrate;
use crate::options::Options;
use crate::scenario::{Generator, Pool, Scenario, ScenarioId, shrink};

/// In how many scenarios, with the target returning, a counterexample is sought.
const POOL: usize = 400;
pub(super) const FIRST_SCENARIOS: usize = 5;

/// Each scenario slows every evaluation. Further counterexamples only screen finished candidates.
const MOST_SEARCH_SCENARIOS: usize = 16;

/// A candidate that no counterexample has refuted.
#[derive(Clone)]
pub(crate) struct Found {
    pub program: Program,
    pub seconds: f64,
    key: BTreeSet<String>,
    effects: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    Accepted,
    /// A result with the same methods, or a simpler one, is already known.
    Known,
    Wrong,
}

pub(crate) struct Judge<'a> {
    pub lab: &'a Lab<'a>,
    pub vocabulary: &'a Vocabulary<'a>,
    pub options: &'a Options,
    /// Where counterexamples are sought.
    pub evidence: Evidence,
    /// The scenarios that guide the search. They only ever grow.
    pub scenarios: Vec<ScenarioId>,
    /// Whether the target changes the state in any scenario.
    pub has_effect: bool,
    pub found: Vec<Found>,
    pub counterexamples: Vec<Counterexample>,
    /// The programs that the search has evaluated, and the work that this took.
    pub evaluations: u64,
    pub work: u64,
    /// `scenarios`, and the counterexamples that are not among them.
    screen: Vec<ScenarioId>,
    returning: Vec<ScenarioId>,
    rejected: FxHashSet<Program>,
}

impl<'a> Judge<'a> {
    pub fn new(
        lab: &'a Lab<'a>,
        vocabulary: &'a Vocabulary<'a>,
        options: &'a Options,
        generator: &mut Generator,
    ) -> Result<Self> {
        let evidence = Evidence::gather(lab, lab.jvm, generator, POOL)?;
        let returning = evidence.returning();
        let scenarios = first_scenarios(lab, &evidence.pool, &returning);
        Ok(Self {
            lab,
            vocabulary,
            options,
            has_effect: returning
                .iter()
                .any(|id| evidence.pool.admission(*id).changes_state),
            evidence,
            screen: scenarios.clone(),
            scenarios,
            returning,
            found: Vec::new(),
            counterexamples: Vec::new(),
            evaluations: 0,
            work: 0,
            rejected: FxHashSet::default(),
        })
    }

    pub fn budget(&self) -> u64 {
        self.options.budget.saturating_mul(1000)
    }

    /// Why the search must end now, if it must.
    pub fn should_stop(&self) -> Option<Stopped> {
        let spent = self.work >= self.budget() || self.found.len() >= self.options.max_results;
        self.lab
            .clock
            .should_stop()
            .or(spent.then_some(Stopped::Budget))
    }

    /// Runs a request of the search, and counts it against the budget.
    pub(super) fn evaluate<T>(
        &mut self,
        programs: usize,
        request: impl FnOnce(&[ScenarioId]) -> Result<T>,
    ) -> Result<T> {
        let before = self.lab.jvm.work();
        let answer = request(&self.scenarios)?;
        self.evaluations += programs as u64;
        // Making and sending a program takes about as long as this many calls.
        self.work += self.lab.jvm.work() - before + 20 * programs as u64;
        Ok(answer)
    }

    /// Judges a candidate that changes the state `effects` times.
    pub(super) fn consider(&mut self, candidate: &Program, effects: usize) -> Result<Ruling> {
        let calls = candidate
            .steps
            .iter()
            .filter(|step| self.lab.tables.op(step.op).is_call())
            .count();
        if self.found.len() >= self.options.max_results
            || calls > self.options.max_length
            || self.rejected.contains(candidate)
            || self.vocabulary.calls_target(candidate)
        {
            return Ok(Ruling::Wrong);
        }
        if self.is_known(candidate, effects) {
            return Ok(Ruling::Known);
        }
        let evidence = if self.options.counterexamples {
            self.returning.clone()
        } else {
            Vec::new()
        };
        if self
            .evidence
            .pool
            .compare(candidate, &self.screen)?
            .differs
            .is_some()
        {
            self.rejected.insert(candidate.clone());
            return Ok(Ruling::Wrong);
        }
        let started = Instant::now();
        if let Some(scenario) = self.evidence.pool.compare(candidate, &evidence)?.differs {
            self.refute(candidate, scenario, started)?;
            return Ok(Ruling::Wrong);
        }
        let program = minimise(
            self.lab,
            self.vocabulary,
            &self.evidence.pool,
            &[&self.screen[..], &evidence].concat(),
            candidate.clone(),
        )?;
        self.rejected.insert(candidate.clone());
        if self.is_known(&program, effects)
            || program != *candidate && self.rejected.contains(&program)
        {
            return Ok(Ruling::Known);
        }
        self.found.push(Found {
            key: key(self.lab, &program),
            program,
            seconds: self.lab.clock.seconds(),
            effects,
        });
        Ok(Ruling::Accepted)
    }

    /// Takes back a result that did not compile, or that failed in this scenario of another JVM.
    pub fn withdraw(&mut self, program: &Program, counterexample: Option<Scenario>) -> Result<()> {
        self.found.retain(|found| found.program != *program);
        self.rejected.insert(program.clone());
        let admitted = self
            .evidence
            .pool
            .admit(counterexample.into_iter().collect())?;
        match self
            .evidence
            .pool
            .compare(program, &self.evidence.pool.returning(&admitted))?
            .differs
        {
            Some(scenario) => self.refute(program, scenario, Instant::now()),
            None => Ok(()),
        }
    }

    fn refute(
        &mut self,
        candidate: &Program,
        scenario: ScenarioId,
        started: Instant,
    ) -> Result<()> {
        self.rejected.insert(candidate.clone());
        let scenario = shrink(self.lab, &mut self.evidence.pool, candidate, scenario)?;
        self.screen.push(scenario);
        let printed = self.lab.printer().body(
            candidate,
            &self.lab.target.inputs,
            self.lab.target.returns(),
        );
        let java = narrate(self.lab, &self.evidence.pool, candidate, scenario)?;
        self.counterexamples.push(Counterexample {
            candidate: printed,
            java,
            seconds: started.elapsed().as_secs_f64(),
        });
        // The search's quick look can miss a difference, and then gains nothing from the scenario.
        let helps = !self
            .evidence
            .pool
            .scenario(scenario)
            .is_extreme(&self.lab.tables)
            && !self
                .lab
                .jvm
                .probe(&[candidate], &[scenario], self.lab.target.returns())?[0];
        if helps && self.scenarios.len() < MOST_SEARCH_SCENARIOS {
            self.scenarios.push(scenario);
        }
        Ok(())
    }

    /// A sequence that adds methods and steps to a known one is only a roundabout form of it.
    fn is_known(&self, program: &Program, effects: usize) -> bool {
        let key = key(self.lab, program);
        let is_simpler = |found: &Found| {
            found.effects < effects || found.program.steps.len() < program.steps.len()
        };
        self.found.iter().any(|found| {
            found.key == key
                || is_simpler(found) && !found.key.is_empty() && found.key.is_subset(&key)
        })
    }
}

/// A few scenarios of middling size in which the target does different things. One in which it
/// has an effect comes first, since most candidates are dropped at the first scenario.
fn first_scenarios(lab: &Lab, pool: &Pool, returning: &[ScenarioId]) -> Vec<ScenarioId> {
    let mut plain: Vec<_> = returning
        .iter()
        .copied()
        .filter(|id| !pool.scenario(*id).is_extreme(&lab.tables))
        .collect();
    if plain.is_empty() {
        plain = returning.to_vec();
    }
    plain.sort_by_key(|id| pool.admission(*id).work);
    // The largest of those that are not costly, since larger objects tell more calls apart.
    plain.truncate((plain.len() * 7).div_ceil(10));
    plain.reverse();
    let mut chosen = pool.varied(&plain, FIRST_SCENARIOS);
    chosen.sort_by_key(|id| !pool.admission(*id).changes_state);
    chosen
}
