//! Draws scenarios, after a survey of which members build and change objects.

use indexmap::IndexSet;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::corpus::connected;
use super::draft::{Draft, Drawn};
use super::knowledge::Knowledge;
use super::texts::pick;
use super::{Scenario, calibrate, has_extremes};
use crate::error::{Error, Result};
use crate::hazard::Hazard;
use crate::java::{Literal, Ty, names};
use crate::jvm::StepStatus;
use crate::lab::{Lab, Stream};
use crate::program::{OpId, Operand, Program, follow};

/// Each round of the survey calls each member of the class twice.
const SURVEYS: usize = 3;
/// So many drafts are tried before the next ones are drawn, with what these have taught.
const GENERATION: usize = 64;
const CALIBRATION_SCENARIOS: usize = 16;
const PRINTED_OBJECTS: usize = 32;

pub(crate) struct Generator<'a> {
    pub(super) knowledge: Knowledge<'a>,
    pub(super) rng: ChaCha8Rng,
}

impl<'a> Generator<'a> {
    /// Surveys the class: which members work, which change an object, and which are unruly.
    /// `hints` are constants that the scenarios should often use.
    pub fn new(lab: &'a Lab<'a>, stream: Stream, hints: Vec<Literal>) -> Result<Self> {
        let mut generator = Self {
            knowledge: Knowledge::new(lab, hints),
            rng: lab.rng(stream),
        };
        generator.calibrate()?;
        for _ in 0..SURVEYS {
            generator.survey()?;
        }
        Ok(generator)
    }

    /// Whether the survey saw this op change its receiver; none if it never saw it work.
    pub fn changes(&self, op: OpId) -> Option<bool> {
        self.knowledge.changes(op)
    }

    fn calibrate(&mut self) -> Result<()> {
        let lab = self.knowledge.lab;
        let mut sample = Vec::new();
        for _ in 0..12 {
            sample.extend(
                self.draw(2 * CALIBRATION_SCENARIOS)?
                    .into_iter()
                    .filter(|s| !s.is_extreme(&lab.tables)),
            );
            if sample.len() >= CALIBRATION_SCENARIOS {
                break;
            }
        }
        if sample.is_empty() {
            return Err(self.unbuildable());
        }
        sample.truncate(CALIBRATION_SCENARIOS);
        calibrate(lab, lab.jvm, &sample)
    }

    /// How objects of the class and of the result's type print, if the target takes a text.
    pub fn printed(&mut self) -> Result<Vec<String>> {
        let lab = self.knowledge.lab;
        let text = Ty::named("java.lang.String");
        if !lab
            .target
            .op
            .parameters()
            .iter()
            .any(|ty| lab.universe.is_subtype(&text, ty) && !ty.is_object())
        {
            return Ok(Vec::new());
        }
        let mut drafts = Vec::new();
        let types = [&lab.target.ty, &lab.target.op.result]
            .into_iter()
            .filter(|ty| !ty.is_scalar() && !ty.is_void());
        for ty in types.flat_map(|ty| [ty; PRINTED_OBJECTS]) {
            let mut draft = Draft::new(&self.knowledge, &mut self.rng, Vec::new());
            drafts.extend(draft.value(ty, 0).map(|object| draft.finish(vec![object])));
        }
        let working = self.attempt(&drafts, false)?.into_iter().zip(&drafts);
        let makers = working.filter_map(|((program, moved), draft)| {
            Some(Program {
                result: follow(draft.roots[0], &moved)?,
                ..program
            })
        });
        lab.jvm.print(&makers.collect::<Vec<_>>())
    }

    /// A scenario whose set-up may throw.
    pub fn untried(&mut self) -> Option<Scenario> {
        let draft = self.draft()?;
        Some(self.finish(&draft.program, &draft.roots))
    }

    /// A scenario with the part of a set-up that bears on the roots, and with calls after the target.
    pub(super) fn finish(&mut self, setup: &Program, roots: &[Operand]) -> Scenario {
        let (setup, moved) = connected(&self.knowledge.lab.tables, setup, roots);
        let roots: Vec<_> = roots
            .iter()
            .filter_map(|root| follow(*root, &moved))
            .collect();
        let mut scenario = Scenario {
            setup,
            afterwards: Program::new(roots.len() + 1),
            parts: Vec::new(),
            roots,
        };
        // An extreme capacity or count could make any further call take long.
        if !scenario.is_extreme(&self.knowledge.lab.tables) {
            self.add_afterwards(&mut scenario);
        }
        scenario
    }

