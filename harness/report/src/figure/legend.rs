//! How series look, and the key to them above the plot.

use super::Palette;
use super::canvas::{Anchor, Canvas, Colour, LINE_HEIGHT, MARGIN, WIDTH, shorten, text_width};

/// The colours of Okabe and Ito, which the colour-blind can tell apart, and a grey. Neighbours
/// differ in lightness too.
const COLOURS: [Colour; 8] = [
    [0, 114, 178],
    [230, 159, 0],
    [0, 158, 115],
    [204, 121, 167],
    [86, 180, 233],
    [213, 94, 0],
    [240, 228, 66],
    [120, 120, 120],
];
const DASHES: [Option<(u32, u32)>; 3] = [None, Some((18, 8)), Some((6, 6))];
const SWATCH: f64 = 46.0;

pub(super) struct Series {
    name: String,
    pub colour: Colour,
    pub dashes: Option<(u32, u32)>,
}

impl Series {
    /// Styles that the series keep from figure to figure, while there are colours enough.
    pub(super) fn styled(names: &[String], palette: &mut Palette) -> Vec<Self> {
        let mut places: Vec<_> = names
            .iter()
            .filter(|name| !name.is_empty())
            .map(|name| palette.insert_full(name.clone()).0)
            .collect();
        if places.len() < names.len() || palette.len() > COLOURS.len() {
            places = (0..names.len()).collect();
        }
        let style = |(name, place): (&String, usize)| {
            let paleness = (place / COLOURS.len()) as f64 * 0.38;
            let pale = |channel: u8| channel + (f64::from(255 - channel) * paleness) as u8;
            Self {
                name: name.clone(),
                colour: COLOURS[place % COLOURS.len()].map(pale),
                dashes: DASHES[place % DASHES.len()],
            }
        };
        names.iter().zip(places).map(style).collect()
    }
}

pub(super) struct Legend<'a> {
    pub series: &'a [Series],
    title: String,
    as_lines: bool,
    /// Each entry's text, left edge and row. Empty for a figure without series.
    entries: Vec<(String, f64, f64)>,
}

impl<'a> Legend<'a> {
    pub(super) fn new(title: &str, series: &'a [Series], as_lines: bool) -> Self {
        let shown = if title.is_empty() { &[] } else { series };
        let title = format!("{}:", shorten(title, WIDTH / 4.0));
        let start = MARGIN + text_width(&title) + 20.0;
        let (mut x, mut row) = (start, 0.0);
        let mut entries = Vec::new();
        for series in shown {
            let text = shorten(&series.name, WIDTH - MARGIN - start - SWATCH - 10.0);
            let width = SWATCH + 10.0 + text_width(&text);
            if x + width > WIDTH - MARGIN {
                (x, row) = (start, row + 1.0);
            }
            entries.push((text, x, row));
            x += width + 30.0;
        }
        Self {
            series,
            title,
            as_lines,
            entries,
        }
    }

    /// Where the plot can start.
    pub(super) fn bottom(&self) -> f64 {
        2.0 * MARGIN
            + self
                .entries
                .last()
                .map_or(0.0, |(_, _, row)| (row + 1.3) * LINE_HEIGHT)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let middle = |row: f64| MARGIN + (row + 0.5) * LINE_HEIGHT;
        if !self.entries.is_empty() {
            canvas.text(&self.title, (MARGIN, middle(0.0)), Anchor::Start);
        }
        for (&(ref text, x, row), series) in self.entries.iter().zip(self.series) {
            let y = middle(row);
            if self.as_lines {
                canvas.curve(vec![(x, y), (x + SWATCH, y)], series.colour, series.dashes);
            } else {
                canvas.rectangle(
                    (x + SWATCH / 3.0, y - 10.0),
                    (x + SWATCH, y + 10.0),
                    series.colour,
                );
            }
            canvas.text(text, (x + SWATCH + 10.0, y), Anchor::Start);
        }
    }
}
