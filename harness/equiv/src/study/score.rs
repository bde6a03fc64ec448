//! Scores findings. The search has ended by now, and never sees the known equivalences.
//!
//! A result is *correct* if its verdict stands before the judge, which shares nothing with the
//! search. A known equivalence is *found* if a correct result uses the same
//! members on `self`. For a static method those are the static members of its class. Where a known
//! body uses none of these, a result must use all the same members.

use std::collections::BTreeSet;

use reprise_judge::{Claim, Method, Ruling};

use super::known::Known;
use crate::body::{Body, Header};
use crate::caution::Caution;
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::findings::{Findings, Verdict};
use crate::lab::Lab;
use crate::session::Session;
use crate::target::Target;

pub(super) struct Score {
    /// For each result, if they were judged.
    pub rulings: Option<Vec<Ruling>>,
    /// For each known equivalence: the index of the earliest correct result that matches it.
    pub matches: Vec<Option<usize>>,
    /// How many of those without a match the judge refutes, if it was asked.
    pub known_refuted: Option<usize>,
    /// For each result: whether it matches a known equivalence.
    pub is_known: Vec<bool>,
}

impl Score {
    /// A result that was not judged is taken at its word.
    pub fn counts(&self, result: usize) -> bool {
        self.rulings
            .as_ref()
            .is_none_or(|rulings| matches!(rulings[result], Ruling::Stands { .. }))
    }
}

pub(super) fn score(
    session: &Session,
    target: &Target,
    findings: &Findings,
    file: &str,
    known: &[Known],
    judged: bool,
) -> Result<Score> {
    let results = &findings.equivalences;
    let texts = results
        .iter()
        .map(|result| &result.body)
        .chain(known.iter().map(|row| &row.body));
    let texts: Vec<_> = texts.collect();
    let (mut bodies, header) = Lab::run(
        session,
        target,
        0,
        Clock::unlimited(),
        &mut Caution::default(),
        |lab| {
            let header = Header::plain(lab);
            Ok((Body::compile_all(lab, &header, &texts)?, header))
        },
    )?;
    let refuse = |(body, row): (Result<Body, String>, &Known)| {
        let refusal = |error| {
            Error::Compile(format!(
                "{file}:{}: the body does not compile: {error}",
                row.line
            ))
        };
        Ok(key(target, &body.map_err(refusal)?))
    };
    let wanted = bodies
        .split_off(results.len())
        .into_iter()
        .zip(known)
        .map(refuse)
        .collect::<Result<Vec<_>>>()?;
    // An outside tool's body may not compile.
    let keys: Vec<_> = bodies
        .iter()
        .map(|body| Some(key(target, body.as_ref().ok()?)))
        .collect();
    let method = method(session, target, &header);
    let rule = |claims: Vec<Claim>| {
        let rulings = judged
            .then(|| reprise_judge::judge(&method, &claims))
            .transpose();
        rulings.map_err(|error| Error::Jvm(format!("the judge failed: {error}")))
    };
    let claim = |body: &String, verdict| Claim {
        body: body.clone(),
        also_throws_alike: verdict == Verdict::Equivalent,
    };
    // A run of the judge is dear and its rulings are kept, so those that are surely missed go along.
    let unmatched = known
        .iter()
        .zip(&wanted)
        .filter(|(_, key)| !keys.iter().flatten().any(|own| own == *key));
    let claims = results
        .iter()
        .map(|result| claim(&result.body, result.verdict));
    let claims =
        claims.chain(unmatched.map(|(row, _)| claim(&row.body, Verdict::EquivalentWhenDefined)));
    let mut score = Score {
        rulings: rule(claims.collect())?.map(|rulings| rulings[..results.len()].to_vec()),
        matches: Vec::new(),
        known_refuted: None,
        is_known: keys
            .iter()
            .map(|key| key.as_ref().is_some_and(|key| wanted.contains(key)))
            .collect(),
    };
    let earliest = |wanted: &BTreeSet<String>| {
        let matching = (0..keys.len())
            .filter(|index| score.counts(*index) && keys[*index].as_ref() == Some(wanted));
        matching.min_by(|a, b| results[*a].seconds.total_cmp(&results[*b].seconds))
    };
    score.matches = wanted.iter().map(earliest).collect();
    let missed = known
        .iter()
        .zip(&score.matches)
        .filter(|(_, matched)| matched.is_none());
    let rulings = rule(
        missed
            .map(|(row, _)| claim(&row.body, Verdict::EquivalentWhenDefined))
            .collect(),
    )?;
    score.known_refuted = rulings.map(|rulings| {
        rulings
            .iter()
            .filter(|ruling| matches!(ruling, Ruling::Refuted { .. }))
            .count()
    });
    Ok(score)
}

/// All that the judge is told of the target.
fn method(session: &Session, target: &Target, header: &Header) -> Method {
    let mut types = header.inputs.iter().map(|input| input.ty.clone());
    Method {
        class_path: session.library.class_path.clone(),
        class: target.class.name.to_string(),
        signature: target.op.signature(),
        name: target.op.name.to_string(),
        self_type: target.op.has_receiver.then(|| types.next()).flatten(),
        parameter_types: types.collect(),
        return_type: header.result.clone(),
        scenarios: session.library.scenarios.clone(),
    }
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
