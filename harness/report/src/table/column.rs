//! One entry of a table's `columns`: what to compute for each group.

use reprise_document::Problem;
use reprise_frame::Cell;
use reprise_trial::Better;
use serde::Deserialize;
use serde_json::Value;

use super::Entry;
use super::comparison::{Between, Comparison, Question};
use crate::aggregate::{Aggregate, ratio};
use crate::filter::Filter;
use crate::number::{UNKNOWN, decimals, fixed, p_value};
use crate::source::{Field, Selection, Source};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ColumnSpec {
    pub name: Option<String>,
    pub sum: Option<String>,
    pub mean: Option<String>,
    pub geomean: Option<String>,
    pub median: Option<String>,
    pub min: Option<String>,
    pub max: Option<String>,
    pub count: Option<String>,
    pub count_distinct: Option<String>,
    pub ratio: Option<[String; 2]>,
    pub wins: Option<String>,
    pub ties: Option<String>,
    pub losses: Option<String>,
    pub wilcoxon: Option<String>,
    pub friedman: Option<String>,
    pub between: Option<Between>,
    #[serde(deserialize_with = "crate::layout::names")]
    pub pair_by: Vec<String>,
    pub better: Option<Better>,
    pub published: Option<Value>,
    #[serde(deserialize_with = "crate::layout::names")]
    pub per: Vec<String>,
    pub then: Option<Aggregate>,
    pub from: Option<String>,
    #[serde(rename = "where")]
    pub filter: Filter,
    pub pivot: Option<bool>,
    pub digits: Option<u8>,
    pub percent: bool,
}

/// A column's computation, with its names looked up.
pub(super) struct Measure<'a> {
    source: Source<'a>,
    first: Stage<'a>,
    per: Vec<Field<'a>>,
    then: Aggregate,
}

