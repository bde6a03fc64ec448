//! Wilcoxon's signed-rank test.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{has_ties, normal_p, ranks};

/// Whose rules decide when a p-value is exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Convention {
    /// Exact up to 50 pairs, also with ties; beyond, normal with no correction for continuity.
    #[default]
    Exact,
    /// As R's `wilcox.test`: exact below 50 pairs with no ties or zeros; otherwise normal, corrected for continuity.
    #[serde(alias = "R")]
    R,
}

/// The ranks of the differences that are not zero.
pub(crate) struct SignedRanks {
    ranks: Vec<f64>,
    had_zeros: bool,
    /// The sum of the ranks of the positive differences, which R calls V.
    pub positive: f64,
}

impl SignedRanks {
    pub(crate) fn new(differences: impl Iterator<Item = f64>) -> Self {
        let (zeros, differences): (Vec<f64>, Vec<f64>) = differences.partition(|&x| x == 0.0);
        let ranks = ranks(&Vec::from_iter(differences.iter().map(|x| x.abs())));
        let positive = ranks.iter().zip(&differences).filter(|(_, x)| **x > 0.0);
        let positive = positive.fold(0.0, |sum, (rank, _)| sum + rank);
        Self {
            ranks,
            had_zeros: !zeros.is_empty(),
            positive,
        }
    }

    /// How far the positive ranks outweigh what chance would give them.
    pub(crate) fn excess(&self) -> f64 {
        self.positive - self.ranks.iter().sum::<f64>() / 2.0
    }

    /// Two-sided.
    pub(crate) fn p(&self, convention: Convention) -> f64 {
        let (count, distance) = (self.ranks.len(), self.excess().abs());
        let variance = self.ranks.iter().map(|rank| rank * rank).sum::<f64>() / 4.0;
        match convention {
            Convention::Exact if count > 50 => normal_p(distance, variance),
            Convention::R if count >= 50 || self.had_zeros || has_ties(&self.ranks) => {
                normal_p(distance - 0.5, variance)
            }
            _ => self.exact_p(),
        }
    }

    /// Counts all assignments of signs.
    fn exact_p(&self) -> f64 {
        let smaller = self
            .positive
            .min(self.ranks.iter().sum::<f64>() - self.positive);
        // The chance of each sum up to the one seen, in half ranks.
        let mut chances = vec![0.0_f64; (2.0 * smaller) as usize + 1];
        chances[0] = 1.0;
        for halves in self.ranks.iter().map(|rank| (2.0 * rank) as usize) {
            for sum in (0..chances.len()).rev() {
                let with_it = sum.checked_sub(halves).map_or(0.0, |rest| chances[rest]);
                chances[sum] = (chances[sum] + with_it) / 2.0;
            }
        }
        (2.0 * chances.iter().sum::<f64>()).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_close;
    use super::*;

    fn of(differences: &[i32]) -> SignedRanks {
        SignedRanks::new(differences.iter().map(|&x| x.into()))
    }

    const TIED: [i32; 10] = [1, 1, -1, 2, 0, 3, 3, -2, 4, 5];

    #[test]
    fn p_values_are_those_of_scipy() {
        let darwin = [6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75];
        assert_close(of(&darwin).p(Convention::Exact), 0.041259765625);
        assert_close(of(&TIED).p(Convention::Exact), 0.0703125);
        let many = Vec::from_iter((0..80).map(|i| i * 7 % 11 - 4));
        assert_close(of(&many).p(Convention::Exact), 0.01219151004275353);
    }

    /// SciPy's values with `correction=True`, exact for the first and approximate for the others.
    #[test]
    fn ties_and_zeros_make_rs_test_approximate() {
        let x = [1.83, 0.50, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.30];
        let y = [0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.06, 3.15, 1.29];
        let plain = SignedRanks::new(x.iter().zip(y).map(|(x, y)| x - y));
        assert_eq!((plain.positive, plain.p(Convention::R)), (40.0, 0.0390625));
        assert_eq!(of(&TIED).positive, 38.5);
        assert_close(of(&TIED).p(Convention::R), 0.06488884618515063);
        assert_close(of(&[1, 0, -2, 3, 4]).p(Convention::R), 0.3613104285261789);
    }

    #[test]
    fn only_zeros_show_no_difference() {
        for convention in [Convention::Exact, Convention::R] {
            assert_eq!(of(&[0, 0]).p(convention), 1.0);
        }
    }
}
