//! A marker for each row.

use foldhash::{HashSet, HashSetExt};
use reprise_document::Problem;

use super::canvas::{Canvas, Point};
use super::grid::Grid;
use super::groups::{Groups, numbered};
use super::palette::Look;
use super::{DataRow, Marks, Panels, Room};

/// In all the figure. Beyond it, markers that nearly cover each other are drawn once.
const MAX_MARKERS: usize = 8000;

pub(super) struct Points(Vec<Vec<Vec<Point>>>);

impl Points {
    pub(super) fn new(groups: &Groups) -> Result<Self, Problem> {
        let (source, x) = (groups.source, groups.x()?);
        let points = groups.each(|part| {
            let y = groups.y(part)?;
            Ok(part
                .rows
                .rows
                .iter()
                .filter_map(|&row| source.number(x, row).zip(source.number(y, row)))
                .collect())
        });
        points.map(Self)
    }
}

impl Marks for Points {
    fn draw(&self, room: &Room) -> Panels {
        let grid = Grid::new(room, self.0.iter().flatten().flatten().copied());
        let most = (MAX_MARKERS / numbered(&self.0).count().max(1)).max(100);
        let markers = |canvas: &mut Canvas, look: &Look, points: &Vec<Point>| {
            let mut places: Vec<_> = points
                .iter()
                .map(|&point| grid.at(point))
                .filter(|&at| grid.area.holds(at))
                .collect();
            let mut cell = 1.0;
            while cell == 1.0 || places.len() > most {
                let mut taken = HashSet::new();
                places.retain(|(x, y)| taken.insert(((x / cell) as i32, (y / cell) as i32)));
                cell *= 1.5;
            }
            places.into_iter().for_each(|at| look.marker(canvas, at));
        };
        grid.panels(room, &self.0, &[&markers])
    }

    fn data(&self, row: DataRow) {
        rows_of_points(&self.0, row);
    }
}

pub(super) fn rows_of_points(points: &[Vec<Vec<Point>>], row: DataRow) {
    for (facet, series, points) in numbered(points) {
        points
            .iter()
            .for_each(|&(x, y)| row(facet, series, &[("x", x.into()), ("y", y.into())]));
    }
}
