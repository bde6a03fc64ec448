//! The labels of a synthetic adaptation, and the tests that are held out.

use std::path::Path;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use reprise_frame::{Wanted, read_rows};
use reprise_testbed::{Suite, TestId};
use reprise_trial::Seed;

use super::params::{Case, Params};
use crate::adapt::Roles;
use crate::trial::whole_number;
use crate::{Error, Labels};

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
                    percent.map_or(0, usize::from),
                    params.draw.unwrap_or(1) as usize,
                ];
                let tests = listed(suite, &folder.join(table), name, wanted)?;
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

/// The tests that a table lists for a class, with this percentage and number of the draw.
fn listed(
    suite: &Suite,
    table: &Path,
    class: &str,
    draw: [usize; 2],
) -> Result<Vec<TestId>, Error> {
    let columns =
        [&["class"], &["percent"], &["draw"], &["test"]].map(|name| Wanted::required(name));
    let mut tests = Vec::new();
    read_rows(table, &columns, |row| {
        if row.name(0)? == class && [whole_number(row, 1)?, whole_number(row, 2)?] == draw {
            tests.extend(suite.matching(&row.name(3)?));
        }
        Ok(())
    })?;
    Ok(tests)
}

fn share(count: usize, percent: u8) -> usize {
    (count * usize::from(percent) + 50) / 100
}
