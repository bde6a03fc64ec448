//! What trying drafts has taught of each member, as weights for drawing the next ones.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::corpus::{Corpus, connected};
use super::draft::Drawn;
use super::producers::{Origin, Producer, Producers};
use crate::hazard::Hazard;
use crate::java::names::{self, Verb};
use crate::java::{Literal, Op, OpKind, Ty};
use crate::jvm::StepStatus;
use crate::lab::Lab;
use crate::program::{OpId, Operand, Program, follow};

/// Subclasses and wrappers together are drawn this often, for each draw of the usual ways.
const UNUSUAL_SHARE: f64 = 0.25;

#[derive(Clone, Copy, Default)]
struct Record {
    tries: u32,
    works: u32,
    /// Of the tries in a survey, which alone looks for changes.
    watched: u32,
    changes: u32,
}

type Ops = Rc<[(OpId, Rc<Op>)]>;

/// By type and depth of nesting.
type Weights<T> = RefCell<FxHashMap<(Ty, usize), Rc<[(T, f64)]>>>;

pub(super) struct Knowledge<'a> {
    pub lab: &'a Lab<'a>,
    pub hints: Vec<Literal>,
    pub producers: Producers<'a>,
    records: FxHashMap<OpId, Record>,
    /// How many steps have been tried, and how many of them failed.
    steps: (u32, u32),
    corpus: Corpus,
    members: RefCell<FxHashMap<Ty, Ops>>,
    producer_weights: Weights<Producer>,
    mutator_weights: Weights<Rc<Op>>,
}

impl<'a> Knowledge<'a> {
    pub fn new(lab: &'a Lab<'a>, hints: Vec<Literal>) -> Self {
        Self {
            lab,
            hints,
            producers: Producers::new(lab),
            records: FxHashMap::default(),
            steps: (1, 0),
            corpus: Corpus::default(),
            members: RefCell::default(),
            producer_weights: RefCell::default(),
            mutator_weights: RefCell::default(),
        }
    }

    /// Notes how the steps of some drafts fared.
    pub fn learn(&mut self, drafts: &[Drawn], statuses: &[Vec<StepStatus>], survey: bool) {
        let lab = self.lab;
        for (draft, statuses) in drafts.iter().zip(statuses) {
            for (step, status) in draft.program.steps.iter().zip(statuses) {
                let works = !matches!(status, StepStatus::Throws | StepStatus::Skipped);
                let useful =
                    works && (*status != StepStatus::Null || lab.tables.op(step.op).has_receiver);
                let record = self.records.entry(step.op).or_default();
                self.steps = (self.steps.0 + 1, self.steps.1 + u32::from(!works));
                record.tries += 1;
                record.works += u32::from(useful);
                record.watched += u32::from(works && survey);
                record.changes += u32::from(*status == StepStatus::Changes);
                if *status == StepStatus::Unstable {
                    lab.leave_out(step.op, Hazard::Unstable);
                }
            }
        }
        self.producer_weights.take();
        self.mutator_weights.take();
    }

    /// The steps of a draft that work and matter, as [`Program::without`] gives them. Its objects join the corpus.
    pub fn keep_what_works(
        &mut self,
        draft: &Drawn,
        statuses: &[StepStatus],
        rng: &mut ChaCha8Rng,
    ) -> (Program, Vec<Option<Operand>>) {
        let Knowledge {
            lab,
            corpus,
            records,
            ..
        } = self;
        let failed = |index: usize| {
            let is_missing = statuses[index] == StepStatus::Null
                && draft
                    .made
                    .iter()
                    .any(|(_, made)| *made == Operand::at(index));
            let is_unruly = lab.is_left_out(&lab.tables.op(draft.program.steps[index].op));
            is_missing
                || is_unruly
                || matches!(statuses[index], StepStatus::Throws | StepStatus::Skipped)
        };
        // What is not used and changes nothing only costs time, and hides what matters.
        let mut needed: Vec<_> = (0..statuses.len())
            .map(|index| {
                draft
                    .made
                    .iter()
                    .any(|(_, made)| *made == Operand::at(index))
            })
            .collect();
        draft
            .roots
            .iter()
            .filter_map(|root| root.slot())
            .for_each(|slot| needed[slot] = true);
        let works = draft.program.without(failed).1;
        for (index, step) in draft.program.steps.iter().enumerate().rev() {
            let (op, record) = (lab.tables.op(step.op), records[&step.op]);
            let may_change = record.changes > 0
                || op.has_receiver && names::verb(&op.name).is_some()
                || op.result.is_void() && record.watched < 4;
            needed[index] = works[index].is_some() && (needed[index] || may_change);
            if needed[index] {
                step.operands
                    .iter()
                    .filter_map(|operand| operand.slot())
                    .for_each(|slot| needed[slot] = true);
            }
        }
        let (program, moved) = draft.program.without(|index| !needed[index]);
        for (ty, made) in draft
            .made
            .iter()
            .filter(|(ty, _)| lab.universe.class(ty).is_some_and(|class| !class.in_jdk))
        {
            let rarity = |op| {
                records.get(&op).map_or(0.0, |record| {
                    f64::from(record.tries - record.works) / f64::from(record.tries)
                })
            };
            if let Some(object) = follow(*made, &moved) {
                let (fragment, _) = connected(
                    &lab.tables,
                    &Program {
                        result: object,
                        ..program.clone()
                    },
                    &[object],
                );
                corpus.add(ty, fragment, draft.is_descendant, rarity, rng);
            }
        }
        (program, moved)
    }

