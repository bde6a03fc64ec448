//! The rectangle inside a plot's axes, and the room around it.

use super::canvas::{Anchor, Canvas, INK, LINE_HEIGHT, Point};
use super::text::{Label, most};

pub(super) const TICK: f64 = 7.0;

/// The room above and below a plot for the labels of its ticks.
pub(super) const TOP_ROOM: f64 = LINE_HEIGHT / 2.0;

pub(super) const BOTTOM_ROOM: f64 = TICK + LINE_HEIGHT + 4.0;

/// The rectangle inside the axes.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub(super) fn draw_frame(self, canvas: &mut Canvas) {
        canvas.path(
            vec![
                (self.left, self.top),
                (self.left, self.bottom),
                (self.right, self.bottom),
            ],
            INK,
            2,
            None,
        );
    }

    pub(super) fn label_below(self, canvas: &mut Canvas, x: f64, label: &Label) {
        canvas.line((x, self.bottom), (x, self.bottom + TICK), INK, 2);
        canvas.text(
            label,
            (x, self.bottom + TICK + 4.0 + label.height() / 2.0),
            Anchor::Middle,
        );
    }

    pub(super) fn label_beside(self, canvas: &mut Canvas, y: f64, label: &Label) {
        canvas.line((self.left - TICK, y), (self.left, y), INK, 2);
        canvas.text(label, (self.left - 2.0 * TICK, y), Anchor::End);
    }

    pub(super) fn nearest(self, (x, y): Point) -> Point {
        (
            x.min(self.right).max(self.left),
            y.min(self.bottom).max(self.top),
        )
    }

    pub(super) fn holds(self, point: Point) -> bool {
        let nearest = self.nearest(point);
        (nearest.0 - point.0).abs() + (nearest.1 - point.1).abs() < 0.5
    }
}

/// The part of a line inside the rectangle from `low` to `high`, after Liang and Barsky.
pub(super) fn clip(from: Point, to: Point, low: Point, high: Point) -> Option<(Point, Point)> {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (start, end, low, high) in [(from.0, to.0, low.0, high.0), (from.1, to.1, low.1, high.1)] {
        if start == end {
            (low..=high).contains(&start).then_some(())?;
            continue;
        }
        let [a, b] = [low, high].map(|edge| (edge - start) / (end - start));
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    let at = |t: f64| {
        if t == 1.0 {
            to
        } else {
            (from.0 + t * (to.0 - from.0), from.1 + t * (to.1 - from.1))
        }
    };
    (enters < leaves).then(|| (at(enters), at(leaves)))
}

/// The room at the left of a plot for these labels.
pub(super) fn left_room<'a>(labels: impl IntoIterator<Item = &'a Label>) -> f64 {
    3.0 * TICK + most(labels, Label::width)
}
