//! Runs programs on scenarios, and says what they did.

use serde::Deserialize;

use super::{ScenarioId, ScenarioSet};
use crate::error::Result;
use crate::findings::Verdict;
use crate::program::{OpId, Program};

pub(crate) trait Executor {
    /// The scenarios in which the target returns, simplest first.
    fn returning(&self) -> Vec<ScenarioId>;

    /// All in which it returns or throws, the slow ones too.
    fn usable(&self) -> Vec<ScenarioId>;

    /// Those in which it returns that were drawn blindly, and so show what is common.
    fn drawn(&self) -> Vec<ScenarioId>;

    fn returns(&self, scenario: ScenarioId) -> bool;

    fn changes_state(&self, scenario: ScenarioId) -> bool;

    /// A few scenarios in which the target does different things, to start a search.
    fn first_scenarios(&self, among: &[ScenarioId], count: usize) -> Vec<ScenarioId>;

    /// Whether the target changes the state in any scenario.
    fn has_effect(&self) -> bool;

    /// Whether a search's arbitrary calls can be run quickly in a scenario.
    fn is_light(&self, scenario: ScenarioId) -> bool;

    /// A quick look at each program. With `repeat`, those whose value varies between runs are marked.
    fn observe(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        repeat: bool,
    ) -> Result<Vec<Observation>>;

    /// Whether each program seems to reach the target's state, and its value too if asked.
    fn probe(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        needs_value: bool,
    ) -> Result<Vec<bool>>;

    /// How far each program's states and values are from the target's.
    /// If `graded`, a wrong number that is near the right one counts for less.
    fn distance(
        &self,
        programs: &[Program],
        scenarios: &[ScenarioId],
        graded: bool,
    ) -> Result<Vec<Distance>>;

    /// A look in depth at each program, up to the first scenario in which it differs.
    fn compare(&self, programs: &[Program], scenarios: &[ScenarioId]) -> Result<Vec<Comparison>>;

    /// A look in depth that does not stop: the scenarios in which a program ends as the target does.
    fn agreement(&self, program: &Program, scenarios: &[ScenarioId]) -> Result<ScenarioSet>;

    /// What each program gives in each scenario.
    fn read(&self, programs: &[Program], scenarios: &[ScenarioId]) -> Result<Vec<Vec<Reading>>>;

    /// As [`Self::compare`], in all scenarios and in new ones that are sought to refute these programs.
    fn attack(&self, programs: &[Program]) -> Result<Vec<Comparison>>;

    /// A simpler scenario in which `program` still differs from the target, which still returns or throws.
    fn shrink(&self, program: &Program, scenario: ScenarioId) -> Result<ScenarioId>;

    /// The calls and reads that have been done so far.
    fn work(&self) -> u64;

    /// The ops that were unruly during the last request. They are left out from now on.
    fn take_unruly(&self) -> Vec<OpId>;

    /// Leaves out an op whose value varies between runs.
    fn distrust(&self, op: OpId);
}

/// What holds of a program in every scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Bits(pub i32);

impl Bits {
    pub const RETURNS: Self = Self(1);
    pub const GOAL_STATE: Self = Self(4);
    pub const GOAL_VALUE: Self = Self(8);
    pub const IS_ROOT_OR_NULL: Self = Self(16);
    pub const UNSTABLE: Self = Self(32);

    pub fn has(self, bit: Self) -> bool {
        self.0 & bit.0 != 0
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Observation {
    pub bits: Bits,
    /// Digests over the scenarios.
    pub values: i64,
    pub states: i64,
}

impl Observation {
    /// Over no scenario, everything holds.
    pub const VACUOUS: Self = Self {
        bits: Bits(31),
        values: 0,
        states: 0,
    };

    /// The observation over the scenarios of both.
    pub fn and(self, other: Self) -> Self {
        Self {
            bits: Bits(self.bits.0 & other.bits.0),
            values: self.values.wrapping_add(other.values),
            states: self.states.wrapping_add(other.states),
        }
    }
}

/// In thousandths of a part, summed over the scenarios.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Distance {
    pub states: u64,
    pub values: u64,
}

/// How a program compares with the target.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Comparison {
    /// The first scenario in which the target returns, and the program does something else.
    pub differs: Option<ScenarioId>,
    /// The first before that in which the target throws, and the program does something else.
    pub throws_otherwise: Option<ScenarioId>,
    /// Those before that in which the target returned and the program agreed.
    pub agrees: ScenarioSet,
    /// How many more such scenarios an attack has run, and not kept.
    #[serde(default)]
    pub also_agreed: usize,
}

impl Comparison {
    pub fn agreed(&self) -> usize {
        self.agrees.count() + self.also_agreed
    }

    /// For a comparison in a fresh process, where the target has returned in so many scenarios.
    /// An earlier one may have found that the program `throws_otherwise`.
    pub fn verdict(&self, returning: usize, throws_otherwise: Option<ScenarioId>) -> Verdict {
        if self.differs.is_some() {
            Verdict::Spurious
        } else if self.agreed() * 10 < returning * 9 {
            // In the others the target did not agree with itself.
            Verdict::Inconclusive
        } else if self.throws_otherwise.or(throws_otherwise).is_some() {
            Verdict::EquivalentWhenDefined
        } else {
            Verdict::Equivalent
        }
    }
}

/// What a program gives in one scenario, as far as a condition can use it. A worker sends a name and a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "(Sort, i64)")]
pub(crate) enum Reading {
    Throws,
    /// It changes the state.
    Changes,
    Null,
    Truth(bool),
    Number(i64),
    /// The hash of a text with more than ASCII letters, digits and spaces.
    Marks(i64),
    /// The hash of anything else.
    Other(i64),
}

#[derive(Deserialize)]
enum Sort {
    Throws,
    Changes,
    Null,
    Truth,
    Number,
    Marks,
    Other,
}

impl From<(Sort, i64)> for Reading {
    fn from((sort, number): (Sort, i64)) -> Self {
        match sort {
            Sort::Throws => Self::Throws,
            Sort::Changes => Self::Changes,
            Sort::Null => Self::Null,
            Sort::Truth => Self::Truth(number != 0),
            Sort::Number => Self::Number(number),
            Sort::Marks => Self::Marks(number),
            Sort::Other => Self::Other(number),
        }
    }
}

impl Reading {
    pub fn number(self) -> Option<i64> {
        if let Self::Number(number) = self {
            Some(number)
        } else {
            None
        }
    }
}
