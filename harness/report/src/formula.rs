//! Arithmetic over named values, for derived columns.

use exmex::{BinOp, Express, FlatEx, MakeOperators, Operator};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_LENGTH: usize = 1000;

/// A formula, such as `removed / statements`. A name that is not one word stands in {braces}.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) struct Formula(Box<FlatEx<f64, Operators>>);

/// Ours, since the library's own would read the name `minimal` as `min` and `imal`.
#[derive(Debug, Clone)]
struct Operators;

impl MakeOperators<f64> for Operators {
    fn make<'a>() -> Vec<Operator<'a, f64>> {
        let of = |prio, apply| BinOp {
            apply,
            prio,
            is_commutative: false,
        };
        vec![
            Operator::make_bin("^", of(6, f64::powf)),
            Operator::make_bin("*", of(5, |a, b| a * b)),
            Operator::make_bin("/", of(5, |a, b| a / b)),
            Operator::make_bin_unary("+", of(4, |a, b| a + b), |a| a),
            Operator::make_bin_unary("-", of(4, |a, b| a - b), |a| -a),
            Operator::make_bin("<", of(3, |a, b| (a < b).into())),
            Operator::make_bin("<=", of(3, |a, b| (a <= b).into())),
            Operator::make_bin(">", of(3, |a, b| (a > b).into())),
            Operator::make_bin(">=", of(3, |a, b| (a >= b).into())),
            Operator::make_bin("==", of(3, |a, b| (a == b).into())),
            Operator::make_bin("!=", of(3, |a, b| (a != b).into())),
            Operator::make_bin("&&", of(2, |a, b| (a != 0.0 && b != 0.0).into())),
            Operator::make_bin("||", of(1, |a, b| (a != 0.0 || b != 0.0).into())),
            Operator::make_unary("abs", f64::abs),
            Operator::make_unary("sqrt", f64::sqrt),
            Operator::make_unary("ln", f64::ln),
            Operator::make_unary("log10", f64::log10),
            Operator::make_unary("round", f64::round),
        ]
    }
}

impl TryFrom<String> for Formula {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() > MAX_LENGTH {
            return Err(format!(
                "a formula may have {MAX_LENGTH} characters; derive a part of it first"
            ));
        }
        // Every operator of ours stands between its operands.
        let outside_braces = text
            .split('{')
            .map(|part| part.split_once('}').map_or(part, |(_, after)| after));
        if outside_braces.clone().any(|part| part.contains(',')) {
            return Err(format!("`{text}` has a comma; write decimals with a point"));
        }
        match FlatEx::parse_wo_compile(&text.replace(char::is_whitespace, " ")) {
            Ok(formula) => Ok(Self(formula.into())),
            Err(error) => Err(format!("`{text}` is not a formula: {}", error.msg())),
        }
    }
}

impl Formula {
    pub(crate) fn names(&self) -> &[String] {
        self.0.var_names()
    }

    /// Unknown if one of `values`, which follow [`Self::names`], is, or if the result is not finite.
    pub(crate) fn of(&self, values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
        let values: Vec<_> = values.collect::<Option<_>>()?;
        self.0.eval(&values).ok().filter(|x| x.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;

    fn value(text: &str) -> Option<f64> {
        let formula = Formula::try_from(text.to_owned()).unwrap();
        formula.of(formula
            .names()
            .iter()
            .map(|name| (name != "unknown").then_some(name.len() as f64)))
    }

    #[test]
    fn operators_bind_as_in_arithmetic() {
        assert_eq!(value("1 - ab / abcd * 3 + 2 - 1"), Some(0.5));
        assert_eq!(value("2 * ab ^ 3 - minimal"), Some(9.0));
        assert_eq!(
            value("abs(a - {a, b}) >= 3 && rounds < 6 || a == 1"),
            Some(1.0)
        );
        assert_eq!((value("a / 0"), value("unknown > 1")), (None, None));
    }

    #[test]
    fn no_text_makes_it_panic() {
        let parts = [
            "a", "1", ".", "(", ")", "{", "}", "+", "-", "^", "<=", "&&", "abs", " ", ",", "é",
            "1e",
        ];
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut accepted = 0;
        for _ in 0..100_000 {
            let text: String = (0..random.random_range(0..8))
                .map(|_| *parts.choose(&mut random).unwrap())
                .collect();
            if let Ok(formula) = Formula::try_from(text) {
                accepted += formula
                    .of(formula.names().iter().map(|_| Some(2.0)))
                    .iter()
                    .count();
            }
        }
        assert!(accepted > 1000);
    }
}
