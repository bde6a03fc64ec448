//! Runs programs on scenarios, and says what they did.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::program::{OpId, Program};

/// The number of a scenario: a receiver and arguments for the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ScenarioId(pub usize);

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "Vec<ScenarioId>")]
pub(crate) struct ScenarioSet(FixedBitSet);

impl ScenarioSet {
    pub fn count(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }
}

impl From<Vec<ScenarioId>> for ScenarioSet {
    fn from(ids: Vec<ScenarioId>) -> Self {
        Self(ids.iter().map(|id| id.0).collect())
    }
}

pub(crate) trait Executor {
    /// The scenarios in which the target returns, simplest first.
    fn returning(&self) -> Vec<ScenarioId>;

    /// A few of them, in which the target does different things, to start a search.
    fn first_scenarios(&self, count: usize) -> Vec<ScenarioId>;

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

    /// As [`Self::compare`], in all scenarios and in new ones that are sought to refute these programs.
    fn attack(&self, programs: &[Program]) -> Result<Vec<Comparison>>;

    /// A simpler scenario in which `program` still differs from the target.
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
    #[serde(skip)]
    pub also_agreed: usize,
}

impl Comparison {
    pub fn agreed(&self) -> usize {
        self.agrees.count() + self.also_agreed
    }
}
