//! What a technique declares about its outcomes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// Which way a metric is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    /// More is better.
    Higher,
    /// Less is better.
    Lower,
}

/// A value that each trial reports.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metric {
    /// The name of its column.
    pub name: Cow<'static, str>,
    /// What it measures.
    pub description: Cow<'static, str>,
    /// Its unit, or nothing for counts and shares.
    pub unit: Cow<'static, str>,
    /// Which way is better, if either is.
    pub better: Option<Better>,
}

impl Metric {
    /// A metric with no unit and no better direction.
    pub const fn new(name: &'static str, description: &'static str) -> Self {
        Self::with_unit(name, "", description)
    }

    /// A metric with a unit, such as `s`.
    pub const fn with_unit(
        name: &'static str,
        unit: &'static str,
        description: &'static str,
    ) -> Self {
        Self {
            name: Cow::Borrowed(name),
            description: Cow::Borrowed(description),
            unit: Cow::Borrowed(unit),
            better: None,
        }
    }

    /// Says that more is better.
    pub const fn higher(mut self) -> Self {
        self.better = Some(Better::Higher);
        self
    }

    /// Says that less is better.
    pub const fn lower(mut self) -> Self {
        self.better = Some(Better::Lower);
        self
    }
}

/// A table to which each trial adds any number of rows.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Observations {
    /// The name of the table.
    pub name: &'static str,
    /// The names of its columns.
    pub columns: &'static [&'static str],
}

impl Observations {
    /// Declares a table.
    pub const fn new(name: &'static str, columns: &'static [&'static str]) -> Self {
        Self { name, columns }
    }
}
