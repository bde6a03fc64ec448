//! The tokens of a message, and which of them look like parameters.

use std::ops::Range;

use crate::log::field::is_calendar_word;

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

/// Where the tokens stand. Masking a message does not change their number.
pub(crate) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let is_gap = move |at: usize| match bytes[at] {
        b',' if separates_thousands(bytes, at) => false,
        b' ' | b'\t' | b'\n' | b'=' | b',' | b';' | b':' | b'(' | b')' | b'[' | b']' | b'{'
        | b'}' | b'"' | b'\'' | b'|' | b'<' | b'>' => true,
        b'.' => {
            matches!(bytes.get(at + 1), None | Some(b' ' | b'.')) || at > 0 && bytes[at - 1] == b'.'
        }
        _ => false,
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
        let is_number =
            token.contains(|c: char| c == MASK || c.is_ascii_digit()) && !is_numbered_word;
        let is_path = token.starts_with('/')
            || token.contains(['.', '\\', '@'])
            || token.matches('/').count() > 1;
        let is_enclosed = [('"', '"'), ('\'', '\''), ('[', ']')]
            .iter()
            .any(|&(open, close)| before.ends_with(open) && after.starts_with(close));
        // A dotted name at the start is often the event's own name.
        let is_address = after
            .strip_prefix(':')
            .is_some_and(|port| port.starts_with(MASK));
        let class = if follows_number && is_unit(token) {
            Class::Unit
        } else if is_number
            || is_calendar_word(token)
            || (is_path || is_enclosed) && (span.start > 0 || is_address)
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
    let (mut plain, mut copied) = (String::new(), 0);
    for (span, class) in tokens(text).take(most) {
        if matches!(class, Class::Value | Class::Setting) || is_name(&text[span.clone()]) {
            plain.push_str(&text[copied..span.start]);
            plain.push(MASK);
        } else {
            plain.push_str(&text[copied..span.end]);
        }
        copied = span.end;
    }
    plain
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
