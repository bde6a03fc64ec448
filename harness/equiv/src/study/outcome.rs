//! Findings and their score as a trial's metrics, observations and details.

use reprise_judge::Ruling;
use reprise_trial::{Block, Metric, Observations, Outcome, Stopped};
use serde_json::json;

use super::faults::Fault;
use super::known::Known;
use super::score::Score;
use crate::findings::Findings;
use crate::java::names;

/// The details show no more counterexamples than this.
const MOST_SHOWN: usize = 5;

pub(super) const METRICS: &[Metric] = &[
    Metric::new("class", "The simple name of the class"),
    Metric::new("method", "The signature of the target"),
    Metric::new("known", "Known equivalences"),
    Metric::new("found", "Known equivalences that a correct result matches").higher(),
    Metric::new("recall", "Found, as a share of known").higher(),
    Metric::new(
        "known_refuted",
        "Known equivalences that were not found, and that the judge refutes",
    ),
    Metric::new(
        "answered",
        "For a method with a known equivalence: 1 if it got a correct result in time, else 0",
    )
    .higher(),
    Metric::new(
        "branches_covered",
        "Branches of the method and of the library code that it ran, which the scenarios took",
    ),
    Metric::new("branches_total", "All those branches"),
    Metric::new("reported", "Results"),
    Metric::new(
        "correct",
        "Results whose verdict stands before the independent judge",
    )
    .higher(),
    Metric::new("spurious", "Results whose verdict does not").lower(),
    Metric::new("precision", "Correct, as a share of reported").higher(),
    Metric::new(
        "beyond_known",
        "Correct results that match no known equivalence",
    )
    .higher(),
    Metric::new("conditional_known", "Known conditional equivalences"),
    Metric::new(
        "conditional_found",
        "Those that a correct conditional result matches",
    )
    .higher(),
    Metric::new("conditional_reported", "Conditional results"),
    Metric::new(
        "conditional_correct",
        "Those that stand before the judge, in 5% of its inputs or more",
    )
    .higher(),
    Metric::new("discarded", "Candidates that a counterexample refuted"),
    Metric::new("evaluations", "Programs that the search ran"),
    Metric::with_unit(
        "search_seconds",
        "s",
        "Time in the search, with its counterexamples",
    )
    .lower(),
    Metric::new(
        "faults_seeded",
        "Faults seeded into the method and what it calls",
    ),
    Metric::new("faults_visible", "Faults that change what the method does"),
    Metric::new(
        "faults_caught",
        "Visible faults on which an oracle's test fails",
    )
    .higher(),
    Metric::new(
        "faults_cross_checked",
        "Visible faults on which the method and an equivalent disagree",
    )
    .higher(),
    Metric::new(
        "faults_worked_round",
        "Visible faults that an equivalent avoids",
    )
    .higher(),
];

pub(super) const OBSERVATIONS: &[Observations] = &[
    Observations::new(
        "sequences",
        &[
            "body",
            "verdict",
            "is_correct",
            "is_known",
            "found_seconds",
            "sequence_seconds",
        ],
    ),
    Observations::new(
        "conditional",
        &[
            "condition",
            "body",
            "share",
            "judged_share",
            "objection",
            "is_correct",
            "is_known",
        ],
    ),
    Observations::new("known", &["body", "is_found", "found_seconds"]),
    Observations::new(
        "counterexamples",
        &["candidate", "java", "counterexample_seconds", "agreed"],
    ),
    Observations::new(
        "faults",
        &[
            "place",
            "kind",
            "visible",
            "caught",
            "cross_checked",
            "worked_round",
        ],
    ),
];

