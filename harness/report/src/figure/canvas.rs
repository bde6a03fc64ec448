//! Shapes and text, drawn with plotters. The only file that knows it.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::text::{Label, text_width};

pub(super) const TEXT_SIZE: f64 = 24.0;
pub(super) const LINE_HEIGHT: f64 = 30.0;
pub(super) const MARGIN: f64 = 14.0;
pub(super) const FONT_FAMILY: &str = "DejaVu Sans";

pub(super) type Point = (f64, f64);
pub(super) type Colour = [u8; 3];

pub(super) const INK: Colour = [34, 34, 34];
pub(super) const PAPER: Colour = [255, 255, 255];
pub(super) const GRID: Colour = [225, 225, 225];

/// What shows best on `fill`.
pub(super) fn contrasting([red, green, blue]: Colour) -> Colour {
    let lightness = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    if lightness < 130.0 { PAPER } else { INK }
}

/// Which part of a text stands at its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The middle, reading upwards.
    Upright,
}

#[derive(Clone)]
enum Shape {
    /// With its size, as a share of the usual one.
    Text(String, Anchor, Colour, f64),
    Line(Colour, u32, Option<(u32, u32)>),
    /// With its opacity.
    Fill(Colour, f64),
}

/// A drawing, with y downwards.
#[derive(Clone, Default)]
pub(super) struct Canvas {
    pub width: f64,
    pub height: f64,
    shapes: Vec<(Shape, Vec<Point>)>,
}

/// At most `count` evenly spaced round numbers from `low` to `high`.
pub(super) fn round_numbers(low: f64, high: f64, count: usize) -> Vec<f64> {
    RangedCoordf64::from(low..high).key_points(count)
}

pub(super) fn corners(a: Point, b: Point) -> Vec<Point> {
    vec![a, (b.0, a.1), b, (a.0, b.1)]
}

impl Canvas {
    pub(super) fn new(width: f64, height: f64) -> Self {
        Self {
            width,
            height,
            shapes: Vec::new(),
        }
    }

    /// Draws another canvas with its top left corner at `(x, y)`.
    pub(super) fn paste(&mut self, other: Self, (x, y): Point) {
        let moved = |(shape, points): (Shape, Vec<Point>)| {
            (
                shape,
                points
                    .iter()
                    .map(|point| (point.0 + x, point.1 + y))
                    .collect(),
            )
        };
        self.shapes.extend(other.shapes.into_iter().map(moved));
    }

    /// Writes a label, with the middle of its lines at the point.
    pub(super) fn text(&mut self, label: &Label, (x, y): Point, anchor: Anchor) {
        for (i, line) in label.0.iter().enumerate() {
            let shift = (i as f64 + 0.5) * LINE_HEIGHT - label.height() / 2.0;
            let at = if matches!(anchor, Anchor::Upright) {
                (x + shift, y)
            } else {
                (x, y + shift)
            };
            self.shapes
                .push((Shape::Text(line.clone(), anchor, INK, 1.0), vec![at]));
        }
    }

    /// Writes a value in the middle of a cell, smaller if it must be, and not at all if too small to read.
    pub(super) fn value(&mut self, text: String, at: Point, room: f64, colour: Colour) {
        let size = (room / text_width(&text)).min(1.0);
        if size >= 0.65 {
            self.shapes
                .push((Shape::Text(text, Anchor::Middle, colour, size), vec![at]));
        }
    }

    pub(super) fn line(&mut self, from: Point, to: Point, colour: Colour, width: u32) {
        self.path(vec![from, to], colour, width, None);
    }

    /// A line through `points`, with the lengths of its dashes and gaps if it has any.
    pub(super) fn path(
        &mut self,
        points: Vec<Point>,
        colour: Colour,
        width: u32,
        dashes: Option<(u32, u32)>,
    ) {
        self.shapes
            .push((Shape::Line(colour, width, dashes), points));
    }

    pub(super) fn fill(&mut self, outline: Vec<Point>, colour: Colour, opacity: f64) {
        self.shapes.push((Shape::Fill(colour, opacity), outline));
    }

    pub(super) fn outline(&mut self, mut points: Vec<Point>) {
        points.extend(points.first().copied());
        self.path(points, INK, 1, None);
    }

    /// Each line of text, with its top left and bottom right corners.
    #[cfg(test)]
    pub(super) fn text_boxes(&self) -> Vec<(&str, Point, Point)> {
        let texts = self.shapes.iter().filter_map(|(shape, points)| {
            let Shape::Text(text, anchor, _, size) = shape else {
                return None;
            };
            let ((x, y), width, half) = (points[0], size * text_width(text), TEXT_SIZE / 2.0);
            let (left, top, right, bottom) = match anchor {
                Anchor::Start => (0.0, -half, width, half),
                Anchor::Middle => (-width / 2.0, -half, width / 2.0, half),
                Anchor::End => (-width, -half, 0.0, half),
                Anchor::Upright => (-half, -width / 2.0, half, width / 2.0),
            };
            Some((text.as_str(), (x + left, y + top), (x + right, y + bottom)))
        });
        texts.collect()
    }

    pub(super) fn svg(&self) -> String {
        let mut svg = String::new();
        let size = (self.width as u32, self.height.ceil() as u32);
        self.paint(SVGBackend::with_string(&mut svg, size))
            .expect("writing to a string does not fail");
        svg
    }

    fn paint(&self, backend: SVGBackend) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let rgb = |&[r, g, b]: &Colour| RGBColor(r, g, b);
        let area = backend.into_drawing_area();
        area.fill(&WHITE)?;
        for (shape, points) in &self.shapes {
            let points: Vec<_> = points
                .iter()
                .map(|(x, y)| (x.round() as i32, y.round() as i32))
                .collect();
            match shape {
                Shape::Text(text, anchor, colour, size) => {
                    let (side, turn) = match anchor {
                        Anchor::Start => (HPos::Left, FontTransform::None),
                        Anchor::Middle => (HPos::Center, FontTransform::None),
                        Anchor::End => (HPos::Right, FontTransform::None),
                        Anchor::Upright => (HPos::Center, FontTransform::Rotate270),
                    };
                    // The SVG backend divides font sizes by 1.24.
                    let font = (FONT_FAMILY, size * TEXT_SIZE * 1.24)
                        .into_font()
                        .transform(turn);
                    let style = font.color(&rgb(colour)).pos(Pos::new(side, VPos::Center));
                    area.draw_text(text, &style, points[0])?;
                }
                Shape::Line(colour, width, None) => {
                    area.draw(&PathElement::new(points, rgb(colour).stroke_width(*width)))?
                }
                Shape::Line(colour, width, Some((dash, gap))) => area.draw(
                    &DashedPathElement::new(points, *dash, *gap, rgb(colour).stroke_width(*width)),
                )?,
                Shape::Fill(colour, opacity) => {
                    area.draw(&Polygon::new(points, rgb(colour).mix(*opacity).filled()))?
                }
            }
        }
        area.present()
    }
}
