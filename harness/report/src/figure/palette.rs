//! How series look. Each differs in pattern as well as in colour, so that it reads in greyscale.

use std::collections::HashMap;
use std::f64::consts::TAU;

use super::Plot;
use super::canvas::{Canvas, Colour, Point, contrasting, corners};
use crate::source::key_label;

/// The colours of Okabe and Ito, which the colour-blind can tell apart, and a grey.
const COLOURS: [Colour; 8] = [
    [0, 114, 178],
    [230, 159, 0],
    [0, 158, 115],
    [204, 121, 167],
    [86, 180, 233],
    [213, 94, 0],
    [200, 188, 26],
    [120, 120, 120],
];
const DASHES: [Option<(u32, u32)>; 5] = [
    None,
    Some((18, 8)),
    Some((5, 6)),
    Some((34, 10)),
    Some((11, 13)),
];
/// The slopes of the strokes across a filled shape, as steps in x and y.
const HATCHES: [&[Point]; 7] = [
    &[],
    &[(1.0, -1.0)],
    &[(1.0, 1.0)],
    &[(1.0, 1.0), (1.0, -1.0)],
    &[(1.0, 0.0)],
    &[(0.0, 1.0)],
    &[(1.0, 0.0), (0.0, 1.0)],
];
const HATCH_GAP: f64 = 12.0;
/// A marker's corners, its turn, and the radius of every second corner.
const MARKERS: [(u32, f64, f64); 7] = [
    (16, 0.0, 1.0),
    (4, 0.125, 1.0),
    (3, 0.75, 1.0),
    (4, 0.0, 1.0),
    (3, 0.25, 1.0),
    (10, 0.75, 0.45),
    (8, 0.125, 0.4),
];

/// A place for the name of each series, the same in every figure.
pub(crate) struct Palette(HashMap<String, usize>);

impl Palette {
    /// Each name takes the first place that no series in one of its figures has.
    pub(crate) fn new<'a>(plots: impl Iterator<Item = &'a Plot>) -> Self {
        let figures: Vec<Vec<_>> = plots
            .map(|plot| plot.series.iter().map(|key| key_label(key)).collect())
            .collect();
        let mut places = HashMap::new();
        for name in figures.iter().flatten() {
            let neighbours = figures
                .iter()
                .filter(|names| names.contains(name))
                .flatten();
            let taken: Vec<_> = neighbours
                .filter_map(|other| places.get(other).copied())
                .collect();
            let free = (0..)
                .find(|place| !taken.contains(place))
                .unwrap_or_default();
            places.entry(name.clone()).or_insert(free);
        }
        Self(places)
    }

    pub(super) fn looks(&self, plot: &Plot) -> Vec<Look> {
        let style = &plot.spec.style;
        let mut order: Vec<_> = (0..plot.series.len()).collect();
        order.sort_by_key(|&i| style.rank(&plot.series[i]));
        let look = |series: usize| {
            let name = key_label(&plot.series[series]);
            let place = self.0.get(&name).copied().unwrap_or(series);
            let colour = style
                .colours
                .get(&name)
                .map_or(COLOURS[place % COLOURS.len()], |hex| hex.0);
            Look {
                series,
                name: style.label(&plot.series[series]),
                colour,
                place,
                radius: style.marker_radius(),
            }
        };
        order.into_iter().map(look).collect()
    }
}

pub(super) struct Look {
    /// Its position among the figure's series before they were ordered.
    pub series: usize,
    pub name: String,
    pub colour: Colour,
    place: usize,
    radius: f64,
}

impl Look {
    pub(super) fn curve(&self, canvas: &mut Canvas, points: Vec<Point>) {
        canvas.path(points, self.colour, 4, DASHES[self.place % DASHES.len()]);
    }

    pub(super) fn marker(&self, canvas: &mut Canvas, (x, y): Point) {
        let (count, turn, inner) = MARKERS[self.place % MARKERS.len()];
        // Shapes with few corners look smaller than a circle of their radius.
        let radius = self.radius * if count == 16 { 1.0 } else { 1.3 };
        let corner = |i: u32| {
            let (sin, cos) = (TAU * (turn + f64::from(i) / f64::from(count))).sin_cos();
            let radius = if i % 2 == 1 { radius * inner } else { radius };
            (x + radius * cos, y + radius * sin)
        };
        let outline: Vec<_> = (0..count).map(corner).collect();
        canvas.fill(outline.clone(), self.colour, 1.0);
        canvas.outline(outline);
    }

    /// A filled and hatched rectangle.
    pub(super) fn block(&self, canvas: &mut Canvas, a: Point, b: Point) {
        canvas.fill(corners(a, b), self.colour, 1.0);
        let (low, high) = ((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1)));
        let (centre, reach) = (
            ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0),
            (high.0 - low.0) + (high.1 - low.1),
        );
        let count = (reach / HATCH_GAP) as i32;
        for &(dx, dy) in HATCHES[self.place % HATCHES.len()] {
            let gap = HATCH_GAP / dx.hypot(dy);
            for i in -count..=count {
                let through = (
                    centre.0 - f64::from(i) * gap * dy,
                    centre.1 + f64::from(i) * gap * dx,
                );
                let end =
                    |side: f64| (through.0 + side * reach * dx, through.1 + side * reach * dy);
                if let Some((from, to)) = super::area::clip(end(-1.0), end(1.0), low, high) {
                    canvas.line(from, to, contrasting(self.colour), 2);
                }
            }
        }
        canvas.outline(corners(a, b));
    }
}