    /// Whether a survey saw this op change its receiver; none if it never saw it work.
    pub fn changes(&self, op: OpId) -> Option<bool> {
        Some(self.record(op))
            .filter(|record| record.watched > 0)
            .map(|record| record.changes > 0)
    }

    /// Whether any way to make an object of this type has worked.
    pub fn can_make(&self, ty: &Ty) -> bool {
        let works = |producer: &Producer| self.record(self.lab.id(&producer.op)).works > 0;
        ty.is_scalar()
            || ty.is_object()
            || matches!(ty, Ty::Array(_))
            || self.producers.of(&ty.concrete()).iter().any(works)
    }

    /// Code that is known to make an object. The more drawn steps fail, the more often there is some.
    pub fn fragment(&self, ty: &Ty, rng: &mut ChaCha8Rng) -> Option<Rc<Program>> {
        let failing = f64::from(self.steps.1) / f64::from(self.steps.0);
        rng.random_bool((2.5 * failing).min(0.85))
            .then(|| self.corpus.choose(ty, rng))
            .flatten()
    }

    pub fn producer(&self, ty: &Ty, depth: usize, rng: &mut ChaCha8Rng) -> Option<Producer> {
        let weigh = || {
            let producers = self.producers.of(ty);
            let derived = producers
                .iter()
                .filter(|producer| producer.op.operands.first() == Some(ty))
                .count();
            let unusual = producers
                .iter()
                .filter(|producer| producer.origin == Origin::Unusual)
                .count();
            let usual = (producers.len() - unusual).saturating_sub(derived).max(1);
            let weight = |producer: &Producer| {
                let record = self.record(self.lab.id(&producer.op));
                let success = (f64::from(record.works) + 0.3) / (f64::from(record.tries) + 0.6);
                let share = match &producer.op {
                    _ if producer.origin == Origin::Given => producers.len() as f64,
                    _ if producer.origin == Origin::Unusual => {
                        (UNUSUAL_SHARE * usual as f64 / unusual as f64).min(1.0)
                    }
                    // Hundreds of ways to change a value must not crowd out the few that make one.
                    op if op.operands.first() == Some(ty) => (3.0 / derived as f64).min(1.0),
                    op if op.kind == OpKind::GetField && !op.has_receiver => 0.3,
                    _ => 1.0,
                };
                if self.lab.is_left_out(&producer.op) {
                    0.0
                } else {
                    success * share * simplicity(&producer.op.operands, depth)
                }
            };
            producers
                .iter()
                .map(|producer| (producer.clone(), weight(producer)))
                .collect()
        };
        let weights = self
            .producer_weights
            .borrow_mut()
            .entry((ty.clone(), depth))
            .or_insert_with(weigh)
            .clone();
        choose(&weights, rng)
    }

    /// Half the time, one of the user's own methods that give a number or a text of this type.
    pub fn given(&self, ty: &Ty, rng: &mut ChaCha8Rng) -> Option<Rc<Op>> {
        let mut ops = self
            .lab
            .universe
            .statics(self.lab.session.provider.as_ref()?, None);
        ops.retain(|op| op.result == *ty && self.lab.permits(op, true));
        ops.choose(rng).filter(|_| rng.random_bool(0.5)).cloned()
    }

    pub fn mutator(&self, ty: &Ty, depth: usize, rng: &mut ChaCha8Rng) -> Option<Rc<Op>> {
        let weigh = || {
            let is_container = ["java.util.Collection", "java.util.Map"]
                .iter()
                .any(|name| self.lab.universe.seen_as(ty, name).is_some());
            let weight = |id: OpId, op: &Op| {
                let record = self.record(id);
                let verb = names::verb(&op.name)
                    .filter(|_| !(op.name.starts_with("with") && op.result == *ty));
                let changes = match (record.changes, record.watched) {
                    (1.., _) => 1.0,
                    // The change may be one that no observer shows, unless iteration shows all.
                    (0, 4..) if verb.is_some() && !is_container => 0.1,
                    (0, 4..) => 0.0,
                    _ if verb.is_some() || op.result.is_void() => 0.5,
                    _ => 0.0,
                };
                let role = match verb {
                    Some(Verb::Grows) => 4.0,
                    Some(Verb::Empties) => 0.25,
                    _ => 1.0,
                };
                let success = (f64::from(record.works) + 1.0) / (f64::from(record.tries) + 1.0);
                // Objects that listen to each other soon call each other for ever.
                let wires = *ty != self.lab.target.ty
                    && op.parameters().iter().any(|ty| self.is_listener(ty));
                let usable = !self.lab.is_left_out(op) && !op.name.starts_with("forEach") && !wires;
                f64::from(u8::from(usable))
                    * changes
                    * role
                    * success.sqrt()
                    * simplicity(op.parameters(), depth + 1)
            };
            self.members(ty)
                .iter()
                .map(|(id, op)| (op.clone(), weight(*id, op)))
                .filter(|(_, weight)| *weight > 0.0)
                .collect()
        };
        let weights = self
            .mutator_weights
            .borrow_mut()
            .entry((ty.clone(), depth))
            .or_insert_with(weigh)
            .clone();
        choose(&weights, rng)
    }

