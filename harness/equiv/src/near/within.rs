//! A language as a search sees it that knows only some of the scenarios.

use crate::error::Result;
use crate::language::{
    Comparison, Distance, Executor, Language, Notation, Observation, Printer, Reading, ScenarioId,
    ScenarioSet,
};
use crate::program::{OpId, Program};

pub(super) struct Within<'a> {
    whole: Language<'a>,
    scenarios: Vec<ScenarioId>,
}

impl<'a> Within<'a> {
    pub fn new(whole: Language<'a>, known: &ScenarioSet) -> Self {
        let mut scenarios = whole.executor.returning();
        scenarios.retain(|id| known.contains(*id));
        Self { whole, scenarios }
    }

    pub fn language(&self) -> Language<'_> {
        Language {
            executor: self,
            printer: self,
            ..self.whole
        }
    }
}

impl Executor for Within<'_> {
    fn returning(&self) -> Vec<ScenarioId> {
        self.scenarios.clone()
    }

    fn usable(&self) -> Vec<ScenarioId> {
        self.returning()
    }

    fn drawn(&self) -> Vec<ScenarioId> {
        self.returning()
    }

    fn returns(&self, scenario: ScenarioId) -> bool {
        self.whole.executor.returns(scenario)
    }

    fn first_scenarios(&self, among: &[ScenarioId], count: usize) -> Vec<ScenarioId> {
        self.whole.executor.first_scenarios(among, count)
    }

    fn has_effect(&self) -> bool {
        self.scenarios.iter().any(|id| self.changes_state(*id))
    }

    fn changes_state(&self, scenario: ScenarioId) -> bool {
        self.whole.executor.changes_state(scenario)
    }

    fn is_light(&self, scenario: ScenarioId) -> bool {
        self.whole.executor.is_light(scenario)
    }

    fn observe(
        &self,
        programs: &[Program],
        ids: &[ScenarioId],
        repeat: bool,
    ) -> Result<Vec<Observation>> {
        self.whole.executor.observe(programs, ids, repeat)
    }

    fn probe(
        &self,
        programs: &[Program],
        ids: &[ScenarioId],
        needs_value: bool,
    ) -> Result<Vec<bool>> {
        self.whole.executor.probe(programs, ids, needs_value)
    }

    fn distance(
        &self,
        programs: &[Program],
        ids: &[ScenarioId],
        graded: bool,
    ) -> Result<Vec<Distance>> {
        self.whole.executor.distance(programs, ids, graded)
    }

    fn compare(&self, programs: &[Program], ids: &[ScenarioId]) -> Result<Vec<Comparison>> {
        self.whole.executor.compare(programs, ids)
    }

    fn agreement(&self, program: &Program, ids: &[ScenarioId]) -> Result<ScenarioSet> {
        self.whole.executor.agreement(program, ids)
    }

    fn read(&self, programs: &[Program], ids: &[ScenarioId]) -> Result<Vec<Vec<Reading>>> {
        self.whole.executor.read(programs, ids)
    }

    /// A new scenario might lie outside, and so might a shrunk one.
    fn attack(&self, programs: &[Program]) -> Result<Vec<Comparison>> {
        self.compare(programs, &self.scenarios)
    }

    fn shrink(&self, _: &Program, scenario: ScenarioId) -> Result<ScenarioId> {
        Ok(scenario)
    }

    fn work(&self) -> u64 {
        self.whole.executor.work()
    }

    fn take_unruly(&self) -> Vec<OpId> {
        self.whole.executor.take_unruly()
    }

    fn distrust(&self, op: OpId) {
        self.whole.executor.distrust(op);
    }
}

/// Nobody reads the counterexamples of such a search.
impl Printer for Within<'_> {
    fn body(&self, _: &Program) -> String {
        String::new()
    }

    fn counterexample(&self, _: &Program, _: ScenarioId) -> Result<String> {
        Ok(String::new())
    }

    fn expression(&self, program: &Program) -> Option<String> {
        self.whole.printer.expression(program)
    }

    fn notation(&self) -> &'static Notation {
        self.whole.printer.notation()
    }
}
