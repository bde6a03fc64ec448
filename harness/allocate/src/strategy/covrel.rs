//! covrel, from Bertolino, Miranda, Pietrantuono and Russo, "Adaptive Coverage and Operational
//! Profile-based Testing for Reliability Improvement", ICSE 2017, as their slides give it.

use rand::seq::SliceRandom;
use statrs::distribution::{ContinuousCDF, Normal};

use super::rank::Rank;
use super::{Chooser, Knowledge, Outcome};
use crate::Update;
use crate::pool::Pool;
use crate::random::{Lottery, Random};
use crate::suite::TestId;

/// Ranking all tests in every round takes quadratic time. So after this many tests, they are ranked
/// again only when a tenth more have run.
const ALWAYS_RANKED: usize = 1000;

struct Partition {
    /// π, its importance.
    weight: f64,
    run: usize,
    failed: usize,
    /// Its tests, with the next one last.
    ranking: Vec<TestId>,
}

pub(super) struct Covrel<'a> {
    known: Knowledge<'a>,
    random: Random,
    partitions: Vec<Partition>,
    /// The partitions of the round's remaining tests.
    round: Vec<usize>,
    /// The count spectrum of all tests so far.
    executions: Vec<f64>,
    ranked_at: usize,
}

impl<'a> Covrel<'a> {
    pub fn new(known: Knowledge<'a>) -> Self {
        let mut random = known.random();
        // No spectrum has been seen yet, so the first round takes any tests.
        let partitions = known
            .suite
            .members
            .iter()
            .zip(&known.profile.probabilities)
            .map(|(tests, &weight)| {
                let mut ranking = tests.clone();
                ranking.shuffle(&mut random);
                Partition {
                    weight,
                    run: 0,
                    failed: 0,
                    ranking,
                }
            });
        let partitions = partitions.collect();
        let budget = known
            .suite
            .test_count()
            .min(known.options.budget.unwrap_or(usize::MAX));
        let size = (known.options.covrel.first_share * budget as f64).ceil() as usize;
        let mut round = in_proportion(&known.profile.probabilities, size);
        round.shuffle(&mut random);
        Self {
            known,
            random,
            partitions,
            round,
            executions: vec![0.0; known.suite.spectra.entities()],
            ranked_at: 0,
        }
    }

    /// Step 2: π ← γπ + (1 − γ) f(θ), where θ is the probability times the failure rate.
    fn update_weights(&mut self) {
        let crate::Covrel { gamma, update, .. } = self.known.options.covrel;
        let probabilities = &self.known.profile.probabilities;
        let theta = |partition: &Partition, p: f64| {
            p * partition.failed as f64 / partition.run.max(1) as f64
        };
        let total: f64 = self
            .partitions
            .iter()
            .zip(probabilities)
            .map(|(partition, &p)| theta(partition, p))
            .sum();
        for (partition, &p) in self.partitions.iter_mut().zip(probabilities) {
            let target = match update {
                Update::Printed => 1.0 - theta(partition, p),
                Update::Intended if total > 0.0 => theta(partition, p) / total,
                Update::Intended => p,
            };
            partition.weight = gamma * partition.weight + (1.0 - gamma) * target;
        }
        let total: f64 = self
            .partitions
            .iter()
            .map(|partition| partition.weight)
            .sum();
        self.partitions
            .iter_mut()
            .for_each(|partition| partition.weight /= total.max(f64::MIN_POSITIVE));
    }

    /// Step 3: draws partitions by π until KLD sampling has enough for those that it has met.
    fn assign(&mut self, pool: &Pool) {
        let mut left: Vec<_> = (0..self.partitions.len())
            .map(|partition| pool.of(partition).len())
            .collect();
        // The floor lets partitions of no weight run when the others are exhausted.
        let weight = |(partition, &left): (&Partition, &usize)| {
            if left > 0 {
                partition.weight.max(1e-200)
            } else {
                0.0
            }
        };
        let mut lottery = Lottery::new(self.partitions.iter().zip(&left).map(weight));
        let crate::Covrel {
            error, confidence, ..
        } = self.known.options.covrel;
        let (z, mut met) = (Normal::standard().inverse_cdf(confidence), 0);
        while (self.round.len() as f64) < kld_size(met, error, z) {
            let Some(partition) = lottery.draw(&mut self.random) else {
                break;
            };
            met += usize::from(left[partition] == pool.of(partition).len());
            left[partition] -= 1;
            if left[partition] == 0 {
                lottery.set(partition, 0.0);
            }
            self.round.push(partition);
        }
        self.round.reverse();
    }

