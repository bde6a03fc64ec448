//! The fault-localisation formulas of AdFL, with sacrificed tests in the place of failing ones.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How suspect a statement is of belonging to the sacrificed feature.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Formula {
    /// Jones and Harrold's.
    #[default]
    Tarantula,
    /// Abreu, Zoeteweij and van Gemund's, in its single-fault form.
    Barinel,
    /// Naish, Lee and Ramamohanarao's.
    Op2,
    /// Ochiai's coefficient.
    Ochiai,
    /// Wong and co-authors', with the exponent 2.
    Dstar,
}

impl Formula {
    pub(super) const ALL: [Self; 5] = [
        Self::Tarantula,
        Self::Barinel,
        Self::Op2,
        Self::Ochiai,
        Self::Dstar,
    ];

    /// Each pair counts the tests that reach the statement, and all tests of that kind.
    pub(super) fn score(self, sacrificed: (usize, usize), retained: (usize, usize)) -> f64 {
        let [failed, all_failed, passed, all_passed] =
            [sacrificed.0, sacrificed.1, retained.0, retained.1].map(|n| n as f64);
        let score = match self {
            Self::Tarantula => (failed / all_failed) / (failed / all_failed + passed / all_passed),
            Self::Barinel => failed / (passed + failed),
            Self::Op2 => failed - passed / (all_passed + 1.0),
            Self::Ochiai => failed / (all_failed * (failed + passed)).sqrt(),
            Self::Dstar => failed * failed / (passed + all_failed - failed),
        };
        if score.is_nan() { 0.0 } else { score }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_a_worked_example() {
        let scores = Formula::ALL.map(|formula| formula.score((2, 4), (2, 7)));
        for (score, expected) in scores.iter().zip([7.0 / 11.0, 0.5, 1.75, 0.5, 1.0]) {
            assert!((score - expected).abs() < 1e-12, "{scores:?}");
        }
        assert_eq!(Formula::Dstar.score((4, 4), (0, 7)), f64::INFINITY);
    }
}
