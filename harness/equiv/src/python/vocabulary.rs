//! The [`Vocabulary`] of a Python class or module, as the worker's survey has found it.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::lab::Lab;
use super::requests::{Operation, Request, Type, WordList};
use crate::language::{CALL, Key, Signature, Tier, Traits, TypeId, Vocabulary, Word, Words};
use crate::program::{LiteralId, OpId, Operand, Program};

pub(super) struct PythonVocabulary<'a> {
    lab: &'a Lab<'a>,
    signature: Signature,
    constants: Vec<(Operand, usize)>,
    types: RefCell<IndexMap<String, Type>>,
    operations: RefCell<FxHashMap<OpId, Rc<Operation>>>,
    /// By the type of their first operand; the free ones have none.
    words: RefCell<FxHashMap<Option<TypeId>, Words>>,
}

impl<'a> PythonVocabulary<'a> {
    pub fn new(lab: &'a Lab<'a>) -> Self {
        let survey = &lab.survey;
        let constants = (0..).zip(&survey.constants);
        let mut vocabulary = Self {
            lab,
            signature: Signature {
                inputs: Vec::new(),
                has_receiver: survey.has_receiver,
                returns: survey.returns,
            },
            constants: constants
                .map(|(id, (_, cost))| (Operand::Literal(LiteralId(id)), *cost))
                .collect(),
            types: RefCell::default(),
            operations: RefCell::default(),
            words: RefCell::default(),
        };
        vocabulary.add_types(survey.types.clone());
        vocabulary.signature.inputs = survey
            .inputs
            .iter()
            .map(|it| vocabulary.type_id(it))
            .collect();
        vocabulary
    }

    fn add_types(&self, types: Vec<Type>) {
        self.types
            .borrow_mut()
            .extend(types.into_iter().map(|it| (it.name.clone(), it)));
    }

    fn type_id(&self, name: &str) -> TypeId {
        let index = self.types.borrow().get_index_of(name);
        TypeId(index.expect("the worker lists every type that it names") as u32)
    }

    fn ty(&self, id: TypeId) -> Type {
        self.types.borrow()[id.0 as usize].clone()
    }

    fn operation(&self, op: OpId) -> Rc<Operation> {
        self.operations.borrow()[&op].clone()
    }

    fn ask(&self, on: Option<&str>, are_tests: bool) -> Words {
        let Some(list) = self
            .lab
            .ask_or_defer::<WordList>(&Request::Words { on, are_tests })
        else {
            return Rc::new([]);
        };
        self.add_types(list.types);
        let word = |operation: Operation| {
            let word = Word {
                id: operation.id,
                arity: operation.accepts.len(),
                result: self.type_id(&operation.result),
                cost: operation.cost,
                tier: operation.tier,
                has_receiver: operation.has_receiver,
                is_void: operation.result == "none",
                may_change: operation.may_change,
                shrinks: false,
                makes_object: operation.makes_object,
                of_static_target: operation.tier == Tier::Own && !self.signature.has_receiver,
            };
            self.lab
                .members
                .borrow_mut()
                .insert(word.id, operation.name.clone());
            self.operations
                .borrow_mut()
                .insert(word.id, operation.into());
            Rc::new(word)
        };
        list.words.into_iter().map(word).collect()
    }

    fn words_on(&self, ty: Option<TypeId>) -> Words {
        let ask = || self.ask(ty.map(|it| self.ty(it).name).as_deref(), false);
        self.words
            .borrow_mut()
            .entry(ty)
            .or_insert_with(ask)
            .clone()
    }

    /// The steps that use `self`, or for a function those of its own module.
    fn own_steps(&self, program: &Program) -> Vec<Rc<Operation>> {
        let steps = program
            .steps
            .iter()
            .map(|step| (step, self.operation(step.op)));
        let own = steps.filter(|(step, operation)| match self.signature.has_receiver {
            true => step.operands.contains(&Operand::at(0)),
            false => operation.tier == Tier::Own,
        });
        own.map(|(_, operation)| operation).collect()
    }
}

impl Vocabulary for PythonVocabulary<'_> {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn traits(&self, ty: TypeId) -> Traits {
        let ty = &self.types.borrow()[ty.0 as usize];
        Traits {
            is_scalar: ty.is_scalar,
            is_container: ty.is_iterable && !ty.is_scalar,
            is_index: ty.name == "int",
        }
    }

    fn constants(&self) -> &[(Operand, usize)] {
        &self.constants
    }

    fn free(&self) -> Words {
        self.words_on(None)
    }

    fn on(&self, ty: TypeId) -> Words {
        self.words_on(Some(ty))
    }

    fn tests_of_type(&self) -> Words {
        self.ask(None, true)
    }

    fn accepts(&self, word: &Word, position: usize, ty: TypeId) -> bool {
        self.allows(word.id, position, ty)
    }

    fn allows(&self, op: OpId, position: usize, ty: TypeId) -> bool {
        let (operation, ty) = (self.operation(op), &self.types.borrow()[ty.0 as usize]);
        let is_receiver = operation.has_receiver && position == 0;
        let iterates = ty.is_iterable && !ty.is_scalar && !is_receiver;
        operation.accepts[position]
            .iter()
            .any(|it| *it == ty.name || it == "iterator" && iterates)
    }

    fn can_return(&self, ty: TypeId) -> bool {
        self.types.borrow()[ty.0 as usize].can_return
    }

    fn type_of(&self, operand: Operand, program: &Program) -> TypeId {
        let inputs = &self.signature.inputs;
        match operand {
            Operand::Literal(id) => self.type_id(&self.lab.survey.constants[id.0 as usize].0),
            Operand::Slot(slot) => inputs.get(slot as usize).copied().unwrap_or_else(|| {
                let step = &program.steps[slot as usize - inputs.len()];
                self.type_id(&self.operation(step.op).result)
            }),
        }
    }

    fn is_call(&self, op: OpId) -> bool {
        self.operation(op).cost >= CALL
    }

    /// The target is no word, on any object of its class.
    fn calls_target(&self, _: &Program) -> bool {
        false
    }

    fn key(&self, program: &Program) -> Key {
        let own = self.own_steps(program);
        if own.is_empty() {
            return program
                .steps
                .iter()
                .map(|step| self.operation(step.op).form.clone())
                .collect();
        }
        own.iter().map(|it| it.member.clone()).collect()
    }

    /// For a function, all that it uses of its module; or else the methods that it names, or its last step.
    fn idea(&self, program: &Program) -> Option<String> {
        let own = self.own_steps(program);
        match own.last() {
            Some(last) if self.signature.has_receiver => Some(last.member.clone()),
            Some(_) => Some(Vec::from_iter(self.key(program)).join(" ")),
            None => {
                let mut members = Vec::from_iter(
                    program
                        .steps
                        .iter()
                        .map(|it| self.operation(it.op).member.clone()),
                );
                let last = members.last()?.clone();
                members.retain(|it| !it.starts_with("__") && it != "not");
                Some(if members.is_empty() {
                    last
                } else {
                    members.join(" ")
                })
            }
        }
    }

    fn weight(&self, program: &Program) -> usize {
        let weight = |step: &crate::program::Step| {
            1 + usize::from(self.is_call(step.op))
                + usize::from(step.operands.contains(&Operand::NULL))
        };
        program.steps.iter().map(weight).sum()
    }
}
