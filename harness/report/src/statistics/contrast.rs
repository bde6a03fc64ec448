//! Whether two sets of trials differ by more than noise, with the test that their design allows.

use super::{Convention, SignedRanks, a12, mann_whitney};
use crate::aggregate::Aggregate;

pub(crate) struct Contrast {
    pub medians: [f64; 2],
    pub means: [f64; 2],
    pub a12: f64,
    /// Wilcoxon's test if so, and otherwise Mann and Whitney's.
    pub is_paired: bool,
    /// The values of each side that the test used.
    pub sizes: [usize; 2],
    pub p: f64,
    /// Whether the test's statistic finds the first side larger.
    pub first_is_larger: bool,
    /// Whether each value has an equal partner.
    pub is_same: bool,
    /// The pairs in which the first side is larger, equal and smaller.
    pub signs: [usize; 3],
}

impl Contrast {
    /// Each item has the values for one seed. They count as paired if half of each side are.
    pub(crate) fn new(seeds: &[[Option<f64>; 2]]) -> Option<Self> {
        let pairs: Vec<_> = seeds.iter().filter_map(|&[a, b]| Some([a?, b?])).collect();
        let mut sides =
            [0, 1].map(|side| Vec::from_iter(seeds.iter().filter_map(|seed| seed[side])));
        let is_paired = sides.iter().all(|side| 2 * pairs.len() >= side.len());
        if is_paired {
            sides = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).collect());
        }
        let [first, second] = &sides;
        let a12 = a12(first, second)?;
        let (p, first_is_larger) = if is_paired {
            let ranks = SignedRanks::new(pairs.iter().map(|[a, b]| a - b));
            (ranks.p(Convention::Exact), ranks.excess() > 0.0)
        } else {
            (mann_whitney(first, second)?, a12 > 0.5)
        };
        let both = |how: Aggregate| Some([how.of(first.clone())?, how.of(second.clone())?]);
        Some(Self {
            medians: both(Aggregate::Median)?,
            means: both(Aggregate::Mean)?,
            a12,
            is_paired,
            sizes: [first.len(), second.len()],
            p,
            first_is_larger,
            is_same: is_paired && first == second,
            signs: [f64::gt, f64::eq, f64::lt]
                .map(|holds| pairs.iter().filter(|[a, b]| holds(a, b)).count()),
        })
    }

    /// Whether no outcome of so few values would be significant.
    pub(crate) fn has_too_few(&self) -> bool {
        self.sizes[0].min(self.sizes[1]) < if self.is_paired { 6 } else { 4 }
    }

    pub(crate) fn test(&self) -> &'static str {
        if self.is_paired {
            "Wilcoxon"
        } else {
            "Mann-Whitney"
        }
    }
}

/// Adjusts a family of p-values by Holm's method.
pub(crate) fn holm<'a>(family: impl Iterator<Item = &'a mut f64>) {
    let mut family: Vec<_> = family.collect();
    family.sort_by(|a, b| a.total_cmp(b));
    let mut floor = 0.0;
    for (left, p) in (1..=family.len()).rev().zip(family) {
        floor = (*p * left as f64).clamp(floor, 1.0);
        *p = floor;
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_close;
    use super::*;

    #[test]
    fn holms_values_are_those_of_statsmodels() {
        let mut family = [0.01, 0.04, 0.03, 0.005, 0.04, 0.5];
        holm(family.iter_mut());
        for (ours, reference) in family.into_iter().zip([0.05, 0.12, 0.12, 0.03, 0.12, 0.5]) {
            assert_close(ours, reference);
        }
    }

    #[test]
    fn pairing_finds_a_small_steady_difference_that_the_spread_would_hide() {
        let values = (0..10).map(|i| f64::from(i * 100));
        let paired = Contrast::new(&Vec::from_iter(
            values.clone().map(|x| [Some(x + 1.0), Some(x)]),
        ))
        .unwrap();
        let apart = values.flat_map(|x| [[Some(x + 1.0), None], [None, Some(x)]]);
        let apart = Contrast::new(&Vec::from_iter(apart)).unwrap();
        assert!(paired.is_paired && paired.first_is_larger && !apart.is_paired);
        assert_eq!(paired.p, 2.0 / 1024.0);
        assert!(apart.p > 0.5);
    }
}
