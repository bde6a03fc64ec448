//! Greedy additional (Rothermel, Untch, Chu and Harrold, TSE 2001): the test that runs the most
//! entities not yet covered, with ties in the order of the tests. When no test adds any, the
//! coverage is forgotten.

use super::{Chooser, Knowledge, Outcome};
use crate::pool::Pool;
use crate::suite::{Spectra, TestId};

/// So many merits are compared at once.
const STRIDE: usize = 256;

/// One more than the entities that a test would add, and zero once it has run.
type Merit = u32;

pub(super) struct GreedyAdditional<'a> {
    spectra: &'a Spectra,
    /// For each test, now and at the start of a pass.
    merits: Vec<Merit>,
    first_merits: Vec<Merit>,
    /// No test has more merit, and none before `next` has as much. Within a pass merits only fall.
    best: Merit,
    next: usize,
    entities: Vec<Entity>,
    pass: usize,
    /// How many entities the tests that are left run, and how many of those this pass has not covered.
    reachable: usize,
    uncovered: usize,
}

struct Entity {
    /// The tests that run it, of which some may have run.
    tests: Vec<TestId>,
    tests_left: u32,
    /// The last pass that covered it.
    covered_in: usize,
}

impl<'a> GreedyAdditional<'a> {
    pub fn new(Knowledge { suite, .. }: Knowledge<'a>) -> Self {
        let spectra = &suite.spectra;
        let entity = |&tests: &u32| Entity {
            tests: Vec::with_capacity(tests as usize),
            tests_left: tests,
            covered_in: 0,
        };
        let mut entities: Vec<_> = spectra.tests_running.iter().map(entity).collect();
        for test in suite.ids() {
            for count in spectra.of(test) {
                entities[count.entity as usize].tests.push(test);
            }
        }
        let merits: Vec<_> = suite
            .ids()
            .map(|test| spectra.of(test).len() as Merit + 1)
            .collect();
        Self {
            spectra,
            first_merits: merits.clone(),
            merits,
            best: Merit::MAX,
            next: 0,
            reachable: entities
                .iter()
                .filter(|entity| entity.tests_left > 0)
                .count(),
            entities,
            pass: 0,
            uncovered: 0,
        }
    }

    fn first_with_best_merit(&self) -> Option<usize> {
        let mut strides = self.merits[self.next..].chunks(STRIDE);
        let start = self.next + STRIDE * strides.position(|merits| merits.contains(&self.best))?;
        (start..).find(|&test| self.merits[test] == self.best)
    }
}

impl Chooser for GreedyAdditional<'_> {
    fn choose(&mut self, _: &Pool) -> Option<TestId> {
        if self.uncovered == 0 && self.reachable > 0 {
            (self.pass, self.uncovered, self.best) = (self.pass + 1, self.reachable, Merit::MAX);
            self.merits.copy_from_slice(&self.first_merits);
        }
        self.next = match self.first_with_best_merit() {
            Some(test) => test,
            None => {
                (self.best, self.next) = (
                    self.merits.iter().copied().max().filter(|&best| best > 0)?,
                    0,
                );
                self.first_with_best_merit()?
            }
        };
        Some(TestId(self.next as u32))
    }

    fn learn(&mut self, test: TestId, _: Outcome, _: &Pool) {
        (self.merits[test.index()], self.first_merits[test.index()]) = (0, 0);
        let mut added = Vec::new();
        for count in self.spectra.of(test) {
            let entity = &mut self.entities[count.entity as usize];
            entity.tests_left -= 1;
            self.reachable -= usize::from(entity.tests_left == 0);
            if std::mem::replace(&mut entity.covered_in, self.pass) != self.pass {
                added.push(count.entity as usize);
            }
        }
        self.uncovered -= added.len();
        // The next pass starts from the first merits anyway.
        if self.uncovered == 0 {
            return;
        }
        for entity in added {
            self.entities[entity].tests.retain(|other| {
                let merit = &mut self.merits[other.index()];
                *merit = merit.saturating_sub(1);
                *merit > 0
            });
        }
    }
}
