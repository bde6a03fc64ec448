//! A suite: its tests, their partitions and their spectra. Its faults are a value of their own.

mod faults;
mod folder;
mod lines;
mod spectra;

use std::collections::HashMap;
use std::path::Path;

use reprise_frame::{Wanted, read_rows};
use reprise_testbed::group_of;

pub use self::faults::Faults;
pub(crate) use self::folder::{DESCRIPTION, FORMAT, Folder, description};
pub(crate) use self::lines::{LINES, Lines, checksums, read_lines};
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
    /// For a change: the tests that start every order, and how many of them no budget leaves out.
    pub(crate) first: Vec<TestId>,
    pub(crate) required: usize,
    pub(crate) warnings: Vec<String>,
    partition_of: Vec<usize>,
    criterion: Option<Criterion>,
    seconds: Vec<Option<f64>>,
    /// The median of those that are known.
    pub(crate) usual_seconds: Option<f64>,
}

/// A row of the table `tests`, without its name.
struct Row {
    partition: usize,
    seconds: Option<f64>,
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
        let (mut numbers, mut rows) = (Vec::new(), Vec::new());
        read_rows(
            path,
            &[
                Wanted::required(&["test"]),
                Wanted::required(&["partition"]),
                Wanted::optional(&["seconds"]),
            ],
            |row| {
                let name = row.name(0)?;
                if let Some(first) = numbers.get(tests.add(&name)) {
                    return Err(format!(
                        "the test `{name}` is already in row {first}; remove the duplicate"
                    ));
                }
                numbers.push(row.number());
                rows.push(Row {
                    partition: partitions.add(&row.name(1)?),
                    // A table may have had a column of this name for another use.
                    seconds: row.amount(2).ok().filter(|seconds| *seconds >= 0.0),
                });
                Ok(())
            },
        )?;
        if rows.is_empty() {
            return Err(Error::at(path, "the table has no tests"));
        }
        Ok(Self::new(tests, partitions, &rows))
    }

    fn new(tests: Names, mut partitions: Names, rows: &[Row]) -> Self {
        let mut partition_of = Vec::from_iter(rows.iter().map(|row| row.partition));
        let mut known = Vec::from_iter(rows.iter().filter_map(|row| row.seconds));
        known.sort_by(f64::total_cmp);
        let renumbered = partitions.sort();
        let mut members = vec![Vec::new(); partitions.len()];
        for (partition, test) in partition_of.iter_mut().zip(0..) {
            *partition = renumbered[*partition];
            members[*partition].push(TestId(test));
        }
        let spectra = Spectra::empty(tests.len());
        Self {
            tests,
            partitions,
            members,
            spectra,
            partition_of,
            criterion: None,
            first: Vec::new(),
            required: 0,
            warnings: Vec::new(),
            seconds: rows.iter().map(|row| row.seconds).collect(),
            usual_seconds: known.get(known.len() / 2).copied(),
        }
    }

    /// Without the stale tests, and with the `added` ones. One that is a whole group takes the place
    /// and the time of that group's tests. Any other joins the first partition, which a profile has.
    pub(crate) fn renewed(
        self,
        is_stale: &dyn Fn(&str) -> bool,
        added: &[String],
    ) -> Result<Self, Error> {
        let (mut tests, mut partitions, mut rows, mut origins) =
            (Names::default(), Names::default(), Vec::new(), Vec::new());
        let mut groups = HashMap::<&str, Row>::new();
        for test in self.ids() {
            let (name, partition) = (self.name(test), self.partition(test));
            let group = groups.entry(group_of(name)).or_insert(Row {
                partition,
                seconds: Some(0.0),
            });
            group.seconds = group
                .seconds
                .zip(self.seconds[test.index()])
                .map(|(sum, own)| sum + own);
        }
        let mut add = |name: &str, partition, seconds, origin| {
            if tests.add(name) == rows.len() {
                let partition = partitions.add(self.partitions.get(partition));
                rows.push(Row { partition, seconds });
                origins.push(origin);
            }
        };
        for test in self.ids().filter(|test| !is_stale(self.name(*test))) {
            add(
                self.name(test),
                self.partition(test),
                self.seconds[test.index()],
                Some(test),
            );
        }
        for name in added {
            let partition = groups.get(group_of(name)).map_or(0, |it| it.partition);
            add(
                name,
                partition,
                groups.get(name.as_str()).and_then(|it| it.seconds),
                None,
            );
        }
        if rows.is_empty() {
            return Err(Error("the project has none of the suite's files of tests; run this in the folder that was measured".to_owned()));
        }
        Ok(Self {
            criterion: self.criterion,
            spectra: self.spectra.of_tests(origins.into_iter()),
            ..Self::new(tests, partitions, &rows)
        })
    }

    /// What the user should know about a change.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A test with no time of its own takes the usual one.
    pub(crate) fn seconds(&self, test: TestId) -> f64 {
        self.seconds[test.index()]
            .or(self.usual_seconds)
            .unwrap_or_default()
    }

    /// Its time beside that of a usual test, which costs 1. Times below that are mostly noise.
    pub(crate) fn cost(&self, test: TestId) -> f64 {
        let usual = self.usual_seconds.filter(|it| *it > 0.0);
        usual.map_or(1.0, |usual| (1.0 + self.seconds(test) / usual) / 2.0)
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