/// `syntax` is the name of its language.
pub(super) fn of(class: &str, syntax: &str, findings: &Findings) -> Outcome {
    let (mut outcome, comment) = (Outcome::default(), comment(syntax));
    outcome.stopped = Some(findings.stopped);
    outcome
        .metric("class", names::simple(class))
        .metric("method", findings.method.clone())
        .metric("reported", findings.equivalences.len())
        .metric("discarded", findings.discarded)
        .metric("evaluations", findings.evaluations)
        .metric("search_seconds", findings.search_seconds);
    if let Some(branches) = findings.branches {
        outcome
            .metric("branches_covered", branches.covered)
            .metric("branches_total", branches.total);
    }
    if let Some(reason) = &findings.reason {
        let fate = if findings.inconclusive {
            "The scenarios are inconclusive"
        } else {
            "The method was left out"
        };
        outcome.detail(Block::text(format!("{fate}: {reason}.")));
    }
    for found in &findings.equivalences {
        outcome.detail(Block::code(
            syntax,
            format!(
                "{comment} {}, in {} scenarios\n{}",
                found.verdict, found.scenarios, found.body
            ),
        ));
    }
    for (index, refuted) in findings.counterexamples.iter().enumerate() {
        outcome.observe("counterexamples", json!({"candidate": refuted.candidate, "java": refuted.java, "counterexample_seconds": refuted.seconds, "agreed": refuted.agreed}));
        if index < MOST_SHOWN {
            outcome.detail(Block::code(
                syntax,
                format!("{comment} refuted: {}\n{}", refuted.candidate, refuted.java),
            ));
        }
    }
    for unruly in &findings.left_out {
        outcome.detail(Block::text(format!(
            "{} was not used: it {}.",
            unruly.member, unruly.reason
        )));
    }
    outcome
}

fn comment(syntax: &str) -> &str {
    if syntax == "python" { "#" } else { "//" }
}

pub(super) fn add_score(
    outcome: &mut Outcome,
    syntax: &str,
    findings: &Findings,
    known: Option<&[Known]>,
    score: &Score,
) {
    let results = &findings.equivalences;
    let correct = (0..results.len())
        .filter(|index| score.counts(*index))
        .count();
    if let Some(rulings) = &score.rulings {
        outcome
            .metric("correct", correct)
            .metric("spurious", results.len() - correct);
        for (result, ruling) in results.iter().zip(rulings) {
            let why = match ruling {
                Ruling::Stands { .. } => continue,
                Ruling::Refuted { input, .. } => format!("the judge refutes it:\n{input}"),
                Ruling::NotExercised { reason } => format!("the judge could not try it: {reason}"),
            };
            outcome.detail(Block::code(
                syntax,
                format!("{}\n{why}", result.body).replace('\n', &format!("\n{} ", comment(syntax))),
            ));
        }
    }
    for (index, result) in results.iter().enumerate() {
        let previous = results
            .iter()
            .map(|other| other.seconds)
            .filter(|seconds| *seconds < result.seconds)
            .fold(0.0, f64::max);
        outcome.observe(
            "sequences",
            json!({
                "body": result.body,
                "verdict": result.verdict,
                "is_correct": score.rulings.as_ref().map(|_| score.counts(index)),
                "is_known": known.map(|_| score.is_known[index]),
                "found_seconds": result.seconds,
                "sequence_seconds": result.seconds - previous,
            }),
        );
    }
    let Some(known) = known else { return };
    let found = score.matches.iter().flatten().count();
    let beyond = (0..results.len())
        .filter(|index| score.counts(*index) && !score.is_known[*index])
        .count();
    outcome
        .metric("known", known.len())
        .metric("found", found)
        .metric("recall", found as f64 / known.len() as f64)
        .metric("beyond_known", beyond);
    if let Some(refuted) = score.known_refuted {
        outcome
            .metric("precision", correct as f64 / results.len() as f64)
            .metric("known_refuted", refuted);
    }
    if !known.is_empty() {
        outcome.metric(
            "answered",
            usize::from(
                correct > 0 && !matches!(findings.stopped, Stopped::Time | Stopped::Interrupted),
            ),
        );
    }
    for (row, matched) in known.iter().zip(&score.matches) {
        let seconds = matched.map(|index| results[index].seconds);
        outcome.observe(
            "known",
            json!({"body": row.body, "is_found": matched.is_some(), "found_seconds": seconds}),
        );
    }
}

pub(super) fn add_faults(outcome: &mut Outcome, faults: &[Fault]) {
    let visible = |test: fn(&Fault) -> bool| {
        faults
            .iter()
            .filter(|fault| fault.visible && test(fault))
            .count()
    };
    outcome
        .metric("faults_seeded", faults.len())
        .metric("faults_visible", visible(|_| true))
        .metric("faults_caught", visible(|fault| fault.caught))
        .metric("faults_cross_checked", visible(|fault| fault.cross_checked))
        .metric("faults_worked_round", visible(|fault| fault.worked_round));
    faults
        .iter()
        .for_each(|fault| _ = outcome.observe("faults", fault));
}
