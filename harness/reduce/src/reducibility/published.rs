//! The talk's own rows: its measures as printed, and again from its counts.

use reprise_subject::Subject;
use reprise_trial::{Outcome, Result};
use serde_json::json;

use super::measures::Counts;
use crate::table;

const COLUMNS: [&str; 13] = [
    "test",
    "project",
    "ntn",
    "tn",
    "antrs",
    "atrs",
    "statements",
    "ars",
    "prs",
    "pntrs",
    "ptrs",
    "prntrs",
    "prtrs",
];
/// The columns from this one on follow from those before it.
const DERIVED: usize = 6;

pub(super) fn rows(subject: &Subject, path: &str) -> Result<Vec<[String; 13]>> {
    let rows = table::read(&subject.data_path(path)?, COLUMNS, DERIVED)?;
    Ok(rows.into_iter().map(|(_, cells)| cells).collect())
}

pub(super) fn outcome(subject: &Subject, path: &str, test: &str) -> Result<Outcome> {
    let row = rows(subject, path)?.into_iter().find(|row| row[0] == test);
    let row = row.ok_or_else(|| format!("{path} has no test `{test}`"))?;
    let mut outcome = Outcome::default();
    outcome.metric("source", "talk").metric("language", "C#");
    outcome.metric("project", &*row[1]).metric("fault", "real");
    let counts = Counts {
        all: [row[2].parse()?, row[3].parse()?],
        removed: [row[4].parse()?, row[5].parse()?],
    };
    counts.record(&mut outcome);
    for (name, text) in COLUMNS
        .iter()
        .zip(&row)
        .skip(DERIVED)
        .filter(|(_, text)| !text.is_empty())
    {
        let (printed, counted): (f64, _) = (text.parse()?, outcome.metrics[*name].as_f64());
        if name.starts_with('p') {
            outcome.metric(&format!("printed_{name}"), printed);
        }
        // The talk rounds some figures and cuts others off.
        let decimals = text
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len());
        if counted.is_none_or(|counted| (counted - printed).abs() >= 0.1_f64.powi(decimals as i32))
        {
            outcome.observe(
                "contradictions",
                json!({"quantity": name, "printed": printed, "counted": counted}),
            );
        }
    }
    Ok(outcome)
}
