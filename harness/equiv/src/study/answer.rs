//! An outside tool's answer, in the JSON of `reprise equiv`.

use reprise_trial::{Outcome, Result, Stopped};
use serde::Deserialize;
use serde_json::Value;

use crate::findings::{Equivalence, Findings, Verdict};
use crate::target::normalise;

#[derive(Deserialize)]
struct Answer {
    methods: Vec<Method>,
}

#[derive(Deserialize)]
struct Method {
    method: String,
    equivalences: Vec<Claimed>,
}

#[derive(Deserialize)]
struct Claimed {
    body: String,
    verdict: Option<Verdict>,
}

/// What it claims for the method `signature`. A body with no verdict claims the weaker one.
pub(super) fn findings(answer: &Value, signature: String) -> Result<Findings> {
    let mut methods = Answer::deserialize(answer)?.methods.into_iter();
    let found = methods.find(|method| normalise(&method.method) == signature);
    let claims = found
        .ok_or_else(|| format!("`methods` has no `{signature}`"))?
        .equivalences;
    let mut findings = Findings::none(signature, Stopped::Complete);
    for Claimed { body, verdict } in claims {
        let verdict = verdict.unwrap_or(Verdict::EquivalentWhenDefined);
        if verdict.holds()
            && findings
                .equivalences
                .iter()
                .all(|earlier| earlier.body != body)
        {
            findings.equivalences.push(Equivalence {
                body,
                verdict,
                scenarios: 0,
                variation_of: None,
                brief: String::new(),
                seconds: 0.0,
            });
        }
    }
    Ok(findings)
}

/// An answer says nothing of how it was found, so these are unknown rather than zero.
pub(super) fn forget_the_search(outcome: &mut Outcome) {
    outcome.stopped = None;
    let rows = outcome.observations.values_mut().flatten();
    for row in rows.chain([&mut outcome.metrics]) {
        row.retain(|name, _| {
            !(name.ends_with("_seconds")
                || name.starts_with("branches_")
                || name == "discarded"
                || name == "evaluations")
        });
    }
}
