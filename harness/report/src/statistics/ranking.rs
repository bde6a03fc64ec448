//! Several rivals on the same blocks: Friedman's test and Nemenyi's after it, as in Demšar,
//! "Statistical Comparisons of Classifiers over Multiple Data Sets", JMLR 2006.

use statrs::distribution::{ChiSquared, Continuous, ContinuousCDF, Normal};

use super::{ALPHA, ranks};

pub(crate) struct Ranking {
    /// Each rival's mean rank; the smallest value of a block has rank 1.
    pub means: Vec<f64>,
    pub blocks: usize,
    /// The squared distances of all ranks from the middle one, which ties lessen.
    spread: f64,
}

impl Ranking {
    /// A block has a value for each rival.
    pub(crate) fn new(blocks: &[Vec<f64>]) -> Option<Self> {
        let rivals = blocks.first().filter(|block| block.len() > 1)?.len();
        let (mut sums, mut spread) = (vec![0.0; rivals], 0.0);
        for block in blocks {
            for (sum, rank) in sums.iter_mut().zip(ranks(block)) {
                *sum += rank;
                spread += (rank - (rivals + 1) as f64 / 2.0).powi(2);
            }
        }
        let means = sums.iter().map(|sum| sum / blocks.len() as f64).collect();
        Some(Self {
            means,
            blocks: blocks.len(),
            spread,
        })
    }

    /// By χ², corrected for ties.
    pub(crate) fn friedman(&self) -> f64 {
        let rivals = self.means.len() as f64;
        let off_centre = self
            .means
            .iter()
            .map(|mean| (self.blocks as f64 * (mean - (rivals + 1.0) / 2.0)).powi(2));
        let statistic = (rivals - 1.0) * off_centre.sum::<f64>() / self.spread;
        match ChiSquared::new(rivals - 1.0) {
            Ok(distribution) if statistic > 0.0 => distribution.sf(statistic),
            _ => 1.0,
        }
    }

    /// The p-value for two of the rivals. It allows for all the pairs.
    pub(crate) fn nemenyi(&self, first: usize, second: usize) -> f64 {
        self.chance_of((self.means[first] - self.means[second]).abs())
    }

    /// The least difference of mean ranks that is significant.
    pub(crate) fn critical_difference(&self) -> f64 {
        let (mut low, mut high) = (0.0, 10.0 * self.means.len() as f64);
        for _ in 0..50 {
            let middle = (low + high) / 2.0;
            *(if self.chance_of(middle) > ALPHA {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        high
    }

    /// The tail of the range of as many normal variables as there are rivals, by the trapezoid rule.
    fn chance_of(&self, difference: f64) -> f64 {
        const STEP: f64 = 0.02;
        let (rivals, normal) = (self.means.len() as f64, Normal::standard());
        let range = difference / (rivals * (rivals + 1.0) / (12.0 * self.blocks as f64)).sqrt();
        // Given the largest, the chance that another lies more than `range` below it.
        let beyond = |largest: f64| {
            let (below, far_below) = (normal.cdf(largest), normal.cdf(largest - range));
            let some_far = -((rivals - 1.0) * (-far_below / below).ln_1p()).exp_m1();
            rivals * normal.pdf(largest) * below.powf(rivals - 1.0) * some_far
        };
        (STEP
            * (-450..1500)
                .map(|i| beyond(f64::from(i) * STEP))
                .sum::<f64>())
        .min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_close;
    use super::*;

    #[test]
    fn values_are_those_of_scipy_and_scikit_posthocs() {
        let blocks = [[1, 2, 3], [2, 2, 5], [3, 1, 4], [1, 1, 1], [0, 4, 9]];
        let ranking = Ranking::new(&blocks.map(|block| block.map(f64::from).to_vec())).unwrap();
        assert_close(ranking.friedman(), 0.038133326547045036);
        assert_close(ranking.nemenyi(0, 1), 0.9463703911658417);
        assert_close(ranking.nemenyi(0, 2), 0.09929240181999466);
        assert_close(ranking.nemenyi(2, 1), 0.19061177159540377);
        assert_close(
            ranking.critical_difference(),
            2.343700586378409 * 0.4_f64.sqrt(),
        );
    }

    #[test]
    fn only_ties_show_no_difference() {
        let ranking = Ranking::new(&[vec![3.0, 3.0]]).unwrap();
        assert_eq!(ranking.friedman(), 1.0);
        assert_close(ranking.nemenyi(0, 1), 1.0);
    }
}
