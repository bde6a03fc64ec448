//! The paper's second phase: the search for a counterexample to each candidate.

use std::slice;
use std::time::Instant;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::minimise::minimise;
use super::results::{Found, Results};
use crate::clock::Clock;
use crate::error::Result;
use crate::findings::Counterexample;
use crate::language::{Language, ScenarioId, ScenarioSet};
use crate::options::Options;
use crate::program::Program;

pub(super) const FIRST_SCENARIOS: usize = 5;

/// Each scenario slows every evaluation. Further counterexamples only screen finished candidates.
const MOST_SEARCH_SCENARIOS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    Accepted,
    /// A result with the same methods, or a simpler one, is already known.
    Known,
    Wrong,
}

pub(crate) struct Judge<'a> {
    language: Language<'a>,
    options: &'a Options,
    clock: Clock,
    /// The scenarios that guide the search. They only ever grow.
    pub scenarios: Vec<ScenarioId>,
    pub results: Results<'a>,
    pub counterexamples: Vec<Counterexample>,
    /// For each candidate, the scenarios on which it is known to agree with the target. A refuted
    /// one has not been run in those after its counterexample.
    pub agreements: IndexMap<Program, ScenarioSet, FxBuildHasher>,
    /// What considering candidates has cost.
    pub work: u64,
    /// `scenarios`, and the counterexamples that are not among them.
    screen: Vec<ScenarioId>,
    rejected: FxHashSet<Program>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(language: Language<'a>, options: &'a Options, clock: Clock) -> Self {
        let executor = language.executor;
        let scenarios = executor.first_scenarios(&executor.returning(), FIRST_SCENARIOS);
        Self {
            language,
            options,
            clock,
            screen: scenarios.clone(),
            scenarios,
            results: Results::new(language.vocabulary),
            counterexamples: Vec::new(),
            agreements: IndexMap::default(),
            work: 0,
            rejected: FxHashSet::default(),
        }
    }

    pub fn screen(&self) -> &[ScenarioId] {
        &self.screen
    }

    /// Has it take no notice of results that are known from elsewhere.
    pub fn pass_over(&mut self, known: &[Found]) {
        self.rejected
            .extend(known.iter().map(|found| found.program.clone()));
    }

    pub(super) fn is_full(&self) -> bool {
        self.results.found().len() >= self.options.max_results
    }

    /// Judges a candidate that changes the state `effects` times.
    pub(super) fn consider(&mut self, candidate: &Program, effects: usize) -> Result<Ruling> {
        let before = self.language.executor.work();
        let ruling = self.rule(candidate, effects);
        self.work += self.language.executor.work() - before;
        ruling
    }

    fn rule(&mut self, candidate: &Program, effects: usize) -> Result<Ruling> {
        let vocabulary = self.language.vocabulary;
        let calls = candidate
            .steps
            .iter()
            .filter(|step| vocabulary.is_call(step.op))
            .count();
        if self.is_full()
            || calls > self.options.max_length
            || self.rejected.contains(candidate)
            || vocabulary.calls_target(candidate)
        {
            return Ok(Ruling::Wrong);
        }
        if self.results.has_like(candidate, effects) {
            return Ok(Ruling::Known);
        }
        self.rejected.insert(candidate.clone());
        if self.difference(candidate, &self.screen.clone())?.is_some() {
            return Ok(Ruling::Wrong);
        }
        let evidence = if self.options.counterexamples {
            self.language.executor.returning()
        } else {
            Vec::new()
        };
        let started = Instant::now();
        if let Some(scenario) = self.difference(candidate, &evidence)? {
            self.learn(candidate, scenario, started)?;
            return Ok(Ruling::Wrong);
        }
        let passed = [&self.screen[..], &evidence].concat();
        let program = minimise(
            vocabulary,
            &passed,
            candidate.clone(),
            |programs, scenarios| {
                let comparisons = self.language.executor.compare(programs, scenarios)?;
                Ok(comparisons
                    .iter()
                    .map(|one| one.differs.is_none())
                    .collect())
            },
        )?;
        self.note_agreement(&program, &passed.into());
        if self.results.has_like(&program, effects)
            || program != *candidate && self.rejected.contains(&program)
        {
            return Ok(Ruling::Known);
        }
        self.results.add(program, effects, self.clock.seconds());
        Ok(Ruling::Accepted)
    }

    /// Takes a search's word for a candidate that agrees in all its scenarios.
    pub(super) fn accept(&mut self, candidate: &Program) {
        self.note_agreement(candidate, &self.scenarios.clone().into());
        if !self.language.vocabulary.calls_target(candidate) {
            self.results.add(candidate.clone(), 0, self.clock.seconds());
        }
    }

    /// Takes a search's own counterexample to such a candidate, and adds it to the scenarios.
    pub(super) fn discard(
        &mut self,
        candidate: &Program,
        scenario: ScenarioId,
        started: Instant,
    ) -> Result<()> {
        self.note_agreement(candidate, &self.scenarios.clone().into());
        self.scenarios.push(scenario);
        self.record(candidate, scenario, started)
    }

    fn record(
        &mut self,
        candidate: &Program,
        scenario: ScenarioId,
        started: Instant,
    ) -> Result<()> {
        let printer = self.language.printer;
        self.counterexamples.push(Counterexample::new(
            printer.body(candidate),
            printer.counterexample(candidate, scenario)?,
            self.agreements[candidate].count(),
            started,
        ));
        Ok(())
    }

    /// Has the executor seek counterexamples to the results that it has not yet met, and says
    /// whether all of them stand.
    pub fn attack(&mut self) -> Result<bool> {
        let mut all_stand = true;
        // A result that only padded a false one may be worth reading now.
        while self.options.counterexamples {
            let new = self
                .results
                .worth_reading()
                .into_iter()
                .filter(|found| found.attack.is_none());
            let programs: Vec<_> = new.map(|found| found.program).collect();
            if programs.is_empty() {
                break;
            }
            for (program, attack) in programs
                .iter()
                .zip(self.language.executor.attack(&programs)?)
            {
                self.results.note_attack(program, &attack);
                self.note_agreement(program, &attack.agrees);
                if let Some(scenario) = attack.differs {
                    all_stand = false;
                    self.withdraw(program, &[&self.screen[..], &[scenario]].concat())?;
                }
            }
        }
        Ok(all_stand)
    }

    /// Takes back a result. One of `suspects` may show why.
    pub fn withdraw(&mut self, program: &Program, suspects: &[ScenarioId]) -> Result<()> {
        self.results.remove(program);
        self.rejected.insert(program.clone());
        match self.difference(program, suspects)? {
            Some(scenario) => self.learn(program, scenario, Instant::now()),
            None => Ok(()),
        }
    }

    fn difference(
        &mut self,
        program: &Program,
        scenarios: &[ScenarioId],
    ) -> Result<Option<ScenarioId>> {
        let executor = self.language.executor;
        let comparison = executor
            .compare(slice::from_ref(program), scenarios)?
            .remove(0);
        self.note_agreement(program, &comparison.agrees);
        Ok(comparison.differs)
    }

    fn note_agreement(&mut self, program: &Program, agrees: &ScenarioSet) {
        self.agreements
            .entry(program.clone())
            .or_default()
            .add_all(agrees);
    }

    /// Keeps a counterexample, shrunk, for the candidates to come.
    fn learn(&mut self, candidate: &Program, scenario: ScenarioId, started: Instant) -> Result<()> {
        let Language {
            vocabulary,
            executor,
            ..
        } = self.language;
        let is_known = self.screen.contains(&scenario);
        let scenario = if is_known {
            scenario
        } else {
            executor.shrink(candidate, scenario)?
        };
        self.screen.extend((!is_known).then_some(scenario));
        self.record(candidate, scenario, started)?;
        // The search's quick look can miss a difference, and then gains nothing from the scenario.
        let helps = !is_known
            && executor.is_light(scenario)
            && !executor.probe(
                slice::from_ref(candidate),
                &[scenario],
                vocabulary.signature().returns,
            )?[0];
        if helps && self.scenarios.len() < MOST_SEARCH_SCENARIOS {
            self.scenarios.push(scenario);
        }
        Ok(())
    }
}
