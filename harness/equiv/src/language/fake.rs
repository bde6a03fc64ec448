//! A tiny language for testing the searches: a counter, with a few methods.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::{
    Bits, Breeder, CALL, Comparison, Distance, Executor, Key, Language, Notation, Observation,
    Printer, Reading, ScenarioId, ScenarioSet, Signature, Tier, Traits, TypeId, Vocabulary, Word,
    Words,
};
use crate::error::Result;
use crate::program::{LiteralId, OpId, Operand, Program};
use crate::scenario::Scenario;

const COUNTER: TypeId = TypeId(0);
const NUMBER: TypeId = TypeId(1);
const NOTHING: TypeId = TypeId(2);

/// A name, a result's type, whether it takes a number, and its effect and value for a count and that number.
type Method = (&'static str, TypeId, bool, fn(&mut i64, i64) -> i64);

const METHODS: [Method; 9] = [
    ("get", NUMBER, false, |count, _| *count),
    ("plus", NUMBER, true, |count, n| *count + n),
    ("set", NOTHING, true, |count, n| {
        *count = n;
        0
    }),
    ("add", NOTHING, true, |count, n| {
        *count += n;
        0
    }),
    ("increment", NOTHING, false, |count, _| {
        *count += 1;
        0
    }),
    ("decrement", NOTHING, false, |count, _| {
        *count -= 1;
        0
    }),
    ("getAndIncrement", NUMBER, false, |count, _| {
        std::mem::replace(count, *count + 1)
    }),
    // These agree with `get` except on a negative count, and on one that only an attack finds.
    ("magnitude", NUMBER, false, |count, _| count.abs()),
    ("lowByte", NUMBER, false, |count, _| (*count as i8).into()),
];

const CONSTANTS: [(Operand, usize); 2] = [
    (Operand::Literal(LiteralId(1)), 1),
    (Operand::Literal(LiteralId(2)), 1),
];
const RARE_COUNT: i64 = 1000;

pub(crate) struct Counter {
    target: OpId,
    signature: Signature,
    /// The count in each scenario.
    counts: RefCell<Vec<i64>>,
    work: Cell<u64>,
}

impl Counter {
    /// The target is a method that takes no number.
    pub fn new(target: &str) -> Self {
        let target = Self::op(target);
        Self {
            target,
            signature: Signature {
                inputs: vec![COUNTER],
                has_receiver: true,
                returns: METHODS[target.0 as usize].1 != NOTHING,
            },
            counts: vec![3, 5, 8, 13, 21, 0, -40, -4].into(),
            work: Cell::new(0),
        }
    }

    pub fn op(name: &str) -> OpId {
        OpId(METHODS.iter().position(|method| method.0 == name).unwrap() as u32)
    }

    pub fn language(&self) -> Language<'_> {
        Language {
            vocabulary: self,
            executor: self,
            breeder: Some(self),
            printer: self,
        }
    }

    /// The count afterwards, and the result.
    pub fn run(&self, program: &Program, mut count: i64) -> (i64, i64) {
        self.work.set(self.work.get() + program.steps.len() as u64);
        let mut slots = vec![i64::MIN];
        let value = |operand: Operand, slots: &[i64]| match operand {
            Operand::Slot(slot) => slots[slot as usize],
            Operand::Literal(LiteralId(id)) => i64::from(id.saturating_sub(1)),
        };
        for step in &program.steps {
            let argument = step
                .operands
                .get(1)
                .map_or(0, |operand| value(*operand, &slots));
            slots.push(METHODS[step.op.0 as usize].3(&mut count, argument));
        }
        (count, value(program.result, &slots))
    }

    pub fn goal(&self, count: i64) -> (i64, i64) {
        self.run(&Program::call(self.target, 1), count)
    }

    /// What a program does in each scenario, beside what the target does.
    fn runs(&self, program: &Program, ids: &[ScenarioId]) -> Vec<((i64, i64), (i64, i64))> {
        let counts = self.counts.borrow();
        ids.iter()
            .map(|id| (self.run(program, counts[id.0]), self.goal(counts[id.0])))
            .collect()
    }
}

impl Vocabulary for Counter {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn traits(&self, ty: TypeId) -> Traits {
        Traits {
            is_scalar: ty == NUMBER,
            is_container: false,
            is_index: ty == NUMBER,
        }
    }

    fn constants(&self) -> &[(Operand, usize)] {
        &CONSTANTS
    }

    fn free(&self) -> Words {
        Rc::new([])
    }

