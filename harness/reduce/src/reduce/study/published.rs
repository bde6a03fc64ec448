//! The talk's own rows: its measures as printed, and again from its counts.

use indexmap::IndexMap;
use reprise_frame::{Row, Wanted, read_rows};
use reprise_subject::Subject;
use reprise_trial::{Outcome, Result};
use serde_json::json;

use super::metrics::Counts;
use crate::cells::{percentage, whole_number};

static COLUMNS: [&str; 13] = [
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

/// The outcome of each test of the table.
pub(super) fn outcomes(subject: &Subject, path: &str) -> Result<IndexMap<String, Outcome>> {
    let columns = std::array::from_fn(|column| match column < DERIVED {
        true => Wanted::required(&COLUMNS[column..=column]),
        false => Wanted::optional(&COLUMNS[column..=column]),
    });
    let mut outcomes = IndexMap::new();
    read_rows(&subject.data_path(path)?, &columns, |row| {
        let test = row.name(0)?;
        match outcomes.insert(test.to_string(), outcome(row)?) {
            Some(_) => Err(format!("`{test}` has an earlier row too")),
            None => Ok(()),
        }
    })?;
    Ok(outcomes)
}

fn outcome(row: &Row<13>) -> Result<Outcome, String> {
    let mut outcome = Outcome::default();
    outcome.metric("source", "talk").metric("language", "C#");
    outcome
        .metric("project", row.name(1)?)
        .metric("fault", "real");
    let counts = Counts {
        all: [whole_number(row, 2)?, whole_number(row, 3)?],
        removed: [whole_number(row, 4)?, whole_number(row, 5)?],
    };
    counts.record(&mut outcome);
    for (column, name) in COLUMNS.iter().enumerate().skip(DERIVED) {
        let Ok(text) = row.name(column) else { continue };
        let (printed, counted) = (percentage(row, column)?, outcome.metrics[*name].as_f64());
        if name.starts_with('p') {
            outcome.metric(&format!("printed_{name}"), printed);
        }
        // The talk rounds some figures and cuts others off.
        let decimals = text.rsplit_once(['.', ',']).map_or(0, |(_, decimals)| {
            decimals.matches(char::is_numeric).count()
        });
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
