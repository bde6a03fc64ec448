//! Reliability from a run in which a strategy chose some of the tests.
//!
//! A test that has run adds its mass exactly, however it was chosen. Only the tests drawn by the
//! profile speak for the rest. If the unreliability is u, a draw fails with the chance
//! (u − F) / M, where F is the mass that has failed before it and M the mass that has not run. That
//! holds whatever the strategy did in between. The interval has every u that a score test on those
//! chances accepts, so with no strategy and a large suite it is Wilson's.

use serde::Serialize;

use crate::pool::Pool;
use crate::random::{Lottery, Purpose, Random, generator};
use crate::strategy::Outcome;
use crate::suite::TestId;
use crate::{Profile, Suite};

const CONFIDENCE: f64 = 0.95;
/// The square of the normal quantile for that confidence.
const Z_SQUARED: f64 = 3.841_458_820_694_124;

/// A reliability and its confidence interval.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The estimate.
    pub reliability: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// Its confidence.
    pub confidence: f64,
    /// How many tests were drawn by the profile.
    pub sampled: usize,
}

pub(super) struct Sample<'a> {
    suite: &'a Suite,
    profile: &'a Profile,
    random: Random,
    /// The mass of each partition's tests that have not run.
    unrun: Lottery,
    failed_mass: f64,
    size: usize,
    failures: f64,
    /// Over the draws, the sums of a, b, a², ab and b², where a draw's chance to fail is a·u − b.
    sums: [f64; 5],
}

impl<'a> Sample<'a> {
    pub fn new(suite: &'a Suite, profile: &'a Profile, seed: u64) -> Self {
        let (random, unrun) = (
            generator(seed, Purpose::Sample),
            Lottery::new(profile.probabilities.iter().copied()),
        );
        Self {
            suite,
            profile,
            random,
            unrun,
            failed_mass: 0.0,
            size: 0,
            failures: 0.0,
            sums: [0.0; 5],
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// A test that has not run, with a chance in proportion to its mass.
    pub fn draw(&mut self, pool: &Pool) -> Option<TestId> {
        pool.any_of(self.unrun.draw(&mut self.random)?, &mut self.random)
    }

    /// `test` has left `pool`.
    pub fn record(&mut self, test: TestId, outcome: Outcome, was_drawn: bool, pool: &Pool) {
        let (failed, mass) = (
            f64::from(outcome == Outcome::Failed),
            self.profile.mass(self.suite, test),
        );
        if was_drawn {
            let (a, b) = (
                1.0 / self.unrun.total(),
                self.failed_mass / self.unrun.total(),
            );
            self.sums
                .iter_mut()
                .zip([a, b, a * a, a * b, b * b])
                .for_each(|(sum, term)| *sum += term);
            (self.size, self.failures) = (self.size + 1, self.failures + failed);
        }
        self.failed_mass += failed * mass;
        let partition = self.suite.partition(test);
        self.unrun
            .set(partition, mass * pool.of(partition).len() as f64);
    }

    pub fn estimate(&self) -> Estimate {
        // What has run bounds the unreliability for certain.
        let (least, most) = (self.failed_mass, self.failed_mass + self.unrun.total());
        let [low, centre, high] =
            self.score_interval()
                .unwrap_or([least, least.midpoint(most), most]);
        // Where the strategy's finds contradict the sample, the interval is still no narrower than
        // it would be after as many draws of the remaining tests that all agree.
        let margin = self.unrun.total() * Z_SQUARED / (self.size as f64 + Z_SQUARED);
        let (low, high) = (low.min(most - margin), high.max(least + margin));
        let reliability = |u: f64| (1.0 - u.clamp(least, most)).clamp(0.0, 1.0);
        Estimate {
            reliability: reliability(centre),
            low: reliability(high),
            high: reliability(low),
            confidence: CONFIDENCE,
            sampled: self.size,
        }
    }

    /// Solves (failures − Σp)² = z² Σp(1 − p) for u. The centre is where the left side is zero.
    fn score_interval(&self) -> Option<[f64; 3]> {
        let [a, b, aa, ab, bb] = self.sums;
        let seen = self.failures + b;
        let square = a * a + Z_SQUARED * aa;
        let middle = (seen * a + Z_SQUARED * (a / 2.0 + ab)) / square;
        let half = (middle * middle - (seen * seen + Z_SQUARED * (b + bb)) / square)
            .max(0.0)
            .sqrt();
        let centre = seen / a;
        (centre.is_finite() && middle.is_finite()).then_some([
            centre.min(middle - half),
            centre,
            centre.max(middle + half),
        ])
    }
}

/// The width of Wilson's interval for so many failures in so many independent draws.
pub(crate) fn wilson_width(failures: usize, draws: usize) -> f64 {
    let (failures, draws) = (failures as f64, draws as f64);
    2.0 * (Z_SQUARED * (failures * (draws - failures) / draws + Z_SQUARED / 4.0)).sqrt()
        / (draws + Z_SQUARED)
}
