//! Box plots after Tukey: quartiles, whiskers to the last value within 1.5 times the
//! interquartile range, and a ring for each value beyond.

use reprise_document::Problem;

use super::axis::Axis;
use super::canvas::{Canvas, INK};
use super::categories::Categories;
use super::legend::Legend;
use super::{Axes, FigureSpec};
use crate::aggregate::quantile;
use crate::source::{Selection, Source};

#[derive(Debug, PartialEq)]
pub(super) struct Summary {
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
            quartiles,
            whiskers,
            outliers,
        })
    }
}

pub(super) fn summaries(
    spec: &FigureSpec,
    source: Source,
    everything: &Selection,
    series: &[Selection],
) -> Result<Categories<Summary>, Problem> {
    let y = source.numeric_field(spec.y.as_deref().unwrap_or_default(), "y")?;
    Categories::new(spec, source, everything, series, |part| {
        Summary::of(source.numbers(y, part).collect())
    })
}

pub(super) fn draw(summaries: &Categories<Summary>, axes: &Axes, legend: &Legend) -> Canvas {
    let values = summaries
        .marks()
        .flat_map(|summary| summary.whiskers.iter().chain(&summary.outliers));
    let axis = Axis::new(values.copied(), axes.log_y);
    summaries.draw(&axis, axes, legend, |canvas, slot, summary| {
        let ([low, median, high], [least, most]) = (summary.quartiles, summary.whiskers);
        canvas.line(slot.at(least, 0.0), slot.at(most, 0.0), INK, 2);
        for end in summary.whiskers {
            canvas.line(slot.at(end, -0.4), slot.at(end, 0.4), INK, 2);
        }
        // A box of no height would not show which series it is.
        canvas.line(
            slot.at(median, -0.85),
            slot.at(median, 0.85),
            slot.colour,
            9,
        );
        canvas.rectangle(slot.at(low, -0.85), slot.at(high, 0.85), slot.colour);
        canvas.line(slot.at(median, -0.85), slot.at(median, 0.85), INK, 3);
        let mut rings: Vec<_> = summary
            .outliers
            .iter()
            .map(|&value| slot.at(value, 0.0))
            .collect();
        rings.dedup_by_key(|(x, y)| (x.round(), y.round()));
        rings.into_iter().for_each(|centre| canvas.ring(centre));
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_far_value_is_an_outlier_and_not_the_end_of_a_whisker() {
        let expected = Summary {
            quartiles: [2.0, 3.0, 4.0],
            whiskers: [1.0, 4.0],
            outliers: vec![100.0],
        };
        assert_eq!(Summary::of(vec![100.0, 4.0, 3.0, 2.0, 1.0]), Some(expected));
    }
}
