//! Scores the JSON of `reprise events`, or of a tool that prints the same.

use std::path::Path;

use reprise_frame::{Wanted, read_rows};
use reprise_trial::{Outcome, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::counts::counts;

/// Grouping accuracy (Zhu and co-authors, ICSE-SEIP 2019): the share of the lines whose group is
/// exactly their true one. `truth` is a table of `line` and `event`.
pub(super) fn score(answer: &Value, truth: &Path) -> Result<Outcome> {
    #[derive(Deserialize)]
    struct Event {
        lines: [u32; 2],
        event: Value,
    }
    let mut events = Vec::<Event>::deserialize(&answer["events"])
        .map_err(|error| format!("this is not the JSON of `reprise events`: {error}"))?;
    events.sort_by_key(|event| event.lines);
    let mut pairs = Vec::new();
    read_rows(
        truth,
        &[Wanted::required(&["line"]), Wanted::required(&["event"])],
        |row| {
            let line = row.amount(0)? as u32;
            let event = events
                .get(events.partition_point(|event| event.lines[1] < line))
                .filter(|event| event.lines[0] <= line);
            pairs.push((
                row.name(1)?.into_owned(),
                event.map(|event| event.event.to_string()),
            ));
            Ok(())
        },
    )?;
    let expected = counts(pairs.iter().map(|pair| &pair.0));
    let found = counts(pairs.iter().map(|pair| &pair.1));
    let both = counts(pairs.iter());
    let is_exact = |pair: &&(String, Option<String>)| {
        pair.1.is_some() && both[pair] == expected[&pair.0] && both[pair] == found[&pair.1]
    };
    let mut outcome = Outcome::default();
    outcome.metric(
        "grouping_accuracy",
        pairs.iter().filter(is_exact).count() as f64 / pairs.len() as f64,
    );
    outcome
        .metric("templates", found.len())
        .metric("true_templates", expected.len());
    Ok(outcome)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_whole_groups_count() {
        let truth = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
        std::fs::write(&truth, "line,event\n1,a\n2,a\n3,b\n4,b\n5,c\n").unwrap();
        let events: Vec<_> = [7, 7, 8, 9, 9]
            .iter()
            .zip(1..)
            .map(|(event, line)| json!({"lines": [line, line], "event": event}))
            .collect();
        assert_eq!(
            score(&json!({"events": events}), truth.path())
                .unwrap()
                .metrics["grouping_accuracy"],
            0.4
        );
    }
}
