//! Java as the searches see it: types, the members of classes, straight-line programs and their text.

mod class;
mod literal;
mod members;
pub(crate) mod names;
mod op;
mod overloads;
mod program;
mod source;
mod ty;
mod universe;

pub(crate) use class::Class;
pub(crate) use literal::{Literal, quote};
pub(crate) use op::{Behaviour, Op, OpKind, Operator};
pub(crate) use program::{Fate, OpId, Operand, Program, Step, Tables, follow};
pub(crate) use source::Printer;
pub(crate) use ty::{Name, Ty};
pub(crate) use universe::Universe;
