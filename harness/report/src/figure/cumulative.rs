//! Step curves of a running count or sum, such as recall against time.

use reprise_document::Problem;

use super::axis::Axis;
use super::canvas::{Canvas, Point};
use super::legend::Legend;
use super::{Axes, FigureSpec, grid};
use crate::aggregate::sum_over_trials;
use crate::source::{Selection, Source, number};

/// The running total after each step, in the order of x.
pub(super) type Curve = Vec<Point>;

pub(super) fn curves(
    spec: &FigureSpec,
    source: Source,
    series: &[Selection],
) -> Result<Vec<Curve>, Problem> {
    let x = source.numeric_field(&spec.x[0], "x")?;
    let y = spec
        .y
        .as_ref()
        .map(|name| source.numeric_field(name, "y"))
        .transpose()?;
    let divisor = spec
        .divide_by
        .as_ref()
        .map(|name| source.numeric_field(name, "divide_by"))
        .transpose()?;
    let curve = |selection: &Selection| {
        let whole = divisor.map_or(1.0, |field| match field.of_trials {
            true => sum_over_trials(field, selection),
            false => source.numbers(field, selection).sum(),
        });
        let step = |&row: &usize| {
            let rise = y.map_or(Some(1.0), |y| number(source.cell(y, row)))?;
            Some((number(source.cell(x, row))?, rise))
        };
        let steps = selection.rows.iter().filter_map(step);
        if whole == 0.0 {
            Curve::new()
        } else {
            accumulate(steps.collect(), whole)
        }
    };
    Ok(series.iter().map(curve).collect())
}

fn accumulate(mut steps: Vec<Point>, whole: f64) -> Curve {
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut total = 0.0;
    for (_, y) in &mut steps {
        total += *y;
        *y = total / whole;
    }
    steps
}

pub(super) fn draw(curves: &[Curve], axes: &Axes, legend: &Legend) -> Canvas {
    let points = || curves.iter().flatten();
    let x_axis = Axis::new(points().map(|point| point.0).chain([0.0]), axes.log_x);
    let y_axis = Axis::new(points().map(|point| point.1).chain([0.0]), axes.log_y);
    let (mut canvas, area) = grid::draw(&x_axis, &y_axis, axes, legend);
    for (curve, series) in curves.iter().zip(legend.series) {
        let steps: Vec<_> = curve
            .iter()
            .map(|&(x, y)| (x_axis.x(area, x).round(), y_axis.y(area, y).round()))
            .collect();
        let mut level = y_axis.y(area, 0.0);
        let mut path = vec![(area.left, level)];
        // Of the steps within one unit of width, the last is the one that shows.
        for &(x, y) in steps.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last) {
            path.extend([(x, level), (x, y)]);
            level = y;
        }
        path.push((area.right, level));
        path.dedup();
        canvas.curve(path, series.colour, series.dashes);
    }
    canvas
}

#[cfg(test)]
mod tests {
    #[test]
    fn steps_add_up_in_the_order_of_x() {
        let curve = super::accumulate(vec![(9.0, 1.0), (2.0, 2.0), (5.0, 0.0)], 4.0);
        assert_eq!(curve, [(2.0, 0.5), (5.0, 0.5), (9.0, 0.75)]);
    }
}
