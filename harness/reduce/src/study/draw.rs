//! The labels of a synthetic adaptation, and the tests that are held out.

use std::path::Path;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use reprise_testbed::{Suite, TestId};
use reprise_trial::Seed;

use super::params::{Case, Params};
use crate::adapt::Roles;
use crate::{Error, Labels, table};

/// The roles of a trial's tests.
pub(super) struct Draw {
    pub roles: Roles,
    /// Neither the search nor coverage sees these.
    pub held_out: Vec<TestId>,
}

impl Draw {
    /// There is none if the table of draws has no passing test for this case.
    pub fn make(
        suite: &Suite,
        (name, case): (&str, &Case),
        params: &Params,
        folder: &Path,
        seed: Seed,
    ) -> Result<Option<Self>, Error> {
        let mut shuffled: Vec<_> = suite.ids().filter(|&id| suite[id].passes()).collect();
        // JUnit 3 runs tests in the order of reflection, which differs from one JVM to the next.
        shuffled.sort_by_key(|&id| &suite[id].name);
        shuffled.shuffle(&mut ChaCha8Rng::seed_from_u64(seed.get()));
        let mut sacrificed = match (&params.draws, params.labelled_percent) {
            (Some(table), percent) => {
                let wanted = [
                    name.to_owned(),
                    percent.unwrap_or(0).to_string(),
                    params.draw.unwrap_or(1).to_string(),
                ];
                let rows =
                    table::read(&folder.join(table), ["class", "percent", "draw", "test"], 4)?;
                let tests: Vec<_> = rows
                    .iter()
                    .filter(|(_, row)| row[..3] == wanted)
                    .flat_map(|(_, row)| suite.matching(&row[3]))
                    .collect();
                let drawn: Vec<_> = shuffled
                    .iter()
                    .copied()
                    .filter(|test| tests.contains(test))
                    .collect();
                if drawn.is_empty() {
                    return Ok(None);
                }
                drawn
            }
            (None, Some(percent)) => {
                shuffled[..share(shuffled.len(), percent).max(usize::from(percent > 0))].to_vec()
            }
            (None, None) => {
                let labels = Labels {
                    sacrifice: case.sacrifice.clone(),
                    ..Labels::default()
                };
                Roles::assign(suite, &labels.patterns()?)?.sacrificed
            }
        };
        shuffled.retain(|test| !sacrificed.contains(test));
        let held_out =
            shuffled.split_off(shuffled.len() - share(shuffled.len(), params.held_out_percent));
        if shuffled.is_empty() {
            return Err(Error::Input("no test is left to retain".to_owned()));
        }
        shuffled.sort_unstable();
        sacrificed.sort_unstable();
        Ok(Some(Self {
            roles: Roles {
                sacrificed,
                retained: shuffled,
            },
            held_out,
        }))
    }
}

fn share(count: usize, percent: u8) -> usize {
    (count * usize::from(percent) + 50) / 100
}
