//! Greedy additional (Rothermel, Untch, Chu and Harrold, TSE 2001): the test that runs the most
//! entities not yet covered, with ties in the order of the tests. When no test adds any, the
//! coverage is forgotten.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Chooser, Knowledge, Outcome};
use crate::pool::Pool;
use crate::suite::{Spectra, TestId};

/// A bound on what a test adds. What it adds only falls, so few tests need a new look.
type Bound = (usize, Reverse<TestId>);

pub(super) struct GreedyAdditional<'a> {
    spectra: &'a Spectra,
    /// The tests that have had no look since the coverage was last forgotten, and the others.
    unseen: BinaryHeap<Bound>,
    seen: BinaryHeap<Bound>,
    /// For each entity, the last pass that covered it, and how many tests are left that run it.
    covered_in: Vec<usize>,
    tests_left: Vec<u32>,
    pass: usize,
    /// How many entities the tests that are left run, and how many of those this pass has not covered.
    reachable: usize,
    uncovered: usize,
}

impl<'a> GreedyAdditional<'a> {
    pub fn new(known: Knowledge<'a>) -> Self {
        let spectra = &known.suite.spectra;
        Self {
            spectra,
            unseen: known
                .suite
                .ids()
                .map(|test| (spectra.of(test).len(), Reverse(test)))
                .collect(),
            seen: BinaryHeap::new(),
            covered_in: vec![0; spectra.entities()],
            tests_left: spectra.tests_running.clone(),
            pass: 0,
            reachable: spectra
                .tests_running
                .iter()
                .filter(|&&tests| tests > 0)
                .count(),
            uncovered: 0,
        }
    }
}

impl Chooser for GreedyAdditional<'_> {
    fn choose(&mut self, pool: &Pool) -> Option<TestId> {
        if self.uncovered == 0 {
            (self.pass, self.uncovered) = (self.pass + 1, self.reachable);
            self.unseen.extend(
                self.seen
                    .drain()
                    .map(|(_, test)| (self.spectra.of(test.0).len(), test)),
            );
        }
        loop {
            let heap = if self.unseen.peek() > self.seen.peek() {
                &mut self.unseen
            } else {
                &mut self.seen
            };
            let (bound, Reverse(test)) = heap.pop()?;
            if pool.has(test) {
                let added = self
                    .spectra
                    .of(test)
                    .iter()
                    .filter(|count| self.covered_in[count.entity as usize] != self.pass)
                    .count();
                if added == bound {
                    return Some(test);
                }
                self.seen.push((added, Reverse(test)));
            }
        }
    }

    fn learn(&mut self, test: TestId, _: Outcome, _: &Pool) {
        for entity in self
            .spectra
            .of(test)
            .iter()
            .map(|count| count.entity as usize)
        {
            self.uncovered -= usize::from(
                std::mem::replace(&mut self.covered_in[entity], self.pass) != self.pass,
            );
            self.tests_left[entity] -= 1;
            self.reachable -= usize::from(self.tests_left[entity] == 0);
        }
    }
}
