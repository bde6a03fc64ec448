//! Operational testing: a partition by the profile, then one of its tests that has not run.

use super::{Chooser, Fixed, Knowledge, Outcome};
use crate::Suite;
use crate::pool::Pool;
use crate::random::{Lottery, Random};
use crate::suite::TestId;

pub(super) struct Operational<'a> {
    suite: &'a Suite,
    partitions: Lottery,
    random: Random,
    /// For when only partitions that nobody uses are left.
    unused: Fixed,
}

impl<'a> Operational<'a> {
    pub fn new(known: Knowledge<'a>) -> Self {
        let partitions = Lottery::new(known.profile.probabilities.iter().copied());
        Self {
            suite: known.suite,
            partitions,
            random: known.random(),
            unused: Fixed::random(known),
        }
    }
}

impl Chooser for Operational<'_> {
    fn choose(&mut self, pool: &Pool) -> Option<TestId> {
        match self.partitions.draw(&mut self.random) {
            Some(partition) => pool.any_of(partition, &mut self.random),
            None => self.unused.choose(pool),
        }
    }

    fn learn(&mut self, test: TestId, _: Outcome, pool: &Pool) {
        let partition = self.suite.partition(test);
        if pool.of(partition).is_empty() {
            self.partitions.set(partition, 0.0);
        }
    }
}
