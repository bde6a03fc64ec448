//! The worker JVM and its scenarios, as the searches' [`Executor`], [`Breeder`] and [`Printer`].

use std::cell::RefCell;

use crate::error::Result;
use crate::hazard::Hazard;
use crate::lab::Lab;
use crate::language::{
    Breeder, Comparison, Distance, Executor, Notation, Observation, Printer, Reading, ScenarioId,
    ScenarioSet,
};
use crate::narration::narrate;
use crate::program::{OpId, Program};
use crate::refute::Refuter;
use crate::scenario::{Scenario, shrink};

/// A scenario is costly above this much work and so many times that of the median one.
const COSTLY_WORK: u64 = 5_000;
const COSTLY_TIMES: u64 = 10;

static NOTATION: Notation = Notation {
    not: |text| format!("!{text}"),
    equal: |left, right| format!("Objects.equals({left}, {right})"),
    and: " && ",
    is_null: "== null",
    is_not_null: "!= null",
    null: "null",
    comment: "//",
};

pub(crate) struct JavaExecutor<'a> {
    pub lab: &'a Lab<'a>,
    pub refuter: RefCell<Refuter<'a>>,
    most_work: u64,
}

impl<'a> JavaExecutor<'a> {
    pub fn new(lab: &'a Lab<'a>, refuter: Refuter<'a>) -> Self {
        let evidence = &refuter.evidence;
        let returning = evidence.returning().into_iter();
        let mut works = Vec::from_iter(returning.map(|id| evidence.pool.admission(id).work));
        works.sort_unstable();
        let median = works.get(works.len() / 2).copied().unwrap_or_default();
        Self {
            lab,
            refuter: refuter.into(),
            most_work: COSTLY_WORK + COSTLY_TIMES * median,
        }
    }
}

impl Executor for JavaExecutor<'_> {
    /// The extreme and the costly ones are slow, and wait for the attack.
    fn returning(&self) -> Vec<ScenarioId> {
        let all = self.refuter.borrow().evidence.returning();
        let light: Vec<_> = all
            .iter()
            .copied()
            .filter(|id| self.is_light(*id))
            .collect();
        if light.is_empty() { all } else { light }
    }

    fn usable(&self) -> Vec<ScenarioId> {
        self.refuter.borrow().evidence.usable.clone()
    }

    fn drawn(&self) -> Vec<ScenarioId> {
        self.refuter.borrow().drawn.clone()
    }

    fn returns(&self, scenario: ScenarioId) -> bool {
        self.refuter.borrow().evidence.pool.returns(scenario)
    }

    fn changes_state(&self, scenario: ScenarioId) -> bool {
        self.refuter
            .borrow()
            .evidence
            .pool
            .admission(scenario)
            .changes_state
    }

    /// They are of middling size. One in which the target has an effect comes first, since most
    /// candidates are dropped at the first scenario.
    fn first_scenarios(&self, among: &[ScenarioId], count: usize) -> Vec<ScenarioId> {
        let pool = &self.refuter.borrow().evidence.pool;
        let mut plain = among.to_vec();
        plain.sort_by_key(|id| pool.admission(*id).work);
        // The largest of those that are not costly, since larger objects tell more calls apart.
        plain.truncate((plain.len() * 7).div_ceil(10));
        plain.reverse();
        let mut chosen = pool.varied(&plain, count);
        chosen.sort_by_key(|id| !pool.admission(*id).changes_state);
        chosen
    }

    fn has_effect(&self) -> bool {
        self.refuter.borrow().evidence.has_effect()
    }

    fn is_light(&self, scenario: ScenarioId) -> bool {
        let pool = &self.refuter.borrow().evidence.pool;
        !pool.is_extreme(scenario) && pool.admission(scenario).work <= self.most_work
    }

    fn observe(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        repeat: bool,
    ) -> Result<Vec<Observation>> {
        self.lab.jvm.observe(programs, scenarios, repeat)
    }

    fn probe(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        needs_value: bool,
    ) -> Result<Vec<bool>> {
        self.lab.jvm.probe(programs, scenarios, needs_value)
    }

    fn distance(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        graded: bool,
    ) -> Result<Vec<Distance>> {
        self.lab.jvm.distance(programs, scenarios, graded)
    }

    fn compare(&self, programs: &[Program], scenarios: &[ScenarioId]) -> Result<Vec<Comparison>> {
        self.lab.jvm.compare(programs, scenarios)
    }

    fn agreement(&self, program: &Program, scenarios: &[ScenarioId]) -> Result<ScenarioSet> {
        self.lab.jvm.agreement(program, scenarios)
    }

    fn read(&self, programs: &[Program], scenarios: &[ScenarioId]) -> Result<Vec<Vec<Reading>>> {
        self.lab.jvm.read(programs, scenarios)
    }

    fn attack(&self, programs: &[Program]) -> Result<Vec<Comparison>> {
        self.refuter.borrow_mut().attack(programs, 1)
    }

    fn shrink(&self, program: &Program, scenario: ScenarioId) -> Result<ScenarioId> {
        shrink(
            self.lab,
            &mut self.refuter.borrow_mut().evidence.pool,
            program,
            scenario,
        )
    }

    fn work(&self) -> u64 {
        self.lab.jvm.work()
    }

    fn take_unruly(&self) -> Vec<OpId> {
        self.lab.leave_out_unruly()
    }

    fn distrust(&self, op: OpId) {
        self.lab.leave_out(op, Hazard::Unstable);
    }
}

impl Breeder for JavaExecutor<'_> {
    fn draw(&self) -> Option<Scenario> {
        Some(self.refuter.borrow_mut().generator.untried()?.bare())
    }

    fn mutate(&self, scenario: &Scenario) -> Scenario {
        self.refuter.borrow_mut().mutate_blindly(scenario).bare()
    }

    fn cross(&self, mother: &Scenario, father: &Scenario, count: usize) -> Scenario {
        mother.crossed(father, count, &self.lab.tables)
    }

    fn distances(&self, programs: &[Program], scenarios: &[ScenarioId]) -> Result<Vec<u64>> {
        self.lab.jvm.field_distances(programs, scenarios)
    }

    fn separations(&self, program: &Program, scenarios: &[Scenario]) -> Result<Vec<Option<u64>>> {
        self.lab.jvm.separations(program, scenarios)
    }

    fn adopt(&self, scenario: Scenario) -> Result<Option<ScenarioId>> {
        Ok(self.refuter.borrow_mut().evidence.add(vec![scenario])?[0])
    }
}

impl Printer for JavaExecutor<'_> {
    fn body(&self, program: &Program) -> String {
        let target = self.lab.target;
        self.lab
            .printer()
            .body(program, &target.inputs, target.returns())
    }

    fn expression(&self, program: &Program) -> Option<String> {
        let body = self
            .lab
            .printer()
            .body(program, &self.lab.target.inputs, true);
        Some(body.strip_prefix("return ")?.strip_suffix(';')?.to_owned())
    }

    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn counterexample(&self, program: &Program, scenario: ScenarioId) -> Result<String> {
        narrate(
            self.lab,
            &self.refuter.borrow().evidence.pool,
            program,
            scenario,
        )
    }
}
