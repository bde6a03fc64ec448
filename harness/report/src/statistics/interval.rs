//! 95% confidence intervals.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::aggregate::quantile;

const RESAMPLES: usize = 2000;
/// A resample of a larger sample has only this many units, so that its cost is bounded.
const MOST_DRAWN: usize = 1000;

/// A mean and its interval.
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

/// The percentile bootstrap, with a fixed seed. `statistic` must not grow with the size of a
/// sample, as a sum does. Smaller resamples spread wider by a square root, which is taken out.
pub(crate) fn bootstrap<T: Copy>(
    units: &[T],
    statistic: impl Fn(Vec<T>) -> Option<f64>,
) -> Option<[f64; 2]> {
    units.get(1)?;
    let estimate = statistic(units.to_vec())?;
    let drawn = units.len().min(MOST_DRAWN);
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
        let interval = mean_interval(&[1.0, 2.0, 4.0, 9.0]).unwrap();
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
    fn a_large_sample_gets_the_width_that_theory_gives() {
        let values = skewed(50_000);
        let [low, high] = bootstrap(&values, |values| Aggregate::Mean.of(values)).unwrap();
        let theory = mean_interval(&values).unwrap();
        assert!(((high - low) / (theory.high - theory.low) - 1.0).abs() < 0.08);
        assert_eq!(bootstrap(&[1.0], |values| Aggregate::Mean.of(values)), None);
    }
}
