//! What a trial found.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Named values: numbers, text, booleans or null.
pub type Row = serde_json::Map<String, Value>;

/// Why a search ended. A later member is the graver one, so `max` sums up several searches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stopped {
    /// Nothing was left to try.
    Complete,
    /// Its budget of work ran out.
    Budget,
    /// Its time ran out, so another machine may give another result.
    Time,
    /// The user pressed Ctrl-C.
    Interrupted,
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A part of a trial's details, for a person to read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named for their content")]
pub enum Block {
    /// A paragraph of plain text.
    Text { text: String },
    /// Source code or a program's output.
    Code { language: String, code: String },
    /// A unified diff.
    Diff { diff: String },
    /// A small table.
    Table {
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
    },
}

impl Block {
    /// A paragraph of plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into() }
    }

    /// Source code in `language`, such as `java`.
    pub fn code(language: &str, code: impl Into<String>) -> Self {
        Self::Code {
            language: language.to_owned(),
            code: code.into(),
        }
    }
}

/// The result of a trial.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Outcome {
    /// One value for each metric.
    #[serde(skip_serializing_if = "Row::is_empty")]
    pub metrics: Row,
    /// Rows, by the name of their table.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub observations: IndexMap<String, Vec<Row>>,
    /// What was found, for a person to read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Block>,
    /// Doubts about the result, each a clause such as "the log was empty". A report counts them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Why the search ended. It becomes the column `stopped`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
}

impl Outcome {
    /// Sets a metric. `None` and NaN are unknown values.
    pub fn metric(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.metrics.insert(name.to_owned(), value.into());
        self
    }

    /// Adds a row to a table of observations.
    ///
    /// # Panics
    /// If `row` does not serialise as a struct or a map.
    pub fn observe(&mut self, table: &str, row: impl Serialize) -> &mut Self {
        let Ok(Value::Object(row)) = serde_json::to_value(row) else {
            panic!("a row of `{table}` must be a struct or a map");
        };
        self.observations
            .entry(table.to_owned())
            .or_default()
            .push(row);
        self
    }

    /// Adds a block to the details.
    pub fn detail(&mut self, block: Block) -> &mut Self {
        self.details.push(block);
        self
    }
}
