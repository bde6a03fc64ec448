//! Equivalences and verdicts for the terminal.

use std::collections::BTreeSet;

use reprise_equiv::{Branches, Check, Equivalence, Findings, Recheck, Report, Suspect, Verdict};

/// How many of a method's ideas are shown without `--all`.
const SHOWN: usize = 5;

pub fn report(report: &Report, all: bool) -> String {
    let mut lines = vec![report.class.clone()];
    for findings in &report.methods {
        lines.push(String::new());
        lines.extend(method(findings, all));
        for refuted in findings.counterexamples.iter().filter(|_| all) {
            lines.push(format!("  refuted: {}", refuted.candidate));
            lines.extend(refuted.java.lines().map(|line| format!("      {line}")));
        }
    }
    lines.extend(report.suspects.iter().flat_map(|it| suspects(it, all)));
    let unruly: BTreeSet<_> = report
        .methods
        .iter()
        .flat_map(|findings| &findings.left_out)
        .collect();
    if !unruly.is_empty() && !all {
        let members = if unruly.len() == 1 {
            "member was"
        } else {
            "members were"
        };
        lines.push(format!(
            "\n{} unruly {members} not used (--all says why).",
            unruly.len()
        ));
    } else if !unruly.is_empty() {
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

fn method(findings: &Findings, all: bool) -> Vec<String> {
    let found = &findings.equivalences;
    let mut lines = vec![format!("{}  {}", findings.method, summary(findings))];
    let ideas = (0..found.len()).filter(|index| found[*index].variation_of.is_none());
    let mut told = 0;
    for first in ideas.take(if all { usize::MAX } else { SHOWN }) {
        let variations: Vec<_> = found
            .iter()
            .filter(|one| one.variation_of == Some(first))
            .collect();
        told += 1 + variations.len();
        let folded = if all || variations.is_empty() {
            String::new()
        } else {
            format!("  (+{} like it)", variations.len())
        };
        lines.push(format!("  {}{folded}", equivalence(&found[first])));
        lines.extend(
            variations
                .iter()
                .filter(|_| all)
                .map(|one| format!("    {}", equivalence(one))),
        );
    }
    if found.len() > told {
        lines.push(format!(
            "    and {} more (--all shows them)",
            found.len() - told
        ));
    }
    let conditional = findings.conditional.as_deref().unwrap_or_default();
    for found in conditional
        .iter()
        .take(if all { usize::MAX } else { SHOWN })
    {
        lines.push(format!("  when {}: {}", found.condition, found.brief));
    }
    if conditional.len() > SHOWN && !all {
        lines.push(format!(
            "    and {} more under conditions (--all shows them)",
            conditional.len() - SHOWN
        ));
    }
    if all && !findings.unreached.is_empty() {
        lines.push(format!(
            "  branches not taken: {}",
            findings.unreached.join("; ")
        ));
    }
    lines
}

fn suspects(suspects: &[Suspect], all: bool) -> Vec<String> {
    let mut lines = vec![match suspects.len() {
        0 => "\nNo suspects.".to_owned(),
        count => format!(
            "\nSuspects: {count}, the likeliest fault first. With --json, each has a test that fails."
        ),
    }];
    for (number, suspect) in (1..)
        .zip(suspects)
        .take(if all { usize::MAX } else { SHOWN })
    {
        let differs = suspect
            .body
            .as_ref()
            .map(|body| format!("it differs here from `{body}`"));
        let what = differs.or(suspect.law.clone()).unwrap_or_default();
        lines.push(format!("\n{number}. {}: {what}", suspect.method));
        lines.extend(suspect.account.lines().map(|line| format!("      {line}")));
    }
    lines
}

fn summary(findings: &Findings) -> String {
    let (found, seconds) = (&findings.equivalences, findings.seconds);
    match (
        &findings.reason,
        found.iter().map(|one| one.scenarios).min(),
    ) {
        (Some(reason), _) if findings.inconclusive => format!("inconclusive: {reason}"),
        (Some(reason), _) => format!("left out: {reason}"),
        (_, None) => format!(
            "none found among {} programs, {seconds:.1} s",
            findings.evaluations
        ),
        (_, Some(scenarios)) => format!(
            "{} found, each tested in {scenarios} scenarios{}, {seconds:.1} s",
            found.len(),
            taking(findings.branches)
        ),
    }
}

fn equivalence(found: &Equivalence) -> String {
    let sign = if found.verdict == Verdict::Equivalent {
        '='
    } else {
        '~'
    };
    format!("{sign} {}", found.brief)
}

fn taking(branches: Option<Branches>) -> String {
    let some = branches.filter(|branches| branches.total > 0);
    some.map_or(String::new(), |Branches { covered, total, .. }| {
        format!(" ({covered} of {total} branches)")
    })
}

pub fn check(check: &Check) -> String {
    let agreed = format!(
        "it agreed in all {} scenarios in which the method returned{}",
        check.scenarios,
        taking(check.branches)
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
