//! How many sacrificed and retained tests reach each statement of the unchanged program.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use reprise_syntax::StatementId;
use reprise_testbed::{TestId, Testbed};

use super::{Formula, Roles};
use crate::Reason;

pub(super) struct Spectrum {
    sacrificed: Counts,
    retained: Counts,
}

struct Counts {
    reaching: Vec<usize>,
    tests: usize,
}

impl Counts {
    fn of(testbed: &Testbed, tests: &[TestId]) -> Self {
        let mut reaching = vec![0; testbed.program().ids().len()];
        for id in tests
            .iter()
            .flat_map(|&test| testbed.suite()[test].reach.iter())
        {
            reaching[id.index()] += 1;
        }
        Self {
            reaching,
            tests: tests.len(),
        }
    }

    fn at(&self, id: StatementId) -> (usize, usize) {
        (self.reaching[id.index()], self.tests)
    }
}

impl Spectrum {
    /// There is none without a warm worker.
    pub fn of(testbed: &Testbed, roles: &Roles) -> Option<Self> {
        let counts = |tests| Counts::of(testbed, tests);
        testbed.is_warm().then(|| Self {
            sacrificed: counts(&roles.sacrificed),
            retained: counts(&roles.retained),
        })
    }

    pub fn reason(&self, id: StatementId) -> Reason {
        match (self.sacrificed.at(id).0, self.retained.at(id).0) {
            (0, 0) => Reason::NeverReached,
            (_, 0) => Reason::SacrificedOnly,
            _ => Reason::Unchecked,
        }
    }

    pub fn is_reached_by_sacrificed(&self, id: StatementId) -> bool {
        self.sacrificed.at(id).0 > 0
    }

    /// Whether a sacrificed test reaches it, or no retained test does.
    pub fn is_in_cbls(&self, id: StatementId) -> bool {
        self.is_reached_by_sacrificed(id) || self.retained.at(id).0 == 0
    }

    /// Every statement, the likeliest to go first. Unreached ones lead, and ties fall at random.
    pub fn ranking(&self, formula: Formula, seed: u64) -> Vec<StatementId> {
        let mut ranking: Vec<_> = (0..self.retained.reaching.len())
            .map(StatementId::new)
            .collect();
        ranking.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let is_unreached = |id| self.reason(id) == Reason::NeverReached;
        let score = |id| formula.score(self.sacrificed.at(id), self.retained.at(id));
        ranking.sort_by(|&a, &b| {
            is_unreached(b)
                .cmp(&is_unreached(a))
                .then(score(b).total_cmp(&score(a)))
        });
        ranking
    }
}
