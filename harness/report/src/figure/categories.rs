//! What bar and box plots share: a slot for each category and series. Where the labels do not
//! fit side by side, the plot lies on its side.

use indexmap::IndexMap;
use reprise_document::Problem;

use super::axis::{Area, Axis, BOTTOM_ROOM, left_room};
use super::canvas::{Canvas, Colour, LINE_HEIGHT, MARGIN, Point, WIDTH, shorten, text_width};
use super::legend::Legend;
use super::{Axes, FigureSpec};
use crate::source::{Key, Selection, Source, key_label};

const MAX_MARKS: usize = 600;
const UPRIGHT_HEIGHT: f64 = 520.0;
const THINNEST: f64 = 20.0;
const THICKEST: f64 = 130.0;

/// For each category, a mark for each series that has one.
pub(super) struct Categories<T>(IndexMap<Key, Vec<Option<T>>>);

/// The place of one mark.
pub(super) struct Slot<'a> {
    pub colour: Colour,
    axis: &'a Axis,
    area: Area,
    upright: bool,
    centre: f64,
    thickness: f64,
}

impl Slot<'_> {
    /// The point at `value`, and from -1 to 1 `across` the slot.
    pub(super) fn at(&self, value: f64, across: f64) -> Point {
        let side = self.centre + across * self.thickness / 2.0;
        if self.upright {
            (side, self.axis.y(self.area, value))
        } else {
            (self.axis.x(self.area, value), side)
        }
    }
}

impl<T> Categories<T> {
    /// Splits each of the `series` by `x`, and makes a mark of each part.
    pub(super) fn new(
        spec: &FigureSpec,
        source: Source,
        everything: &Selection,
        series: &[Selection],
        mark: impl Fn(&Selection) -> Option<T>,
    ) -> Result<Self, Problem> {
        let x = source.fields(&spec.x, "x")?;
        let keys = source.split(everything, &x);
        if keys.len() * series.len() > MAX_MARKS {
            let message = format!(
                "{} bars or boxes are over the limit of {MAX_MARKS}; narrow them with `where`",
                keys.len() * series.len()
            );
            return Err(Problem::new(&["x"], message));
        }
        let no_marks = || series.iter().map(|_| None).collect::<Vec<_>>();
        let mut marks: IndexMap<_, _> =
            keys.into_iter().map(|(key, _)| (key, no_marks())).collect();
        for (i, selection) in series.iter().enumerate() {
            for (key, part) in source.split(selection, &x) {
                marks.entry(key).or_insert_with(no_marks)[i] = mark(&part);
            }
        }
        Ok(Self(marks))
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = &T> {
        self.0.values().flatten().flatten()
    }

    pub(super) fn draw(
        &self,
        axis: &Axis,
        axes: &Axes,
        legend: &Legend,
        draw_mark: impl Fn(&mut Canvas, &Slot, &T),
    ) -> Canvas {
        let labels: Vec<_> = self
            .0
            .keys()
            .map(|key| shorten(&key_label(key), WIDTH / 2.0))
            .collect();
        let (count, series) = (
            labels.len().max(1) as f64,
            legend.series.len().max(1) as f64,
        );
        let top = legend.bottom();
        let standing = Area {
            left: axis.left_edge(),
            top,
            right: WIDTH - MARGIN,
            bottom: top + UPRIGHT_HEIGHT,
        };
        let room = (standing.right - standing.left) / count;
        let upright = room >= THINNEST * series
            && labels
                .iter()
                .all(|label| text_width(label) + MARGIN <= room);
        let (area, start, band) = if upright {
            (standing, standing.left, room)
        } else {
            let band = (THINNEST * series + MARGIN)
                .max(LINE_HEIGHT)
                .max(UPRIGHT_HEIGHT / 2.0 / count);
            let area = Area {
                left: left_room(labels.iter()),
                top,
                right: axis.right_edge(),
                bottom: top + band * count,
            };
            (area, top, band)
        };

        let mut canvas = Canvas::new(area.bottom + BOTTOM_ROOM);
        legend.draw(&mut canvas);
        if upright {
            axis.draw_vertical(&mut canvas, area)
        } else {
            axis.draw_horizontal(&mut canvas, area)
        }
        let thickness = (0.76 * band / series).min(THICKEST);
        for (i, (label, marks)) in labels.iter().zip(self.0.values()).enumerate() {
            let middle = start + (i as f64 + 0.5) * band;
            if upright {
                area.label_below(&mut canvas, middle, label)
            } else {
                area.label_beside(&mut canvas, middle, label)
            }
            for (j, (mark, style)) in marks.iter().zip(legend.series).enumerate() {
                let centre = middle + (j as f64 - (series - 1.0) / 2.0) * thickness;
                if let Some(mark) = mark {
                    draw_mark(
                        &mut canvas,
                        &Slot {
                            colour: style.colour,
                            axis,
                            area,
                            upright,
                            centre,
                            thickness,
                        },
                        mark,
                    );
                }
            }
        }
        let (below, beside) = if upright {
            (&axes.x_title, &axes.y_title)
        } else {
            (&axes.y_title, &axes.x_title)
        };
        area.draw_frame(&mut canvas, below, beside);
        canvas
    }
}
