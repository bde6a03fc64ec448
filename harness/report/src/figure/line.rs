//! The mean of one column against another, with a band for its 95% confidence interval.

use reprise_document::Problem;

use super::canvas::Canvas;
use super::grid::Grid;
use super::groups::{Groups, numbered};
use super::palette::Look;
use super::{DataRow, Marks, Panels, Room};
use crate::source::number;
use crate::statistics::{Interval, mean_interval};

/// A mean for each value of x, ascending.
type Line = Vec<(f64, Interval)>;

pub(super) struct Lines(Vec<Vec<Line>>);

impl Lines {
    pub(super) fn new(groups: &Groups) -> Result<Self, Problem> {
        let (source, x) = (groups.source, groups.x()?);
        let lines = groups.each(|part| {
            let y = groups.y(part)?;
            let points = source
                .split(&part.rows, &[x])
                .into_iter()
                .filter_map(|(key, rows)| {
                    Some((
                        number(&key[0])?,
                        mean_interval(&Vec::from_iter(source.numbers(y, &rows)))?,
                    ))
                });
            let mut line: Line = points.collect();
            line.sort_by(|a, b| a.0.total_cmp(&b.0));
            Ok(line)
        });
        lines.map(Self)
    }
}

impl Marks for Lines {
    fn draw(&self, room: &Room) -> Panels {
        let has_bands = room.spec.interval != Some(false);
        let ends = |&(x, y): &(f64, Interval)| {
            if has_bands {
                [(x, y.low), (x, y.high)]
            } else {
                [(x, y.mean); 2]
            }
        };
        let grid = Grid::new(room, self.0.iter().flatten().flatten().flat_map(ends));
        let path = |line: &Line, level: fn(&Interval) -> f64| {
            let mut path = Vec::from_iter(line.iter().map(|(x, y)| grid.at((*x, level(y)))));
            path.dedup_by_key(|(x, _)| x.round());
            path
        };
        let band = |canvas: &mut Canvas, look: &Look, line: &Line| {
            let outline = path(line, |y| y.high)
                .into_iter()
                .chain(path(line, |y| y.low).into_iter().rev());
            if has_bands && !line.is_empty() {
                canvas.fill(
                    outline.map(|point| grid.area.nearest(point)).collect(),
                    look.colour,
                    0.25,
                );
            }
        };
        let curve = |canvas: &mut Canvas, look: &Look, line: &Line| {
            let path = path(line, |y| y.mean);
            grid.curve(canvas, look, &path, &path);
        };
        grid.panels(room, &self.0, &[&band, &curve])
    }

    fn data(&self, row: DataRow) {
        for (facet, series, line) in numbered(&self.0) {
            for &(x, y) in line {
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
