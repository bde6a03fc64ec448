//! A suite: its tests, their partitions and their spectra. Its faults are a value of their own.

mod faults;
mod folder;
mod spectra;

use std::path::Path;

use reprise_frame::{Wanted, read_rows};

pub use self::faults::Faults;
pub(crate) use self::folder::{DESCRIPTION, FORMAT, Folder, description};
pub use self::spectra::Criterion;
pub(crate) use self::spectra::{Count, Spectra};
use crate::Error;
use crate::names::Names;

/// A test's place in the table `tests`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TestId(pub u32);

impl TestId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// All that a strategy may know before it runs a test.
#[derive(Debug)]
pub struct Suite {
    pub(crate) tests: Names,
    pub(crate) partitions: Names,
    /// The tests of each partition, which has at least one.
    pub(crate) members: Vec<Vec<TestId>>,
    pub(crate) spectra: Spectra,
    partition_of: Vec<usize>,
    criterion: Option<Criterion>,
}

impl Suite {
    /// Reads the tests and the spectra of one criterion: by default the first that the folder has
    /// of branch, statement and function, or none.
    pub fn open(folder: &Path, criterion: Option<Criterion>) -> Result<Self, Error> {
        let folder = Folder::open(folder)?;
        let mut suite = Self::read_tests(&folder.required("tests")?)?;
        suite.criterion = criterion.or(folder.default_criterion()?);
        if let Some(criterion) = suite.criterion {
            suite.spectra = Spectra::read(&folder.required(&criterion.table())?, &suite)?;
        }
        Ok(suite)
    }

    fn read_tests(path: &Path) -> Result<Self, Error> {
        let (mut tests, mut partitions) = (Names::default(), Names::default());
        let (mut rows, mut partition_of) = (Vec::new(), Vec::new());
        read_rows(
            path,
            &[
                Wanted::required(&["test"]),
                Wanted::required(&["partition"]),
            ],
            |row| {
                let name = row.name(0)?;
                if let Some(first) = rows.get(tests.add(&name)) {
                    return Err(format!(
                        "the test `{name}` is already in row {first}; remove the duplicate"
                    ));
                }
                rows.push(row.number());
                partition_of.push(partitions.add(&row.name(1)?));
                Ok(())
            },
        )?;
        if rows.is_empty() {
            return Err(Error::at(path, "the table has no tests"));
        }
        let renumbered = partitions.sort();
        let mut members = vec![Vec::new(); partitions.len()];
        for (partition, test) in partition_of.iter_mut().zip(0..) {
            *partition = renumbered[*partition];
            members[*partition].push(TestId(test));
        }
        let spectra = Spectra::empty(tests.len());
        Ok(Self {
            tests,
            partitions,
            members,
            spectra,
            partition_of,
            criterion: None,
        })
    }

    /// The criterion of the spectra, if there are any.
    pub fn criterion(&self) -> Option<Criterion> {
        self.criterion
    }

    /// The number of tests.
    pub fn test_count(&self) -> usize {
        self.tests.len()
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = TestId> + use<> {
        (0..self.test_count() as u32).map(TestId)
    }

    pub(crate) fn name(&self, test: TestId) -> &str {
        self.tests.get(test.index())
    }

    pub(crate) fn partition(&self, test: TestId) -> usize {
        self.partition_of[test.index()]
    }

    /// The test that a row of another table names.
    pub(crate) fn known(&self, name: &str) -> Result<TestId, String> {
        let test = self.tests.find(name).map(|test| TestId(test as u32));
        test.ok_or_else(|| {
            format!("unknown test `{name}`; add it to the table `tests`, or remove this row")
        })
    }
}
