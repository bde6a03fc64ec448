//! `where`: conditions on the values of columns.

use indexmap::IndexMap;
use reprise_document::{Problem, unknown};
use reprise_frame::Cell;
use serde::Deserialize;
use serde_json::Value;

use crate::measure::Between;
use crate::source::{Selection, Source, number};

/// For each column a value, a list of values, or a table with `not`, `at_least` or `at_most`.
#[derive(Debug, Clone, Default, Deserialize, schemars::JsonSchema)]
pub(crate) struct Filter(#[schemars(with = "IndexMap<String, Value>")] IndexMap<String, Condition>);

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Value")]
enum Condition {
    OneOf(Vec<Cell>),
    Not(Box<Condition>),
    AtLeast(f64),
    AtMost(f64),
    All(Vec<Condition>),
}

impl TryFrom<Value> for Condition {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let part = |(key, value): (String, Value)| {
            let bound = value
                .as_f64()
                .ok_or_else(|| format!("`{key}` needs a number"));
            match key.as_str() {
                "not" => Ok(Self::Not(Box::new(value.try_into()?))),
                "at_least" => bound.map(Self::AtLeast),
                "at_most" => bound.map(Self::AtMost),
                _ => Err(unknown("condition", &key, ["not", "at_least", "at_most"])),
            }
        };
        Ok(match value {
            Value::Object(parts) => {
                Self::All(parts.into_iter().map(part).collect::<Result<_, _>>()?)
            }
            Value::Array(values) => Self::OneOf(values.iter().map(Cell::from).collect()),
            value => Self::OneOf(vec![Cell::from(&value)]),
        })
    }
}

/// Whether a cell has a value of the config. A column of mixed values, such as `[1, "auto"]`, is
/// held as text.
pub(crate) fn matches(value: &Cell, cell: &Cell) -> bool {
    match (value, cell) {
        (Cell::Text(_), Cell::Text(_)) => value == cell,
        (_, Cell::Text(text)) => value.to_string() == **text,
        _ => value == cell,
    }
}

impl Condition {
    fn holds(&self, cell: &Cell) -> bool {
        match self {
            Self::OneOf(values) => values.iter().any(|value| matches(value, cell)),
            Self::Not(condition) => !condition.holds(cell),
            Self::AtLeast(bound) => number(cell).is_some_and(|x| x >= *bound),
            Self::AtMost(bound) => number(cell).is_some_and(|x| x <= *bound),
            Self::All(conditions) => conditions.iter().all(|condition| condition.holds(cell)),
        }
    }
}

impl Filter {
    pub(crate) fn mentions(&self, column: &str) -> bool {
        self.0.contains_key(column)
    }

    /// The conditions of both.
    pub(crate) fn and(&self, other: &Self) -> Self {
        let mut both = self.clone();
        for (name, condition) in &other.0 {
            let conditions = both
                .0
                .get(name)
                .into_iter()
                .chain([condition])
                .cloned()
                .collect();
            both.0.insert(name.clone(), Condition::All(conditions));
        }
        both
    }

    /// With the condition that a trial is of the rivals that `between` names, if it names any.
    pub(crate) fn among(&self, between: Option<&Between>) -> Self {
        let named = between.filter(|between| !between.rivals.is_empty());
        let condition = |b: &Between| (b.column.clone(), Condition::OneOf(b.rivals.clone()));
        self.and(&Self(named.map(condition).into_iter().collect()))
    }

    /// Only the conditions on columns that `source` has.
    pub(crate) fn known_to(&self, source: Source) -> Self {
        let mut known = self.clone();
        known.0.retain(|name, _| source.field(name, "").is_ok());
        known
    }

    pub(crate) fn apply(&self, source: Source, selection: &mut Selection) -> Result<(), Problem> {
        for (name, condition) in &self.0 {
            let field = source
                .field(name, name)
                .map_err(|problem| problem.under(&["where"]))?;
            // A baseline that lacks a parameter stands at every value of it.
            let holds = |cell: &Cell| condition.holds(cell) || (field.is_swept && cell.is_null());
            source.retain(selection, field, holds);
        }
        Ok(())
    }

    /// The failed trials that might have met the conditions, had they not failed.
    pub(crate) fn failures(&self, source: Source) -> Vec<usize> {
        const OUTCOME: [&str; 5] = ["status", "reason", "seconds", "cpu_seconds", "peak_bytes"];
        let mut failed = source.data.failed.clone();
        for (name, condition) in &self.0 {
            let field = source.field(name, "").ok().filter(|field| field.of_trials);
            if let Some(field) =
                field.filter(|_| !OUTCOME.contains(&name.trim_start_matches("trial.")))
            {
                let may_hold = |cell: &Cell| cell.is_null() || condition.holds(cell);
                failed.retain(|&trial| may_hold(field.of_trial(trial)));
            }
        }
        failed
    }
}
