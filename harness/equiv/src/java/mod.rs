//! Java: its types, the members of classes, the words of candidates, and programs as source code.

pub(crate) mod bytecode;
mod class;
mod literal;
mod members;
pub(crate) mod names;
mod op;
mod overloads;
mod source;
mod tables;
mod ty;
mod universe;
mod vocabulary;

pub(crate) use class::Class;
pub(crate) use literal::Constant;
pub(crate) use literal::{Literal, Text, quote};
pub(crate) use op::Definition;
pub(crate) use op::{Behaviour, Op, OpKind, Operator};
pub(crate) use source::Printer;
pub(crate) use tables::Tables;
pub(crate) use ty::{Name, Ty};
pub(crate) use universe::Universe;
pub(crate) use vocabulary::JavaVocabulary;
