//! Columns that compare rivals on paired trials: wins, ties, losses and p-values.

use std::collections::HashMap;

use indexmap::IndexMap;
use reprise_document::Problem;
use reprise_frame::Cell;
use reprise_trial::Better;
use serde::Deserialize;
use serde_json::Value;

use super::ColumnSpec;
use crate::aggregate::Aggregate;
use crate::filter::matches;
use crate::source::{Field, Selection, Source, number};
use crate::statistics::{friedman, wilcoxon};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Wins,
    Ties,
    Losses,
    Wilcoxon,
    Friedman,
}

impl Question {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Ties => "ties",
            Self::Losses => "losses",
            Self::Wilcoxon => "wilcoxon",
            Self::Friedman => "friedman",
        }
    }

    pub(super) fn is_test(self) -> bool {
        matches!(self, Self::Wilcoxon | Self::Friedman)
    }
}

/// `between`: a column, and the values of it that are rivals.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "IndexMap<String, Vec<Value>>")]
pub(crate) struct Between {
    column: String,
    rivals: Vec<Cell>,
}

impl TryFrom<IndexMap<String, Vec<Value>>> for Between {
    type Error = &'static str;

    fn try_from(mut columns: IndexMap<String, Vec<Value>>) -> Result<Self, Self::Error> {
        let only = columns
            .pop()
            .filter(|(_, rivals)| columns.is_empty() && rivals.len() >= 2);
        let (column, rivals) =
            only.ok_or("`between` names one column and at least two of its values")?;
        Ok(Self {
            column,
            rivals: rivals.iter().map(Cell::from).collect(),
        })
    }
}

pub(super) struct Comparison<'a> {
    source: Source<'a>,
    question: Question,
    value: Field<'a>,
    side: Field<'a>,
    rivals: Vec<Cell>,
    pair_by: Vec<Field<'a>>,
    /// 1 if more is better, and -1 if less is.
    sign: f64,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(
        spec: &ColumnSpec,
        (question, name): (Question, &String),
        between: Option<&Between>,
        source: Source<'a>,
    ) -> Result<Self, Problem> {
        let key = question.name();
        let refuse = |advice: &str| Problem::new(&[key], format!("`{key}` needs {advice}"));
        let between = between.ok_or_else(|| {
            refuse("rivals, such as between = { variant = [\"ours\", \"theirs\"] }")
        })?;
        if between.rivals.len() > 2 && question != Question::Friedman {
            return Err(refuse("exactly two values in `between`"));
        }
        let (value, side) = (
            source.numeric_field(name, key)?,
            source.field(&between.column, "between")?,
        );
        let declared = source
            .plan()
            .metrics()
            .find(|metric| metric.name == *name)
            .and_then(|metric| metric.better);
        let costs = ["seconds", "cpu_seconds", "peak_bytes"]
            .contains(&name.as_str())
            .then_some(Better::Lower);
        let sign = match spec.better.or(declared).or(costs) {
            Some(Better::Lower) => -1.0,
            None if matches!(question, Question::Wins | Question::Losses) => {
                return Err(refuse("better = \"lower\" or \"higher\""));
            }
            _ => 1.0,
        };
        let alike = ["variant", "subject", "case", "repetition"].map(str::to_owned);
        let alike = alike
            .iter()
            .chain(source.plan().swept())
            .filter(|name| **name != between.column);
        let pair_by = if spec.pair_by.is_empty() {
            alike.cloned().collect()
        } else {
            spec.pair_by.clone()
        };
        let pair_by = source.fields(&pair_by, "pair_by")?;
        Ok(Self {
            source,
            question,
            value,
            side,
            rivals: between.rivals.clone(),
            pair_by,
            sign,
        })
    }

    /// Unknown if no pair is complete.
    pub(super) fn of(&self, selection: &Selection) -> Option<f64> {
        let blocks = self.blocks(selection);
        blocks.first()?;
        let leads = blocks.iter().map(|block| self.sign * (block[0] - block[1]));
        Some(match self.question {
            Question::Wins => leads.filter(|&lead| lead > 0.0).count() as f64,
            Question::Ties => leads.filter(|&lead| lead == 0.0).count() as f64,
            Question::Losses => leads.filter(|&lead| lead < 0.0).count() as f64,
            Question::Wilcoxon => wilcoxon(leads),
            Question::Friedman => friedman(&blocks)?,
        })
    }

    /// Each rival's mean, in each group of `pair_by` where all have one.
    fn blocks(&self, selection: &Selection) -> Vec<Vec<f64>> {
        let mut groups = HashMap::<Vec<&Cell>, Vec<Vec<f64>>>::new();
        for &row in &selection.rows {
            let cell = |field| self.source.cell(field, row);
            let rival = self
                .rivals
                .iter()
                .position(|rival| matches(rival, cell(self.side)));
            if let Some((rival, value)) = rival.zip(number(cell(self.value))) {
                let group = groups.entry(self.pair_by.iter().copied().map(cell).collect());
                group.or_insert_with(|| vec![Vec::new(); self.rivals.len()])[rival].push(value);
            }
        }
        let means = |values: Vec<Vec<f64>>| {
            values
                .into_iter()
                .map(|values| Aggregate::Mean.of(values))
                .collect()
        };
        groups.into_values().filter_map(means).collect()
    }
}
