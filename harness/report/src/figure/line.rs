//! The mean of one column against another, with a band for its 95% confidence interval.

use reprise_document::Problem;

use super::axis::Axis;
use super::canvas::Canvas;
use super::legend::Legend;
use super::{Axes, FigureSpec, grid};
use crate::source::{Selection, Source, number};
use crate::statistics::{Interval, mean_interval};

/// A mean for each value of x, ascending.
pub(super) type Line = Vec<(f64, Interval)>;

pub(super) fn means(
    spec: &FigureSpec,
    source: Source,
    series: &[Selection],
) -> Result<Vec<Line>, Problem> {
    let x = source.numeric_field(&spec.x[0], "x")?;
    let y = source.numeric_field(spec.y.as_deref().unwrap_or_default(), "y")?;
    let line = |selection: &Selection| {
        let points = source
            .split(selection, &[x])
            .into_iter()
            .filter_map(|(key, group)| {
                Some((
                    number(&key[0])?,
                    mean_interval(&source.numbers(y, &group).collect::<Vec<_>>())?,
                ))
            });
        let mut line: Line = points.collect();
        line.sort_by(|a, b| a.0.total_cmp(&b.0));
        line
    };
    Ok(series.iter().map(line).collect())
}

pub(super) fn draw(lines: &[Line], axes: &Axes, legend: &Legend) -> Canvas {
    let points = || lines.iter().flatten();
    let x_axis = Axis::tight(points().map(|(x, _)| *x), axes.log_x);
    let y_axis = Axis::tight(points().flat_map(|(_, y)| [y.low, y.high]), axes.log_y);
    let (mut canvas, area) = grid::draw(&x_axis, &y_axis, axes, legend);
    let path = |line: &Line, level: fn(&Interval) -> f64| -> Vec<_> {
        line.iter()
            .map(|(x, y)| (x_axis.x(area, *x), y_axis.y(area, level(y))))
            .collect()
    };
    for (line, series) in lines.iter().zip(legend.series) {
        let outline = path(line, |y| y.high)
            .into_iter()
            .chain(path(line, |y| y.low).into_iter().rev());
        canvas.band(outline.collect(), series.colour);
    }
    for (line, series) in lines.iter().zip(legend.series) {
        match path(line, |y| y.mean) {
            path if path.len() == 1 => canvas.ring(path[0]),
            path => canvas.curve(path, series.colour, series.dashes),
        }
    }
    canvas
}
