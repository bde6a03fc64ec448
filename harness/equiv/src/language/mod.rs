//! All that the searches know of a language: a [`Vocabulary`] of typed operations, an [`Executor`]
//! that runs programs on scenarios, a [`Printer`] and a [`Compiler`]. The SBES paper's own search also needs a
//! [`Breeder`] of scenarios.

mod breeder;
mod compiler;
mod executor;
#[cfg(test)]
pub(crate) mod fake;
mod scenarios;
mod vocabulary;

pub(crate) use breeder::Breeder;
pub(crate) use compiler::{Claim, Compiled, Compiler, Law, Rival};
pub(crate) use executor::{Bits, Comparison, Distance, Executor, Observation, Reading};
pub(crate) use scenarios::{ScenarioId, ScenarioSet};
pub(crate) use vocabulary::{CALL, Key, Signature, Tier, Traits, TypeId, Vocabulary, Word, Words};

use crate::error::{Error, Result};
use crate::program::Program;

/// Writes programs and scenarios as source code.
pub(crate) trait Printer {
    fn body(&self, program: &Program) -> String;

    /// Code that builds a scenario, with comments on how `program` differs from the target in it.
    fn counterexample(&self, program: &Program, scenario: ScenarioId) -> Result<String>;

    /// A program's result as one expression, if it can be written so.
    fn expression(&self, program: &Program) -> Option<String>;

    fn notation(&self) -> &'static Notation;
}

/// How conditions are written. Numbers are compared as in C.
pub(crate) struct Notation {
    pub not: fn(&str) -> String,
    pub equal: fn(&str, &str) -> String,
    pub and: &'static str,
    pub is_null: &'static str,
    pub is_not_null: &'static str,
    pub null: &'static str,
    /// How a comment starts.
    pub comment: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) struct Language<'a> {
    pub vocabulary: &'a dyn Vocabulary,
    pub executor: &'a dyn Executor,
    pub breeder: Option<&'a dyn Breeder>,
    pub printer: &'a dyn Printer,
}

impl<'a> Language<'a> {
    pub fn breeder(&self) -> Result<&'a dyn Breeder> {
        let advice = "the paper's own search cannot read this language's objects; choose another";
        self.breeder.ok_or_else(|| Error::Class(advice.to_owned()))
    }
}
