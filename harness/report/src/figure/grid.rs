//! The plots of a figure with two numeric axes.

use super::area::{Area, BOTTOM_ROOM, TOP_ROOM, clip};
use super::axis::Axis;
use super::canvas::{Canvas, Point};
use super::palette::Look;
use super::{Panels, Room};

/// About how far apart a curve's markers stand.
const MARKER_GAP: f64 = 150.0;

/// Draws one series.
type Layer<'a, T> = &'a dyn Fn(&mut Canvas, &Look, &T);

pub(super) struct Grid {
    pub x: Axis,
    pub y: Axis,
    pub area: Area,
}

impl Grid {
    /// Axes that hold all the `points`, unless the figure has limits.
    pub(super) fn new(room: &Room, points: impl Iterator<Item = Point> + Clone) -> Self {
        let spec = room.spec;
        let x = Axis::tight(points.clone().map(|point| point.0), spec.log_x).limited(spec.x_limits);
        let y = Axis::tight(points.map(|point| point.1), spec.log_y).limited(spec.y_limits);
        let area = Area {
            left: y.left_edge(),
            top: TOP_ROOM,
            right: x.right_edge(room.width),
            bottom: TOP_ROOM + room.height,
        };
        Self { x, y, area }
    }

    pub(super) fn at(&self, (x, y): Point) -> Point {
        (self.x.x(self.area, x), self.y.y(self.area, y))
    }

    /// A plot for each facet, with one layer after another for all its series.
    pub(super) fn panels<T>(&self, room: &Room, marks: &[Vec<T>], layers: &[Layer<T>]) -> Panels {
        let panel = |marks: &Vec<T>| {
            let mut canvas = Canvas::new(room.width, self.area.bottom + BOTTOM_ROOM);
            self.x.draw_horizontal(&mut canvas, self.area);
            self.y.draw_vertical(&mut canvas, self.area);
            self.area.draw_frame(&mut canvas);
            for draw in layers {
                room.looks
                    .iter()
                    .for_each(|look| draw(&mut canvas, look, &marks[look.series]));
            }
            canvas
        };
        Panels {
            canvases: marks.iter().map(panel).collect(),
            left: self.area.left,
            ..Panels::default()
        }
    }

    /// Draws the parts of a path that lie inside the axes, and markers on some of the `knots`.
    pub(super) fn curve(&self, canvas: &mut Canvas, look: &Look, path: &[Point], knots: &[Point]) {
        let Area {
            left,
            top,
            right,
            bottom,
        } = self.area;
        let mut parts: Vec<Vec<Point>> = Vec::new();
        for (from, to) in path.windows(2).filter_map(|ends| {
            clip(
                ends[0],
                ends[1],
                (left - 0.5, top - 0.5),
                (right + 0.5, bottom + 0.5),
            )
        }) {
            match parts.last_mut() {
                Some(part) if part.last() == Some(&from) => part.push(to),
                _ => parts.push(vec![from, to]),
            }
        }
        parts.into_iter().for_each(|part| look.curve(canvas, part));
        let knots: Vec<_> = knots
            .iter()
            .filter(|&&knot| self.area.holds(knot))
            .collect();
        let is_sparse = knots.len() as f64 <= 6.0 * (right - left) / MARKER_GAP;
        // Series start at different places, so that their markers do not hide each other.
        let mut next = left + MARKER_GAP * (0.15 + 0.37 * look.series as f64).fract();
        for &knot in knots {
            if is_sparse || knot.0 >= next {
                look.marker(canvas, knot);
                next = knot.0 + MARKER_GAP;
            }
        }
    }
}
