//! What the numbers in a program stand for.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Constant, Definition, Literal, Op, Ty};
use crate::program::{LiteralId, OpId, Operand, Program};

/// Numbers the ops and the literals of one target's programs, for us and for the workers.
pub(crate) struct Tables {
    ops: RefCell<IndexSet<Rc<Op>, FxBuildHasher>>,
    literals: RefCell<IndexSet<Literal, FxBuildHasher>>,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            ops: RefCell::default(),
            literals: RefCell::new([Literal::Null].into_iter().collect()),
        }
    }
}

impl Tables {
    pub fn op_id(&self, op: &Rc<Op>) -> OpId {
        OpId(self.ops.borrow_mut().insert_full(op.clone()).0 as u32)
    }

    pub fn op(&self, id: OpId) -> Rc<Op> {
        self.ops.borrow()[id.0 as usize].clone()
    }

    pub fn constant(&self, literal: Literal) -> Operand {
        Operand::Literal(LiteralId(
            self.literals.borrow_mut().insert_full(literal).0 as u32,
        ))
    }

    pub fn literal(&self, id: LiteralId) -> Literal {
        self.literals.borrow()[id.0 as usize].clone()
    }

    /// The static type of an operand of a program with these inputs.
    pub fn type_of(&self, operand: Operand, program: &Program, inputs: &[Ty]) -> Ty {
        match operand {
            Operand::Literal(id) => self.literal(id).ty(),
            Operand::Slot(slot) => match inputs.get(slot as usize) {
                Some(input) => input.clone(),
                None => self
                    .op(program.steps[slot as usize - inputs.len()].op)
                    .result
                    .clone(),
            },
        }
    }

    /// How many ops and literals there are.
    pub fn sizes(&self) -> (usize, usize) {
        (self.ops.borrow().len(), self.literals.borrow().len())
    }

    /// The entries that have been added since the tables had these sizes.
    pub fn since(&self, (ops, literals): (usize, usize)) -> (Vec<Definition>, Vec<Constant>) {
        (
            self.ops.borrow()[ops..]
                .iter()
                .map(|op| op.definition())
                .collect(),
            self.literals.borrow()[literals..]
                .iter()
                .map(Literal::constant)
                .collect(),
        )
    }
}
