//! The slow, plain way: a claim as source code, compiled, and run in a fresh process.

use super::{Comparison, ScenarioId};
use crate::error::Result;
use crate::findings::Verdict;
use crate::program::Program;

/// That a program does what the target does, wherever the condition holds.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub condition: Option<&'a str>,
    pub program: &'a Program,
}

#[derive(Clone)]
pub(crate) struct Compiled {
    pub body: String,
    /// The body without what only a compiler needs.
    pub brief: String,
    /// It calls the compiled body, or the target where a condition is false or throws.
    pub program: Program,
}

/// What every class should keep to, with no second method to compare with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Law {
    EqualHashes,
    Symmetry,
    ThrowChangesNothing,
    StaysWhole,
    NoAccident,
}

impl Law {
    /// What the method does if it breaks the law.
    pub fn breach(self) -> &'static str {
        match self {
            Self::EqualHashes => "it holds objects equal whose hashes differ",
            Self::Symmetry => "it holds one object equal to another, but not that one to the first",
            Self::ThrowChangesNothing => "it throws, and yet changes its object",
            Self::StaysWhole => {
                "it leaves an object that cannot be printed, or whose size is not that of its contents"
            }
            Self::NoAccident => {
                "it throws an error that is seldom meant, on inputs like those that it takes"
            }
        }
    }
}

/// What a suspect's test holds against the target.
pub(crate) enum Rival<'a> {
    Body(&'a Program),
    Law(Law),
}

pub(crate) trait Compiler {
    /// None for a claim that does not compile.
    fn compile(&self, claims: &[Claim]) -> Result<Vec<Option<Compiled>>>;

    /// The verdict on a compiled claim that has met this `attack`, and the scenarios that may show
    /// why it does not hold.
    fn confirm(
        &self,
        compiled: &Program,
        attack: &Comparison,
    ) -> Result<(Verdict, Vec<ScenarioId>)>;

    /// The laws that bear on the target. Each program does what the target does, except that it
    /// fails an assertion where that breaks the law.
    fn laws(&self) -> Result<Vec<(Law, Program)>>;

    /// A file with one test of the target in a scenario, if that test really fails.
    fn failing_test(&self, rival: Rival, scenario: ScenarioId) -> Result<Option<String>>;
}
