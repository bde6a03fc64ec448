//! Tests of paired samples, and the interval of a mean.

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};

/// Up to this many pairs, Wilcoxon's test counts all assignments of signs.
const MAX_EXACT_PAIRS: usize = 50;

/// A mean and its 95% confidence interval.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Interval {
    pub low: f64,
    pub mean: f64,
    pub high: f64,
}

/// By Student's t. One value has an interval of no width.
pub(crate) fn mean_interval(values: &[f64]) -> Option<Interval> {
    let n = values.len() as f64;
    let mean = values.iter().sum::<f64>() / n;
    let variance = values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (n - 1.0);
    let half = StudentsT::new(0.0, 1.0, n - 1.0)
        .map_or(0.0, |t| t.inverse_cdf(0.975) * (variance / n).sqrt());
    mean.is_finite().then_some(Interval {
        low: mean - half,
        mean,
        high: mean + half,
    })
}

/// Ranks from 1. Equal values share the mean of theirs.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for equals in order.chunk_by(|&a, &b| values[a] == values[b]) {
        equals
            .iter()
            .for_each(|&i| ranks[i] = below as f64 + (equals.len() + 1) as f64 / 2.0);
        below += equals.len();
    }
    ranks
}

/// The two-sided p-value of Wilcoxon's signed-rank test. Differences of zero are dropped. Beyond
/// the exact range it is the normal approximation, corrected for ties and not for continuity.
pub(crate) fn wilcoxon(differences: impl Iterator<Item = f64>) -> f64 {
    let differences: Vec<_> = differences
        .filter(|&difference| difference != 0.0)
        .collect();
    let ranks = ranks(
        &differences
            .iter()
            .map(|difference| difference.abs())
            .collect::<Vec<_>>(),
    );
    let total: f64 = ranks.iter().sum();
    let positive: f64 = ranks
        .iter()
        .zip(&differences)
        .filter(|(_, difference)| **difference > 0.0)
        .map(|(rank, _)| rank)
        .sum();
    let smaller = positive.min(total - positive);
    let tail = if ranks.len() <= MAX_EXACT_PAIRS {
        // The chance of each sum up to the one seen, in half ranks.
        let mut chances = vec![0.0; (2.0 * smaller) as usize + 1];
        chances[0] = 1.0;
        for halves in ranks.iter().map(|rank| (2.0 * rank) as usize) {
            for sum in (0..chances.len()).rev() {
                chances[sum] = (chances[sum]
                    + sum.checked_sub(halves).map_or(0.0, |rest| chances[rest]))
                    / 2.0;
            }
        }
        chances.iter().sum()
    } else {
        let deviation = ranks.iter().map(|rank| rank * rank).sum::<f64>().sqrt() / 2.0;
        Normal::standard().cdf((smaller - total / 2.0) / deviation)
    };
    (2.0 * tail).min(1.0)
}

/// The p-value of Friedman's test, by χ² and corrected for ties. A block has a value for each treatment.
pub(crate) fn friedman(blocks: &[Vec<f64>]) -> Option<f64> {
    let treatments = blocks.first()?.len();
    let (mut sums, mut spread) = (vec![0.0; treatments], 0.0);
    for block in blocks {
        for (sum, rank) in sums.iter_mut().zip(ranks(block)) {
            let off_centre = rank - (treatments + 1) as f64 / 2.0;
            *sum += off_centre;
            spread += off_centre * off_centre;
        }
    }
    let freedom = treatments as f64 - 1.0;
    let statistic = freedom * sums.iter().map(|sum| sum * sum).sum::<f64>() / spread;
    Some(if statistic > 0.0 {
        ChiSquared::new(freedom).ok()?.sf(statistic)
    } else {
        1.0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_those_of_scipy() {
        let signed = |differences: &[i32]| wilcoxon(differences.iter().map(|&x| x.into()));
        let blocks = [[1, 2, 3], [2, 2, 5], [3, 1, 4], [1, 1, 1], [0, 4, 9]];
        let interval = mean_interval(&[1.0, 2.0, 4.0, 9.0]).unwrap();
        let pairs = [
            (
                signed(&[6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75]),
                0.041259765625,
            ),
            (signed(&[1, 1, -1, 2, 0, 3, 3, -2, 4, 5]), 0.0703125),
            (
                signed(&Vec::from_iter((0..80).map(|i| i * 7 % 11 - 4))),
                0.01219151004275353,
            ),
            (
                friedman(&blocks.map(|block| block.map(f64::from).to_vec())).unwrap(),
                0.038133326547045036,
            ),
            (interval.low, -1.663204705733679),
            (interval.high, 9.66320470573368),
        ];
        for (ours, scipy) in pairs {
            assert!((ours - scipy).abs() < 1e-7, "{ours} is not {scipy}");
        }
    }

    #[test]
    fn only_ties_show_no_difference() {
        assert_eq!(wilcoxon([0.0, 0.0].into_iter()), 1.0);
        assert_eq!(friedman(&[vec![3.0, 3.0]]), Some(1.0));
    }
}
