//! What a user chooses.

use std::fmt;
use std::time::Duration;

use reprise_document::Problem;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::strategy::rank::Rank;

/// A way to choose the next test.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Strategy {
    /// The test that is expected to remove the most unreliability.
    Adaptive,
    /// Rounds that are shared out by failure rates, and filled by count spectra.
    Covrel,
    /// A partition by the profile, then any of its tests.
    Operational,
    /// Any test.
    Random,
    /// The test that runs the most entities.
    GreedyTotal,
    /// The test that runs the most entities that no earlier test ran.
    GreedyAdditional,
    /// The fewest tests that reveal all faults. It reads the fault table, so it is only a bound.
    Oracle,
    /// As `Adaptive`, but tests that coverage cannot tell apart come nearly as early as in a random order.
    #[default]
    Hedged,
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How covrel turns θ, a partition's weighted failure rate, into its new weight.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Update {
    /// As the authors print it: towards 1 − θ, so away from the partitions that fail.
    #[default]
    Printed,
    /// As they state their aim: towards each partition's share of the sum of θ.
    Intended,
}

/// The parameters of covrel.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Covrel {
    /// The weight of the past in the update, from 0 to 1.
    pub gamma: f64,
    /// The error ε that KLD sampling allows. A smaller one gives longer rounds.
    pub error: f64,
    /// The confidence 1 − δ that KLD sampling keeps to that error.
    pub confidence: f64,
    /// The share of the budget that the first round takes.
    pub first_share: f64,
    /// The reading of the update.
    pub update: Update,
    pub(crate) rank: Rank,
}

impl Default for Covrel {
    fn default() -> Self {
        Self {
            gamma: 0.5,
            error: 0.1,
            confidence: 0.95,
            first_share: 0.05,
            update: Update::default(),
            rank: Rank::default(),
        }
    }
}

/// How to choose tests, and how many.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The strategy.
    pub strategy: Strategy,
    /// The most tests to choose; all by default.
    pub budget: Option<usize>,
    /// The most time that the chosen tests may take, by the suite's column `seconds`. Live runs ignore it.
    pub time_budget: Option<Duration>,
    /// Whether spectra give counts. If not, every count is read as 1.
    pub counts: bool,
    /// The parameters of [`Strategy::Covrel`].
    pub covrel: Covrel,
    /// Fixes the strategy's random draws.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            strategy: Strategy::default(),
            budget: None,
            time_budget: None,
            counts: true,
            covrel: Covrel::default(),
            seed: 1,
        }
    }
}

impl Options {
    pub(crate) fn check(&self) -> Result<(), Problem> {
        let Covrel {
            gamma,
            error,
            confidence,
            first_share,
            ..
        } = self.covrel;
        Problem::first([
            (
                "gamma",
                !(0.0..=1.0).contains(&gamma),
                "gamma must be from 0 to 1",
            ),
            (
                "error",
                !(error > 0.0 && error.is_finite()),
                "the error must be above 0",
            ),
            (
                "confidence",
                !(confidence > 0.0 && confidence < 1.0),
                "the confidence must be between 0 and 1, such as 0.95",
            ),
            (
                "first_share",
                !(first_share > 0.0 && first_share <= 1.0),
                "the first share must be above 0 and at most 1",
            ),
        ])
    }
}