    /// Up to `count` scenarios whose set-up runs without an exception.
    pub fn draw(&mut self, count: usize) -> Result<Vec<Scenario>> {
        let mut scenarios = Vec::new();
        for drawn in (0..count).step_by(GENERATION) {
            let drafts: Vec<_> = (drawn..count)
                .take(GENERATION)
                .filter_map(|_| self.draft())
                .collect();
            for ((setup, moved), draft) in self.attempt(&drafts, false)?.into_iter().zip(&drafts) {
                let Some(roots) = draft
                    .roots
                    .iter()
                    .map(|root| follow(*root, &moved))
                    .collect::<Option<Vec<_>>>()
                else {
                    continue;
                };
                scenarios.push(self.finish(&setup, &roots));
            }
        }
        Ok(scenarios)
    }

    fn draft(&mut self) -> Option<Drawn> {
        let target = self.knowledge.lab.target;
        let mut draft = Draft::new(&self.knowledge, &mut self.rng, Vec::new());
        let mut roots = Vec::new();
        if target.op.has_receiver {
            roots.push(draft.receiver(&target.ty)?);
        }
        draft.palette.for_target = true;
        draft.palette.nulls = draft.palette.nulls.max(0.04);
        for ty in target.op.parameters() {
            // An `Object` may be meant for another of the class's objects, or for one of its parts.
            let kin: Vec<_> = [&target.ty]
                .into_iter()
                .chain(target.ty.arguments())
                .collect();
            let chance = if &*target.op.name == "equals" {
                0.7
            } else {
                0.04
            };
            let as_kin = ty.is_object() && target.op.has_receiver && draft.rng.random_bool(chance);
            let ty = if as_kin {
                kin[if chance > 0.5 { 0 } else { kin.len() - 1 }]
            } else {
                ty
            };
            roots.push(draft.value(ty, 0)?);
        }
        Some(draft.finish(roots))
    }

    fn add_afterwards(&mut self, scenario: &mut Scenario) {
        let lab = self.knowledge.lab;
        let mut types: Vec<_> = scenario
            .roots
            .iter()
            .map(|root| lab.tables.type_of(*root, &scenario.setup, &[]))
            .collect();
        types.push(lab.target.op.result.clone());
        let mutable = |ty: &Ty| !ty.is_scalar() && !ty.is_void() && *ty != Ty::Null;
        let type_of = |slot: &Operand| lab.tables.type_of(*slot, &scenario.setup, &[]);
        // Not what a root gives: its iterators would show how often it has been changed.
        let mut given = scenario.roots.clone();
        for (slot, step) in scenario.setup.steps.iter().enumerate() {
            if lab.tables.op(step.op).has_receiver && given.contains(&step.operands[0]) {
                given.push(Operand::at(slot));
            }
        }
        let inner: Vec<_> = (0..scenario.setup.slots())
            .map(Operand::at)
            .filter(|slot| {
                !given.contains(slot)
                    && mutable(&type_of(slot))
                    && lab.universe.is_nameable(&type_of(slot))
            })
            .collect();
        let part = inner
            .choose(&mut self.rng)
            .filter(|_| self.rng.random_bool(0.5));
        types.extend(part.map(type_of));
        let objects: Vec<_> = (0..types.len())
            .filter(|slot| mutable(&types[*slot]))
            .collect();
        let gives_object = mutable(&lab.target.op.result);
        let mut draft = Draft::new(&self.knowledge, &mut self.rng, types);
        let calls = if gives_object {
            pick(draft.rng, &[0, 1, 2, 3])
        } else {
            pick(draft.rng, &[0, 0, 0, 2])
        };
        for _ in 0..calls {
            if let Some(slot) = objects.choose(draft.rng) {
                draft.mutate(Operand::at(*slot), 2);
            }
        }
        if !draft.program.steps.is_empty() {
            scenario.parts.extend(part);
            scenario.afterwards = draft.program;
        }
    }

