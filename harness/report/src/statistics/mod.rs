//! The statistics behind tables, figures and claims. Tests hold each to SciPy's or R's values.

mod contrast;
mod independent;
mod interval;
mod paired;
mod ranking;

pub(crate) use contrast::{Contrast, holm};
pub(crate) use independent::{a12, mann_whitney};
pub(crate) use interval::{Interval, bootstrap, bootstrap_clusters, mean_interval};
pub(crate) use paired::{Convention, SignedRanks};
pub(crate) use ranking::Ranking;

/// The level below which a p-value counts as significant.
pub(crate) const ALPHA: f64 = 0.05;

/// Ranks from 1. Equal values share the mean of theirs.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for equals in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let rank = below as f64 + (equals.len() + 1) as f64 / 2.0;
        equals.iter().for_each(|&i| ranks[i] = rank);
        below += equals.len();
    }
    ranks
}

fn has_ties(ranks: &[f64]) -> bool {
    let distinct: std::collections::HashSet<_> = ranks.iter().map(|rank| rank.to_bits()).collect();
    distinct.len() < ranks.len()
}

/// The two-sided p-value of a normal statistic that lies `distance` from its mean.
fn normal_p(distance: f64, variance: f64) -> f64 {
    use statrs::distribution::{ContinuousCDF, Normal};
    if variance > 0.0 {
        (2.0 * Normal::standard().sf(distance / variance.sqrt())).min(1.0)
    } else {
        1.0
    }
}

#[cfg(test)]
#[track_caller]
fn assert_close(ours: f64, reference: f64) {
    assert!((ours - reference).abs() < 1e-7, "{ours} is not {reference}");
}
