//! The growth of reliability as tests reveal faults, each of which is then fixed.
//!
//! Reliability is the chance that a test drawn by the profile reveals no remaining fault.

use crate::strategy::Outcome;
use crate::suite::TestId;
use crate::{Faults, Profile, Suite};

/// Chances are whole multiples of 1 / `CERTAIN`, so that the same remaining faults give exactly the
/// same reliability, in whichever order the others went.
const CERTAIN: f64 = (1u64 << 62) as f64;

pub(crate) struct Growth<'a> {
    faults: &'a Faults,
    masses: Vec<u64>,
    /// For each test, how many remaining faults it reveals.
    remaining: Vec<usize>,
    is_fixed: Vec<bool>,
    fixed: usize,
    failing_mass: u64,
    /// The sum, over the fixed faults, of the number of tests that it took to reveal each.
    waits: usize,
    /// The reliability after 0, 1, 2, … tests.
    pub curve: Vec<f64>,
    pub tests_to_max: Option<usize>,
}

impl<'a> Growth<'a> {
    pub fn new(suite: &Suite, faults: &'a Faults, profile: &Profile) -> Self {
        let masses: Vec<_> = suite
            .ids()
            .map(|test| (profile.mass(suite, test) * CERTAIN).ceil() as u64)
            .collect();
        let remaining: Vec<_> = suite
            .ids()
            .map(|test| faults.revealed_by(test).len())
            .collect();
        let failing_mass = masses
            .iter()
            .zip(&remaining)
            .filter(|(_, faults)| **faults > 0)
            .map(|(mass, _)| mass)
            .sum();
        let is_fixed = vec![false; faults.count()];
        let mut growth = Self {
            faults,
            masses,
            remaining,
            is_fixed,
            fixed: 0,
            failing_mass,
            waits: 0,
            curve: Vec::new(),
            tests_to_max: None,
        };
        growth.add_point();
        growth
    }

    /// Runs a test, and fixes every fault that it reveals.
    pub fn run(&mut self, test: TestId) -> Outcome {
        let outcome = if self.remaining[test.index()] > 0 {
            Outcome::Failed
        } else {
            Outcome::Passed
        };
        for &fault in self.faults.revealed_by(test) {
            if !std::mem::replace(&mut self.is_fixed[fault], true) {
                self.fix(fault);
            }
        }
        self.add_point();
        outcome
    }

    fn fix(&mut self, fault: usize) {
        self.fixed += 1;
        self.waits += self.curve.len();
        for test in &self.faults.revealers[fault] {
            self.remaining[test.index()] -= 1;
            if self.remaining[test.index()] == 0 {
                self.failing_mass -= self.masses[test.index()];
            }
        }
    }

    fn add_point(&mut self) {
        if self.failing_mass == 0 {
            self.tests_to_max.get_or_insert(self.curve.len());
        }
        self.curve
            .push((1.0 - self.failing_mass as f64 / CERTAIN).max(0.0));
    }

    pub fn revealed(&self) -> usize {
        self.fixed
    }

    pub fn is_over(&self) -> bool {
        self.fixed == self.faults.count()
    }

    /// The reliability after so many tests. It stays as it is after the last that ran.
    pub fn after(&self, tests: usize) -> f64 {
        self.curve[tests.min(self.curve.len() - 1)]
    }

    /// The mean reliability after 1, 2, … tests, up to the whole suite.
    pub fn area(&self) -> f64 {
        let tests = self.masses.len();
        (1..=tests).map(|run| self.after(run)).sum::<f64>() / tests as f64
    }

    /// The average percentage of faults detected (Rothermel, Untch, Chu and Harrold, TSE 2001), as
    /// a share. It exists once all faults, and at least one, are revealed.
    pub fn apfd(&self) -> Option<f64> {
        let (tests, faults) = (self.masses.len() as f64, self.fixed as f64);
        (self.is_over() && self.fixed > 0)
            .then(|| 1.0 - self.waits as f64 / (tests * faults) + 0.5 / tests)
    }
}
