//! Shapes and measured text, drawn with plotters. The only file that knows it.

use std::sync::LazyLock;

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Seven inches, the width of two columns of a paper.
pub(super) const WIDTH: f64 = 1344.0;
pub(super) const UNITS_PER_INCH: f32 = 192.0;
/// Nine points.
pub(super) const TEXT_SIZE: f64 = 24.0;
pub(super) const LINE_HEIGHT: f64 = 34.0;
pub(super) const MARGIN: f64 = 14.0;
pub(super) const FONT_FAMILY: &str = "DejaVu Sans";

pub(super) type Point = (f64, f64);
pub(super) type Colour = [u8; 3];

pub(super) const INK: Colour = [34, 34, 34];
pub(super) const GRID: Colour = [225, 225, 225];

/// Which part of a text stands at its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The middle, reading upwards.
    Upright,
}

enum Shape {
    Text(String, Point, Anchor),
    Line(Vec<Point>, Colour, u32, Option<(u32, u32)>),
    Rectangle(Point, Point, Colour),
    Ring(Point),
    Band(Vec<Point>, Colour),
}

/// A figure being drawn, with y downwards.
pub(super) struct Canvas {
    height: f64,
    shapes: Vec<Shape>,
}

/// The width of `text` in the embedded font.
pub(super) fn text_width(text: &str) -> f64 {
    static FACE: LazyLock<ttf_parser::Face> = LazyLock::new(|| {
        ttf_parser::Face::parse(dejavu::sans::regular(), 0).expect("the embedded font is valid")
    });
    let advance = |c| {
        FACE.glyph_hor_advance(FACE.glyph_index(c).unwrap_or_default())
            .map_or(0.0, f64::from)
    };
    text.chars().map(advance).sum::<f64>() * TEXT_SIZE / f64::from(FACE.units_per_em())
}

/// `text`, with its middle left out if it is wider than `room`.
pub(super) fn shorten(text: &str, room: f64) -> String {
    if text_width(text) <= room {
        return text.to_owned();
    }
    let all: Vec<char> = text.chars().collect();
    let keeping = |n: usize| {
        all[..n]
            .iter()
            .chain(&['…'])
            .chain(&all[all.len() - n..])
            .collect::<String>()
    };
    let mut attempts = (0..=(all.len() / 2).min(100)).rev().map(keeping);
    attempts
        .find(|attempt| text_width(attempt) <= room)
        .unwrap_or_default()
}

/// At most `count` evenly spaced round numbers from `low` to `high`.
pub(super) fn round_numbers(low: f64, high: f64, count: usize) -> Vec<f64> {
    RangedCoordf64::from(low..high).key_points(count)
}

impl Canvas {
    pub(super) fn new(height: f64) -> Self {
        Self {
            height,
            shapes: Vec::new(),
        }
    }

    /// Writes a line of text, centred on `at` vertically.
    pub(super) fn text(&mut self, text: &str, at: Point, anchor: Anchor) {
        let forbidden_in_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        self.shapes
            .push(Shape::Text(text.replace(forbidden_in_xml, " "), at, anchor));
    }

    pub(super) fn line(&mut self, from: Point, to: Point, colour: Colour, width: u32) {
        self.shapes
            .push(Shape::Line(vec![from, to], colour, width, None));
    }

    /// A thick line through `points`, with the lengths of its dashes and gaps if it has any.
    pub(super) fn curve(&mut self, points: Vec<Point>, colour: Colour, dashes: Option<(u32, u32)>) {
        self.shapes.push(Shape::Line(points, colour, 5, dashes));
    }

    /// A filled rectangle with an outline.
    pub(super) fn rectangle(&mut self, a: Point, b: Point, fill: Colour) {
        let corners = ((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1)));
        self.shapes
            .push(Shape::Rectangle(corners.0, corners.1, fill));
    }

    /// An area through which what lies below shows.
    pub(super) fn band(&mut self, outline: Vec<Point>, colour: Colour) {
        self.shapes.push(Shape::Band(outline, colour));
    }

    pub(super) fn ring(&mut self, centre: Point) {
        self.shapes.push(Shape::Ring(centre));
    }

    pub(super) fn svg(&self) -> String {
        let mut svg = String::new();
        let size = (WIDTH as u32, self.height.ceil() as u32);
        self.paint(SVGBackend::with_string(&mut svg, size))
            .expect("writing to a string does not fail");
        svg
    }

    fn paint(&self, backend: SVGBackend) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let at = |&(x, y): &Point| (x.round() as i32, y.round() as i32);
        let rgb = |&[r, g, b]: &Colour| RGBColor(r, g, b);
        let area = backend.into_drawing_area();
        area.fill(&WHITE)?;
        for shape in &self.shapes {
            match shape {
                Shape::Text(text, point, anchor) => {
                    let (side, turn) = match anchor {
                        Anchor::Start => (HPos::Left, FontTransform::None),
                        Anchor::Middle => (HPos::Center, FontTransform::None),
                        Anchor::End => (HPos::Right, FontTransform::None),
                        Anchor::Upright => (HPos::Center, FontTransform::Rotate270),
                    };
                    // The SVG backend divides font sizes by 1.24.
                    let font = (FONT_FAMILY, TEXT_SIZE * 1.24).into_font().transform(turn);
                    let style = font.color(&rgb(&INK)).pos(Pos::new(side, VPos::Center));
                    area.draw_text(text, &style, at(point))?;
                }
                Shape::Line(points, colour, width, dashes) => {
                    let points: Vec<_> = points.iter().map(at).collect();
                    let style = rgb(colour).stroke_width(*width);
                    match *dashes {
                        Some((dash, gap)) => {
                            area.draw(&DashedPathElement::new(points, dash, gap, style))?
                        }
                        None => area.draw(&PathElement::new(points, style))?,
                    }
                }
                Shape::Rectangle(a, b, fill) => {
                    area.draw(&Rectangle::new([at(a), at(b)], rgb(fill).filled()))?;
                    area.draw(&Rectangle::new([at(a), at(b)], rgb(&INK).stroke_width(1)))?;
                }
                Shape::Band(outline, colour) => {
                    let outline: Vec<_> = outline.iter().map(at).collect();
                    area.draw(&Polygon::new(outline, rgb(colour).mix(0.25).filled()))?
                }
                Shape::Ring(centre) => {
                    area.draw(&Circle::new(at(centre), 4, rgb(&INK).stroke_width(1)))?
                }
            }
        }
        area.present()
    }
}
