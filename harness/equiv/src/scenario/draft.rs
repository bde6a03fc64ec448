//! Draws one piece of random, well-typed set-up code. Many of its steps will throw, and are then dropped.

use std::rc::Rc;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::knowledge::Knowledge;
use super::texts::pick;
use super::values::Palette;
use crate::java::{Behaviour, Literal, Op, OpKind, Operator, Ty};
use crate::jvm::Relation;
use crate::program::{Operand, Program};

const MOST_DEPTH: usize = 4;
const MOST_STEPS: usize = 300;

/// How many calls shape an object once it is made. Empty and large objects break most claims.
const HISTORIES: [usize; 16] = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 10, 14];
const LONG_HISTORY: usize = 60;

pub(super) struct Draft<'a> {
    knowledge: &'a Knowledge<'a>,
    pub rng: &'a mut ChaCha8Rng,
    pub palette: Palette,
    pub program: Program,
    /// The type of each slot.
    types: Vec<Ty>,
    /// The objects that were asked for, by the type that was asked for.
    made: Vec<(Ty, Operand)>,
    is_descendant: bool,
}

/// Set-up code that has not been tried yet.
pub(super) struct Drawn {
    pub program: Program,
    pub roots: Vec<Operand>,
    pub made: Vec<(Ty, Operand)>,
    /// Whether it builds on code from the corpus.
    pub is_descendant: bool,
}

impl<'a> Draft<'a> {
    pub fn new(knowledge: &'a Knowledge<'a>, rng: &'a mut ChaCha8Rng, inputs: Vec<Ty>) -> Self {
        let palette = Palette::new(
            rng,
            &knowledge.hints,
            !knowledge.lab.caution.borrow().no_extremes,
        );
        Self {
            knowledge,
            rng,
            palette,
            program: Program::new(inputs.len()),
            types: inputs,
            made: Vec::new(),
            is_descendant: false,
        }
    }

    pub fn finish(self, roots: Vec<Operand>) -> Drawn {
        Drawn {
            program: self.program,
            roots,
            made: self.made,
            is_descendant: self.is_descendant,
        }
    }

    /// A receiver for the target, with a history.
    pub fn receiver(&mut self, ty: &Ty) -> Option<Operand> {
        if ty.is_scalar() {
            return Some(self.scalar(ty));
        }
        let receiver = self.object(ty, 0)?;
        // A claim may hold for every size but the one that it names.
        if let Some(Literal::Int(size @ 3..200)) = self
            .knowledge
            .hints
            .choose(self.rng)
            .filter(|_| self.rng.random_bool(0.2))
        {
            let times =
                *size as usize + self.rng.random_range(0..3) - self.program.steps.len().min(2);
            self.repeat(receiver, times);
        } else if self.rng.random_bool(0.02) {
            let times = self.rng.random_range(15..LONG_HISTORY);
            self.repeat(receiver, times);
        }
        Some(receiver)
    }

