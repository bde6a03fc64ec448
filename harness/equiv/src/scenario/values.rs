//! Random constants, chosen to break false claims.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::texts::{self, pick};
use crate::java::{Literal, Ty};

const TEXTS: [&str; 16] = [
    "",
    " ",
    "A",
    "ab",
    "aB c",
    "abc",
    "ba",
    "aa",
    " a ",
    "1",
    "-2",
    "0.5",
    "a,b",
    "a\nb",
    "é",
    "\u{1F600}",
];
const CHARACTERS: [u16; 8] = [97, 98, 99, 65, 48, 32, 0, 0xe9];
const ODD_DOUBLES: [f64; 6] = [-0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.1, -1e-3];

/// Dates in milliseconds from about 1950 to 2035, when time zones do most of what they do.
const INSTANTS: std::ops::Range<i64> = -600_000_000_000..2_000_000_000_000;

/// The kind of values in one scenario. Narrow ones give duplicates, and wide ones tell values apart.
pub(super) struct Palette {
    spread: i32,
    pub nulls: f64,
    /// Whether the value is for the target itself, which should also meet the extremes.
    pub for_target: bool,
    extremes: bool,
    /// The constants of a candidate, and then those that the scenario has used.
    hints: Vec<Literal>,
    used: Vec<Literal>,
}

impl Palette {
    pub fn new(rng: &mut ChaCha8Rng, hints: &[Literal], extremes: bool) -> Self {
        Self {
            spread: pick(rng, &[2, 3, 3, 5, 5, 9, 9, 40]),
            nulls: pick(rng, &[0.0, 0.0, 0.0, 0.1, 0.3]),
            for_target: false,
            extremes,
            hints: hints.to_vec(),
            used: Vec::new(),
        }
    }

    /// A constant for a scalar type, or for a type such as `Object` that an integer or a string has.
    /// An `element` is stored and compared; a plain `int` is more often an index or a count.
    pub fn literal(&mut self, rng: &mut ChaCha8Rng, ty: &Ty) -> Literal {
        let element = !ty.is_primitive();
        let plain = Ty::named(ty.unboxed().unwrap_or(ty.name()));
        let hinted: Vec<_> = self
            .hints
            .iter()
            .filter_map(|hint| convert(hint, &plain))
            .collect();
        let used: Vec<_> = self
            .used
            .iter()
            .filter(|literal| literal.ty() == plain)
            .cloned()
            .collect();
        let again = if self.for_target { 0.55 } else { 0.2 }
            * if plain.is("int") && !element {
                0.3
            } else {
                1.0
            };
        let literal = match (hinted.choose(rng), used.choose(rng)) {
            (Some(Literal::Int(value)), _) if rng.random_bool(0.1) => {
                Literal::Int(value.wrapping_add(pick(rng, &[-1, 1])))
            }
            (Some(hint), _) if rng.random_bool(0.25) => hint.clone(),
            (_, Some(Literal::Text(text))) if rng.random_bool(0.1) => {
                Literal::FreshText(text.clone())
            }
            (_, Some(literal)) if rng.random_bool(again) => literal.clone(),
            _ => self.fresh(rng, plain.name(), element),
        };
        if element || !plain.is("int") {
            self.used.push(literal.clone());
        }
        literal
    }

    /// Makes a constant that the scenario has got from elsewhere likely to come up again.
    pub fn note(&mut self, literal: Literal) {
        self.used.push(literal);
    }

    fn fresh(&self, rng: &mut ChaCha8Rng, name: &str, element: bool) -> Literal {
        let extreme = self.for_target && self.extremes && rng.random_bool(0.04);
        let small = self.integer(rng, element);
        match name {
            "boolean" => Literal::Boolean(rng.random()),
            "byte" => Literal::Byte(if extreme {
                pick(rng, &[i8::MIN, i8::MAX])
            } else {
                small as i8
            }),
            "short" => Literal::Short(small as i16),
            "char" => Literal::Char(
                CHARACTERS[rng.random_range(0..CHARACTERS.len().min(self.spread as usize))],
            ),
            "int" => Literal::Int(if extreme {
                pick(rng, &[i32::MIN, i32::MAX])
            } else {
                small
            }),
            "long" if extreme => Literal::Long(pick(rng, &[i64::MIN, i64::MAX])),
            "long" if self.extremes && rng.random_bool(0.55) => {
                Literal::Long(rng.random_range(INSTANTS))
            }
            "long" => Literal::Long(small.into()),
            "float" => Literal::float(self.real(rng, small)),
            "double" if extreme => Literal::double(pick(rng, &[f64::MAX, f64::MIN_POSITIVE])),
            "double" => Literal::double(self.real(rng, small)),
            _ if rng.random_bool(if self.spread > 5 { 0.6 } else { 0.1 }) => {
                if rng.random_bool(0.3) {
                    Literal::Text(texts::shaped(rng).into())
                } else {
                    Literal::text(pick(rng, &TEXTS))
                }
            }
            _ => Literal::text(pick(
                rng,
                &["a", "b", "c", "d"][..self.spread.min(4) as usize],
            )),
        }
    }

    fn integer(&self, rng: &mut ChaCha8Rng, element: bool) -> i32 {
        match rng.random_range(0..100) {
            // Beyond the cache of boxes: equal, but not identical.
            0..8 if element => pick(rng, &[1000, 1001]),
            0..2 => rng.random_range(1990..2030),
            2..6 => rng.random_range(-70..70),
            8..14 => -rng.random_range(1..3),
            14..60 if !element => rng.random_range(0..3),
            _ => rng.random_range(0..self.spread),
        }
    }

    fn real(&self, rng: &mut ChaCha8Rng, small: i32) -> f64 {
        match rng.random_range(0..10) {
            0 | 1 if self.nulls > 0.0 || self.spread == 2 => pick(rng, &ODD_DOUBLES),
            0..6 => f64::from(rng.random_range(-999..1000)) / 100.0,
            _ => small.into(),
        }
    }
}

/// An empty, zero or negative constant among those that fit.
pub(super) fn edge(rng: &mut ChaCha8Rng, fits: impl Fn(&Literal) -> bool) -> Option<Literal> {
    let number = pick(rng, &[0, -1, -2, -100]);
    let mut edges = vec![
        Literal::text(""),
        Literal::Int(number),
        Literal::Long(number.into()),
        Literal::double(number.into()),
        Literal::Boolean(rng.random()),
    ];
    edges.retain(fits);
    edges.choose(rng).cloned()
}

fn convert(hint: &Literal, ty: &Ty) -> Option<Literal> {
    match (hint, ty.name()) {
        (Literal::Int(value), "long") => Some(Literal::Long((*value).into())),
        (Literal::Int(value), "double") => Some(Literal::double((*value).into())),
        (Literal::Double(bits), "float") => Some(Literal::float(f64::from_bits(*bits))),
        (Literal::Char(unit), "java.lang.String") => Some(Literal::Text([*unit].into())),
        _ => (hint.ty() == *ty).then(|| hint.clone()),
    }
}
