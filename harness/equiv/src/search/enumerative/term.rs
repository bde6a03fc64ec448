//! Expression trees that share their parts, and the straight-line programs that they stand for.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::language::TypeId;
use crate::program::{OpId, Operand, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct TermId(u32);

pub(super) type Arguments = SmallVec<[TermId; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Term {
    /// An input or a constant.
    Leaf(Operand),
    /// The value of the effect at this position of the sequence.
    Effect(usize, TypeId),
    Call(Call),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Call {
    pub op: OpId,
    pub arguments: Arguments,
    /// How many effects come before it.
    pub epoch: u8,
    /// Whether it stands for its first operand, which it has changed: a list after `add`, say.
    pub yields_operand: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub ty: TypeId,
    pub cost: usize,
    /// A bit for each input that it depends on.
    pub inputs: u32,
    pub is_scalar: bool,
    pub is_container: bool,
    /// Whether it is a new object, which a call can change without touching the inputs.
    pub is_fresh: bool,
    /// Whether a utility class gave it. Calls on such wrappers are only long ways round.
    pub is_wrapper: bool,
    /// Whether it is an empty object from the static target's own class: worth filling, but not passing on.
    pub is_blank: bool,
}

#[derive(Default)]
pub(super) struct Terms {
    terms: IndexMap<Term, Facts, FxBuildHasher>,
}

impl Terms {
    pub fn add(&mut self, term: Term, facts: Facts) -> TermId {
        let entry = self.terms.entry(term);
        let id = TermId(entry.index() as u32);
        entry.or_insert(facts);
        id
    }

    pub fn term(&self, id: TermId) -> &Term {
        self.terms
            .get_index(id.0 as usize)
            .expect("ids come from `add`")
            .0
    }

    pub fn op(&self, id: TermId) -> Option<OpId> {
        if let Term::Call(call) = self.term(id) {
            Some(call.op)
        } else {
            None
        }
    }

    pub fn facts(&self, id: TermId) -> Facts {
        self.terms[id.0 as usize]
    }

    /// Whether an effect could change the term's value.
    fn reads_objects(&self, term: &Term) -> bool {
        let Term::Call(call) = term else { return false };
        call.arguments.iter().any(|argument| {
            !self.facts(*argument).is_scalar || self.reads_objects(self.term(*argument))
        })
    }

    /// The program that has these effects in order, and then returns `result`.
    pub fn program(&self, inputs: usize, effects: &[TermId], result: Option<&Term>) -> Program {
        let mut writer = Writer {
            terms: self,
            program: Program::new(inputs),
            saved: SmallVec::new(),
            effects: SmallVec::new(),
        };
        for (epoch, effect) in effects.iter().enumerate() {
            // What later steps want of the present state has to be read before it changes.
            for later in effects[epoch + 1..]
                .iter()
                .map(|id| self.term(*id))
                .chain(result)
            {
                writer.save(later, epoch as u8);
            }
            let value = writer.emit(self.term(*effect));
            writer.effects.push(value);
        }
        writer.program.result = result.map_or(Operand::NULL, |term| writer.emit(term));
        writer.program
    }
}

struct Writer<'a> {
    terms: &'a Terms,
    program: Program,
    saved: SmallVec<[(&'a Term, Operand); 6]>,
    effects: SmallVec<[Operand; 4]>,
}

impl<'a> Writer<'a> {
    fn save(&mut self, term: &'a Term, epoch: u8) {
        let Term::Call(call) = term else { return };
        if !self.terms.reads_objects(term) {
            return;
        }
        if call.epoch == epoch {
            let value = self.emit(term);
            self.saved.push((term, value));
        } else if call.epoch > epoch {
            call.arguments
                .iter()
                .for_each(|argument| self.save(self.terms.term(*argument), epoch));
        }
    }

    fn emit(&mut self, term: &'a Term) -> Operand {
        let call = match term {
            Term::Leaf(operand) => return *operand,
            Term::Effect(position, _) => return self.effects[*position],
            Term::Call(call) => call,
        };
        if let Some((_, value)) = self
            .saved
            .iter()
            .find(|(saved, _)| std::ptr::eq(*saved, term))
        {
            return *value;
        }
        let operands: SmallVec<[_; 3]> = call
            .arguments
            .iter()
            .map(|id| self.emit(self.terms.term(*id)))
            .collect();
        let first = operands.first().copied();
        let value = self.program.push(call.op, operands);
        first.filter(|_| call.yields_operand).unwrap_or(value)
    }
}