    /// A value that can be passed as `ty`.
    pub fn value(&mut self, ty: &Ty, depth: usize) -> Option<Operand> {
        let universe = self.knowledge.lab.universe;
        if self.program.steps.len() > MOST_STEPS {
            return None;
        }
        if !ty.is_primitive()
            && self.rng.random_bool(
                self.palette.nulls
                    * if ty.is_scalar() || ty.is_object() {
                        1.0
                    } else {
                        0.4
                    },
            )
        {
            return Some(Operand::NULL);
        }
        let ty = ty.concrete();
        if ty.is_scalar() {
            if let Some(given) = self
                .knowledge
                .given(&ty, self.rng)
                .filter(|_| self.palette.for_target && depth == 0)
            {
                return self.call(&given, None, 1);
            }
            return Some(self.derived(&ty, depth).unwrap_or_else(|| self.scalar(&ty)));
        }
        if let Ty::Array(component) = &ty {
            let length = pick(self.rng, &[0, 1, 1, 1, 2, 2, 3, 5]);
            let raw = if component.arguments().is_empty() {
                (**component).clone()
            } else {
                Ty::named(component.name())
            };
            let elements = (0..length)
                .map(|_| self.value(component, depth + 1))
                .collect::<Option<Vec<_>>>()?;
            return Some(self.push(&Op::array(&raw, length), elements));
        }
        let scalars: Vec<_> = [Ty::integer(), Ty::named("java.lang.String")]
            .into_iter()
            .filter(|scalar| universe.is_subtype(scalar, &ty))
            .collect();
        if !scalars.is_empty() && (!ty.is("java.lang.CharSequence") || self.rng.random_bool(0.8)) {
            let scalar = if self.rng.random_bool(0.93) {
                &scalars[0]
            } else {
                &scalars[scalars.len() - 1]
            };
            return Some(
                self.derived(scalar, depth)
                    .unwrap_or_else(|| self.scalar(scalar)),
            );
        }
        // Parts of one structure belong together; an object is seldom passed to itself.
        let is_seldom = self.is_standard(&ty) || ty == self.knowledge.lab.target.ty && depth == 0;
        let reused = self.existing(&ty);
        if reused.is_some() && self.rng.random_bool(if is_seldom { 0.08 } else { 0.55 }) {
            return reused;
        }
        // The extremes are for the target's own numbers, not for the capacity of a list.
        let for_target = std::mem::take(&mut self.palette.for_target);
        let object = self.object(&ty, depth + 1);
        self.palette.for_target = for_target;
        object.or(reused)
    }

    /// Calls an op on a given receiver, if it has one, and on drawn arguments.
    pub fn call(
        &mut self,
        op: &Rc<Op>,
        receiver: Option<Operand>,
        depth: usize,
    ) -> Option<Operand> {
        let given = receiver
            .filter(|_| op.has_receiver)
            .map(|receiver| (0, receiver));
        self.call_with(op, given.as_slice(), depth)
    }

    /// Calls an op with some operands given by their positions, and the others drawn.
    pub fn call_with(
        &mut self,
        op: &Rc<Op>,
        given: &[(usize, Operand)],
        depth: usize,
    ) -> Option<Operand> {
        let mark = self.program.steps.len();
        let mut operands = vec![Operand::NULL; op.operands.len()];
        // Objects first, so that a number can be taken from them.
        let mut order: Vec<_> = (0..operands.len()).collect();
        order.shuffle(self.rng);
        order.sort_by_key(|index| {
            (
                op.operands[*index].is_scalar(),
                *index != 0 || !op.has_receiver,
            )
        });
        for index in order {
            let is_receiver = op.has_receiver && index == 0;
            let ty = &op.operands[index];
            let value = match given.iter().find(|(position, _)| *position == index) {
                Some((_, operand)) => Some(*operand),
                None if is_receiver && !self.is_standard(ty) && self.existing(ty).is_some() => {
                    self.existing(ty)
                }
                _ if matches!(op.kind, OpKind::Lambda(Behaviour::Constant, _)) => {
                    Some(self.scalar(ty))
                }
                _ => self.listed_name(op, ty).or_else(|| self.value(ty, depth)),
            };
            let Some(value) = value.filter(|value| !is_receiver || *value != Operand::NULL) else {
                self.program.steps.truncate(mark);
                self.types.truncate(self.program.slots());
                self.made
                    .retain(|(_, object)| object.slot() < Some(self.types.len()));
                return None;
            };
            operands[index] = value;
        }
        Some(self.push(op, operands))
    }

    /// Makes a call that is likely to change an object.
    pub fn mutate(&mut self, object: Operand, depth: usize) {
        let Some(ty) = object.slot().map(|slot| self.types[slot].clone()) else {
            return;
        };
        if let Ty::Array(component) = &ty {
            let set = Op::operator(
                Operator::SetElement,
                &[&ty, &Ty::named("int"), component],
                &Ty::named("void"),
            );
            let index = self
                .knowledge
                .lab
                .tables
                .constant(Literal::Int(self.rng.random_range(0..2)));
            if let Some(value) = self.value(component, MOST_DEPTH) {
                self.push(&set, vec![object, index, value]);
            }
        } else if let Some(op) = self.knowledge.mutator(&ty, depth, self.rng) {
            self.call(&op, Some(object), depth + 1);
        }
    }