    /// Any wanted member that may change an object, with the same chance for each name. One that has not
    /// ended on some arguments is among them, since the fuzzer bounds its calls.
    pub fn any_mutator(
        &self,
        ty: &Ty,
        is_wanted: impl Fn(&Op) -> bool,
        rng: &mut ChaCha8Rng,
    ) -> Option<Rc<Op>> {
        let members = self.members(ty);
        let caution = self.lab.caution.borrow();
        let may_change = |(id, op): &&(OpId, Rc<Op>)| {
            let record = self.record(*id);
            let takes_objects = op
                .parameters()
                .iter()
                .any(|ty| !ty.is_scalar() && !ty.is_object());
            record.changes > 0
                || op.result.is_void()
                || names::verb(&op.name).is_some()
                || record.watched < 2
                || takes_objects && op.result == *ty
        };
        let candidates: Vec<_> = members
            .iter()
            .filter(may_change)
            .map(|(_, op)| op)
            .filter(|op| is_wanted(op))
            .collect();
        let names: IndexSet<_> = candidates.iter().map(|op| &op.name).collect();
        let name = *names.get_index(rng.random_range(0..names.len().max(1)))?;
        let overloads: Vec<_> = candidates.iter().filter(|op| op.name == *name).collect();
        let op = (**overloads.choose(rng)?).clone();
        caution
            .members
            .get(&op.key())
            .is_none_or(|hazard| hazard.is_excess())
            .then_some(op)
    }

    /// A method of `owner` that gives a `wanted` and seems to change nothing.
    pub fn getter(
        &self,
        owner: &Ty,
        wanted: &Ty,
        for_target: bool,
        rng: &mut ChaCha8Rng,
    ) -> Option<Rc<Op>> {
        // A number of unknown size could make a mutator allocate or loop for long.
        let is_size = |op: &Op| {
            op.parameters().is_empty()
                && ["size", "length", "ount"]
                    .iter()
                    .any(|end| op.name.ends_with(end))
        };
        let members = self.members(owner);
        let fits = |(id, op): &&(OpId, Rc<Op>)| {
            op.result == *wanted
                && op.parameters().iter().all(Ty::is_scalar)
                && self.record(*id).changes == 0
                && &*op.name != "hashCode"
                && &*op.name != "toString"
                && (is_size(op) || !wanted.is("int") || for_target && op.name.starts_with("get"))
                && !self.lab.is_left_out(op)
        };
        members
            .iter()
            .filter(fits)
            .collect::<Vec<_>>()
            .choose(rng)
            .map(|(_, op)| op.clone())
    }

    pub fn members(&self, ty: &Ty) -> Ops {
        let list = || {
            let all = self.lab.universe.members(ty);
            // Setting a field to another object would break what the class itself keeps true.
            let safe = |op: &Op| op.kind != OpKind::SetField || op.operands[1].is_scalar();
            all.iter()
                .filter(|op| safe(op) && self.lab.permits(op, true))
                .map(|op| (self.lab.id(op), op.clone()))
                .collect()
        };
        self.members
            .borrow_mut()
            .entry(ty.clone())
            .or_insert_with(list)
            .clone()
    }

    fn is_listener(&self, ty: &Ty) -> bool {
        let universe = self.lab.universe;
        let only_told = |op: &Rc<Op>| op.result.is_void() || &*op.owner == "java.lang.Object";
        universe.class(ty).is_some_and(|class| class.is_interface)
            && universe.members(ty).iter().all(only_told)
    }

    fn record(&self, op: OpId) -> Record {
        self.records.get(&op).copied().unwrap_or_default()
    }
}

/// The deeper a value is nested, the less it should need further objects.
fn simplicity(operands: &[Ty], depth: usize) -> f64 {
    let objects = operands
        .iter()
        .filter(|ty| !ty.is_scalar() && !ty.is_object())
        .count();
    0.6_f64.powi((objects * depth) as i32)
}

fn choose<T: Clone>(weighted: &[(T, f64)], rng: &mut ChaCha8Rng) -> Option<T> {
    weighted
        .choose_weighted(rng, |(_, weight)| *weight)
        .ok()
        .map(|(item, _)| item.clone())
}
