//! Numbers as a reader wants them.

use reprise_frame::Cell;

use crate::measure::{ColumnSpec, Estimate};

/// What stands for an unknown value.
pub(crate) const UNKNOWN: &str = "–";

/// How the numbers of one column are written.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Format {
    /// None for p-values.
    decimals: Option<usize>,
    percent: bool,
}

impl Format {
    pub(crate) const P_VALUE: Self = Self {
        decimals: None,
        percent: false,
    };

    pub(crate) const CHANGE: Self = Self {
        decimals: Some(1),
        percent: true,
    };

    pub(crate) fn decimals(count: usize) -> Self {
        Self {
            decimals: Some(count),
            percent: false,
        }
    }

    pub(crate) fn fitting(values: impl Iterator<Item = f64> + Clone, percent: bool) -> Self {
        // Rounded, as 0.07 × 100 is not whole.
        let shown = values.map(move |x| {
            if percent {
                (x * 1e12).round() / 1e10
            } else {
                x
            }
        });
        Self {
            decimals: Some(decimals(shown)),
            percent,
        }
    }

    pub(crate) fn with_digits(self, digits: Option<u8>) -> Self {
        Self {
            decimals: digits.map(usize::from).or(self.decimals),
            ..self
        }
    }

    pub(crate) fn of_column(column: &ColumnSpec, values: &[Cell]) -> Self {
        let numbers = values.iter().filter_map(Cell::number);
        let automatic = if column.is_p_value() {
            Self::P_VALUE
        } else if column.published.is_some() && !column.percent {
            // A published value keeps the digits that it was published with.
            let printed = |x: f64| {
                x.to_string()
                    .split_once('.')
                    .map_or(0, |(_, digits)| digits.len())
            };
            Self::decimals(numbers.map(printed).max().unwrap_or(0))
        } else {
            Self::fitting(numbers, column.percent)
        };
        automatic.with_digits(column.digits)
    }

    pub(crate) fn is_p_value(self) -> bool {
        self.decimals.is_none()
    }

    pub(crate) fn number(self, x: f64) -> String {
        match self.decimals {
            None => p_value(x),
            Some(decimals) if self.percent => fixed(x * 100.0, decimals) + "%",
            Some(decimals) => fixed(x, decimals),
        }
    }

    pub(crate) fn cell(self, value: &Cell) -> String {
        match *value {
            Cell::Null => UNKNOWN.to_owned(),
            Cell::Int(n) => self.number(n as f64),
            Cell::Float(x) => self.number(x),
            _ => value.to_string(),
        }
    }

    /// With as many more decimals as it takes to show that two values differ.
    pub(crate) fn telling_apart(self, a: f64, b: f64) -> Self {
        let finer = (0..4).map(|more| Self {
            decimals: self.decimals.map(|count| count + more),
            ..self
        });
        finer
            .into_iter()
            .find(|format| format.number(a) != format.number(b))
            .unwrap_or(self)
    }

    /// A value from a config, with the digits that it has there.
    pub(crate) fn exactly(self, x: f64) -> String {
        if self.percent {
            format!("{}%", (x * 1e12).round() / 1e10)
        } else {
            x.to_string()
        }
    }

    /// A value with its interval, if that has any width.
    pub(crate) fn estimate(self, estimate: &Estimate) -> String {
        let interval = estimate.interval.filter(|[low, high]| low < high);
        let interval = interval.map(|ends| format!(" {}", self.interval(ends)));
        self.cell(&estimate.value.into()) + &interval.unwrap_or_default()
    }

    pub(crate) fn interval(self, [low, high]: [f64; 2]) -> String {
        format!("[{}, {}]", self.number(low), self.number(high))
    }
}

/// The decimals for a column: enough for three significant digits of its largest value and two
/// of its smallest, and none if all are whole.
fn decimals(values: impl Iterator<Item = f64> + Clone) -> usize {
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
fn fixed(x: f64, decimals: usize) -> String {
    if x.abs() >= 1e15 || (x != 0.0 && x.abs() < 1e-9 && decimals >= 9) {
        format!("{x:.2e}")
    } else {
        format!("{:.decimals$}", x + 0.0)
    }
}

/// With three decimals, or as a power of ten where those would be zeros.
fn p_value(p: f64) -> String {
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
