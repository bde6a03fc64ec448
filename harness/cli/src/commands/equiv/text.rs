//! Equivalences and verdicts for the terminal.

use std::collections::BTreeSet;

use reprise_equiv::{Check, Findings, Recheck, Report, Verdict};

/// How many of a method's equivalences are shown without `--all`.
const SHOWN: usize = 5;

pub fn report(report: &Report, all: bool) -> String {
    let mut lines = vec![report.class.clone()];
    for findings in &report.methods {
        lines.push(String::new());
        lines.extend(method(findings, if all { usize::MAX } else { SHOWN }));
        for refuted in findings.counterexamples.iter().filter(|_| all) {
            lines.push(format!("  refuted: {}", refuted.candidate));
            lines.extend(refuted.java.lines().map(|line| format!("      {line}")));
        }
    }
    let unruly: BTreeSet<_> = report
        .methods
        .iter()
        .flat_map(|findings| &findings.left_out)
        .collect();
    if !unruly.is_empty() {
        lines.push("\nNot used in scenarios or sequences:".to_owned());
        lines.extend(
            unruly
                .iter()
                .map(|left| format!("    {} {}", left.member, left.reason)),
        );
    }
    if report
        .methods
        .iter()
        .any(|findings| !findings.equivalences.is_empty())
    {
        lines.push("\n=  the same result and state, and the same class of exception".to_owned());
        lines.push("~  the same wherever the method returns normally".to_owned());
    }
    lines.join("\n")
}

fn method(findings: &Findings, most: usize) -> Vec<String> {
    let (name, found) = (&findings.method, &findings.equivalences);
    let seconds = findings.seconds;
    let mut lines = vec![match (
        &findings.reason,
        found.iter().map(|one| one.scenarios).min(),
    ) {
        (Some(reason), _) => format!("{name}  left out: {reason}"),
        (_, None) => format!(
            "{name}  none found among {} programs, {seconds:.1} s",
            findings.evaluations
        ),
        (_, Some(scenarios)) => format!(
            "{name}  {} found, each tested in {scenarios} scenarios, {seconds:.1} s",
            found.len()
        ),
    }];
    for one in found.iter().take(most) {
        lines.push(format!(
            "  {} {}",
            if one.verdict == Verdict::Equivalent {
                '='
            } else {
                '~'
            },
            one.body
        ));
    }
    if found.len() > most {
        lines.push(format!(
            "    and {} more (--all shows them)",
            found.len() - most
        ));
    }
    lines
}

pub fn check(check: &Check) -> String {
    let agreed = format!(
        "it agreed in all {} scenarios in which the method returned",
        check.scenarios
    );
    let detail = match (&check.counterexample, &check.reason, check.verdict) {
        (Some(java), ..) => format!("here is a counterexample.\n\n{java}"),
        (_, Some(reason), _) => reason.clone(),
        (.., Verdict::Equivalent) => {
            format!("{agreed}, and threw the same class wherever the method threw.")
        }
        _ => format!("{agreed}, but did something else where the method threw."),
    };
    format!("{}: {detail}", check.verdict)
}

pub fn rechecks(rechecks: &[Recheck]) -> String {
    let mut lines = Vec::new();
    for recheck in rechecks.iter().filter(|recheck| recheck.broken) {
        let now = recheck
            .verdict
            .map_or("cannot be run".to_owned(), |verdict| {
                format!("is {verdict}")
            });
        lines.push(format!(
            "{}  was {}, and now {now}:\n  {}",
            recheck.method, recheck.was, recheck.body
        ));
        let detail = recheck
            .counterexample
            .iter()
            .chain(&recheck.reason)
            .flat_map(|text| text.lines());
        lines.extend(detail.map(|line| format!("    {line}")));
        lines.push(String::new());
    }
    let broken = rechecks.iter().filter(|recheck| recheck.broken).count();
    lines.push(format!(
        "{} of {} saved equivalences still hold; {broken} broken.",
        rechecks.len() - broken,
        rechecks.len()
    ));
    lines.join("\n")
}
