//! Orders that are settled before the first test runs.

use std::cmp::Reverse;

use rand::seq::SliceRandom;

use super::{Chooser, Knowledge};
use crate::pool::Pool;
use crate::suite::TestId;

pub(crate) struct Fixed(std::vec::IntoIter<TestId>);

impl Fixed {
    pub fn new(order: impl IntoIterator<Item = TestId>) -> Self {
        Self(Vec::from_iter(order).into_iter())
    }

    pub(super) fn random(known: Knowledge) -> Self {
        let mut order: Vec<_> = known.suite.ids().collect();
        order.shuffle(&mut known.random());
        Self::new(order)
    }

    /// By the number of entities that a test runs, with ties in the order of the tests.
    pub(super) fn greedy_total(known: Knowledge) -> Self {
        let mut order: Vec<_> = known.suite.ids().collect();
        order.sort_by_key(|&test| Reverse(known.suite.spectra.of(test).len()));
        Self::new(order)
    }
}

impl Chooser for Fixed {
    fn choose(&mut self, pool: &Pool) -> Option<TestId> {
        self.0.find(|&test| pool.has(test))
    }
}
