//! The choices of an analysis.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// How anomalies are found and their interpretations ranked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ranking {
    /// Discounts what also varies among the passing runs, and folds effects into their cause.
    #[default]
    Contrast,
    /// The paper's: by how well each pattern fits.
    Ava,
}

/// How an automaton is inferred.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Inference {
    /// Extends the automaton run by run, and rejoins it wherever `k` events are already accepted.
    #[default]
    KBehavior,
    /// Merges the states of a prefix tree that have the same futures of `k` events.
    KTails,
}

/// The choices of an analysis.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The ranking.
    pub ranking: Ranking,
    /// The inference of the automaton that `ava` uses.
    pub inference: Inference,
    /// The `k` of that inference, and the events that must fit again after an anomaly.
    pub k: usize,
    /// Whether each component has an automaton of its own.
    pub per_component: bool,
    /// The most events after an anomaly that an alignment may take.
    pub window: usize,
    /// The cost of an expected event that is missing.
    pub deletion_cost: f64,
    /// The cost of an event that is not expected.
    pub insertion_cost: f64,
    /// The cost of one event in the place of another.
    pub replacement_cost: f64,
    /// The further cost of starting a stretch of such differences.
    pub gap_cost: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            ranking: Ranking::default(),
            inference: Inference::default(),
            k: 2,
            per_component: false,
            window: 30,
            deletion_cost: 1.0,
            insertion_cost: 1.1,
            replacement_cost: 1.7,
            gap_cost: 0.6,
        }
    }
}

impl Options {
    /// The name of an option that cannot work, and what it must be.
    pub(crate) fn problem(&self) -> Option<(&'static str, &'static str)> {
        let is_cost = |cost: f64| (0.01..=100.0).contains(&cost);
        let rules = [
            ("k", (1..=10).contains(&self.k), "must be from 1 to 10"),
            (
                "window",
                (1..=1000).contains(&self.window),
                "must be from 1 to 1000",
            ),
            (
                "deletion_cost",
                is_cost(self.deletion_cost),
                "must be from 0.01 to 100",
            ),
            (
                "insertion_cost",
                is_cost(self.insertion_cost),
                "must be from 0.01 to 100",
            ),
            (
                "replacement_cost",
                is_cost(self.replacement_cost),
                "must be from 0.01 to 100",
            ),
            (
                "gap_cost",
                (0.0..=100.0).contains(&self.gap_cost),
                "must be from 0 to 100",
            ),
        ];
        rules
            .into_iter()
            .find(|rule| !rule.1)
            .map(|(name, _, rule)| (name, rule))
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.problem().map_or(Ok(()), |(name, rule)| {
            Err(Error(format!("{} {rule}", name.replace('_', " "))))
        })
    }
}
