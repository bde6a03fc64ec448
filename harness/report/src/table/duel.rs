//! Two configurations, tested on one metric: a row of a table of significance.

use reprise_frame::Cell;
use reprise_trial::Better;

use super::Entry;
use crate::measure::{Behind, Contender};
use crate::number::Format;
use crate::source::Key;
use crate::statistics::{ALPHA, Contrast};

/// All that a table can show.
pub(super) const COLUMNS: [&str; 20] = [
    "Metric",
    "A",
    "B",
    "Median A",
    "Median B",
    "Mean A",
    "Mean B",
    "Difference",
    "Change",
    "Wins",
    "Ties",
    "Losses",
    "Â12",
    "Test",
    "n",
    "p",
    "p (Holm)",
    "Friedman p",
    "Nemenyi p",
    "Finding",
];

#[derive(Default)]
pub(crate) struct Duel {
    /// The values of the table's `by` columns.
    pub key: Key,
    pub metric: String,
    pub names: [Cell; 2],
    /// None if a side has no value.
    pub contrast: Option<Contrast>,
    /// After Holm's correction.
    pub adjusted: Option<f64>,
    /// Friedman's p-value for all the rivals, and Nemenyi's for these two.
    pub ranked: Option<[f64; 2]>,
    pub better: Option<Better>,
    /// Of A, of B, and of both.
    pub behind: [Behind; 3],
}

impl Duel {
    pub(super) fn new([a, b]: [&Contender; 2], column: &str) -> Self {
        let seeds = a.values.iter().zip(&b.values).map(|(&a, &b)| [a, b]);
        let contrast = Contrast::new(&Vec::from_iter(seeds));
        let is_paired = contrast.as_ref().is_none_or(|contrast| contrast.is_paired);
        let [first, second] =
            [(a, b), (b, a)].map(|(own, other)| own.behind(column, is_paired.then_some(other)));
        let both = first.and(&second);
        Self {
            metric: column.to_owned(),
            adjusted: contrast.as_ref().map(|contrast| contrast.p),
            contrast,
            behind: [first, second, both],
            ..Self::default()
        }
    }

    pub(crate) fn is_significant(&self) -> bool {
        self.adjusted.is_some_and(|p| p < ALPHA)
    }

    /// `sides` are the headings of A and B.
    fn finding(&self, sides: &[String; 2]) -> String {
        let Some(contrast) = &self.contrast else {
            return "no values".to_owned();
        };
        let is_first = contrast.first_is_larger != (self.better == Some(Better::Lower));
        let side = &sides[usize::from(!is_first)];
        match (self.is_significant(), self.better) {
            (false, _) if contrast.is_same => "identical".to_owned(),
            (false, _) => "within noise".to_owned(),
            (true, None) => format!("{side} is larger"),
            (true, Some(_)) => format!("{side} is better"),
        }
    }

    /// The number in one of [`COLUMNS`].
    pub(super) fn number(&self, column: &str) -> Option<f64> {
        let contrast = self.contrast.as_ref()?;
        let [a, b] = contrast.medians;
        let count = |sign: usize| contrast.is_paired.then_some(contrast.signs[sign] as f64);
        let wins = if self.better == Some(Better::Lower) {
            2
        } else {
            0
        };
        match column {
            "Median A" => Some(a),
            "Median B" => Some(b),
            "Mean A" => Some(contrast.means[0]),
            "Mean B" => Some(contrast.means[1]),
            "Difference" => Some(a - b),
            "Change" => Some((a - b) / b.abs()).filter(|change| change.is_finite()),
            "Wins" => count(wins),
            "Ties" => count(1),
            "Losses" => count(2 - wins),
            "Â12" => Some(contrast.a12),
            "p" => Some(contrast.p),
            "p (Holm)" => self.adjusted,
            "Friedman p" => Some(self.ranked?[0]),
            "Nemenyi p" => Some(self.ranked?[1]),
            _ => None,
        }
    }

    /// The cell in one of [`COLUMNS`]. The metric's own values are written as `values`.
    pub(super) fn entry(&self, column: &str, values: Format, sides: &[String; 2]) -> Entry {
        let contrast = self.contrast.as_ref();
        let (format, side) = match column {
            "Metric" => return Entry::plain(&self.metric.as_str().into()),
            "A" => return Entry::plain(&self.names[0]),
            "B" => return Entry::plain(&self.names[1]),
            "Test" => return Entry::plain(&contrast.map(Contrast::test).into()),
            "Finding" => return Entry::plain(&self.finding(sides).as_str().into()),
            "n" => {
                let sizes = contrast.map(|contrast| match contrast.sizes {
                    [pairs, _] if contrast.is_paired => Cell::Int(pairs as i64),
                    [first, second] => format!("{first} and {second}").as_str().into(),
                });
                let behind = self.behind[2].clone();
                return Entry {
                    behind,
                    ..Entry::plain(&sizes.into())
                };
            }
            "Median A" | "Mean A" => (values, 0),
            "Median B" | "Mean B" => (values, 1),
            "Difference" => (values, 2),
            "Change" => (Format::CHANGE, 2),
            "Wins" | "Ties" | "Losses" => (Format::decimals(0), 2),
            "Â12" => (Format::decimals(2), 2),
            _ => (Format::P_VALUE, 2),
        };
        Entry {
            behind: self.behind[side].clone(),
            ..Entry::number(format, self.number(column))
        }
    }
}
