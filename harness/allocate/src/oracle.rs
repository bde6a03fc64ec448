//! The bound that no strategy can beat: the fewest tests that bring reliability to its maximum.
//! That is a minimum set cover, found by branch and bound.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::strategy::Fixed;
use crate::suite::TestId;
use crate::{Faults, Profile, Suite};

/// The search ends with the best cover so far after this many steps.
const MAX_WORK: usize = 20_000_000;

pub(crate) struct Oracle {
    /// The cover, with the tests of the most used faults first, and then the other tests.
    pub order: Fixed,
    /// Whether the cover is known to be the smallest.
    pub is_exact: bool,
}

impl Oracle {
    pub fn new(suite: &Suite, faults: &Faults, profile: &Profile) -> Self {
        let mass = |tests: &Vec<TestId>| tests.iter().map(|&test| profile.mass(suite, test)).sum();
        let masses: Vec<f64> = faults.revealers.iter().map(mass).collect();
        let mut search = Search::new(faults, |fault| masses[fault] > 0.0);
        let is_exact = search.run();
        let value = |test: TestId| {
            faults
                .revealed_by(test)
                .iter()
                .map(|&fault| masses[fault])
                .sum::<f64>()
        };
        search
            .best
            .sort_by_cached_key(|&test| Reverse(value(test).to_bits()));
        Self {
            order: Fixed::new(search.best.into_iter().chain(suite.ids())),
            is_exact,
        }
    }
}

struct Search<'a> {
    faults: &'a Faults,
    /// The faults to reveal, rarest first, each with one test of every kind that reveals it.
    wanted: Vec<(usize, Vec<TestId>)>,
    best: Vec<TestId>,
}

impl<'a> Search<'a> {
    fn new(faults: &'a Faults, matters: impl Fn(usize) -> bool) -> Self {
        let mut tests: Vec<_> = faults.revealers.iter().flatten().copied().collect();
        tests.sort_unstable_by_key(|&test| (Reverse(faults.revealed_by(test).len()), test));
        tests.dedup();
        let (mut kinds, mut wanted) = (
            HashSet::new(),
            (0..faults.count())
                .map(|fault| (fault, Vec::new()))
                .collect::<Vec<_>>(),
        );
        for test in tests
            .into_iter()
            .filter(|&test| kinds.insert(faults.revealed_by(test)))
        {
            faults
                .revealed_by(test)
                .iter()
                .for_each(|&fault| wanted[fault].1.push(test));
        }
        wanted.retain(|(fault, _)| matters(*fault));
        wanted.sort_by_key(|(_, tests)| tests.len());
        Self {
            faults,
            wanted,
            best: Vec::new(),
        }
    }

    /// Tries each test for the rarest fault left, depth first. Says whether it tried them all.
    fn run(&mut self) -> bool {
        let mut revealed = vec![0i32; self.faults.count()];
        // Each step is a place in `wanted` and a place among its tests.
        let mut path: Vec<(usize, usize)> = Vec::new();
        let (mut next, mut work) = ((0, 0), 0);
        while work < MAX_WORK || self.best.is_empty() {
            while self
                .wanted
                .get(next.0)
                .is_some_and(|(fault, _)| revealed[*fault] > 0)
            {
                next.0 += 1;
                work += 1;
            }
            let tests = self.wanted.get(next.0).map(|(_, tests)| tests);
            if tests.is_none() {
                self.best = path
                    .iter()
                    .map(|&(fault, test)| self.wanted[fault].1[test])
                    .collect();
            }
            let may_improve = self.best.is_empty() || path.len() + 1 < self.best.len();
            let (step, change) = if may_improve && tests.is_some_and(|tests| next.1 < tests.len()) {
                path.push(next);
                (next, 1)
            } else if let Some(last) = path.pop() {
                (last, -1)
            } else {
                return true;
            };
            let faults = self.faults.revealed_by(self.wanted[step.0].1[step.1]);
            faults.iter().for_each(|&fault| revealed[fault] += change);
            work += faults.len();
            next = if change > 0 {
                (step.0, 0)
            } else {
                (step.0, step.1 + 1)
            };
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::{Purpose, generator};

    #[test]
    fn the_cover_is_as_small_as_that_of_brute_force() {
        let mut random = generator(1, Purpose::Strategy);
        for _ in 0..300 {
            let masks: Vec<u32> = (0..random.random_range(0..9))
                .map(|_| (random.random_range(0..256) & random.random_range(0..256u32)).max(1))
                .collect();
            let tests = |mask: &u32| {
                (0..8)
                    .filter(|test| mask >> test & 1 == 1)
                    .map(TestId)
                    .collect()
            };
            let faults = Faults::new(masks.iter().map(tests).collect(), 8);
            let mut search = Search::new(&faults, |_| true);
            assert!(search.run());
            let covers = |chosen: &u32| masks.iter().all(|mask| mask & chosen != 0);
            assert!(covers(&search.best.iter().map(|test| 1 << test.0).sum()));
            assert_eq!(
                Some(search.best.len() as u32),
                (0..256).filter(covers).map(u32::count_ones).min()
            );
        }
    }
}
