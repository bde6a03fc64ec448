//! Looks at sixteen bytes of a text at once. Reading a log is mostly a search for the next digit or gap.

use std::ops::Range;

use wide::u8x16;

pub(crate) const WIDTH: usize = 16;

/// The bytes from some place on. Each test gives a bit for each of them, the first byte's lowest.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    bytes: u8x16,
    /// Near the end of a text, so many of the bytes stand before the place.
    early: usize,
}

impl Window {
    #[inline(always)]
    pub fn at(text: &[u8], at: usize) -> Self {
        let (bytes, early) = match (text[at..].first_chunk(), text.last_chunk()) {
            (Some(&bytes), _) => (bytes, 0),
            (None, Some(&bytes)) => (bytes, at + WIDTH - text.len()),
            (None, None) => (padded(text), at),
        };
        Self {
            bytes: u8x16::new(bytes),
            early,
        }
    }

    #[inline(always)]
    fn bits(self, passed: u8x16) -> u32 {
        passed.move_mask() as u32 >> self.early
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(self, bytes: &[u8; N]) -> u32 {
        let is = |&byte| self.bytes.cmp_eq(u8x16::splat(byte));
        self.bits(bytes.iter().map(is).fold(u8x16::ZERO, |a, b| a | b))
    }

    #[inline(always)]
    fn between(self, first: u8, last: u8) -> u32 {
        let offsets = self.bytes - first;
        self.bits(offsets.min(u8x16::splat(last - first)).cmp_eq(offsets))
    }

    /// Letters count as small ones.
    #[inline(always)]
    fn letters_up_to(self, last: u8) -> u32 {
        let bytes = self.bytes | u8x16::splat(b'a' - b'A');
        Self { bytes, ..self }.between(b'a', last)
    }

    #[inline(always)]
    pub fn digits(self) -> u32 {
        self.between(b'0', b'9')
    }

    #[inline(always)]
    pub fn controls(self) -> u32 {
        self.between(0, b' ' - 1)
    }

    /// Its sixteen bytes, which near the end of a text start before the place.
    #[inline(always)]
    pub fn with_zeros_for_digits(self) -> u128 {
        let values = self.bytes - b'0';
        let digits = values.min(u8x16::splat(9)).cmp_eq(values);
        u128::from_ne_bytes((self.bytes - (values & digits)).to_array())
    }

    #[inline(always)]
    pub fn letters(self) -> u32 {
        self.letters_up_to(b'z')
    }

    #[inline(always)]
    pub fn hex_digits(self) -> u32 {
        self.digits() | self.letters_up_to(b'f')
    }
}

fn padded(text: &[u8]) -> [u8; WIDTH] {
    let mut bytes = [0; WIDTH];
    bytes[..text.len()].copy_from_slice(text);
    bytes
}

/// The first place in `range` whose byte passes `test`.
#[inline(always)]
pub(crate) fn find(
    text: &[u8],
    range: Range<usize>,
    test: impl Fn(Window) -> u32,
) -> Option<usize> {
    let mut at = range.start;
    while at < range.end {
        let passed = test(Window::at(text, at)) as u16;
        if passed != 0 {
            return Some(at + passed.trailing_zeros() as usize).filter(|&at| at < range.end);
        }
        at += WIDTH;
    }
    None
}

/// The end of the bytes from `from` on that pass `test`.
#[inline(always)]
pub(crate) fn skip(text: &[u8], from: usize, test: impl Fn(Window) -> u32) -> usize {
    find(text, from..text.len(), |window| !test(window)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_is_told_apart_at_every_place() {
        type Tests = (fn(Window) -> u32, fn(&u8) -> bool);
        let classes: [Tests; 4] = [
            (Window::digits, u8::is_ascii_digit),
            (Window::letters, u8::is_ascii_alphabetic),
            (Window::hex_digits, u8::is_ascii_hexdigit),
            (|window| window.any_of(b"[|"), |byte| b"[|".contains(byte)),
        ];
        let all: Vec<u8> = (0..=255).collect();
        for text in [1, 15, 16, 17, 40].into_iter().flat_map(|n| all.windows(n)) {
            for (from, (test, is)) in (0..=text.len()).flat_map(|at| classes.map(|c| (at, c))) {
                let rest = || text[from..].iter();
                let first = rest().position(is).map(|at| from + at);
                assert_eq!(find(text, from..text.len(), test), first);
                let end = from + rest().take_while(|byte| is(byte)).count();
                assert_eq!(skip(text, from, test), end);
            }
        }
    }
}
