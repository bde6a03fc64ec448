//! Python as a language of the searches. Its types show only when code runs, so the worker also
//! surveys the subject and draws the scenarios.

mod check;
mod compiler;
mod executor;
mod interpreter;
mod lab;
mod pytest;
mod requests;
mod session;
mod vocabulary;

pub(crate) use pytest::{Oracle, write_oracles};
pub(crate) use session::Session;
