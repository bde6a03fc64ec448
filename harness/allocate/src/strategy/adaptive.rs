//! Our strategy: the test that stands to remove the most unreliability.
//!
//! Any entity may hide a fault. Finding it is worth more if users run the entity often, and the
//! chance that it is still there falls with each test that has run the entity. A test's priority is
//! the sum over its entities, times a factor for its partition's failure rate so far.
//! The constants were chosen on the design half of `subjects/suites/split.csv`.

use std::collections::{BTreeSet, BinaryHeap};

use rand::seq::SliceRandom;

use super::{Chooser, Knowledge, Outcome};
use crate::Suite;
use crate::pool::Pool;
use crate::suite::TestId;

/// After n tests, an entity keeps (`DOUBT` / (`DOUBT` + n))² of its worth.
const DOUBT: f32 = 0.3;
/// A partition counts as a small entity too, which orders the tests that have no spectrum.
const PARTITION_WORTH: f32 = 0.1;
/// The prior of a partition's failure rate is one failure in so many tests.
const PRIOR_TESTS: f32 = 10.0;
/// The k-th choice looks at no more than `MIN_LOOKS` + `LOOKS` × tests / k tests, so the time grows
/// with n log n, not n². The early choices, which matter most, get the most.
const MIN_LOOKS: usize = 8;
const LOOKS: usize = 2;
/// Spectra with several times this many rows get that many times fewer looks.
const LARGE_SPECTRA: usize = 4_000_000;

/// The bits of a float that is not negative, which order as it does.
type Priority = u32;

struct Partition {
    worth: f32,
    run: f32,
    failed: f32,
    /// Its tests by what their entities were worth at the last look, which can only have fallen
    /// since, and then by lot.
    tests: BinaryHeap<(Priority, u32, TestId)>,
    /// Its key in [`Adaptive::fronts`].
    front: Priority,
}

impl Partition {
    fn priority(&self, entities: Priority) -> Priority {
        let failure_rate = (1.0 + self.failed) / (PRIOR_TESTS + self.run);
        ((f32::from_bits(entities) + self.worth * kept(self.run)) * failure_rate.sqrt().sqrt())
            .to_bits()
    }
}

pub(super) struct Adaptive<'a> {
    suite: &'a Suite,
    partitions: Vec<Partition>,
    /// The partitions with tests left, by a bound on the priority of their best.
    fronts: BTreeSet<(Priority, usize)>,
    /// For each entity, its worth at the start and how many tests have run it.
    history: Vec<(f32, f32)>,
    /// What is left of each entity's worth.
    worths: Vec<f32>,
    /// What the number of looks is divided by.
    haste: usize,
    /// Whether a test's worth is divided by its cost.
    counts_time: bool,
}

/// The fourth root of the chance that a use runs it, times the root of the number of its tests.
/// Roots are rounded alike on every machine, and other powers are not.
fn worth(usage: f64, tests: usize) -> f32 {
    (usage.sqrt() * tests as f64).sqrt() as f32
}

fn kept(tests: f32) -> f32 {
    let root = DOUBT / (DOUBT + tests);
    root * root
}

impl<'a> Adaptive<'a> {
    pub fn new(known @ Knowledge { suite, profile, .. }: Knowledge<'a>, counts_time: bool) -> Self {
        let mut usage = vec![0.0; suite.spectra.entities()];
        for test in suite.ids() {
            let mass = profile.mass(suite, test);
            suite
                .spectra
                .of(test)
                .iter()
                .for_each(|count| usage[count.entity as usize] += mass);
        }
        let worths: Vec<_> = usage
            .iter()
            .zip(&suite.spectra.tests_running)
            .map(|(&usage, &tests)| worth(usage, tests as usize))
            .collect();
        let history = worths.iter().map(|&worth| (worth, 0.0)).collect();
        let rows: usize = suite.ids().map(|test| suite.spectra.of(test).len()).sum();
        let mut adaptive = Self {
            haste: (rows / LARGE_SPECTRA).max(1),
            counts_time,
            suite,
            partitions: Vec::new(),
            fronts: BTreeSet::new(),
            history,
            worths,
        };
        let mut random = known.random();
        for (number, (members, &usage)) in
            suite.members.iter().zip(&profile.probabilities).enumerate()
        {
            let mut members = members.clone();
            members.shuffle(&mut random);
            let tests = members
                .iter()
                .zip(0..)
                .map(|(&test, lot)| (adaptive.look(test), lot, test))
                .collect();
            let worth = PARTITION_WORTH * worth(usage, members.len());
            adaptive.partitions.push(Partition {
                worth,
                run: 0.0,
                failed: 0.0,
                tests,
                front: 0,
            });
            adaptive.update_front(number);
        }
        adaptive
    }

    /// What a test's entities are worth now.
    fn look(&self, test: TestId) -> Priority {
        let counts = self.suite.spectra.of(test).iter();
        let worth = counts.fold(0.0, |sum, count| sum + self.worths[count.entity as usize]);
        let cost = if self.counts_time {
            self.suite.cost(test) as f32
        } else {
            1.0
        };
        (worth / cost).to_bits()
    }

    fn update_front(&mut self, number: usize) {
        let partition = &mut self.partitions[number];
        self.fronts.remove(&(partition.front, number));
        if let Some(&(bound, ..)) = partition.tests.peek() {
            partition.front = partition.priority(bound);
            self.fronts.insert((partition.front, number));
        }
    }
}

impl Chooser for Adaptive<'_> {
    fn choose(&mut self, pool: &Pool) -> Option<TestId> {
        let tests = self.suite.test_count();
        let mut looks = (MIN_LOOKS + LOOKS * tests / (tests - pool.len() + 1)).div_ceil(self.haste);
        let mut best: Option<(Priority, TestId)> = None;
        while let Some(&(bound, number)) = self.fronts.last() {
            if looks == 0 || best.is_some_and(|(priority, _)| priority >= bound) {
                break;
            }
            let (_, lot, test) = self.partitions[number].tests.pop()?;
            if pool.has(test) {
                let (entities, partition) = (self.look(test), &mut self.partitions[number]);
                partition.tests.push((entities, lot, test));
                best = best
                    .filter(|(priority, _)| *priority >= partition.priority(entities))
                    .or(Some((partition.priority(entities), test)));
                looks -= 1;
            }
            self.update_front(number);
        }
        best.map(|(_, test)| test)
    }

    fn learn(&mut self, test: TestId, outcome: Outcome, _: &Pool) {
        for entity in self
            .suite
            .spectra
            .of(test)
            .iter()
            .map(|count| count.entity as usize)
        {
            let (worth, tests) = &mut self.history[entity];
            *tests += 1.0;
            self.worths[entity] = *worth * kept(*tests);
        }
        let number = self.suite.partition(test);
        self.partitions[number].run += 1.0;
        self.partitions[number].failed += f32::from(outcome == Outcome::Failed);
        self.update_front(number);
    }
}
