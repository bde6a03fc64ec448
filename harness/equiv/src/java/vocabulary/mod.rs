//! The [`Vocabulary`] of a Java class: which of its parts fit together.

mod key;
mod words;

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::java::{Op, OpKind, Ty};
use crate::lab::Lab;
use crate::language::{Key, Signature, Tier, Traits, TypeId, Vocabulary, Word, Words};
use crate::program::{OpId, Operand, Program, Step};
use crate::scenario::Generator;

pub(crate) struct JavaVocabulary<'a> {
    lab: &'a Lab<'a>,
    /// What the survey saw of each member of the class.
    changes: FxHashMap<OpId, bool>,
    /// The words with no receiver.
    free: Words,
    constants: Vec<(Operand, usize)>,
    by_receiver: RefCell<FxHashMap<TypeId, Words>>,
    types: RefCell<IndexSet<Ty, FxBuildHasher>>,
    signature: Signature,
    /// Whether `Integer` stands for a type parameter, so that an element is no index.
    integer_is_element: bool,
}

impl<'a> JavaVocabulary<'a> {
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
            types: RefCell::default(),
            signature: Signature {
                inputs: Vec::new(),
                has_receiver: target.op.has_receiver,
                returns: target.returns(),
            },
            integer_is_element: target
                .op
                .operands
                .iter()
                .chain([&target.op.result])
                .any(mentions_integer),
        };
        vocabulary.signature.inputs = lab
            .input_types()
            .iter()
            .map(|ty| vocabulary.type_id(ty))
            .collect();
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

    fn type_id(&self, ty: &Ty) -> TypeId {
        let mut types = self.types.borrow_mut();
        TypeId(
            types
                .get_index_of(ty)
                .unwrap_or_else(|| types.insert_full(ty.clone()).0) as u32,
        )
    }

    fn ty(&self, id: TypeId) -> Ty {
        self.types.borrow()[id.0 as usize].clone()
    }

    fn makes_sense(&self, word: &Word, position: usize, ty: &Ty) -> bool {
        let op = self.lab.tables.op(word.id);
        let wanted = &op.operands[position];
        if position == 0 && (op.has_receiver || matches!(op.kind, OpKind::Operator(_))) {
            return ty == wanted;
        }
        if *ty == Ty::Null {
            // Elsewhere `null` only makes sense as a default for the result.
            return (word.tier == Tier::Own || *wanted == op.result && self.fits_result(wanted))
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

    fn fits_result(&self, ty: &Ty) -> bool {
        let result = &self.lab.target.op.result;
        // Widening would change the class of the value that the worker sees.
        let same_number =
            !result.is_primitive() || ty == result || ty.unboxed() == Some(result.name());
        same_number && self.lab.universe.is_assignable(ty, result)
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

impl Vocabulary for JavaVocabulary<'_> {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn traits(&self, ty: TypeId) -> Traits {
        let ty = self.ty(ty);
        Traits {
            is_scalar: ty.is_scalar(),
            is_container: !ty.arguments().is_empty(),
            is_index: ty.is("int"),
        }
    }

    fn constants(&self) -> &[(Operand, usize)] {
        &self.constants
    }

    fn free(&self) -> Words {
        self.free.clone()
    }

    fn on(&self, ty: TypeId) -> Words {
        self.by_receiver
            .borrow_mut()
            .entry(ty)
            .or_insert_with(|| self.words_on(&self.ty(ty)))
            .clone()
    }

    fn accepts(&self, word: &Word, position: usize, ty: TypeId) -> bool {
        self.makes_sense(word, position, &self.ty(ty))
    }

    fn allows(&self, op: OpId, position: usize, ty: TypeId) -> bool {
        self.lab
            .universe
            .is_assignable(&self.ty(ty), &self.lab.tables.op(op).operands[position])
    }

    fn can_return(&self, ty: TypeId) -> bool {
        self.fits_result(&self.ty(ty))
    }

    fn type_of(&self, operand: Operand, program: &Program) -> TypeId {
        self.type_id(
            &self
                .lab
                .tables
                .type_of(operand, program, self.lab.input_types()),
        )
    }

    fn is_call(&self, op: OpId) -> bool {
        self.lab.tables.op(op).is_call()
    }

    /// Through any of its supertypes, or on a copy of `self`.
    fn calls_target(&self, program: &Program) -> bool {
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

    fn key(&self, program: &Program) -> Key {
        key::key(self.lab, program)
    }

    fn idea(&self, program: &Program) -> Option<String> {
        key::idea(self.lab, program)
    }

    fn weight(&self, program: &Program) -> usize {
        key::weight(self.lab, program)
    }
}
