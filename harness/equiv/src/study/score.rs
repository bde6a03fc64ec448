//! Scores findings. The search has ended by now, and never sees the known equivalences.
//!
//! A result is *correct* if its verdict stands in a check of its own: the compiled body, a new survey
//! of the class, another stream of random numbers, the body's constants, and five times as many
//! scenarios as the search had. A known equivalence is *found* if a correct result uses the same
//! members on `self`. For a static method those are the static members of its class. Where a known
//! body uses none of these, a result must use all the same members.

use std::collections::BTreeSet;

use super::known::Known;
use crate::body::{Body, Header};
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::findings::{Findings, Verdict};
use crate::lab::{Lab, Stream};
use crate::session::Session;
use crate::target::Target;

pub(super) struct Score {
    /// For each result.
    pub correct: Vec<bool>,
    /// For each known equivalence: the index of the earliest correct result that matches it.
    pub matches: Vec<Option<usize>>,
    /// For each result: whether it matches a known equivalence.
    pub is_known: Vec<bool>,
}

pub(super) fn score(
    session: &Session,
    target: &Target,
    findings: &Findings,
    file: &str,
    known: &[Known],
    seed: u64,
) -> Result<Score> {
    let results = &findings.equivalences;
    Lab::run(
        session,
        target,
        seed,
        Clock::unlimited(),
        &mut findings.caution.clone(),
        |lab| {
            let texts: Vec<_> = results
                .iter()
                .map(|result| &result.body)
                .chain(known.iter().map(|row| &row.body))
                .collect();
            let mut bodies = Body::compile_all(lab, &Header::plain(lab), &texts)?;
            let refuse = |(body, row): (Result<Body, String>, &Known)| {
                body.map_err(|error| {
                    Error::Compile(format!(
                        "{file}:{}: the body does not compile: {error}",
                        row.line
                    ))
                })
            };
            let wanted = bodies
                .split_off(results.len())
                .into_iter()
                .zip(known)
                .map(refuse)
                .collect::<Result<Vec<_>>>()?;
            // An outside tool's body may not compile, and is then false.
            let bodies: Vec<_> = bodies.into_iter().map(Result::ok).collect();
            let correct = bodies.iter().map(Option::is_some).collect::<Vec<_>>();
            let keys: Vec<BTreeSet<String>> = bodies
                .iter()
                .map(|body| {
                    body.as_ref()
                        .map(|body| key(target, body))
                        .unwrap_or_default()
                })
                .collect();
            let wanted: Vec<_> = wanted.iter().map(|body| key(target, body)).collect();
            let earliest = |wanted: &BTreeSet<String>| {
                let matching =
                    (0..keys.len()).filter(|index| correct[*index] && keys[*index] == *wanted);
                matching.min_by(|a, b| results[*a].seconds.total_cmp(&results[*b].seconds))
            };
            Ok(Score {
                matches: wanted.iter().map(earliest).collect(),
                is_known: keys.iter().map(|key| wanted.contains(key)).collect(),
                correct,
            })
        },
    )
}

fn key(target: &Target, body: &Body) -> BTreeSet<String> {
    let is_own = |used: &&crate::jvm::Use| {
        if target.op.has_receiver {
            used.on_self
        } else {
            used.is_static && used.owner == target.class.canonical
        }
    };
    let own: BTreeSet<_> = body
        .uses
        .iter()
        .filter(is_own)
        .map(|used| used.signature.clone())
        .collect();
    if own.is_empty() {
        body.uses
            .iter()
            .map(|used| format!("{}.{}", used.owner, used.signature))
            .collect()
    } else {
        own
    }
}
