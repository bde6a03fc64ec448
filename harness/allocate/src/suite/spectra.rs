//! How often each test runs each function, statement or branch.

use std::fmt;
use std::path::Path;

use reprise_frame::{Wanted, read_rows};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Suite, TestId};
use crate::Error;
use crate::names::Names;

const COLUMNS: [Wanted; 3] = [
    Wanted::required(&["test"]),
    Wanted::required(&["entity"]),
    Wanted::optional(&["count"]),
];

/// What the entities of a spectrum are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are the criteria's names")]
pub enum Criterion {
    Function,
    Statement,
    Branch,
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Criterion {
    pub(crate) fn table(self) -> String {
        format!("spectra-{self}")
    }
}

/// A test runs `entity` so many `times`, and at least once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Count {
    pub entity: u32,
    pub times: u32,
}

#[derive(Debug)]
pub(crate) struct Spectra {
    /// For each test, its counts in the order of the entities.
    rows: Vec<Vec<Count>>,
    /// For each entity, the number of tests that run it.
    pub tests_running: Vec<u32>,
    pub names: Names,
}

impl Spectra {
    pub fn empty(tests: usize) -> Self {
        Self {
            rows: vec![Vec::new(); tests],
            tests_running: Vec::new(),
            names: Names::default(),
        }
    }

    pub fn of(&self, test: TestId) -> &[Count] {
        &self.rows[test.index()]
    }

    pub fn entities(&self) -> usize {
        self.tests_running.len()
    }

    /// Those of other tests: each is one of these, or has no spectrum.
    pub(super) fn of_tests(mut self, tests: impl Iterator<Item = Option<TestId>>) -> Self {
        let mut take = |test: TestId| std::mem::take(&mut self.rows[test.index()]);
        let kept = tests
            .map(|test| test.map(&mut take).unwrap_or_default())
            .collect();
        for count in std::mem::replace(&mut self.rows, kept)
            .into_iter()
            .flatten()
        {
            self.tests_running[count.entity as usize] -= 1;
        }
        self
    }

    pub(super) fn read(path: &Path, suite: &Suite) -> Result<Self, Error> {
        let Self { mut rows, .. } = Self::empty(suite.test_count());
        let (mut entities, mut test) = (Names::default(), TestId(0));
        read_rows(path, &COLUMNS, |row| {
            let name = row.name(0)?;
            if name != suite.name(test) {
                test = suite.known(&name)?;
            }
            let times = if row.has(2) { row.amount(2)? } else { 1.0 };
            if times < 0.0 || times.fract() != 0.0 {
                return Err(format!(
                    "the count is {times}; it must be a whole number, and not negative"
                ));
            }
            rows[test.index()].push(Count {
                entity: entities.add(&row.name(1)?) as u32,
                times: times as u32,
            });
            Ok(())
        })?;
        let renumbered = entities.sort();
        let mut tests_running = vec![0; entities.len()];
        for (test, counts) in suite.ids().zip(&mut rows) {
            counts
                .iter_mut()
                .for_each(|count| count.entity = renumbered[count.entity as usize] as u32);
            counts.sort_unstable_by_key(|count| count.entity);
            if let Some(twins) = counts
                .windows(2)
                .find(|pair| pair[0].entity == pair[1].entity)
            {
                return Err(duplicate(
                    path,
                    suite.name(test),
                    entities.get(twins[0].entity as usize),
                ));
            }
            counts.retain(|count| count.times > 0);
            counts.shrink_to_fit();
            counts
                .iter()
                .for_each(|count| tests_running[count.entity as usize] += 1);
        }
        Ok(Self {
            rows,
            tests_running,
            names: entities,
        })
    }
}

/// Reads the table again to find the rows, which would be costly to remember.
fn duplicate(path: &Path, test: &str, entity: &str) -> Error {
    let mut first = None;
    let found = read_rows(path, &COLUMNS, |row| {
        let is_twin = row.name(0)? == test && row.name(1)? == entity;
        match is_twin.then(|| first.replace(row.number())).flatten() {
            Some(first) => Err(format!(
                "`{test}` and `{entity}` are already in row {first}; remove the duplicate, or add up the counts"
            )),
            None => Ok(()),
        }
    });
    found.map_or_else(Error::from, |()| {
        Error::at(path, "the file changed while it was read")
    })
}
