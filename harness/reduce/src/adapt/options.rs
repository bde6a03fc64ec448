//! The choices in an adaptation.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use schemars::JsonSchema;

use serde::{Deserialize, Serialize};

use super::Formula;

/// How to search.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Which statements to try.
    pub heuristic: Heuristic,
    /// The ranking of [`Heuristic::Adfl`].
    pub formula: Formula,
    /// Where [`Heuristic::Adfl`] stops in its ranking.
    pub cutoff: Cutoff,
    /// The search.
    pub search: Strategy,
    /// What to remove.
    pub remove: Remove,
    /// Bounds the search. The first run of the tests and the confirmation come on top.
    pub time_limit: Option<Duration>,
    /// Gives every candidate a real build and a fresh process, as the original tool does.
    pub plain: bool,
    /// Lets code go that tests reach which fail or flake before any change.
    pub ignore_set_aside: bool,
    /// Breaks ties in the ranking.
    pub seed: u64,
}

/// Which statements the search tries.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Heuristic {
    /// All of them.
    #[default]
    None,
    /// Leaves, and those one level above a leaf.
    H1,
    /// `if`, `return` and expression statements.
    H2,
    /// Those that a sacrificed test reaches, or that no retained test reaches.
    Cbls,
    /// Those at the top of a fault-localisation ranking, in its order.
    Adfl,
}

/// How the statements are gone through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Strategy {
    /// Inverted hierarchical delta debugging, until no statement can go.
    #[default]
    HddStar,
    /// One pass, one statement at a time.
    Greedy,
}

/// What an adaptation removes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Remove {
    /// What the sacrificed tests need and the retained tests do not.
    #[default]
    Feature,
    /// All that the retained tests do not need, as in the paper.
    All,
}

/// Where the search stops in a ranking. It is written `guard`, or like `10%`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Cutoff {
    /// At the edge of [`Heuristic::Cbls`].
    #[default]
    Guard,
    /// After this percentage of the statements.
    Percent(u8),
}

impl FromStr for Cutoff {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_suffix('%').map(|number| number.trim().parse()) {
            None if text == "guard" => Ok(Self::Guard),
            Some(Ok(percent @ 1..=100)) => Ok(Self::Percent(percent)),
            _ => Err("write `guard`, or a percentage from 1% to 100%".to_owned()),
        }
    }
}

impl TryFrom<String> for Cutoff {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Cutoff> for String {
    fn from(cutoff: Cutoff) -> Self {
        cutoff.to_string()
    }
}

impl fmt::Display for Cutoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Guard => f.write_str("guard"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}