    fn on(&self, ty: TypeId) -> Words {
        let word = |(id, (name, result, takes_number, _)): (u32, &Method)| Word {
            id: OpId(id),
            arity: 1 + usize::from(*takes_number),
            result: *result,
            cost: CALL,
            tier: Tier::Own,
            has_receiver: true,
            is_void: *result == NOTHING,
            may_change: *result == NOTHING || name.contains("And"),
            shrinks: false,
            makes_object: false,
            of_static_target: false,
        };
        (0..)
            .zip(&METHODS)
            .map(word)
            .filter(|word| ty == COUNTER && word.id != self.target)
            .map(Rc::new)
            .collect()
    }

    fn accepts(&self, word: &Word, position: usize, ty: TypeId) -> bool {
        self.allows(word.id, position, ty)
    }

    fn allows(&self, _: OpId, position: usize, ty: TypeId) -> bool {
        ty == [COUNTER, NUMBER][position]
    }

    fn can_return(&self, ty: TypeId) -> bool {
        self.signature.returns && ty == NUMBER
    }

    fn type_of(&self, operand: Operand, program: &Program) -> TypeId {
        match operand.slot() {
            None if operand == Operand::NULL => NOTHING,
            None => NUMBER,
            Some(0) => COUNTER,
            Some(slot) => METHODS[program.steps[slot - 1].op.0 as usize].1,
        }
    }

    fn is_call(&self, _: OpId) -> bool {
        true
    }

    fn calls_target(&self, program: &Program) -> bool {
        program.steps.iter().any(|step| step.op == self.target)
    }

    fn key(&self, program: &Program) -> Key {
        program
            .steps
            .iter()
            .map(|step| METHODS[step.op.0 as usize].0.to_owned())
            .collect()
    }

    fn idea(&self, _: &Program) -> Option<String> {
        None
    }

    fn weight(&self, program: &Program) -> usize {
        program.steps.len()
    }
}

impl Executor for Counter {
    fn returning(&self) -> Vec<ScenarioId> {
        (0..self.counts.borrow().len()).map(ScenarioId).collect()
    }

    fn usable(&self) -> Vec<ScenarioId> {
        self.returning()
    }

    fn drawn(&self) -> Vec<ScenarioId> {
        self.returning()
    }

    fn returns(&self, _: ScenarioId) -> bool {
        true
    }

    fn changes_state(&self, _: ScenarioId) -> bool {
        self.has_effect()
    }

    fn first_scenarios(&self, among: &[ScenarioId], count: usize) -> Vec<ScenarioId> {
        among.iter().copied().take(count).collect()
    }

    fn agreement(&self, program: &Program, ids: &[ScenarioId]) -> Result<ScenarioSet> {
        let runs = ids.iter().zip(self.runs(program, ids));
        Ok(runs
            .filter(|(_, (ours, goal))| ours == goal)
            .map(|(id, _)| *id)
            .collect())
    }

    fn read(&self, programs: &[Program], ids: &[ScenarioId]) -> Result<Vec<Vec<Reading>>> {
        let read = |program: &Program, id: &ScenarioId| {
            let count = self.counts.borrow()[id.0];
            match self.run(program, count) {
                (after, _) if after != count => Reading::Changes,
                _ if program.steps.is_empty() => Reading::Other(count),
                (_, value) => Reading::Number(value),
            }
        };
        Ok(programs
            .iter()
            .map(|it| ids.iter().map(|id| read(it, id)).collect())
            .collect())
    }

    fn has_effect(&self) -> bool {
        self.goal(0).0 != 0
    }

    fn is_light(&self, _: ScenarioId) -> bool {
        true
    }

    fn observe(
        &self,
        programs: &[Program],
        ids: &[ScenarioId],
        _: bool,
    ) -> Result<Vec<Observation>> {
        let observe = |program: &Program| {
            type Outcome = (i64, i64);
            let one = |(id, (ours, goal)): (&ScenarioId, (Outcome, Outcome))| {
                let holds = [
                    (Bits::RETURNS, true),
                    (Bits::GOAL_STATE, ours.0 == goal.0),
                    (Bits::GOAL_VALUE, ours.1 == goal.1),
                    (
                        Bits::IS_ROOT_OR_NULL,
                        self.type_of(program.result, program) != NUMBER,
                    ),
                ];
                let digest = |value| {
                    FxBuildHasher.hash_one(FxBuildHasher.hash_one((id, value)).rotate_left(32))
                        as i64
                };
                Observation {
                    bits: Bits(holds.iter().filter(|bit| bit.1).map(|bit| bit.0.0).sum()),
                    values: digest(ours.1),
                    states: digest(ours.0),
                }
            };
            ids.iter()
                .zip(self.runs(program, ids))
                .map(one)
                .fold(Observation::VACUOUS, Observation::and)
        };
        Ok(programs.iter().map(observe).collect())
    }

