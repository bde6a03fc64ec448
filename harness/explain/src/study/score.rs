//! Scores the JSON of `reprise explain`, or of a tool that prints the same.

use reprise_trial::{Block, Outcome, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::params::Labels;
use crate::Pattern;

/// A hit spans at most so many events more than the lines that it overlaps.
const MOST_MORE_EVENTS: usize = 10;
/// An interpretation above this score is an alarm.
const ALARM: f64 = 0.5;

/// What is known of a log.
pub(super) enum Truth {
    Unknown,
    Passing,
    Failure(Labels),
    Injected {
        pattern: Pattern,
        lines: [u32; 2],
        could_pass: bool,
    },
}

#[derive(Deserialize)]
struct Answer {
    interpretations: Vec<Claim>,
    #[serde(default)]
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Claim {
    score: f64,
    #[serde(rename = "type")]
    pattern: String,
    lines: [u32; 2],
    #[serde(default)]
    sentence: String,
}

/// `events` are the lines of each event of the failing log.
pub(super) fn interpretations(
    answer: &Value,
    truth: &Truth,
    events: &[[u32; 2]],
) -> Result<Outcome> {
    let Answer {
        interpretations: claims,
        warnings,
    } = reprise_document::deserialize(answer).map_err(|problem| {
        format!(
            "this is not the JSON of `reprise explain`: {}",
            problem.message
        )
    })?;
    if let Truth::Failure(labels) = truth {
        // The cause of an early end may be the line that did not come.
        let end = events.last().map_or(0, |event| event[1]) + 1;
        if let Some(lines) = labels
            .cause
            .iter()
            .find(|lines| lines[0] > lines[1].min(end))
        {
            return Err(
                format!("the manifest's cause {lines:?} is no range of this log's lines").into(),
            );
        }
    }
    let overlap = |a: [u32; 2], b: [u32; 2]| a[0] <= b[1] && b[0] <= a[1];
    let span = |lines: [u32; 2]| {
        events
            .partition_point(|event| event[0] <= lines[1])
            .saturating_sub(events.partition_point(|event| event[1] < lines[0]))
    };
    let hits = |claim: &Claim, labels: &[[u32; 2]]| {
        labels.iter().any(|&label| {
            overlap(claim.lines, label) && span(claim.lines) <= span(label) + MOST_MORE_EVENTS
        })
    };
    let alarms = || claims.iter().filter(|claim| claim.score > ALARM);

    let mut outcome = Outcome::default();
    outcome
        .metric("interpretations", claims.len())
        .metric("top_score", claims.first().map_or(0.0, |claim| claim.score));
    outcome.metric(
        "top_type",
        claims.first().map_or("none", |claim| &claim.pattern),
    );
    match truth {
        Truth::Unknown => {}
        Truth::Passing => {
            _ = outcome
                .metric("false_positives", alarms().count())
                .metric("quiet", alarms().count() == 0)
        }
        Truth::Failure(Labels { cause, effects }) => {
            let is_related = |claim: &Claim| hits(claim, cause) || hits(claim, effects);
            let rank = claims
                .iter()
                .position(|claim| hits(claim, cause))
                .map(|i| i + 1);
            outcome.metric("rank", rank).metric(
                "first_true_positive",
                claims.iter().position(is_related).map(|i| i + 1),
            );
            outcome.metric(
                "false_positives",
                alarms().filter(|claim| !is_related(claim)).count(),
            );
            for (name, most) in [
                ("first", 1),
                ("top_three", 3),
                ("top_five", 5),
                ("found", usize::MAX),
            ] {
                outcome.metric(name, rank.is_some_and(|rank| rank <= most));
            }
        }
        Truth::Injected {
            pattern,
            lines,
            could_pass,
        } => {
            outcome.metric("could_pass", *could_pass);
            let is_right =
                |claim: &Claim| claim.pattern == pattern.to_string() && hits(claim, &[*lines]);
            outcome.metric("right", claims.first().is_some_and(is_right));
            outcome.metric(
                "right_place",
                claims.first().is_some_and(|claim| hits(claim, &[*lines])),
            );
            outcome
                .metric("alarms", alarms().count())
                .metric("right_alarm", alarms().any(is_right));
            outcome.detail(Block::text(format!(
                "Injected: {pattern} at lines {} to {}.",
                lines[0], lines[1]
            )));
        }
    }
    show(&claims, truth, &mut outcome);
    // A warning starts with a path, which differs from trial to trial.
    outcome.warnings = warnings
        .iter()
        .map(|warning| {
            warning
                .split_once(": ")
                .map_or(&**warning, |(_, text)| text)
                .to_owned()
        })
        .collect();
    Ok(outcome)
}

/// The first claims as a table and, of a failing log, as observations.
fn show(claims: &[Claim], truth: &Truth, outcome: &mut Outcome) {
    let mut rows = Vec::new();
    for (claim, rank) in claims.iter().zip(1..).take(20) {
        let lines = format!("{}–{}", claim.lines[0], claim.lines[1]);
        if matches!(truth, Truth::Failure(_) | Truth::Unknown) {
            outcome.observe("interpretations", json!({"position": rank, "score": claim.score, "type": claim.pattern, "lines": lines}));
        }
        rows.push(vec![
            format!("{:.2}", claim.score),
            claim.pattern.clone(),
            lines,
            claim.sentence.clone(),
        ]);
    }
    outcome.detail(Block::Table {
        columns: ["Score", "Type", "Lines", "Interpretation"]
            .map(String::from)
            .into(),
        rows,
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_claim_is_no_hit_and_an_effect_is_no_false_positive() {
        let claim = |score: f64, lines: [u32; 2]| json!({"score": score, "type": "insertion", "lines": lines});
        let answer = json!({"interpretations": [claim(0.9, [1, 12]), claim(0.8, [20, 20]), claim(0.7, [2, 12]), claim(0.5, [30, 30])]});
        let truth = Truth::Failure(Labels {
            cause: vec![[5, 5]],
            effects: vec![[20, 21]],
        });
        let events: Vec<_> = (1..=40).map(|line| [line, line]).collect();
        let metrics = interpretations(&answer, &truth, &events).unwrap().metrics;
        assert_eq!(
            [
                &metrics["rank"],
                &metrics["first_true_positive"],
                &metrics["false_positives"]
            ],
            [3, 2, 1]
        );
    }
}
