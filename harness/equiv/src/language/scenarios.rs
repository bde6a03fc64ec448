//! Scenarios by their numbers, and sets of them.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

/// The number of a scenario: a receiver and arguments for the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ScenarioId(pub usize);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<ScenarioId>")]
pub(crate) struct ScenarioSet(FixedBitSet);

impl ScenarioSet {
    pub fn count(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn contains(&self, id: ScenarioId) -> bool {
        self.0.contains(id.0)
    }

    pub fn ids(&self) -> impl Iterator<Item = ScenarioId> {
        self.0.ones().map(ScenarioId)
    }

    /// Says whether it is new.
    pub fn insert(&mut self, id: ScenarioId) -> bool {
        self.0.grow(id.0 + 1);
        !self.0.put(id.0)
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    /// How many are in both.
    pub fn shared(&self, other: &Self) -> usize {
        self.0.intersection_count(&other.0)
    }

    pub fn and(&self, other: &Self) -> Self {
        Self(&self.0 & &other.0)
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.0.difference_with(&other.0);
        rest
    }
}

/// Whatever room each has.
impl PartialEq for ScenarioSet {
    fn eq(&self, other: &Self) -> bool {
        self.0.symmetric_difference_count(&other.0) == 0
    }
}

impl FromIterator<ScenarioId> for ScenarioSet {
    fn from_iter<I: IntoIterator<Item = ScenarioId>>(ids: I) -> Self {
        Self(ids.into_iter().map(|id| id.0).collect())
    }
}

impl From<Vec<ScenarioId>> for ScenarioSet {
    fn from(ids: Vec<ScenarioId>) -> Self {
        ids.into_iter().collect()
    }
}
