//! The mean of one column against another, with a band for its 95% confidence interval.

use reprise_document::Problem;

use super::canvas::Canvas;
use super::grid::Grid;
use super::groups::{Groups, numbered};
use super::palette::Look;
use super::{DataRow, FigureSpec, Marks, Panels, Room};
use crate::source::{Data, number};
use crate::statistics::{Interval, mean_interval};

struct Line {
    /// A mean for each value of x, ascending.
    points: Vec<(f64, Interval)>,
    /// Whether it is of a baseline that lacks the parameter on the x axis.
    is_level: bool,
}

pub(super) struct Lines {
    lines: Vec<Vec<Line>>,
    /// Where bands end: a share stays within 0 and 1, and an amount above 0.
    bounds: [f64; 2],
}

/// Whether some trials lack the parameter on the x axis, and so need a series of their own.
pub(super) fn has_baseline(spec: &FigureSpec, data: &Data) -> Result<bool, Problem> {
    let source = data.source(spec.from.as_deref())?;
    let (x, mut selection) = (source.field(&spec.x[0], "x")?, source.everything());
    spec.filter.apply(source, &mut selection)?;
    Ok(x.is_swept
        && selection
            .trials
            .iter()
            .any(|&trial| x.of_trial(trial).is_null()))
}

impl Lines {
    pub(super) fn new(groups: &Groups) -> Result<Self, Problem> {
        let (source, x) = (groups.source, groups.x()?);
        let mut everywhere = Vec::new();
        if x.is_swept {
            let values = source.split(&groups.everything, &[x]);
            everywhere.extend(values.iter().filter_map(|(key, _)| number(&key[0])));
        }
        let lines = groups.each(|part| {
            let (y, split) = (groups.y(part)?, source.split(&part.rows, &[x]));
            let mean = |rows| mean_interval(&source.sums_by_seed(y, rows));
            let is_level = x.is_swept && split.iter().all(|(key, _)| key[0].is_null());
            let mut points: Vec<_> = if is_level {
                let level = mean(&part.rows);
                everywhere
                    .iter()
                    .filter_map(|&x| Some((x, level?)))
                    .collect()
            } else {
                split
                    .iter()
                    .filter_map(|(key, rows)| Some((number(&key[0])?, mean(rows)?)))
                    .collect()
            };
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Ok(Line { points, is_level })
        })?;
        let columns = source.fields(&groups.spec.y, "y")?;
        let all = |holds: fn(f64) -> bool| {
            columns
                .iter()
                .all(|&y| source.numbers(y, &groups.everything).all(holds))
        };
        let bounds = match (all(|y| y >= 0.0), all(|y| y <= 1.0)) {
            (true, true) => [0.0, 1.0],
            (true, false) => [0.0, f64::INFINITY],
            (false, _) => [f64::NEG_INFINITY, f64::INFINITY],
        };
        Ok(Self { lines, bounds })
    }
}

impl Marks for Lines {
    fn draw(&self, room: &Room) -> Panels {
        let has_bands = room.spec.interval != Some(false);
        let bounded = |y: f64| y.clamp(self.bounds[0], self.bounds[1]);
        let ends = |&(x, y): &(f64, Interval)| {
            if has_bands {
                [(x, bounded(y.low)), (x, bounded(y.high))]
            } else {
                [(x, y.mean); 2]
            }
        };
        let points = self.lines.iter().flatten().flat_map(|line| &line.points);
        let grid = Grid::new(room, points.flat_map(ends));
        let path = |line: &Line, level: fn(&Interval) -> f64| {
            let mut path = Vec::from_iter(
                line.points
                    .iter()
                    .map(|(x, y)| grid.at((*x, bounded(level(y))))),
            );
            path.dedup_by_key(|(x, _)| x.round());
            path
        };
        let band = |canvas: &mut Canvas, look: &Look, line: &Line| {
            let outline = path(line, |y| y.high)
                .into_iter()
                .chain(path(line, |y| y.low).into_iter().rev());
            if has_bands && !line.points.is_empty() {
                canvas.fill(
                    outline.map(|point| grid.area.nearest(point)).collect(),
                    look.colour,
                    0.25,
                );
            }
        };
        let curve = |canvas: &mut Canvas, look: &Look, line: &Line| {
            let path = path(line, |y| y.mean);
            // A level line was measured once, and has one marker, to be found in the legend.
            let middle = path
                .first()
                .zip(path.last())
                .map(|(a, b)| ((a.0 + b.0) / 2.0, a.1));
            let knots = if line.is_level {
                middle.as_slice()
            } else {
                &path
            };
            grid.curve(canvas, look, &path, knots);
        };
        grid.panels(room, &self.lines, &[&band, &curve])
    }

    fn data(&self, row: DataRow) {
        for (facet, series, line) in numbered(&self.lines) {
            for &(x, y) in &line.points {
                row(
                    facet,
                    series,
                    &[("x", x), ("y", y.mean), ("low", y.low), ("high", y.high)]
                        .map(|(name, x)| (name, x.into())),
                );
            }
        }
    }
}
