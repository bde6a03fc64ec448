//! What candidates are made of, and which parts fit together.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::program::{OpId, Operand, Program};

/// The cost of a plain call. Cheap words are tried first.
pub(crate) const CALL: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(pub u32);

/// What a search needs to know of a type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    /// Its values never change, and have no identity.
    pub is_scalar: bool,
    /// It holds values of other types.
    pub is_container: bool,
    pub is_index: bool,
}

/// The target's types.
pub(crate) struct Signature {
    /// A receiver first.
    pub inputs: Vec<TypeId>,
    pub has_receiver: bool,
    pub returns: bool,
}

/// How close to the class under study a word is. Nearer ones get the budget first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
pub(crate) enum Tier {
    Own,
    Operator,
    Chain,
    Helper,
    Utility,
}

/// An op that candidates may use.
#[derive(Clone)]
pub(crate) struct Word {
    pub id: OpId,
    /// How many operands it has, with any receiver.
    pub arity: usize,
    pub result: TypeId,
    pub cost: usize,
    pub tier: Tier,
    pub has_receiver: bool,
    pub is_void: bool,
    /// Whether it may change its first operand.
    pub may_change: bool,
    /// Whether it only takes things out of its first operand.
    pub shrinks: bool,
    /// Whether its value is a new object.
    pub makes_object: bool,
    /// Whether it is a static member of the class of a static target.
    pub of_static_target: bool,
}

pub(crate) type Words = Rc<[Rc<Word>]>;

/// What a result is known by. Of results with the same key, one is kept.
pub(crate) type Key = BTreeSet<String>;

pub(crate) trait Vocabulary {
    fn signature(&self) -> &Signature;

    fn traits(&self, ty: TypeId) -> Traits;

    /// Each with its cost.
    fn constants(&self) -> &[(Operand, usize)];

    /// The words with no receiver.
    fn free(&self) -> Words;

    /// The words whose first operand has exactly this type.
    fn on(&self, ty: TypeId) -> Words;

    /// The words that only conditions use, where an input may have several types.
    fn tests_of_type(&self) -> Words {
        Rc::new([])
    }

    /// Whether a value of type `ty` makes sense as the operand at `position`.
    fn accepts(&self, word: &Word, position: usize, ty: TypeId) -> bool;

    /// Whether the language allows it there, sense or not.
    fn allows(&self, op: OpId, position: usize, ty: TypeId) -> bool;

    /// Whether a value of this type can be the result.
    fn can_return(&self, ty: TypeId) -> bool;

    fn type_of(&self, operand: Operand, program: &Program) -> TypeId;

    /// Whether an op is a call, and no operator or field.
    fn is_call(&self, op: OpId) -> bool;

    /// Whether a program calls the target, by whatever route.
    fn calls_target(&self, program: &Program) -> bool;

    fn key(&self, program: &Program) -> Key;

    /// What a person would say that the program works by. Programs with the same are variations.
    fn idea(&self, program: &Program) -> Option<String>;

    /// How much a reader has to take in.
    fn weight(&self, program: &Program) -> usize;
}
