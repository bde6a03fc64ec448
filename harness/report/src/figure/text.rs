//! Measuring and wrapping text in the embedded font.

use std::sync::LazyLock;

use super::canvas::{LINE_HEIGHT, TEXT_SIZE};

/// A longer label loses its middle.
const MAX_CHARACTERS: usize = 160;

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

/// A label, as lines.
#[derive(Debug, Clone, Default)]
pub(super) struct Label(pub Vec<String>);

impl Label {
    /// Lines no wider than `room`, broken after spaces and punctuation where they can be.
    pub(super) fn new(text: &str, room: f64) -> Self {
        let is_forbidden_in_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let mut characters: Vec<_> = text
            .trim()
            .replace(is_forbidden_in_xml, " ")
            .chars()
            .collect();
        if characters.len() > MAX_CHARACTERS {
            characters.splice(
                MAX_CHARACTERS / 2..characters.len() - MAX_CHARACTERS / 2,
                ['…'],
            );
        }
        let text = String::from_iter(characters);
        let (mut rest, mut lines) = (text.as_str(), Vec::new());
        while !rest.is_empty() {
            let ends = rest.char_indices().map(|(at, c)| at + c.len_utf8());
            let first = ends.clone().next().unwrap_or(rest.len());
            let fitting = ends
                .take_while(|&end| text_width(rest[..end].trim_end()) <= room)
                .last()
                .unwrap_or(first);
            let at_break = |breaks: &[char]| {
                rest[..fitting]
                    .rfind(breaks)
                    .map(|at| at + 1)
                    .filter(|&at| at > fitting / 3)
            };
            let end = match fitting == rest.len() {
                true => fitting,
                false => at_break(&[' '])
                    .or(at_break(&['-', '_', '/', '#', '(', ',', ':', '.']))
                    .unwrap_or(fitting),
            };
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        Self(lines)
    }

    /// On one line.
    pub(super) fn whole(text: &str) -> Self {
        Self::new(text, f64::INFINITY)
    }

    pub(super) fn width(&self) -> f64 {
        self.0
            .iter()
            .map(|line| text_width(line))
            .fold(0.0, f64::max)
    }

    pub(super) fn height(&self) -> f64 {
        self.0.len() as f64 * LINE_HEIGHT
    }
}

/// The largest of some measure of labels.
pub(super) fn most<'a>(
    labels: impl IntoIterator<Item = &'a Label>,
    measure: fn(&Label) -> f64,
) -> f64 {
    labels.into_iter().map(measure).fold(0.0, f64::max)
}

/// Whether `text` fits `room` on at most two lines, with no word broken.
pub(super) fn fits_in_words(text: &str, room: f64) -> bool {
    Label::new(text, room).0.len() <= 2 && text.split(' ').all(|word| text_width(word) <= room)
}
