//! What bar and box plots share: a slot for each category and series. Where the labels do not
//! fit side by side, the plot lies on its side.

use indexmap::IndexMap;
use reprise_document::Problem;
use reprise_frame::Cell;

use super::area::{Area, BOTTOM_ROOM, TICK, TOP_ROOM, left_room};
use super::axis::Axis;
use super::canvas::{Canvas, MARGIN, Point};
use super::groups::{Groups, Part, numbered};
use super::palette::Look;
use super::text::{Label, fits_in_words, most};
use super::{DataRow, Marks, Panels, Room};
use crate::source::{Key, Selection, key_label};

const MAX_MARKS: usize = 600;
const THINNEST: f64 = 20.0;
const THICKEST: f64 = 130.0;

/// A bar or a box.
pub(super) trait Mark {
    /// The values that the axis must hold.
    fn extent(&self) -> Vec<f64>;
    fn draw(&self, canvas: &mut Canvas, slot: &Slot);
    fn values(&self) -> Vec<(&'static str, Cell)>;
}

pub(super) struct Categories<T> {
    keys: Vec<Key>,
    /// By facet, series and category.
    marks: Vec<Vec<Vec<Option<T>>>>,
}

/// The place of one mark.
pub(super) struct Slot<'a> {
    pub look: &'a Look,
    axis: &'a Axis,
    area: Area,
    upright: bool,
    centre: f64,
    thickness: f64,
}

impl Slot<'_> {
    /// The point at `value` or at the limit that it passes, and from -1 to 1 `across` the slot.
    pub(super) fn at(&self, value: f64, across: f64) -> Point {
        self.area.nearest(self.unbounded(value, across))
    }

    pub(super) fn shows(&self, value: f64) -> bool {
        self.area.holds(self.unbounded(value, 0.0))
    }

    fn unbounded(&self, value: f64, across: f64) -> Point {
        let side = self.centre + across * self.thickness / 2.0;
        if self.upright {
            (side, self.axis.y(self.area, value))
        } else {
            (self.axis.x(self.area, value), side)
        }
    }
}

impl<T> Categories<T> {
    /// Splits each series by `x`. `marker` looks up a column, and gives what makes a mark of some rows.
    pub(super) fn new<M: Fn(&Selection) -> Option<T>>(
        groups: &Groups,
        marker: impl Fn(Option<&str>) -> Result<M, Problem>,
    ) -> Result<Self, Problem> {
        let spec = groups.spec;
        if spec.columns_are_categories() {
            let marks = |part: &Part| {
                spec.y
                    .iter()
                    .map(|name| Ok(marker(Some(name))?(&part.rows)))
                    .collect()
            };
            return Ok(Self {
                keys: spec
                    .y
                    .iter()
                    .map(|name| vec![name.as_str().into()])
                    .collect(),
                marks: groups.each(marks)?,
            });
        }
        let keys = groups.categories(&spec.x, "x", MAX_MARKS / groups.series.len().max(1))?;
        let x = groups.source.fields(&spec.x, "x")?;
        let marks = groups.each(|part| {
            let (mark, split) = (
                marker(part.y)?,
                IndexMap::<_, _>::from_iter(groups.source.split(&part.rows, &x)),
            );
            Ok(keys
                .iter()
                .map(|key| mark(split.get(key).filter(|rows| !rows.trials.is_empty())?))
                .collect())
        })?;
        Ok(Self { keys, marks })
    }
}

impl<T: Mark> Marks for Categories<T> {
    fn draw(&self, room: &Room) -> Panels {
        let values = self
            .marks
            .iter()
            .flatten()
            .flatten()
            .flatten()
            .flat_map(T::extent);
        let axis = Axis::new(values, room.spec.log_y).limited(room.spec.y_limits);
        let names: Vec<_> = self
            .keys
            .iter()
            .map(|key| room.spec.style.label(key))
            .collect();
        let (count, series) = (names.len().max(1) as f64, room.looks.len().max(1) as f64);
        let mut area = Area {
            left: axis.left_edge(),
            top: TOP_ROOM,
            right: room.width - MARGIN,
            bottom: TOP_ROOM + room.height,
        };
        let mut band = (area.right - area.left) / count;
        let upright = band >= THINNEST * series
            && names.iter().all(|name| fits_in_words(name, band - MARGIN));
        let label_room = if upright {
            band - MARGIN
        } else {
            0.45 * room.width
        };
        let labels: Vec<_> = names
            .iter()
            .map(|name| Label::new(name, label_room))
            .collect();
        let mut below = TICK + 4.0 + most(&labels, Label::height);
        if !upright {
            band = (THINNEST * series + MARGIN)
                .max(most(&labels, Label::height) + 6.0)
                .max(room.height / 2.0 / count);
            area = Area {
                left: left_room(&labels),
                right: axis.right_edge(room.width),
                bottom: TOP_ROOM + band * count,
                ..area
            };
            below = BOTTOM_ROOM;
        }
        let thickness = (0.76 * band / series).min(THICKEST);
        let panel = |marks: &Vec<Vec<Option<T>>>| {
            let mut canvas = Canvas::new(room.width, area.bottom + below.max(MARGIN));
            let draw_axis = if upright {
                Axis::draw_vertical
            } else {
                Axis::draw_horizontal
            };
            draw_axis(&axis, &mut canvas, area);
            for (i, label) in labels.iter().enumerate() {
                let middle = (i as f64 + 0.5) * band + if upright { area.left } else { area.top };
                let draw_label = if upright {
                    Area::label_below
                } else {
                    Area::label_beside
                };
                draw_label(area, &mut canvas, middle, label);
                for (j, look) in room.looks.iter().enumerate() {
                    let centre = middle + (j as f64 - (series - 1.0) / 2.0) * thickness;
                    if let Some(mark) = &marks[look.series][i] {
                        mark.draw(
                            &mut canvas,
                            &Slot {
                                look,
                                axis: &axis,
                                area,
                                upright,
                                centre,
                                thickness,
                            },
                        );
                    }
                }
            }
            area.draw_frame(&mut canvas);
            canvas
        };
        Panels {
            canvases: self.marks.iter().map(panel).collect(),
            lie_on_side: !upright,
            left: area.left,
            key: None,
        }
    }

    fn data(&self, row: DataRow) {
        for (facet, series, marks) in numbered(&self.marks) {
            for (key, mark) in self
                .keys
                .iter()
                .zip(marks)
                .filter_map(|(key, mark)| Some((key, mark.as_ref()?)))
            {
                row(
                    facet,
                    series,
                    &[vec![("x", key_label(key).as_str().into())], mark.values()].concat(),
                );
            }
        }
    }
}
