//! What candidates are made of, and which parts fit together. Cheap parts are tried first.

mod words;

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::java::{Op, OpId, OpKind, Operand, Program, Step, Ty};
use crate::lab::Lab;
use crate::scenario::Generator;

pub(super) const CALL: usize = 2;

/// How close to the class under study a word is. Nearer ones get the budget first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    Own,
    Operator,
    Chain,
    Helper,
    Utility,
}

/// An op that candidates may use.
pub(super) struct Word {
    pub id: OpId,
    pub op: Rc<Op>,
    pub cost: usize,
    pub tier: Tier,
    /// Whether it may change its first operand.
    pub may_change: bool,
    /// Whether it is a static member of the class of a static target.
    pub of_static_target: bool,
}

pub(super) type Words = Rc<[Rc<Word>]>;

pub(crate) struct Vocabulary<'a> {
    lab: &'a Lab<'a>,
    /// What the survey saw of each member of the class.
    changes: FxHashMap<OpId, bool>,
    /// The words with no receiver.
    pub(super) free: Words,
    pub(super) constants: Vec<(Operand, usize)>,
    by_receiver: RefCell<FxHashMap<Ty, Words>>,
    /// Whether `Integer` stands for a type parameter, so that an element is no index.
    integer_is_element: bool,
}

impl<'a> Vocabulary<'a> {
    pub fn new(lab: &'a Lab<'a>, generator: &Generator) -> Self {
        let target = lab.target;
        let members = lab.universe.members(&target.ty);
        let ids = members.iter().map(|op| lab.id(op));
        let mentions_integer = |ty: &Ty| {
            ty.arguments()
                .iter()
                .any(|argument| argument.any(&mut |part| *part == Ty::integer()))
        };
        let mut vocabulary = Self {
            lab,
            changes: ids
                .filter_map(|id| Some((id, generator.changes(id)?)))
                .collect(),
            free: Rc::new([]),
            constants: Vec::new(),
            by_receiver: RefCell::default(),
            integer_is_element: target
                .op
                .operands
                .iter()
                .chain([&target.op.result])
                .any(mentions_integer),
        };
        let mut own = lab.universe.statics(&target.class, None);
        own.extend(lab.universe.statics(&target.class, Some(&target.op.result)));
        let nearby = if target.op.has_receiver {
            &members[..]
        } else {
            &own[..]
        };
        let parameters = nearby
            .iter()
            .filter(|op| lab.permits(op, false))
            .flat_map(|op| op.parameters());
        let wanted: IndexSet<_> = [&target.op.result]
            .into_iter()
            .chain(parameters)
            .map(Ty::concrete)
            .collect();
        vocabulary.constants = words::constants(lab, &wanted);
        vocabulary.free = vocabulary.free_words(own, &wanted);
        vocabulary
    }

    /// The words whose first operand has exactly this type.
    pub(super) fn on(&self, ty: &Ty) -> Words {
        self.by_receiver
            .borrow_mut()
            .entry(ty.clone())
            .or_insert_with(|| self.words_on(ty))
            .clone()
    }

    /// Whether a value of type `ty` makes sense as the operand at `position`.
    pub(super) fn accepts(&self, word: &Word, position: usize, ty: &Ty) -> bool {
        let op = &word.op;
        let wanted = &op.operands[position];
        if position == 0 && (op.has_receiver || matches!(op.kind, OpKind::Operator(_))) {
            return ty == wanted;
        }
        if *ty == Ty::Null {
            // Elsewhere `null` only makes sense as a default for the result.
            return (word.tier == Tier::Own || *wanted == op.result && self.can_return(wanted))
                && op.is_call()
                && !wanted.is_primitive();
        }
        if wanted.is_object() && !ty.is_object() {
            // Anything would compile, but only elements and kindred objects can matter.
            let receiver = op.operands.first().filter(|_| op.has_receiver);
            let is_element = receiver.is_some_and(|receiver| {
                receiver.arguments().iter().any(|part| {
                    self.lab
                        .universe
                        .seen_as(ty, part.clone().upper().name())
                        .is_some()
                        && !part.clone().upper().is_object()
                })
            });
            let is_kin = &*op.name == "equals" && receiver == Some(ty);
            let is_input =
                self.lab.input_types()[usize::from(self.lab.target.op.has_receiver)..].contains(ty);
            let is_peer =
                word.tier == Tier::Own && op.kind == OpKind::New && *ty == self.lab.target.ty;
            return is_element
                || is_kin
                || is_peer
                || ty.is_scalar()
                    && (is_input && !self.mixes_up(ty, wanted) || *ty == Ty::integer());
        }
        if let (Some(receiver), [Ty::Extends(any)], [element]) = (
            op.operands.first().filter(|_| op.has_receiver),
            wanted.arguments(),
            ty.arguments(),
        ) {
            // Nor does a `Collection<?>` of things that the receiver cannot hold.
            let element = element.clone().upper();
            if any.is_object() && !element.is_object() && !receiver.arguments().contains(&element) {
                return false;
            }
        }
        // An index is no real number.
        let widens = ty.is_primitive()
            && wanted.is_primitive()
            && ty != wanted
            && !(ty.is("int") && wanted.is("long") || ty.is("float"));
        !widens && !self.mixes_up(ty, wanted) && self.lab.universe.is_assignable(ty, wanted)
    }

    /// Whether a value of this type can be the result.
    pub(super) fn can_return(&self, ty: &Ty) -> bool {
        let result = &self.lab.target.op.result;
        // Widening would change the class of the value that the worker sees.
        let same_number =
            !result.is_primitive() || ty == result || ty.unboxed() == Some(result.name());
        same_number && self.lab.universe.is_assignable(ty, result)
    }

    /// Whether a program calls the target: through any of its supertypes, or on a copy of `self`.
    pub(super) fn calls_target(&self, program: &Program) -> bool {
        program.steps.iter().any(|step| {
            let op = self.lab.tables.op(step.op);
            let receiver = || {
                self.lab
                    .tables
                    .type_of(step.operands[0], program, self.lab.input_types())
            };
            let maker = step.operands.first().and_then(|first| {
                program
                    .steps
                    .get(first.slot()?.checked_sub(program.inputs)?)
            });
            let is_copy = |maker: &Step| {
                !self.lab.tables.op(maker.op).has_receiver
                    && maker.operands.contains(&Operand::at(0))
            };
            let scope = match op.has_receiver {
                true if self.lab.target.op.has_receiver && maker.is_some_and(is_copy) => {
                    self.lab.target.ty.clone()
                }
                true => receiver(),
                false => Ty::named(&op.owner),
            };
            self.is_target(&op, &scope)
        })
    }

    fn is_target(&self, op: &Op, scope: &Ty) -> bool {
        let target = self.lab.target;
        let same_parameters =
            op.erased == target.op.erased || op.parameters() == target.op.parameters();
        op.kind == OpKind::Method
            && op.name == target.op.name
            && same_parameters
            && self
                .lab
                .universe
                .seen_as(scope, &target.class.name)
                .is_some()
    }

    fn mixes_up(&self, ty: &Ty, wanted: &Ty) -> bool {
        self.integer_is_element
            && ty.is_primitive() != wanted.is_primitive()
            && (ty.is_scalar() && !ty.is("java.lang.String"))
    }
}