enum Stage<'a> {
    Aggregate(Aggregate, Field<'a>),
    Ratio([Field<'a>; 2]),
    Comparison(Comparison<'a>),
}

impl ColumnSpec {
    fn aggregates(&self) -> impl Iterator<Item = (Aggregate, &String)> {
        let keys = [
            (Aggregate::Sum, &self.sum),
            (Aggregate::Mean, &self.mean),
            (Aggregate::Geomean, &self.geomean),
            (Aggregate::Median, &self.median),
            (Aggregate::Min, &self.min),
            (Aggregate::Max, &self.max),
            (Aggregate::Count, &self.count),
            (Aggregate::CountDistinct, &self.count_distinct),
        ];
        keys.into_iter()
            .filter_map(|(aggregate, column)| Some((aggregate, column.as_ref()?)))
    }

    fn questions(&self) -> impl Iterator<Item = (Question, &String)> {
        let keys = [
            (Question::Wins, &self.wins),
            (Question::Ties, &self.ties),
            (Question::Losses, &self.losses),
            (Question::Wilcoxon, &self.wilcoxon),
            (Question::Friedman, &self.friedman),
        ];
        keys.into_iter()
            .filter_map(|(question, column)| Some((question, column.as_ref()?)))
    }

    pub(super) fn heading(&self) -> String {
        let aggregate = self
            .aggregates()
            .next()
            .map(|(a, column)| format!("{} {column}", a.name()));
        let ratio = self.ratio.as_ref().map(|pair| pair.join(" / "));
        self.name
            .clone()
            .or(aggregate)
            .or(ratio)
            .or(self
                .questions()
                .next()
                .map(|(question, column)| format!("{} {column}", question.name())))
            .unwrap_or("published".to_owned())
    }

    /// What to compute, or nothing for published values. `between` is the table's.
    pub(super) fn measure<'a>(
        &self,
        source: Source<'a>,
        between: Option<&Between>,
    ) -> Result<Option<Measure<'a>>, Problem> {
        let others = usize::from(self.ratio.is_some()) + usize::from(self.published.is_some());
        if self.aggregates().count() + self.questions().count() + others != 1 {
            let message = "a column needs exactly one of: sum, mean, geomean, median, min, max, count, count_distinct, ratio, wins, ties, losses, wilcoxon, friedman, published";
            return Err(Problem::new(&[], message));
        }
        if self.then.is_some() && self.per.is_empty() {
            return Err(Problem::new(
                &["then"],
                "`then` needs `per`, such as per = \"repetition\"",
            ));
        }
        if self.questions().next().is_none()
            && (self.between.is_some() || self.better.is_some() || !self.pair_by.is_empty())
        {
            let message = "`between`, `pair_by` and `better` are only for wins, ties, losses, wilcoxon and friedman";
            return Err(Problem::new(&[], message));
        }
        let first = match (self.aggregates().next(), &self.ratio) {
            (Some((how, name)), _) if how.counts() => {
                Stage::Aggregate(how, source.field(name, how.name())?)
            }
            (Some((how, name)), _) => {
                Stage::Aggregate(how, source.numeric_field(name, how.name())?)
            }
            (None, Some([top, bottom])) => Stage::Ratio([
                source.numeric_field(top, "ratio")?,
                source.numeric_field(bottom, "ratio")?,
            ]),
            (None, None) => match self.questions().next() {
                Some(asked) => Stage::Comparison(Comparison::new(
                    self,
                    asked,
                    self.between.as_ref().or(between),
                    source,
                )?),
                None => return Ok(None),
            },
        };
        let per = source.fields(&self.per, "per")?;
        Ok(Some(Measure {
            source,
            first,
            per,
            then: self.then.unwrap_or_default(),
        }))
    }

    /// The published value under the keys `path`, one level of table for each.
    pub(super) fn published_at(&self, path: &[Cell]) -> Cell {
        let entry = |table: &'_ Value, key: &Cell| {
            let is_key = |name: &String| {
                *name == key.to_string() || name.parse().is_ok_and(|x| Cell::Float(x) == *key)
            };
            table.as_object()?.keys().find(|name| is_key(name)).cloned()
        };
        let value = path.iter().fold(self.published.as_ref(), |table, key| {
            table?.get(entry(table?, key)?)
        });
        value.filter(|value| !value.is_object()).into()
    }

    /// Formats the values of this column alike.
    pub(super) fn entries(&self, values: Vec<Cell>) -> Vec<Entry> {
        let (scale, sign) = if self.percent {
            (100.0, "%")
        } else {
            (1.0, "")
        };
        let numbers = values.iter().filter_map(Cell::number).map(|x| x * scale);
        // A published value keeps the digits that it was published with.
        let printed = |cell: &Cell| {
            cell.to_string()
                .split_once('.')
                .map_or(0, |(_, digits)| digits.len())
        };
        let automatic = match self.published {
            Some(_) if !self.percent => values
                .iter()
                .filter(|v| v.number().is_some())
                .map(printed)
                .max()
                .unwrap_or(0),
            _ => decimals(numbers),
        };
        let digits = self.digits.map_or(automatic, usize::from);
        let is_p_value =
            self.digits.is_none() && self.questions().any(|(question, _)| question.is_test());
        let entry = |value: Cell| {
            let text = match (&value, value.number()) {
                (Cell::Null, _) => UNKNOWN.to_owned(),
                (_, Some(p)) if is_p_value => p_value(p),
                (Cell::Int(_) | Cell::Float(_), Some(x)) => fixed(x * scale, digits) + sign,
                _ => value.to_string(),
            };
            Entry { value, text }
        };
        values.into_iter().map(entry).collect()
    }
}

impl Measure<'_> {
    pub(super) fn of(&self, selection: &Selection) -> Option<f64> {
        if self.per.is_empty() {
            return self.first_stage(selection);
        }
        let groups = self.source.split(selection, &self.per);
        self.then.of(groups
            .iter()
            .filter_map(|(_, group)| self.first_stage(group))
            .collect())
    }

    fn first_stage(&self, selection: &Selection) -> Option<f64> {
        match self.first {
            Stage::Comparison(ref comparison) => comparison.of(selection),
            Stage::Aggregate(how, _) if selection.trials.is_empty() => {
                (how.counts() && self.source.is_trials()).then_some(0.0)
            }
            Stage::Aggregate(how, field) => how.over(self.source, field, selection),
            Stage::Ratio(fields) => ratio(self.source, fields, selection),
        }
    }
}
