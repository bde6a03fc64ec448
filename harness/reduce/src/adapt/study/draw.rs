//! The labels of a synthetic adaptation, and the tests that are held out.

use std::collections::BTreeSet;
use std::path::Path;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use reprise_frame::{Wanted, read_rows};
use reprise_testbed::{Suite, TestId};
use reprise_trial::Seed;

use super::params::{Case, Params};
use crate::adapt::Roles;
use crate::cells::{percentage, whole_number};
use crate::{Error, Labels};

/// The roles of a trial's tests.
pub(super) struct Draw {
    pub roles: Roles,
    /// Neither the search nor coverage sees these.
    pub held_out: Vec<TestId>,
    /// The names in the table of draws that stand for no passing test.
    pub missing: Vec<String>,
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
        let mut missing = Vec::new();
        let mut sacrificed = match (&params.draws, params.labelled_percent) {
            (Some(table), _) => {
                let mut drawn = BTreeSet::new();
                for listed in listed(&folder.join(table), name, params)? {
                    let mut tests = suite.matching(&listed);
                    tests.retain(|&test| suite[test].passes());
                    missing.extend(tests.is_empty().then_some(listed));
                    drawn.extend(tests);
                }
                if drawn.is_empty() {
                    return Ok(None);
                }
                Vec::from_iter(drawn)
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
                given_up: Vec::new(),
            },
            held_out,
            missing,
        }))
    }
}

/// The names that a table lists for a class, in the draw that the parameters choose.
fn listed(table: &Path, class: &str, params: &Params) -> Result<Vec<String>, Error> {
    let columns =
        [&["class"], &["percent"], &["draw"], &["test"]].map(|name| Wanted::required(name));
    let percent = f64::from(params.labelled_percent.unwrap_or(0));
    let draw = params.draw.unwrap_or(1) as usize;
    let mut names = Vec::new();
    read_rows(table, &columns, |row| {
        if row.name(0)? == class
            && percentage(row, 1)?.round() == percent
            && whole_number(row, 2)? == draw
        {
            names.push(row.name(3)?.into_owned());
        }
        Ok(())
    })?;
    Ok(names)
}

fn share(count: usize, percent: u8) -> usize {
    (count * usize::from(percent) + 50) / 100
}