    fn survey(&mut self) -> Result<()> {
        let lab = self.knowledge.lab;
        let mut members: Vec<_> = lab.universe.statics(&lab.target.class, None);
        members.retain(|op| op.is_call() && lab.permits(op, false));
        if lab.target.op.has_receiver {
            members.extend(
                self.knowledge
                    .members(&lab.target.ty)
                    .iter()
                    .map(|(_, op)| op.clone()),
            );
        }
        let mut drafts: Vec<_> = (0..30).filter_map(|_| self.draft()).collect();
        // The objects that the class takes get drafts of their own, where they are not nested deep.
        let taken: IndexSet<_> = members
            .iter()
            .filter(|op| op.has_receiver)
            .flat_map(|op| op.parameters())
            .map(Ty::concrete)
            .collect();
        let wanted = taken.iter().filter(|ty| {
            **ty != lab.target.ty && lab.universe.class(ty).is_some_and(|class| !class.in_jdk)
        });
        for ty in wanted.take(4).flat_map(|ty| [ty; 24]) {
            let mut draft = Draft::new(&self.knowledge, &mut self.rng, Vec::new());
            draft.receiver(ty);
            drafts.push(draft.finish(Vec::new()));
        }
        for group in members
            .chunks(4)
            .cycle()
            .take(members.len().div_ceil(4) * 2)
        {
            let mut draft = Draft::new(&self.knowledge, &mut self.rng, Vec::new());
            let receiver = group
                .iter()
                .any(|op| op.has_receiver)
                .then(|| draft.receiver(&lab.target.ty))
                .flatten();
            let first = draft.rng.random_range(0..group.len());
            for op in group
                .iter()
                .cycle()
                .skip(first)
                .take(group.len())
                .filter(|op| receiver.is_some() || !op.has_receiver)
            {
                draft.call(op, receiver, 1);
            }
            drafts.push(draft.finish(Vec::new()));
        }
        self.attempt(&drafts, true).map(drop)
    }

    /// Runs drafts and learns from them. Returns what works of each, as [`Program::without`] does.
    fn attempt(
        &mut self,
        drafts: &[Drawn],
        survey: bool,
    ) -> Result<Vec<(Program, Vec<Option<Operand>>)>> {
        let lab = self.knowledge.lab;
        let statuses = lab.jvm.draft(
            &drafts
                .iter()
                .map(|draft| &draft.program)
                .collect::<Vec<_>>(),
            survey,
        )?;
        // A call that does not end after a huge number is not to blame.
        let is_excused = |op: OpId, hazard: Hazard| {
            let fails_in = |(draft, statuses): (&Drawn, &Vec<StepStatus>)| {
                draft
                    .program
                    .steps
                    .iter()
                    .zip(statuses)
                    .any(|(step, status)| step.op == op && *status == StepStatus::Throws)
                    && has_extremes(&lab.tables, &draft.program, &[])
            };
            hazard.is_excess() && drafts.iter().zip(&statuses).any(fails_in)
        };
        for (op, hazard) in lab.jvm.take_hazards() {
            if !is_excused(op, hazard) {
                lab.leave_out(op, hazard);
            }
        }
        self.knowledge.learn(drafts, &statuses, survey);
        Ok(drafts
            .iter()
            .zip(statuses)
            .map(|(draft, statuses)| {
                self.knowledge
                    .keep_what_works(draft, &statuses, &mut self.rng)
            })
            .collect())
    }

    /// Names the first input that has no value, and what the user can do about it.
    fn unbuildable(&mut self) -> Error {
        let lab = self.knowledge.lab;
        let missing = lab
            .input_types()
            .iter()
            .find(|ty| !self.knowledge.can_make(ty))
            .unwrap_or(&lab.target.ty);
        let name = lab.printer().ty(missing);
        let caution = lab.caution.borrow();
        let unruly = caution
            .members
            .iter()
            .find(|(key, _)| key.starts_with(missing.name()));
        let cause = unruly.map_or(String::new(), |(key, hazard)| {
            format!(" ({key} {})", hazard.describe())
        });
        let outside = names::reaches_outside(missing.name())
            || unruly.is_some_and(|(_, hazard)| *hazard == Hazard::Outside);
        Error::LeftOut(if outside && !lab.session.library.allow_io {
            format!(
                "it needs a {name}, which reaches files, processes or the network; pass --allow-io to run it all the same"
            )
        } else {
            format!(
                "no {name} could be built{cause}; write public static methods that return one, and pass their file with --scenarios"
            )
        })
    }
}
