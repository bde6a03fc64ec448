//! Box plots after Tukey: quartiles, whiskers to the last value within 1.5 times the
//! interquartile range, and a ring for each value beyond.

use reprise_document::Problem;
use reprise_frame::Cell;

use super::canvas::{Canvas, INK, PAPER};
use super::categories::{Categories, Mark, Slot};
use super::groups::Groups;
use crate::aggregate::quantile;
use crate::source::Selection;

#[derive(Debug, PartialEq)]
pub(super) struct Summary {
    count: usize,
    quartiles: [f64; 3],
    whiskers: [f64; 2],
    outliers: Vec<f64>,
}

impl Summary {
    fn of(mut values: Vec<f64>) -> Option<Self> {
        values.first()?;
        values.sort_by(f64::total_cmp);
        let quartiles @ [low, _, high] = [0.25, 0.5, 0.75].map(|share| quantile(&values, share));
        let reach = 1.5 * (high - low);
        let (inside, outliers): (Vec<_>, Vec<_>) = values
            .iter()
            .partition(|x| (low - reach..=high + reach).contains(*x));
        let whiskers = [low.min(*inside.first()?), high.max(*inside.last()?)];
        Some(Self {
            count: values.len(),
            quartiles,
            whiskers,
            outliers,
        })
    }
}

pub(super) fn boxes(groups: &Groups) -> Result<Categories<Summary>, Problem> {
    let source = groups.source;
    Categories::new(groups, |y| {
        let y = source.numeric_field(y.unwrap_or_default(), "y")?;
        Ok(move |rows: &Selection| Summary::of(source.numbers(y, rows).collect()))
    })
}

impl Mark for Summary {
    fn extent(&self) -> Vec<f64> {
        [&self.whiskers[..], &self.outliers].concat()
    }

    fn draw(&self, canvas: &mut Canvas, slot: &Slot) {
        let ([low, median, high], [least, most]) = (self.quartiles, self.whiskers);
        canvas.line(slot.at(least, 0.0), slot.at(most, 0.0), INK, 2);
        for end in self.whiskers.into_iter().filter(|&end| slot.shows(end)) {
            canvas.line(slot.at(end, -0.4), slot.at(end, 0.4), INK, 2);
        }
        let across = [slot.at(median, -0.85), slot.at(median, 0.85)];
        // A box of no height would not show which series it is.
        canvas.line(across[0], across[1], slot.look.colour, 11);
        slot.look
            .block(canvas, slot.at(low, -0.85), slot.at(high, 0.85));
        if slot.shows(median) {
            canvas.line(across[0], across[1], PAPER, 6);
            canvas.line(across[0], across[1], INK, 4);
        }
        let shown = self.outliers.iter().filter(|&&value| slot.shows(value));
        let mut rings: Vec<_> = shown.map(|&value| slot.at(value, 0.0)).collect();
        rings.dedup_by_key(|(x, y)| ((*x / 3.0).round(), (*y / 3.0).round()));
        for (x, y) in rings {
            let turns = (0..12).map(|i| (f64::from(i) * std::f64::consts::TAU / 12.0).sin_cos());
            canvas.outline(
                turns
                    .map(|(sin, cos)| (x + 5.0 * cos, y + 5.0 * sin))
                    .collect(),
            );
        }
    }

    fn values(&self) -> Vec<(&'static str, Cell)> {
        let ([low, median, high], [least, most]) = (self.quartiles, self.whiskers);
        let values = [
            ("low_whisker", least),
            ("q1", low),
            ("median", median),
            ("q3", high),
            ("high_whisker", most),
        ];
        let outliers = Vec::from_iter(self.outliers.iter().map(f64::to_string)).join(" ");
        let others = [
            ("n", Cell::Int(self.count as i64)),
            ("outliers", outliers.as_str().into()),
        ];
        values
            .map(|(name, x)| (name, x.into()))
            .into_iter()
            .chain(others)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_far_value_is_an_outlier_and_not_the_end_of_a_whisker() {
        let expected = Summary {
            count: 5,
            quartiles: [2.0, 3.0, 4.0],
            whiskers: [1.0, 4.0],
            outliers: vec![100.0],
        };
        assert_eq!(Summary::of(vec![100.0, 4.0, 3.0, 2.0, 1.0]), Some(expected));
    }
}
