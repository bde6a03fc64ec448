//! Two independent samples: the Mann-Whitney test, and Vargha and Delaney's effect size.

use super::{has_ties, normal_p, ranks};

/// As in R, samples below this size that have no ties get an exact p-value.
const EXACT_BELOW: usize = 50;

/// The pairs in which the first sample's value is larger, a tie counting half; and all ranks.
fn u(first: &[f64], second: &[f64]) -> (f64, Vec<f64>) {
    let (ranks, m) = (ranks(&[first, second].concat()), first.len() as f64);
    (
        ranks[..first.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0,
        ranks,
    )
}

/// Â12: the chance that a value of `first` is larger than one of `second`, a tie counting half.
pub(crate) fn a12(first: &[f64], second: &[f64]) -> Option<f64> {
    let pairs = first.len() as f64 * second.len() as f64;
    (pairs > 0.0).then(|| u(first, second).0 / pairs)
}

/// The two-sided p-value. Where it is not exact, it is corrected for ties and for continuity.
pub(crate) fn mann_whitney(first: &[f64], second: &[f64]) -> Option<f64> {
    first.first().and(second.first())?;
    let (u, ranks) = u(first, second);
    let (m, n) = (first.len() as f64, second.len() as f64);
    if first.len().max(second.len()) < EXACT_BELOW && !has_ties(&ranks) {
        return Some(
            (2.0 * exact_tail(first.len(), second.len(), u.min(m * n - u) as usize)).min(1.0),
        );
    }
    let spread: f64 = ranks
        .iter()
        .map(|rank| (rank - (m + n + 1.0) / 2.0).powi(2))
        .sum();
    let variance = m * n * spread / ((m + n) * (m + n - 1.0));
    Some(normal_p((u - m * n / 2.0).abs() - 0.5, variance))
}

/// The chance that U is at most `most`. The orders with each U are the coefficients of the
/// Gaussian binomial of m + n over m, which below 50 and 50 fit in 128 bits.
fn exact_tail(m: usize, n: usize, most: usize) -> f64 {
    let mut orders = vec![0_i128; m * n + 1];
    orders[0] = 1;
    for i in 1..=m {
        (n + i..orders.len())
            .rev()
            .for_each(|u| orders[u] -= orders[u - n - i]);
        (i..orders.len()).for_each(|u| orders[u] += orders[u - i]);
    }
    orders[..=most].iter().sum::<i128>() as f64 / orders.iter().sum::<i128>() as f64
}

#[cfg(test)]
mod tests {
    use super::super::assert_close;
    use super::*;

    fn steps(count: u32, step: f64, start: f64) -> Vec<f64> {
        (0..count).map(|i| f64::from(i) * step + start).collect()
    }

    #[test]
    fn p_values_and_u_are_those_of_scipy() {
        let cases = [
            (
                vec![19., 22., 16., 29., 24.],
                vec![20., 11., 17., 12.],
                17.0,
                0.1111111111111111,
            ),
            (vec![1.], vec![2., 3.], 0.0, 0.6666666666666666),
            (
                vec![1., 2., 2., 3., 5., 5., 8.],
                vec![2., 3., 3., 4., 9., 9., 10., 12.],
                15.0,
                0.14437652319832986,
            ),
            (
                steps(49, 1.5, 0.0),
                steps(49, 1.7, 8.01),
                842.0,
                0.010534692374898662,
            ),
            (
                steps(60, 1.5, 0.0),
                steps(55, 1.7, 3.01),
                1485.0,
                0.3570383247916088,
            ),
        ];
        for (first, second, u, p) in cases {
            assert_close(mann_whitney(&first, &second).unwrap(), p);
            assert_close(mann_whitney(&second, &first).unwrap(), p);
            assert_close(
                a12(&first, &second).unwrap(),
                u / (first.len() * second.len()) as f64,
            );
        }
    }

    #[test]
    fn equal_values_show_no_difference_and_none_give_no_answer() {
        assert_eq!(mann_whitney(&[2.0, 2.0], &[2.0]), Some(1.0));
        assert_eq!(a12(&[2.0, 2.0], &[2.0]), Some(0.5));
        assert_eq!((mann_whitney(&[], &[2.0]), a12(&[1.0], &[])), (None, None));
    }
}
