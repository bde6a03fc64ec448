//! All that the searches know of a language: a [`Vocabulary`] of typed operations, an [`Executor`]
//! that runs programs on scenarios, and a [`Printer`]. The SBES paper's own search also needs a
//! [`Breeder`] of scenarios.

mod breeder;
mod executor;
#[cfg(test)]
pub(crate) mod fake;
mod vocabulary;

pub(crate) use breeder::Breeder;
pub(crate) use executor::{
    Bits, Comparison, Distance, Executor, Observation, ScenarioId, ScenarioSet,
};
pub(crate) use vocabulary::{CALL, Key, Signature, Tier, Traits, TypeId, Vocabulary, Word, Words};

use crate::error::Result;
use crate::program::Program;

/// Writes programs and scenarios as source code.
pub(crate) trait Printer {
    fn body(&self, program: &Program) -> String;

    /// Code that builds a scenario, with comments on how `program` differs from the target in it.
    fn counterexample(&self, program: &Program, scenario: ScenarioId) -> Result<String>;
}

#[derive(Clone, Copy)]
pub(crate) struct Language<'a> {
    pub vocabulary: &'a dyn Vocabulary,
    pub executor: &'a dyn Executor,
    pub breeder: &'a dyn Breeder,
    pub printer: &'a dyn Printer,
}