    /// A test's rank is the sum, over the entities that it runs, of their weights.
    fn rank(&mut self, pool: &Pool) {
        let run = self.known.suite.test_count() - pool.len();
        if run > ALWAYS_RANKED && run < self.ranked_at + self.ranked_at / 10 {
            return;
        }
        self.ranked_at = run;
        let reading = self.known.options.covrel.rank;
        let (weights, spectra) = (reading.weights(&self.executions), &self.known.suite.spectra);
        let rank = |test| {
            let counts = spectra.of(test);
            let sum = counts
                .iter()
                .fold(0.0, |sum, count| sum + weights[count.entity as usize]);
            match reading {
                Rank::MeanInverse => sum / counts.len().max(1) as f64,
                _ => sum,
            }
        };
        for Partition { ranking, .. } in &mut self.partitions {
            ranking.retain(|&test| pool.has(test));
            ranking.sort_by_cached_key(|&test| f64::to_bits(rank(test)));
        }
    }
}

impl Chooser for Covrel<'_> {
    fn choose(&mut self, pool: &Pool) -> Option<TestId> {
        loop {
            if self.round.is_empty() {
                self.update_weights();
                self.assign(pool);
                self.rank(pool);
            }
            let ranking = &mut self.partitions[self.round.pop()?].ranking;
            if let Some(test) = std::iter::from_fn(|| ranking.pop()).find(|&test| pool.has(test)) {
                return Some(test);
            }
        }
    }

    fn learn(&mut self, test: TestId, outcome: Outcome, _: &Pool) {
        let partition = &mut self.partitions[self.known.suite.partition(test)];
        partition.run += 1;
        partition.failed += usize::from(outcome == Outcome::Failed);
        for count in self.known.suite.spectra.of(test) {
            self.executions[count.entity as usize] += f64::from(self.known.times(count));
        }
    }
}

/// Step 1: `size` partitions in proportion to the profile, rounded by the largest remainders.
fn in_proportion(probabilities: &[f64], size: usize) -> Vec<usize> {
    let due = |partition: usize| probabilities[partition] * size as f64;
    let mut partitions: Vec<_> = (0..probabilities.len()).collect();
    partitions.sort_by(|&a, &b| due(b).fract().total_cmp(&due(a).fract()));
    let whole = partitions
        .iter()
        .flat_map(|&partition| std::iter::repeat_n(partition, due(partition) as usize));
    whole.chain(partitions.iter().copied()).take(size).collect()
}

/// The bound of Fox, "Adapting the Sample Size in Particle Filters Through KLD-Sampling", IJRR 2003.
/// It needs two bins, so fewer count as two.
fn kld_size(bins: usize, error: f64, z: f64) -> f64 {
    let freedom = (bins.max(2) - 1) as f64;
    let spread = 2.0 / (9.0 * freedom);
    (freedom / (2.0 * error) * (1.0 - spread + spread.sqrt() * z).powi(3)).max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_is_the_chi_squared_quantile_over_twice_the_error() {
        // The 95% quantile for four degrees of freedom is 9.488.
        assert!((kld_size(5, 0.1, 1.645) - 9.488 / 0.2).abs() < 0.2);
    }

    #[test]
    fn the_first_round_follows_the_profile() {
        let mut round = in_proportion(&[0.58, 0.0, 0.27, 0.15], 5);
        round.sort_unstable();
        assert_eq!(round, [0, 0, 0, 2, 3]);
    }
}
