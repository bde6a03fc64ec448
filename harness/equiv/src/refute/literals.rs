//! Small changes to one constant, often towards another of its scenario or towards the dictionary.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::dictionary::Dictionary;
use crate::java::Literal;
use crate::scenario::texts::{self, pick};

pub(super) const LONGEST_TEXT: usize = 300;

/// The factors between units of number and of time.
const UNITS: [i64; 9] = [2, 7, 10, 12, 24, 60, 1000, 86_400, 1_000_000_000];
const ODD_REALS: [f64; 14] = [
    0.0,
    -0.0,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN_POSITIVE,
    5e-324,
    f32::MAX as f64,
    0.1,
    0.5,
    1.5,
    2.5,
    0.499_999_999_999_999_94,
];

pub(super) struct Tweaker<'a> {
    pub rng: &'a mut ChaCha8Rng,
    pub dictionary: &'a Dictionary,
    /// The constants of the scenario.
    pub others: &'a [Literal],
}

impl Tweaker<'_> {
    /// Another constant of the same type.
    pub fn tweak(&mut self, literal: &Literal) -> Literal {
        match literal {
            Literal::Boolean(value) => Literal::Boolean(!value),
            Literal::Char(_) => {
                let piece = self.piece();
                Literal::Char(pick(self.rng, &piece))
            }
            Literal::Text(text) | Literal::FreshText(text) => {
                let mut text = self.text(text.to_vec());
                text.truncate(LONGEST_TEXT);
                if self.rng.random_bool(0.05) {
                    Literal::FreshText(text.into())
                } else {
                    Literal::Text(text.into())
                }
            }
            _ => match (literal.integer(), literal.real()) {
                (Some(value), _) => literal.with_integer(self.integer(value, literal.bits())),
                (_, Some(value)) => literal.with_real(self.real(value)),
                _ => literal.clone(),
            },
        }
    }

    /// A number for a type of so many bits.
    fn integer(&mut self, value: i64, bits: u32) -> i64 {
        let nudge = pick(self.rng, &[0, 0, 0, 1, -1]);
        let sign = pick(self.rng, &[1, 1, -1]);
        let largest = i64::MAX >> (64 - bits);
        match self.rng.random_range(0..20) {
            0..3 => value.wrapping_add(pick(self.rng, &[1, -1, 1, -1, 2, -2])),
            3..6 => self.rng.random_range(-2..8),
            6..9 => self
                .other_number()
                .unwrap_or(0)
                .wrapping_mul(sign)
                .wrapping_add(nudge),
            9..12 => self
                .dictionary
                .integer(self.rng)
                .unwrap_or(value)
                .wrapping_mul(sign)
                .wrapping_add(nudge),
            12..15 => pick(
                self.rng,
                &[largest, largest, largest - 1, !largest, !largest, -largest],
            ),
            15 => (1_i64 << self.rng.random_range(0..bits - 1)) * sign + nudge,
            16 => (self.rng.random::<i64>() >> (64 - bits)) >> self.rng.random_range(0..bits),
            17 => value
                .wrapping_mul(pick(self.rng, &UNITS))
                .wrapping_add(nudge),
            18 => pick(self.rng, &[value, largest]) / pick(self.rng, &UNITS) + nudge,
            _ if self.rng.random() => value.wrapping_neg(),
            _ => value.wrapping_add(self.rng.random_range(-70..70)),
        }
    }

    fn real(&mut self, value: f64) -> f64 {
        let sign = pick(self.rng, &[1.0, 1.0, -1.0]);
        sign * match self.rng.random_range(0..10) {
            0..2 => pick(self.rng, &ODD_REALS),
            2 => {
                let bits = pick(self.rng, &[32, 64]);
                self.integer(value as i64, bits) as f64
            }
            3 => pick(
                self.rng,
                &[
                    value.next_up(),
                    value.next_down(),
                    value + 0.5,
                    value + 1.0,
                    value.round(),
                ],
            ),
            4 => self.dictionary.real(self.rng).unwrap_or(1.0),
            5 => self
                .others
                .choose(self.rng)
                .and_then(Literal::real)
                .unwrap_or(value),
            6 => 10_f64.powi(self.rng.random_range(-20..25)),
            7 => self.rng.random::<f64>() * 10_f64.powi(self.rng.random_range(-320..309)),
            _ => {
                f64::from(self.rng.random_range(0..10_000))
                    / pick(self.rng, &[1.0, 3.0, 100.0, 1000.0])
            }
        }
    }

    /// A number of the scenario, or the length of one of its texts.
    fn other_number(&mut self) -> Option<i64> {
        let other = self.others.choose(self.rng)?;
        other
            .integer()
            .or(other.units().map(|text| text.len() as i64))
    }

    fn text(&mut self, mut text: Vec<u16>) -> Vec<u16> {
        let (start, end) = self.range(text.len());
        match self.rng.random_range(0..24) {
            0..8 => drop(text.splice(start..start, self.piece())),
            8..10 => drop(text.splice(start..end, self.piece())),
            10..12 => drop(text.drain(start..end)),
            12 => text = text[start..end].to_vec(),
            13 | 14 => {
                let times = pick(self.rng, &[1, 1, 1, 1, 2, 3, 9, 40]);
                drop(text.splice(start..start, text.clone()[start..end].repeat(times)));
            }
            15 => {
                let part = String::from_utf16_lossy(&text[start..end]);
                let flipped = if part.to_uppercase() == part {
                    part.to_lowercase()
                } else {
                    part.to_uppercase()
                };
                drop(text.splice(start..end, flipped.encode_utf16()));
            }
            16 => {
                let (open, close) = if self.rng.random() {
                    texts::brackets(self.rng)
                } else {
                    (self.piece(), Vec::new())
                };
                let close = if close.is_empty() {
                    open.clone()
                } else {
                    close
                };
                text = [open, text, close].concat();
            }
            17 => {
                let is_digit = |unit: &u16| (48..58).contains(unit);
                let first = text[start..]
                    .iter()
                    .position(is_digit)
                    .map_or(start, |at| start + at);
                let length = text[first..]
                    .iter()
                    .take_while(|unit| is_digit(unit))
                    .count();
                drop(text.splice(
                    first..first + length,
                    texts::number(self.rng).encode_utf16(),
                ));
            }
            18 | 19 => text = texts::shaped(self.rng),
            20 => {
                text = self
                    .dictionary
                    .printed(self.rng)
                    .map_or(text, |printed| printed.to_vec())
            }
            _ => text = self.piece(),
        }
        text
    }

    /// Something to put into a text. Parts of the other texts make overlaps and repeats.
    fn piece(&mut self) -> Vec<u16> {
        let found = match self.rng.random_range(0..16) {
            0..5 => self.part_of_another(),
            5..8 => self.dictionary.character(self.rng).map(|unit| vec![unit]),
            8 | 9 => self.dictionary.word(self.rng).map(|word| word.to_vec()),
            10 if self.rng.random_bool(0.3) => {
                self.dictionary.printed(self.rng).map(|text| text.to_vec())
            }
            _ => None,
        };
        found
            .filter(|piece| !piece.is_empty())
            .unwrap_or_else(|| texts::character(self.rng))
    }

    fn part_of_another(&mut self) -> Option<Vec<u16>> {
        let as_text = |other: &Literal| match other {
            Literal::Char(unit) => Some(vec![*unit]),
            _ => other.units().map(|text| text.to_vec()),
        };
        let texts: Vec<_> = self.others.iter().filter_map(as_text).collect();
        let text = texts.choose(self.rng)?;
        let (start, end) = if self.rng.random() {
            (0, text.len())
        } else {
            self.range(text.len())
        };
        Some(text[start..end].to_vec())
    }

    /// Often at an end, and often one character long.
    fn range(&mut self, length: usize) -> (usize, usize) {
        let anywhere = self.rng.random_range(0..=length);
        let start = pick(
            self.rng,
            &[0, length, length.saturating_sub(1), anywhere, anywhere],
        );
        let further = self.rng.random_range(start..=length);
        (
            start,
            pick(self.rng, &[start + 1, start + 1, further, length]).min(length),
        )
    }
}