    fn probe(
        &self,
        programs: &[Program],
        ids: &[ScenarioId],
        needs_value: bool,
    ) -> Result<Vec<bool>> {
        let distances = self.distance(programs, ids, false)?;
        Ok(distances
            .iter()
            .map(|distance| distance.states == 0 && (distance.values == 0 || !needs_value))
            .collect())
    }

    fn distance(&self, programs: &[Program], ids: &[ScenarioId], _: bool) -> Result<Vec<Distance>> {
        let add = |sum: (u64, u64), (ours, goal): ((i64, i64), (i64, i64))| {
            (
                sum.0 + ours.0.abs_diff(goal.0).min(1000),
                sum.1 + ours.1.abs_diff(goal.1).min(1000),
            )
        };
        Ok(programs
            .iter()
            .map(|program| self.runs(program, ids).into_iter().fold((0, 0), add))
            .map(|(states, values)| Distance { states, values })
            .collect())
    }

    fn compare(&self, programs: &[Program], ids: &[ScenarioId]) -> Result<Vec<Comparison>> {
        let compare = |program: &Program| {
            let agreed = self
                .runs(program, ids)
                .iter()
                .take_while(|(ours, goal)| ours == goal)
                .count();
            Comparison {
                differs: ids.get(agreed).copied(),
                throws_otherwise: None,
                agrees: ids[..agreed].to_vec().into(),
                also_agreed: 0,
            }
        };
        Ok(programs.iter().map(compare).collect())
    }

    fn attack(&self, programs: &[Program]) -> Result<Vec<Comparison>> {
        self.counts.borrow_mut().push(RARE_COUNT);
        self.compare(programs, &self.returning())
    }

    fn shrink(&self, _: &Program, scenario: ScenarioId) -> Result<ScenarioId> {
        Ok(scenario)
    }

    fn work(&self) -> u64 {
        self.work.get()
    }

    fn take_unruly(&self) -> Vec<OpId> {
        Vec::new()
    }

    fn distrust(&self, _: OpId) {}
}

/// A scenario counts down from zero, and each mutation one further.
impl Breeder for Counter {
    fn draw(&self) -> Option<Scenario> {
        let (setup, roots) = (Program::new(1), vec![Operand::at(0)]);
        Some(Scenario {
            setup,
            roots,
            parts: Vec::new(),
            afterwards: Program::new(2),
        })
    }

    fn mutate(&self, scenario: &Scenario) -> Scenario {
        let mut child = scenario.clone();
        child.setup.push(Self::op("decrement"), [Operand::at(0)]);
        child
    }

    fn cross(&self, mother: &Scenario, father: &Scenario, count: usize) -> Scenario {
        if count > 0 { mother } else { father }.clone()
    }

    fn distances(&self, programs: &[Program], ids: &[ScenarioId]) -> Result<Vec<u64>> {
        let parts = self.distance(programs, ids, true)?;
        Ok(parts.iter().map(|part| part.states + part.values).collect())
    }

    fn separations(&self, program: &Program, scenarios: &[Scenario]) -> Result<Vec<Option<u64>>> {
        let counts = scenarios
            .iter()
            .map(|scenario| self.run(&scenario.setup, 0).0);
        Ok(counts
            .map(|count| Some((self.run(program, count) != self.goal(count)).into()))
            .collect())
    }

    fn adopt(&self, scenario: Scenario) -> Result<Option<ScenarioId>> {
        let mut counts = self.counts.borrow_mut();
        counts.push(self.run(&scenario.setup, 0).0);
        Ok(Some(ScenarioId(counts.len() - 1)))
    }
}

impl Printer for Counter {
    /// Such as `get() set(#1) -> #1`, where `#1` is the value of the first step.
    fn body(&self, program: &Program) -> String {
        let value = |operand: &Operand| match operand {
            Operand::Slot(slot) => format!("#{slot}"),
            Operand::Literal(id) => id.0.saturating_sub(1).to_string(),
        };
        let steps = program.steps.iter().map(|step| {
            format!(
                "{}({})",
                METHODS[step.op.0 as usize].0,
                step.operands[1..].iter().map(value).collect::<String>()
            )
        });
        steps
            .chain(
                self.signature
                    .returns
                    .then(|| format!("-> {}", value(&program.result))),
            )
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn counterexample(&self, _: &Program, scenario: ScenarioId) -> Result<String> {
        Ok(self.counts.borrow()[scenario.0].to_string())
    }

    fn expression(&self, program: &Program) -> Option<String> {
        Some(self.body(program).split(" ->").next()?.to_owned())
    }

    fn notation(&self) -> &'static Notation {
        &Notation {
            not: |text| format!("!{text}"),
            equal: |left, right| format!("{left} == {right}"),
            and: " & ",
            is_null: "is nothing",
            is_not_null: "is something",
            null: "nothing",
            comment: "--",
        }
    }
}
