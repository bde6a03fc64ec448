//! One column's name, or a list of them.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(from = "Written")]
pub(crate) struct Names(pub Vec<String>);

/// A column's name, or a list of them.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a column's name in quotes, or a list of them"
)]
#[schemars(inline)]
enum Written {
    One(String),
    Several(Vec<String>),
}

impl From<Written> for Names {
    fn from(written: Written) -> Self {
        Self(match written {
            Written::One(name) => vec![name],
            Written::Several(names) => names,
        })
    }
}

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}
