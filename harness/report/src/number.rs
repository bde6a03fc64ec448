//! Numbers as a reader wants them.

/// What stands for an unknown value.
pub(crate) const UNKNOWN: &str = "–";

/// The decimals for a column: enough for three significant digits of its largest value and two
/// of its smallest, and none if all are whole.
pub(crate) fn decimals(values: impl Iterator<Item = f64> + Clone) -> usize {
    if values.clone().all(|x| x.fract() == 0.0) {
        return 0;
    }
    let sizes = values.map(f64::abs).filter(|&x| x > 0.0);
    let needed = |x: f64, digits: f64| (digits - 1.0 - x.log10().floor()).clamp(0.0, 9.0) as usize;
    let largest = needed(sizes.clone().fold(0.0, f64::max), 3.0);
    let smallest = needed(sizes.fold(f64::INFINITY, f64::min), 2.0);
    smallest.clamp(largest, largest + 3)
}

/// With `decimals` after the point, unless that would be unreadable or hide that it is not zero.
pub(crate) fn fixed(x: f64, decimals: usize) -> String {
    if x.abs() >= 1e15 || (x != 0.0 && x.abs() < 1e-9 && decimals >= 9) {
        format!("{x:.2e}")
    } else {
        format!("{:.decimals$}", x + 0.0)
    }
}

/// With three decimals, or as a power of ten where those would be zeros.
pub(crate) fn p_value(p: f64) -> String {
    match p {
        ..1e-300 => "<1e-300".to_owned(),
        ..0.001 => format!("{p:.1e}"),
        _ => format!("{p:.3}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_has_decimals_for_its_range() {
        let of = |values: &[f64]| decimals(values.iter().copied());
        assert_eq!(of(&[1.0, 44.0]), 0);
        assert_eq!(of(&[0.5, 1.0]), 2);
        assert_eq!(of(&[0.0012, 12.5]), 4);
        assert_eq!(of(&[1234.5]), 0);
    }
}
