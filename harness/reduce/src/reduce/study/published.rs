//! The talk's own rows: its measures as printed, and again from its counts.

use indexmap::IndexMap;
use reprise_frame::{Row, Wanted, read_rows};
use reprise_subject::Subject;
use reprise_trial::{Outcome, Result};
use serde_json::json;

use super::metrics::Counts;
use crate::trial::whole_number;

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
        outcomes.insert(row.name(0)?.into_owned(), outcome(row)?);
        Ok(())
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
        // These are percentages already, whether or not they have the sign.
        let (digits, scale) = text
            .strip_suffix('%')
            .map_or((&*text, 1.0), |digits| (digits.trim_end(), 100.0));
        let (printed, counted) = (row.amount(column)? * scale, outcome.metrics[*name].as_f64());
        if name.starts_with('p') {
            outcome.metric(&format!("printed_{name}"), printed);
        }
        // The talk rounds some figures and cuts others off.
        let decimals = digits
            .rsplit_once(['.', ','])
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
