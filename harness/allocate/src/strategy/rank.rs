//! The readings of covrel's ranking. The slides say only that an entity weighs less the more often
//! it has been run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an entity adds to the rank of a test that runs it, where n is its count so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rank {
    /// 1 / (1 + n).
    #[default]
    Inverse,
    /// That, divided by the number of entities that the test runs.
    MeanInverse,
    /// 1 if n is 0, and otherwise nothing.
    Unrun,
    /// 100, 10 or 1, for the third of all entities that it is in by n.
    Thirds,
    /// As `thirds`, among the entities that have run. The others add nothing.
    ThirdsOfRun,
    /// 1 / n, and nothing if it has not run.
    InverseOfRun,
}

impl Rank {
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The weight of each entity, from how often each has been run.
    pub(super) fn weights(self, counts: &[f64]) -> Vec<f64> {
        let mut sorted = Vec::new();
        if matches!(self, Self::Thirds | Self::ThirdsOfRun) {
            sorted.extend(counts.iter().filter(|&&n| n > 0.0 || self == Self::Thirds));
            sorted.sort_by(f64::total_cmp);
        }
        let weight = |&n: &f64| match self {
            Self::Inverse | Self::MeanInverse => 1.0 / (1.0 + n),
            Self::Unrun => f64::from(n == 0.0),
            Self::ThirdsOfRun | Self::InverseOfRun if n == 0.0 => 0.0,
            Self::InverseOfRun => 1.0 / n,
            Self::Thirds | Self::ThirdsOfRun => {
                [100.0, 10.0, 1.0][3 * sorted.partition_point(|&other| other < n) / sorted.len()]
            }
        };
        counts.iter().map(weight).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reading_weighs_as_it_says() {
        let counts = [0.0, 1.0, 1.0, 3.0, 4.0, 9.0];
        assert_eq!(
            Rank::Inverse.weights(&counts),
            [1.0, 0.5, 0.5, 0.25, 0.2, 0.1]
        );
        assert_eq!(Rank::Unrun.weights(&counts), [1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(
            Rank::Thirds.weights(&counts),
            [100.0, 100.0, 100.0, 10.0, 1.0, 1.0]
        );
        assert_eq!(
            Rank::ThirdsOfRun.weights(&counts),
            [0.0, 100.0, 100.0, 10.0, 10.0, 1.0]
        );
        assert_eq!(Rank::InverseOfRun.weights(&counts)[..3], [0.0, 1.0, 1.0]);
    }
}
