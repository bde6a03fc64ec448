//! Masks the numbers and ids of a message.

use std::ops::Range;

use crate::scan::{self, WIDTH, Window};
use crate::template::token::{MASK, separates_thousands};

/// The shortest id that may lack a digit is a group of a UUID.
const UUID_GROUP: usize = 4;

/// `text` with a mask for each number and id.
pub(crate) fn masked(text: &str) -> String {
    let mut masked = String::new();
    mask(text, &mut masked, |_| {});
    masked
}

/// Appends `text`, with a mask for each run of letters and digits that is a number or an id.
/// `parameter` is called with the place of each such run.
pub(super) fn mask(text: &str, out: &mut String, mut parameter: impl FnMut(Range<usize>)) {
    let (mut at, mut copied) = (0, 0);
    while let Some(run) = Run::next(text.as_bytes(), at) {
        at = run.end;
        if let Some(start) = run.masked_from(text.as_bytes()) {
            out.push_str(&text[copied..start]);
            out.push(MASK);
            parameter(run.start..run.end);
            copied = at;
        }
    }
    out.push_str(&text[copied..]);
}

/// Letters and digits, with the commas between thousands.
struct Run {
    start: usize,
    /// Its first digits. Only letters precede them.
    digits: Range<usize>,
    end: usize,
}

impl Run {
    /// The next one that has a digit or may be an id.
    #[inline(always)]
    fn next(text: &[u8], mut from: usize) -> Option<Self> {
        let inside = loop {
            if from >= text.len() {
                return None;
            }
            let window = Window::at(text, from);
            let hex = window.hex_digits();
            let found = window.digits() | (0..UUID_GROUP).fold(hex, |all, i| all & hex >> i);
            if found != 0 {
                break from + found.trailing_zeros() as usize;
            }
            from += WIDTH + 1 - UUID_GROUP;
        };
        let earlier = text[..inside].iter().rev();
        let start = inside - earlier.take_while(|b| b.is_ascii_alphabetic()).count();
        let letters = text[inside..]
            .iter()
            .take_while(|b| b.is_ascii_alphabetic());
        let first_digit = inside + letters.count();
        let digits = first_digit..scan::skip(text, first_digit, Window::digits);
        let mut end = digits.end;
        while end < text.len()
            && (text[end].is_ascii_alphanumeric() || separates_thousands(text, end))
        {
            end = scan::skip(text, end + 1, |window| window.digits() | window.letters());
        }
        Some(Self { start, digits, end })
    }

    /// Where its mask starts, if it gets one. `worker7` keeps its name.
    #[inline(always)]
    fn masked_from(&self, text: &[u8]) -> Option<usize> {
        let (start, end) = (self.start, self.end);
        let is_hex = || scan::skip(text, start, Window::hex_digits) >= end;
        if self.digits.is_empty() {
            let is_in_uuid = end - start == UUID_GROUP
                && text[..start].ends_with(b"-")
                && text[end..].starts_with(b"-");
            ((end - start >= 8 || is_in_uuid) && is_hex()).then_some(start)
        } else if self.digits == (start..end) {
            (!is_status(&text[..start], end - start)).then_some(start)
        } else if self.digits.end == end && self.digits.start - start >= 3 && !is_hex() {
            Some(self.digits.start)
        } else {
            Some(start)
        }
    }
}

/// Whether a number is an outcome, such as an exit code, and so stays in the shape.
fn is_status(before: &[u8], digits: usize) -> bool {
    let mut name = before;
    while let [rest @ .., b' ' | b'=' | b':' | b'"'] = name {
        name = rest;
    }
    let follows_request = digits == 3 && before.ends_with(b"\" ");
    let is_named = name.ends_with(b"tatus")
        || name.ends_with(b"code")
        || name.ends_with(b"Code")
        || name.ends_with(b"errno");
    follows_request || digits <= 3 && name.len() < before.len() && is_named
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_ids_are_masked_wherever_they_stand() {
        let cases = [
            ("took 1,200 ms, 3,4 times", "took # ms, #,# times"),
            ("worker7 v2 abc1 0x1f 7th", "worker# # # # #"),
            ("a decade of deadbeef cafés", "a decade of # cafés"),
            ("1b-cafe-face and a-faced-b", "#-#-face and a-faced-b"),
            (
                "status=404 code 1234 \"GET\" 200 17",
                "status=404 code # \"GET\" 200 #",
            ),
        ];
        for (text, expected) in cases {
            for indent in (0..=2 * WIDTH).map(|spaces| " ".repeat(spaces)) {
                let masked = masked(&format!("{indent}{text}")).replace(MASK, "#");
                assert_eq!(masked, indent + expected);
            }
        }
    }
}
