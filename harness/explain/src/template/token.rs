//! The tokens of a message, and which of them look like parameters.

use std::ops::Range;

use crate::log::field::is_calendar_word;
use crate::scan::{self, Window};

/// Stands for a number in a shape.
pub(crate) const MASK: char = '\u{1}';
/// Stands for a parameter in a template.
pub(crate) const WILDCARD: &str = "<*>";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Word,
    /// A word after `=`.
    Setting,
    /// A number, a date, a path, a dotted name, or a word in quotes or square brackets.
    Value,
    /// The unit of the number before it.
    Unit,
}

pub(crate) fn separates_thousands(bytes: &[u8], at: usize) -> bool {
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    bytes[at] == b','
        && at > 0
        && is_digit(at - 1)
        && (1..=3).all(|i| is_digit(at + i))
        && !is_digit(at + 4)
}

const MAY_BE_GAP: [bool; 256] = {
    let (mut table, mut gaps) = ([false; 256], b" \t\n=,.;:()[]{}\"'|<>".as_slice());
    while let [gap, rest @ ..] = gaps {
        (table[*gap as usize], gaps) = (true, rest);
    }
    table
};

/// Where the tokens stand. Masking a message does not change their number.
pub(crate) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let is_gap = move |at: usize| {
        MAY_BE_GAP[usize::from(bytes[at])]
            && match bytes[at] {
                b',' => !separates_thousands(bytes, at),
                b'.' => {
                    matches!(bytes.get(at + 1), None | Some(b' ' | b'.'))
                        || bytes[..at].ends_with(b".")
                }
                _ => true,
            }
    };
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = (at..bytes.len()).find(|&i| !is_gap(i))?;
        at = (start..bytes.len())
            .find(|&i| is_gap(i))
            .unwrap_or(bytes.len());
        Some(start..at)
    })
}

/// The tokens of a shape.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Range<usize>, Class)> {
    let mut follows_number = false;
    spans(text).map(move |span| {
        let (before, token, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let is_numbered_word = token
            .strip_suffix(MASK)
            .is_some_and(|name| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphabetic()));
        let has =
            |test: fn(Window) -> u32| scan::find(text.as_bytes(), span.clone(), test).is_some();
        let is_number =
            !is_numbered_word && has(|window| window.digits() | window.any_of(&[MASK as u8]));
        let is_path = || {
            has(|window| window.any_of(b".\\@"))
                || has(|window| window.any_of(b"/")) && token.matches('/').count() > 1
        };
        let is_enclosed = matches!(
            (before.bytes().next_back(), after.bytes().next()),
            (Some(b'"'), Some(b'"')) | (Some(b'\''), Some(b'\'')) | (Some(b'['), Some(b']'))
        );
        // A dotted name at the start is often the event's own name.
        let is_address = after
            .strip_prefix(':')
            .is_some_and(|port| port.starts_with(MASK));
        let class = if follows_number && is_unit(token) {
            Class::Unit
        } else if is_number
            || is_calendar_word(token)
            || (is_enclosed || is_path()) && (span.start > 0 || is_address)
            || token.starts_with('/')
        {
            Class::Value
        } else if before.ends_with('=') {
            Class::Setting
        } else {
            Class::Word
        };
        follows_number = is_number;
        (span, class)
    })
}

fn is_unit(word: &str) -> bool {
    const UNITS: [&str; 22] = [
        "b",
        "kb",
        "mb",
        "gb",
        "tb",
        "kib",
        "mib",
        "gib",
        "byte",
        "bytes",
        "ns",
        "us",
        "µs",
        "ms",
        "s",
        "sec",
        "secs",
        "second",
        "seconds",
        "milliseconds",
        "min",
        "minutes",
    ];
    UNITS.iter().any(|unit| unit.eq_ignore_ascii_case(word))
}

/// The first `most` tokens of a shape, with a mask for each value and each name.
pub(crate) fn without_names(text: &str, most: usize, is_name: impl Fn(&str) -> bool) -> String {
    let kept: Vec<_> = tokens(text).take(most).collect();
    let end = kept.last().map_or(0, |(span, _)| span.end);
    let names = kept.into_iter().filter(|(span, class)| {
        matches!(class, Class::Value | Class::Setting) || is_name(&text[span.clone()])
    });
    with_masks(&text[..end], names.map(|(span, _)| span))
}

/// A shape with a mask for each value that has a number.
pub(crate) fn without_numbers(text: &str) -> String {
    let has_number = |token: &str| token.contains(|c: char| c == MASK || c.is_ascii_digit());
    let numbers = tokens(text)
        .filter(|(span, class)| *class == Class::Value && has_number(&text[span.clone()]));
    with_masks(text, numbers.map(|(span, _)| span))
}

/// `template` with a mask for each token that `shape` lacks.
pub(crate) fn shared(template: &str, shape: &str) -> String {
    let others = Tokens::of(shape);
    let lacking = spans(template).enumerate().filter(|(i, span)| {
        template[span.clone()].as_bytes() != [MASK as u8]
            && !others.has(&template[span.clone()], *i)
    });
    with_masks(template, lacking.map(|(_, span)| span))
}

/// `text` with one mask for those that only a space keeps apart.
pub(crate) fn with_joined_masks(text: &str) -> String {
    let between_masks = |&(i, piece): &(usize, &str)| i > 0 && piece == " ";
    let pieces = text
        .split(MASK)
        .enumerate()
        .filter(|piece| !between_masks(piece));
    let pieces: Vec<_> = pieces.map(|(_, piece)| piece).collect();
    pieces.join(MASK.encode_utf8(&mut [0; 4]))
}

fn with_masks(text: &str, spans: impl Iterator<Item = Range<usize>>) -> String {
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for span in spans {
        masked.push_str(&text[copied..span.start]);
        masked.push(MASK);
        copied = span.end;
    }
    masked + &text[copied..]
}

/// The tokens of a text.
pub(crate) struct Tokens<'a>(Vec<&'a str>);

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut tokens = Vec::with_capacity(text.len() / 4);
        tokens.extend(spans(text).map(|span| &text[span]));
        Self(tokens)
    }

    /// Whether it has a token, which is most likely the one at `guess`.
    pub fn has(&self, token: &str, guess: usize) -> bool {
        self.0.get(guess) == Some(&token) || self.0.contains(&token)
    }
}

/// A shape for a person to read. Masks that only punctuation joins become one wildcard.
pub(crate) fn display(text: &str) -> String {
    let mut shown = String::new();
    for (i, piece) in text.split(MASK).enumerate() {
        if i > 0 {
            let joined = shown
                .strip_suffix(['.', ':', '-', ','])
                .filter(|rest| rest.ends_with(WILDCARD));
            match joined {
                Some(rest) => shown.truncate(rest.len()),
                None => shown.push_str(WILDCARD),
            }
        }
        shown.push_str(piece);
    }
    shown
}
