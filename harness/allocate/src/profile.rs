//! The operational profile: how often users draw on each partition.

use std::collections::HashMap;
use std::path::Path;

use rand::Rng;
use reprise_frame::{Wanted, read_rows};

use crate::random::{Purpose, generator};
use crate::suite::TestId;
use crate::{Error, Suite};

const COLUMNS: [Wanted; 2] = [
    Wanted::required(&["partition"]),
    Wanted::required(&[
        "probability",
        "count",
        "usage",
        "uses",
        "weight",
        "frequency",
    ]),
];

/// A probability for each partition of one suite.
#[derive(Debug, Clone)]
pub struct Profile {
    pub(crate) probabilities: Vec<f64>,
    warnings: Vec<String>,
}

impl Profile {
    /// Gives each partition a uniformly random weight.
    pub fn random(suite: &Suite, seed: u64) -> Self {
        let mut random = generator(seed, Purpose::Profile);
        Self::scaled(
            suite
                .members
                .iter()
                .map(|_| 1.0 - random.random::<f64>())
                .collect(),
        )
    }

    /// Gives every test the same chance, so it does not vary with a seed.
    pub fn even(suite: &Suite) -> Self {
        Self::scaled(
            suite
                .members
                .iter()
                .map(|tests| tests.len() as f64)
                .collect(),
        )
    }

    /// Reads a table of `partition`, and `probability` or `count`. The weights are scaled to add up to 1.
    pub fn open(path: &Path, suite: &Suite) -> Result<Self, Error> {
        let mut weights = vec![None; suite.partitions.len()];
        let (mut rows, mut warnings, mut last) = (HashMap::new(), Vec::new(), 0);
        let by_lower_case: HashMap<_, _> = suite
            .partitions
            .iter()
            .map(str::to_lowercase)
            .zip(0..)
            .collect();
        read_rows(path, &COLUMNS, |row| {
            let (name, weight) = (row.name(0)?, row.amount(1)?);
            let partition = suite
                .partitions
                .find(&name)
                .or_else(|| by_lower_case.get(&name.to_lowercase()).copied());
            last = row.number();
            if let Some(first) = rows.insert(partition.ok_or_else(|| name.to_string()), last) {
                return Err(format!(
                    "the partition `{name}` is already in row {first}; remove the duplicate"
                ));
            }
            if weight < 0.0 {
                return Err(format!(
                    "the weight of `{name}` is negative ({weight}); give a probability or a count of uses"
                ));
            }
            match partition {
                Some(partition) => weights[partition] = Some(weight),
                None => warnings.push(format!("{}, row {last}: the partition `{name}` has no tests, so reliability leaves it out", path.display())),
            }
            Ok(())
        })?;
        if let Some(missing) = weights.iter().position(Option::is_none) {
            let (name, test) = (
                suite.partitions.get(missing),
                suite.name(suite.members[missing][0]),
            );
            return Err(Error::at(
                path,
                format!(
                    "no row has the partition `{name}` of the test `{test}`; add one after row {last}, with 0 if nobody uses it"
                ),
            ));
        }
        let weights: Vec<f64> = weights.into_iter().flatten().collect();
        if weights.iter().all(|&weight| weight == 0.0) {
            let first = rows.values().min().unwrap_or(&last);
            return Err(Error(format!(
                "{}, rows {first} to {last}: the weights of the suite's partitions are all zero; at least one must be positive",
                path.display()
            )));
        }
        Ok(Self {
            warnings,
            ..Self::scaled(weights)
        })
    }

    fn scaled(mut weights: Vec<f64>) -> Self {
        if !weights.iter().sum::<f64>().is_finite() {
            weights.iter_mut().for_each(|weight| *weight /= f64::MAX);
        }
        let total: f64 = weights.iter().sum();
        Self {
            probabilities: weights.iter().map(|weight| weight / total).collect(),
            warnings: Vec::new(),
        }
    }

    /// Each partition's name and probability, in the order of the names.
    pub fn partitions<'a>(&'a self, suite: &'a Suite) -> impl Iterator<Item = (&'a str, f64)> {
        suite
            .partitions
            .iter()
            .zip(self.probabilities.iter().copied())
    }

    /// What the user should know about the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The chance that a draw by the profile gives this test.
    pub(crate) fn mass(&self, suite: &Suite, test: TestId) -> f64 {
        let partition = suite.partition(test);
        self.probabilities[partition] / suite.members[partition].len() as f64
    }
}