    /// Something that an object gives and that can be passed as `wanted`: a view, a part or a successor.
    pub fn given_by(&mut self, object: Operand, wanted: &Ty) -> Option<Operand> {
        let lab = self.knowledge.lab;
        let members = self.knowledge.members(&self.types[object.slot()?]);
        let fits =
            |op: &&Rc<Op>| lab.universe.is_subtype(&op.result, wanted) && !lab.is_left_out(op);
        let givers: Vec<_> = members.iter().map(|(_, op)| op).filter(fits).collect();
        let op = givers.choose(self.rng)?;
        self.call(op, Some(object), 1)
    }

    fn repeat(&mut self, object: Operand, times: usize) {
        let ty = object.slot().map(|slot| self.types[slot].clone());
        let simple = |op: &Rc<Op>| {
            op.parameters()
                .iter()
                .all(|ty| ty.is_scalar() || ty.is_object())
        };
        let op = (0..5)
            .filter_map(|_| self.knowledge.mutator(ty.as_ref()?, MOST_DEPTH, self.rng))
            .find(simple);
        for _ in 0..op.as_ref().map_or(0, |_| times) {
            op.as_ref().and_then(|op| self.call(op, Some(object), 1));
        }
    }

    fn object(&mut self, ty: &Ty, depth: usize) -> Option<Operand> {
        // An object from the corpus brings its own surroundings, and so would not fit the present ones.
        let is_first = self.types.iter().all(|other| {
            self.is_standard(other) || other != ty && *other == self.knowledge.lab.target.ty
        });
        let known = if is_first || self.rng.random_bool(0.15) {
            self.knowledge.fragment(ty, self.rng)
        } else {
            None
        };
        let (object, history) = match known {
            Some(fragment) => {
                let object = self.splice(&fragment);
                let sibling = self
                    .rng
                    .random_bool(0.4)
                    .then(|| self.produce(ty, depth))
                    .flatten();
                (sibling.unwrap_or(object), self.rng.random_range(0..4))
            }
            None => (self.produce(ty, depth)?, pick(self.rng, &HISTORIES)),
        };
        for _ in 0..history.div_ceil(depth.max(1)) {
            let around: Vec<_> = (0..self.types.len())
                .filter(|slot| !self.is_standard(&self.types[*slot]))
                .collect();
            let other = around
                .choose(self.rng)
                .filter(|_| self.rng.random_bool(0.25));
            self.mutate(other.copied().map_or(object, Operand::at), depth);
        }
        self.made.push((ty.clone(), object));
        Some(object)
    }

    fn produce(&mut self, ty: &Ty, depth: usize) -> Option<Operand> {
        let attempts = if depth > MOST_DEPTH { 0 } else { 3 };
        let (producer, made) = (0..attempts).find_map(|_| {
            // The objects at hand make parts that fit together.
            let drawn: Vec<_> = (0..8)
                .filter_map(|_| self.knowledge.producer(ty, depth, self.rng))
                .collect();
            let universe = self.knowledge.lab.universe;
            let is_at_hand = |owner: &Ty| {
                owner != ty
                    && !self.is_standard(owner)
                    && self
                        .types
                        .iter()
                        .any(|have| universe.is_subtype(have, owner))
            };
            let local = drawn
                .iter()
                .find(|producer| producer.op.has_receiver && is_at_hand(&producer.op.operands[0]));
            let producer = local.or(drawn.first())?.clone();
            self.call(&producer.op, None, depth)
                .map(|made| (producer, made))
        })?;
        // A receiver's history comes from the class under study, not from an implementation.
        let is_receiver = depth == 0 && producer.op.result != *ty;
        let cast = || {
            Op::builtin(
                OpKind::Cast,
                ty.name(),
                vec![producer.op.result.clone()],
                ty.clone(),
            )
        };
        Some(if producer.needs_cast || is_receiver {
            self.push(&cast(), vec![made])
        } else {
            made
        })
    }

