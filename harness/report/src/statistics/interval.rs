//! 95% confidence intervals.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::aggregate::quantile;

const RESAMPLES: usize = 2000;
/// A resample of a larger sample has only this many units, so that its cost is bounded.
const MOST_DRAWN: usize = 1000;
const FEWEST_DRAWN: usize = 30;

/// A mean and its interval.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Interval {
    pub low: f64,
    pub mean: f64,
    pub high: f64,
}

/// By Student's t, from the sum and the count of each independent cluster of values. With one value
/// in each it is the usual interval. One cluster has an interval of no width.
pub(crate) fn mean_interval(clusters: &[[f64; 2]]) -> Option<Interval> {
    let total = |side: usize| clusters.iter().map(|cluster| cluster[side]).sum::<f64>();
    let (n, count) = (clusters.len() as f64, total(1));
    let mean = total(0) / count;
    let spread: f64 = clusters
        .iter()
        .map(|[sum, size]| (sum - mean * size).powi(2))
        .sum();
    let error = (spread * n / (n - 1.0)).sqrt() / count;
    let half = StudentsT::new(0.0, 1.0, n - 1.0).map_or(0.0, |t| t.inverse_cdf(0.975) * error);
    mean.is_finite().then_some(Interval {
        low: mean - half,
        mean,
        high: mean + half,
    })
}

/// The percentile bootstrap, with a fixed seed. `statistic` must not grow with the size of a
/// sample, as a sum does.
pub(crate) fn bootstrap<T: Copy>(
    units: &[T],
    statistic: impl Fn(Vec<T>) -> Option<f64>,
) -> Option<[f64; 2]> {
    resample(units, MOST_DRAWN, statistic)
}

/// As [`bootstrap`], over whole clusters. The larger they are, the fewer a resample draws.
pub(crate) fn bootstrap_clusters<'a, T>(
    clusters: &'a [Vec<T>],
    statistic: impl Fn(Vec<&'a [T]>) -> Option<f64>,
) -> Option<[f64; 2]> {
    let size = clusters.iter().map(Vec::len).sum::<usize>() / clusters.len().max(1);
    let most = (4 * MOST_DRAWN / size.max(1)).clamp(FEWEST_DRAWN, MOST_DRAWN);
    resample(
        &Vec::from_iter(clusters.iter().map(Vec::as_slice)),
        most,
        statistic,
    )
}

/// Smaller resamples spread wider by a square root, which is taken out.
fn resample<T: Copy>(
    units: &[T],
    most: usize,
    statistic: impl Fn(Vec<T>) -> Option<f64>,
) -> Option<[f64; 2]> {
    units.get(1)?;
    let estimate = statistic(units.to_vec())?;
    let drawn = units.len().min(most);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut resample = || {
        (0..drawn)
            .map(|_| units[random.random_range(0..units.len() as u32) as usize])
            .collect()
    };
    let mut estimates: Vec<_> = (0..RESAMPLES)
        .filter_map(|_| statistic(resample()))
        .collect();
    estimates.first()?;
    estimates.sort_by(f64::total_cmp);
    let shrink = (drawn as f64 / units.len() as f64).sqrt();
    Some([0.025, 0.975].map(|share| estimate + (quantile(&estimates, share) - estimate) * shrink))
}

#[cfg(test)]
mod tests {
    use super::super::assert_close;
    use super::*;
    use crate::aggregate::Aggregate;

    fn skewed(count: u32) -> Vec<f64> {
        (0..count)
            .map(|i| f64::from(i * 7 % 23).powf(1.5))
            .collect()
    }

    #[test]
    fn intervals_are_those_of_scipy() {
        let interval = mean_interval(&[1.0, 2.0, 4.0, 9.0].map(|x| [x, 1.0])).unwrap();
        assert_close(interval.low, -1.663204705733679);
        assert_close(interval.high, 9.66320470573368);
        // SciPy's is from 200,000 resamples. The standard error of an end of ours is 0.3.
        let [low, high] = bootstrap(&skewed(40), |values| Aggregate::Mean.of(values)).unwrap();
        assert!(
            (low - 32.64).abs() < 0.9 && (high - 52.98).abs() < 0.9,
            "{low} {high}"
        );
    }

    #[test]
    fn copies_within_a_cluster_add_no_certainty() {
        let interval = mean_interval(&[1.0, 2.0, 4.0, 9.0].map(|x| [3.0 * x, 3.0])).unwrap();
        assert_close(interval.low, -1.663204705733679);
        let (values, mean) = (skewed(40), |values| Aggregate::Mean.of(values));
        let copies = Vec::from_iter(values.iter().map(|&x| vec![x; 3]));
        let [low, high] = bootstrap_clusters(&copies, |drawn| mean(drawn.concat())).unwrap();
        let alone = bootstrap(&values, mean).unwrap();
        assert_close(low, alone[0]);
        assert_close(high, alone[1]);
    }

    #[test]
    fn a_large_sample_gets_the_width_that_theory_gives() {
        let values = skewed(50_000);
        let [low, high] = bootstrap(&values, |values| Aggregate::Mean.of(values)).unwrap();
        let theory = mean_interval(&Vec::from_iter(values.iter().map(|&x| [x, 1.0]))).unwrap();
        assert!(((high - low) / (theory.high - theory.low) - 1.0).abs() < 0.08);
        assert_eq!(bootstrap(&[1.0], |values| Aggregate::Mean.of(values)), None);
    }
}
