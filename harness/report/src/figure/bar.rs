//! Bar charts: one aggregate for each category and series.

use reprise_document::Problem;

use super::axis::Axis;
use super::canvas::Canvas;
use super::categories::Categories;
use super::legend::Legend;
use super::{Axes, FigureSpec};
use crate::aggregate::Aggregate;
use crate::source::{Selection, Source};

pub(super) fn heights(
    spec: &FigureSpec,
    source: Source,
    everything: &Selection,
    series: &[Selection],
) -> Result<Categories<f64>, Problem> {
    let how = spec.aggregate.unwrap_or(if spec.y.is_some() {
        Aggregate::Mean
    } else {
        Aggregate::Count
    });
    let name = spec.y.as_deref().unwrap_or("trial");
    let y = if how.counts() {
        source.field(name, "y")?
    } else {
        source.numeric_field(name, "y")?
    };
    Categories::new(spec, source, everything, series, |part| {
        how.over(source, y, part)
    })
}

pub(super) fn draw(heights: &Categories<f64>, axes: &Axes, legend: &Legend) -> Canvas {
    let axis = Axis::new(heights.marks().copied().chain([0.0]), axes.log_y);
    heights.draw(&axis, axes, legend, |canvas, slot, &height| {
        canvas.rectangle(slot.at(0.0, -1.0), slot.at(height, 1.0), slot.colour);
    })
}
