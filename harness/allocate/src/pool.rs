//! The tests that have not run yet.

use rand::seq::IndexedRandom;

use crate::Suite;
use crate::random::Random;
use crate::suite::TestId;

pub(crate) struct Pool {
    by_partition: Vec<Vec<TestId>>,
    /// For each test that is left, its place in its partition's list.
    places: Vec<Option<u32>>,
    len: usize,
}

impl Pool {
    pub fn new(suite: &Suite) -> Self {
        let mut places = vec![None; suite.test_count()];
        for (test, place) in suite.members.iter().flat_map(|tests| tests.iter().zip(0..)) {
            places[test.index()] = Some(place);
        }
        Self {
            by_partition: suite.members.clone(),
            places,
            len: suite.test_count(),
        }
    }

    pub fn has(&self, test: TestId) -> bool {
        self.places[test.index()].is_some()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn of(&self, partition: usize) -> &[TestId] {
        &self.by_partition[partition]
    }

    pub fn any_of(&self, partition: usize, random: &mut Random) -> Option<TestId> {
        self.of(partition).choose(random).copied()
    }

    pub fn remove(&mut self, test: TestId, partition: usize) {
        let place = self.places[test.index()]
            .take()
            .expect("no test is chosen twice");
        let tests = &mut self.by_partition[partition];
        tests.swap_remove(place as usize);
        if let Some(moved) = tests.get(place as usize) {
            self.places[moved.index()] = Some(place);
        }
        self.len -= 1;
    }
}