    /// An object at hand. Containers are never used twice: adding one to itself need not end.
    fn existing(&mut self, ty: &Ty) -> Option<Operand> {
        let fits = |slot: &usize| {
            self.types[*slot].arguments().is_empty()
                && self
                    .knowledge
                    .lab
                    .universe
                    .is_subtype(&self.types[*slot], ty)
        };
        (0..self.types.len())
            .filter(fits)
            .collect::<Vec<_>>()
            .choose(self.rng)
            .copied()
            .map(Operand::at)
    }

    /// Appends code that takes no inputs, and returns its result.
    pub fn splice(&mut self, fragment: &Program) -> Operand {
        self.is_descendant = true;
        let offset = self.types.len();
        let shift = |operand: Operand| {
            operand
                .slot()
                .map_or(operand, |slot| Operand::at(slot + offset))
        };
        for step in &fragment.steps {
            step.operands.iter().for_each(|operand| {
                if let Operand::Literal(id) = operand {
                    self.palette.note(self.knowledge.lab.tables.literal(*id));
                }
            });
            self.push(
                &self.knowledge.lab.tables.op(step.op),
                step.operands.iter().copied().map(shift).collect(),
            );
        }
        shift(fragment.result)
    }

    fn is_standard(&self, ty: &Ty) -> bool {
        self.knowledge
            .lab
            .universe
            .class(ty)
            .is_none_or(|class| class.in_jdk)
    }

    fn scalar(&mut self, ty: &Ty) -> Operand {
        let literal = match ty.name() {
            "java.lang.Class" => Literal::Class(
                ty.arguments()
                    .first()
                    .map_or("java.lang.Integer".into(), |class| class.erased().into()),
            ),
            "java.lang.Object" => self.palette.literal(self.rng, &Ty::integer()),
            _ => self.palette.literal(self.rng, ty),
        };
        self.knowledge.lab.tables.constant(literal)
    }

    /// Sometimes a value that an existing object gives, such as its size: boundaries lie there.
    fn derived(&mut self, ty: &Ty, depth: usize) -> Option<Operand> {
        let chance = if ty.is("long") || ty.is("int") && self.palette.for_target {
            0.3
        } else {
            0.06
        };
        if self.types.is_empty() || depth >= MOST_DEPTH || !self.rng.random_bool(chance) {
            return None;
        }
        let objects: Vec<_> = (0..self.types.len())
            .filter(|slot| !self.types[*slot].is_scalar() && !self.types[*slot].is_void())
            .collect();
        let slot = *objects.choose(self.rng)?;
        let op = self
            .knowledge
            .getter(&self.types[slot], ty, self.palette.for_target, self.rng)?;
        let value = self.call(&op, Some(Operand::at(slot)), MOST_DEPTH)?;
        let nudge = pick(
            self.rng,
            &[
                None,
                None,
                Some(Operator::MinusOne),
                Some(Operator::PlusOne),
            ],
        );
        Some(match nudge.filter(|_| ty.is("int") || ty.is("long")) {
            Some(operator) => self.push(&Op::operator(operator, &[ty], ty), vec![value]),
            None => value,
        })
    }

    fn listed_name(&mut self, op: &Op, ty: &Ty) -> Option<Operand> {
        if op.has_receiver || !op.is_call() || !ty.is("java.lang.String") {
            return None;
        }
        let names = self
            .knowledge
            .lab
            .session
            .look_up(Relation::Names, &op.owner, &op.owner);
        let name = names.choose(self.rng)?;
        Some(self.knowledge.lab.tables.constant(Literal::text(name)))
    }

    fn push(&mut self, op: &Rc<Op>, operands: Vec<Operand>) -> Operand {
        let id = self.knowledge.lab.id(op);
        self.types.push(op.result.clone());
        self.program.push(id, operands)
    }
}
