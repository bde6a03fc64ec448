//! One value in a table.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde_json::Value;

/// A value. Numbers are equal by value, so `1` equals `1.0`.
#[derive(Debug, Clone, Default)]
pub enum Cell {
    /// Unknown.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number.
    Float(f64),
    /// Text, shared between the rows that repeat it.
    Text(Arc<str>),
}

/// The type of a column's known values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "as in `Cell`")]
pub enum Kind {
    Bool,
    Int,
    Float,
    Text,
}

impl Cell {
    /// Whether the value is unknown.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The value for arithmetic, in which true is 1 and false is 0.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Bool(flag) => Some(flag.into()),
            Self::Int(n) => Some(n as f64),
            Self::Float(x) => Some(x),
            Self::Null | Self::Text(_) => None,
        }
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        match self {
            Self::Null => None,
            Self::Bool(_) => Some(Kind::Bool),
            Self::Int(_) => Some(Kind::Int),
            Self::Float(_) => Some(Kind::Float),
            Self::Text(_) => Some(Kind::Text),
        }
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Text(_), _) | (_, Self::Text(_)) => false,
            _ => self.number() == other.number(),
        }
    }
}

impl Eq for Cell {}

impl Hash for Cell {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Text(text) => text.hash(state),
            // Adding zero turns -0.0 into 0.0.
            _ => self.number().map(|x| (x + 0.0).to_bits()).hash(state),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(n) => n.fmt(f),
            Self::Float(x) => x.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell {
    fn from(x: f64) -> Self {
        if x.is_finite() {
            Self::Float(x)
        } else {
            Self::Null
        }
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// A list or an object becomes its JSON text.
impl From<&Value> for Cell {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(n) => n.as_i64().map_or_else(|| n.as_f64().into(), Self::Int),
            Value::String(text) => text.as_str().into(),
            Value::Array(_) | Value::Object(_) => value.to_string().as_str().into(),
        }
    }
}
