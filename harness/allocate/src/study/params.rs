//! The parameters of a trial.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::strategy::rank::Rank;
use crate::{Covrel, Criterion, LiveOptions, Options, Strategy, Update};

/// Which faults of the table count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Matrix {
    /// Every fault.
    All,
    /// Those that fewer than half of the tests reveal.
    Hard,
}

/// Whose tests to maximum reliability a checkpoint is a share of. The slides do not say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Checkpoints {
    /// Those of operational testing.
    #[default]
    Operational,
    /// Those of covrel.
    Covrel,
    /// Those of whichever of the two needs fewer.
    Fewer,
    /// Those of the strategy itself.
    Own,
}

impl Checkpoints {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// The parameters of `allocate` in a config.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The way to choose tests.
    pub strategy: Strategy,
    /// The spectra to use; by default the first that a suite has of branch, statement and function.
    pub criterion: Option<Criterion>,
    /// Which faults count.
    pub faults: Matrix,
    /// A table of partitions and weights. By default each repetition has a random profile.
    pub profile: Option<PathBuf>,
    /// The most tests to run.
    pub budget: Option<usize>,
    /// Whether spectra give counts, or only hits.
    pub counts: bool,
    /// covrel: the weight of the past.
    pub gamma: f64,
    /// covrel: the error of KLD sampling.
    pub error: f64,
    /// covrel: the confidence of KLD sampling.
    pub confidence: f64,
    /// covrel: the first round's share of the budget.
    pub first_share: f64,
    /// covrel: the reading of the update.
    pub update: Update,
    /// covrel: the reading of the ranking.
    #[serde(skip_serializing_if = "Rank::is_default")]
    pub rank: Rank,
    /// Whose tests `reliability_10`, `reliability_50` and `reliability_90` count.
    #[serde(skip_serializing_if = "Checkpoints::is_default")]
    pub checkpoints: Checkpoints,
    /// Simulates live mode, in which no fault is fixed, and scores its estimate.
    pub live: bool,
    /// Live: the share of the tests that are drawn by the profile.
    pub sample_share: f64,
    /// The folder of a suite, in place of a subject.
    pub suite: Option<PathBuf>,
    /// A folder with the suites that a subject names but does not hold, each under its name.
    pub data: Option<PathBuf>,
}

impl Default for Params {
    fn default() -> Self {
        let Options {
            strategy,
            budget,
            counts,
            covrel,
            ..
        } = Options::default();
        let Covrel {
            gamma,
            error,
            confidence,
            first_share,
            update,
            rank,
        } = covrel;
        Self {
            strategy,
            criterion: None,
            faults: Matrix::All,
            profile: None,
            budget,
            counts,
            gamma,
            error,
            confidence,
            first_share,
            update,
            rank,
            checkpoints: Checkpoints::default(),
            live: false,
            sample_share: LiveOptions::default().sample_share,
            suite: None,
            data: None,
        }
    }
}

impl Params {
    pub(super) fn options(&self, seed: u64) -> Options {
        let Self {
            strategy,
            budget,
            counts,
            gamma,
            error,
            confidence,
            first_share,
            update,
            rank,
            ..
        } = *self;
        Options {
            strategy,
            budget,
            time_budget: None,
            counts,
            seed,
            covrel: Covrel {
                gamma,
                error,
                confidence,
                first_share,
                update,
                rank,
            },
        }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let paths = [
            ("profile", &self.profile),
            ("suite", &self.suite),
            ("data", &self.data),
        ];
        paths
            .into_iter()
            .filter_map(|(key, path)| Some((key, path.as_ref()?)))
    }
}
