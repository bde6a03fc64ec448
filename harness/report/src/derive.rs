//! `[derive]`: further columns of the trials or observations, each computed from a row's others.

use indexmap::IndexMap;
use reprise_document::{Problem, deserialize};
use reprise_experiment::{Frames, Plan};
use reprise_frame::Column;
use serde_json::Value;

use crate::formula::Formula;
use crate::source::{Data, number};

/// Adds the columns in order, so that one may use those before it. A formula under the name of a
/// table of observations belongs to that table.
pub(crate) fn add(
    derived: &IndexMap<String, Value>,
    frames: &mut Frames,
    plan: &Plan,
    provisional: bool,
) -> Result<(), Problem> {
    for (key, value) in derived {
        let added = match value.as_object() {
            None => add_one(None, key, value, frames, plan, provisional),
            Some(formulas) => formulas.iter().try_for_each(|(name, formula)| {
                add_one(Some(key), name, formula, frames, plan, provisional)
                    .map_err(|problem| problem.under(&[name]))
            }),
        };
        added.map_err(|problem| problem.under(&["derive", key]))?;
    }
    Ok(())
}

fn add_one(
    table: Option<&str>,
    name: &str,
    formula: &Value,
    frames: &mut Frames,
    plan: &Plan,
    provisional: bool,
) -> Result<(), Problem> {
    let formula: Formula = deserialize(formula)?;
    let data = Data::new(frames, plan, provisional);
    let source = data.source(table)?;
    let fields = formula
        .names()
        .iter()
        .map(|name| source.numeric_field(name, ""));
    let fields = fields.collect::<Result<Vec<_>, _>>()?;
    let value = |row| {
        formula
            .of(fields.iter().map(|&field| number(source.cell(field, row))))
            .into()
    };
    let column = Column::new(source.everything().rows.into_iter().map(value).collect());
    let frame = match table.filter(|&table| table != "trials") {
        None => Some(&mut frames.trials),
        Some(table) => frames
            .observations
            .get_mut(table)
            .map(|table| &mut table.frame),
    };
    match frame {
        Some(frame) if frame.column(name).is_some() => {
            return Err(Problem::new(
                &[],
                format!("there is a column `{name}` already; choose another name"),
            ));
        }
        Some(frame) => frame.insert(name, column),
        None => {}
    }
    Ok(())
}
