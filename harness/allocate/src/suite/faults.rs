//! Which tests reveal which faults: the ground truth, which no strategy is given.

use std::collections::HashMap;
use std::path::Path;

use reprise_frame::{Wanted, read_rows};

use super::{Folder, Suite, TestId};
use crate::Error;
use crate::names::Names;

/// The fault matrix of a suite.
#[derive(Debug)]
pub struct Faults {
    /// For each fault, the tests that reveal it; at least one.
    pub(crate) revealers: Vec<Vec<TestId>>,
    /// For each test, the faults that it reveals, ascending.
    revealed: Vec<Vec<usize>>,
}

impl Faults {
    /// Reads the table `faults`, if the folder has one.
    pub fn open(folder: &Path, suite: &Suite) -> Result<Option<Self>, Error> {
        let Some(path) = Folder::open(folder)?.table("faults")? else {
            return Ok(None);
        };
        let (mut names, mut rows) = (Names::default(), HashMap::new());
        read_rows(
            &path,
            &[Wanted::required(&["fault"]), Wanted::required(&["test"])],
            |row| {
                let (fault, test) = (row.name(0)?, row.name(1)?);
                match rows.insert((names.add(&fault), suite.known(&test)?), row.number()) {
                    Some(first) => Err(format!(
                        "`{fault}` and `{test}` are already in row {first}; remove the duplicate"
                    )),
                    None => Ok(()),
                }
            },
        )?;
        let renumbered = names.sort();
        let mut revealers = vec![Vec::new(); names.len()];
        rows.into_keys()
            .for_each(|(fault, test)| revealers[renumbered[fault]].push(test));
        revealers.iter_mut().for_each(|tests| tests.sort_unstable());
        Ok(Some(Self::new(revealers, suite.test_count())))
    }

    pub(crate) fn new(revealers: Vec<Vec<TestId>>, tests: usize) -> Self {
        let mut revealed = vec![Vec::new(); tests];
        for (fault, tests) in revealers.iter().enumerate() {
            tests
                .iter()
                .for_each(|test| revealed[test.index()].push(fault));
        }
        Self {
            revealers,
            revealed,
        }
    }

    /// Only the hard faults: those that fewer than half of the tests reveal.
    pub fn hard(&self) -> Self {
        let hard = self
            .revealers
            .iter()
            .filter(|tests| 2 * tests.len() < self.revealed.len());
        Self::new(hard.cloned().collect(), self.revealed.len())
    }

    /// The number of faults.
    pub fn count(&self) -> usize {
        self.revealers.len()
    }

    pub(crate) fn revealed_by(&self, test: TestId) -> &[usize] {
        &self.revealed[test.index()]
    }
}
