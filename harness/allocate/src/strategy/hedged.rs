//! The default: [`Adaptive`], with a bound on what it loses where coverage cannot tell tests apart.
//!
//! Once a few tests of a crowd with the same coverage have run, the rest seem worthless, though
//! each has other data. So every test of a crowd gets a deadline, a little after its place in a
//! random order. The constants were tried on the design half of `subjects/suites/split.csv`.

use std::collections::HashMap;

use rand::seq::SliceRandom;

use super::adaptive::Adaptive;
use super::{Chooser, Knowledge, Outcome};
use crate::pool::Pool;
use crate::suite::TestId;

/// The fewest tests that make a crowd.
const CROWD: usize = 4;
/// No deadline falls within this first share of the suite, where choosing well gains the most.
const HEAD_START: f64 = 0.05;
/// A deadline is so many times a test's place in the random order, after the head start.
const DELAY: f64 = 1.1;

pub(super) struct Hedged<'a> {
    adaptive: Adaptive<'a>,
    /// After how many tests each is due, the earliest last.
    deadlines: Vec<(usize, TestId)>,
    run: usize,
}

impl<'a> Hedged<'a> {
    pub fn new(known @ Knowledge { suite, .. }: Knowledge<'a>) -> Self {
        let entities = |test| Vec::from_iter(suite.spectra.of(test).iter().map(|it| it.entity));
        let coverage = |test| {
            crc32fast::hash(&Vec::from_iter(
                entities(test).into_iter().flat_map(u32::to_le_bytes),
            ))
        };
        let mut tests = Vec::from_iter(suite.ids().map(|test| (test, coverage(test))));
        let mut crowds = HashMap::<u32, usize>::new();
        for (_, coverage) in &tests {
            *crowds.entry(*coverage).or_default() += 1;
        }
        tests.shuffle(&mut known.random());
        let start = HEAD_START * tests.len() as f64;
        let crowded = tests
            .iter()
            .enumerate()
            .filter(|(_, (_, it))| crowds[it] >= CROWD);
        let deadlines =
            crowded.map(|(place, (test, _))| ((start + DELAY * place as f64) as usize, *test));
        Self {
            adaptive: Adaptive::new(known, known.counts_time()),
            // Without spectra all tests are alike, and the partitions must lead.
            deadlines: deadlines
                .rev()
                .filter(|_| suite.criterion().is_some())
                .collect(),
            run: 0,
        }
    }
}

impl Chooser for Hedged<'_> {
    fn choose(&mut self, pool: &Pool) -> Option<TestId> {
        while let Some((_, test)) = self.deadlines.pop_if(|(due, _)| *due <= self.run) {
            if pool.has(test) {
                return Some(test);
            }
        }
        self.adaptive.choose(pool)
    }

    fn learn(&mut self, test: TestId, outcome: Outcome, pool: &Pool) {
        self.run += 1;
        self.adaptive.learn(test, outcome, pool);
    }
}
