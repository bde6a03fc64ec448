//! A grid of cells, each as dark as its value is high.

use indexmap::IndexMap;
use reprise_document::Problem;
use reprise_frame::Cell;

use super::area::{Area, BOTTOM_ROOM, TICK, left_room};
use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Colour, MARGIN, contrasting, corners};
use super::groups::{Groups, numbered};
use super::text::{Label, fits_in_words, most};
use super::{DataRow, Marks, Panels, Room};
use crate::aggregate::Aggregate;
use crate::measure::Measure;
use crate::number::Format;
use crate::source::{Data, Key, key_label};

const MAX_SIDE: usize = 100;
/// From light to dark without a turn, so that the order survives in greyscale.
const RAMP: [Colour; 3] = [[255, 250, 205], [70, 170, 190], [8, 29, 88]];

pub(super) struct Heatmap {
    columns: Vec<Key>,
    rows: Vec<Key>,
    /// By facet, for its one series, by row and then column.
    values: Vec<Vec<Vec<Option<f64>>>>,
    title: String,
}

fn shade(share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * 2.0;
    let (from, to) = (RAMP[place.floor() as usize], RAMP[place.ceil() as usize]);
    [0, 1, 2].map(|i| {
        (f64::from(from[i]) + (f64::from(to[i]) - f64::from(from[i])) * place.fract()) as u8
    })
}

impl Heatmap {
    pub(super) fn new(groups: &Groups, data: &Data) -> Result<Self, Problem> {
        let (spec, source) = (groups.spec, groups.source);
        let (columns, rows) = (
            groups.categories(&spec.x, "x", MAX_SIDE)?,
            groups.categories(&spec.y, "y", MAX_SIDE)?,
        );
        let how = spec.aggregate.unwrap_or(if spec.value.is_some() {
            Aggregate::Mean
        } else {
            Aggregate::Count
        });
        let measure = Measure::aggregate(
            source,
            how,
            spec.value.as_deref().unwrap_or("trial"),
            "value",
        )?;
        let fields = [source.fields(&spec.y, "y")?, source.fields(&spec.x, "x")?].concat();
        let values = groups.each(|part| {
            let cells: IndexMap<_, _> = source.split(&part.rows, &fields).into_iter().collect();
            let keys = rows.iter().flat_map(|row| {
                columns
                    .iter()
                    .map(move |column| [&row[..], column].concat())
            });
            Ok(keys.map(|key| measure.of(cells.get(&key)?)).collect())
        })?;
        let title = spec.value.as_ref().map_or("count".to_owned(), |name| {
            format!("{} {}", how.name(), data.label(name))
        });
        Ok(Self {
            columns,
            rows,
            values,
            title: spec.style.legend_title.clone().unwrap_or(title),
        })
    }

    /// A bar with the scale of the colours.
    fn key(&self, scale: &Axis, width: f64) -> Canvas {
        const SLICES: u32 = 60;
        let title = Label::new(&self.title, width);
        let right = scale.right_edge(width);
        let area = Area {
            left: width - right,
            top: title.height(),
            right,
            bottom: title.height() + 20.0,
        };
        let mut canvas = Canvas::new(width, area.bottom + BOTTOM_ROOM);
        canvas.text(&title, (width / 2.0, title.height() / 2.0), Anchor::Middle);
        scale.draw_horizontal(&mut canvas, area);
        for share in (0..SLICES).map(|i| f64::from(i) / f64::from(SLICES)) {
            let x = area.left + share * (area.right - area.left);
            canvas.fill(
                corners((x, area.top), (area.right, area.bottom)),
                shade(share),
                1.0,
            );
        }
        canvas
    }
}

impl Marks for Heatmap {
    fn draw(&self, room: &Room) -> Panels {
        let (spec, all) = (
            room.spec,
            self.values.iter().flatten().flatten().flatten().copied(),
        );
        let scale = Axis::tight(all.clone(), spec.log_y).limited(spec.y_limits);
        let format = Format::fitting(all, false);
        let beside: Vec<_> = self
            .rows
            .iter()
            .map(|key| Label::new(&spec.style.label(key), 0.4 * room.width))
            .collect();
        let left = left_room(&beside);
        let cell_width = (room.width - MARGIN - left) / self.columns.len().max(1) as f64;
        let cell_height = (most(&beside, Label::height) + 6.0)
            .max((room.height / self.rows.len().max(1) as f64).min(70.0));
        let area = Area {
            left,
            top: 4.0,
            right: room.width - MARGIN,
            bottom: 4.0 + cell_height * self.rows.len() as f64,
        };
        let names: Vec<_> = self
            .columns
            .iter()
            .map(|key| spec.style.label(key))
            .collect();
        let level = names
            .iter()
            .all(|name| fits_in_words(name, cell_width - MARGIN));
        let below: Vec<_> = names
            .iter()
            .map(|name| Label::new(name, if level { cell_width - MARGIN } else { 420.0 }))
            .collect();
        // Where not even upright labels fit, only every few columns get one.
        let thickest = most(&below, Label::height);
        let stride = if level {
            1
        } else {
            (thickest / cell_width).ceil().max(1.0) as usize
        };
        let depth = 2.0 * TICK
            + if level {
                thickest
            } else {
                most(&below, Label::width)
            };
        let panel = |values: &Vec<Vec<Option<f64>>>| {
            let mut canvas = Canvas::new(room.width, area.bottom + depth);
            let centre = |row: usize, column: usize| {
                (
                    left + (column as f64 + 0.5) * cell_width,
                    area.top + (row as f64 + 0.5) * cell_height,
                )
            };
            for (i, value) in values
                .iter()
                .flatten()
                .enumerate()
                .filter_map(|(i, value)| Some((i, (*value)?)))
            {
                let ((x, y), fill) = (
                    centre(i / self.columns.len(), i % self.columns.len()),
                    shade(scale.share(value)),
                );
                let (across, down) = (cell_width / 2.0 - 0.5, cell_height / 2.0 - 0.5);
                canvas.fill(
                    corners((x - across, y - down), (x + across, y + down)),
                    fill,
                    1.0,
                );
                let text = if value.abs() < 1e5 {
                    format.number(value)
                } else {
                    format!("{value:.1e}")
                };
                canvas.value(text, (x, y), cell_width - 6.0, contrasting(fill));
            }
            for (row, label) in beside.iter().enumerate() {
                area.label_beside(&mut canvas, centre(row, 0).1, label);
            }
            for (column, label) in below.iter().enumerate().skip(stride / 2).step_by(stride) {
                let x = centre(0, column).0;
                if level {
                    area.label_below(&mut canvas, x, label);
                } else if x + label.height() / 2.0 <= room.width {
                    area.label_below(&mut canvas, x, &Label::default());
                    canvas.text(
                        label,
                        (x, area.bottom + 2.0 * TICK + label.width() / 2.0),
                        Anchor::Upright,
                    );
                }
            }
            canvas
        };
        let key = self.key(&scale, (spec.style.width() - 2.0 * MARGIN).min(560.0));
        Panels {
            canvases: self.values.iter().map(panel).collect(),
            lie_on_side: false,
            left,
            key: Some(key),
        }
    }

    fn data(&self, row: DataRow) {
        let label = |key: &Key| Cell::from(key_label(key).as_str());
        for (facet, series, values) in numbered(&self.values) {
            for (i, &value) in values.iter().enumerate() {
                let (x, y) = (
                    &self.columns[i % self.columns.len()],
                    &self.rows[i / self.columns.len()],
                );
                row(
                    facet,
                    series,
                    &[("x", label(x)), ("y", label(y)), ("value", value.into())],
                );
            }
        }
    }
}
