//! Scores findings. The search has ended by now, and never sees the known equivalences.
//!
//! A result is *correct* if its verdict stands before the judge, which shares nothing with the
//! search. A known equivalence is *found* if a correct result uses the same
//! members on `self`. For a static method those are the static members of its class. Where a known
//! body uses none of these, a result must use all the same members.

use std::collections::BTreeSet;

use reprise_judge::{Claim, Ruling};

use super::examiner::{Examiner, Key};
use super::known::Known;
use crate::error::{Error, Result};
use crate::findings::{Findings, Verdict};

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
    examiner: &Examiner,
    findings: &Findings,
    file: &str,
    known: &[Known],
    judged: bool,
) -> Result<Score> {
    let results = &findings.equivalences;
    let texts = results
        .iter()
        .map(|result| &*result.body)
        .chain(known.iter().map(|row| &*row.body));
    let mut keys = examiner.keys(&Vec::from_iter(texts))?;
    let refuse = |(key, row): (Key, &Known)| {
        let refusal = |error| {
            Error::Compile(format!(
                "{file}:{}: the body does not compile: {error}",
                row.line
            ))
        };
        key.map_err(refusal)
    };
    let wanted = keys
        .split_off(results.len())
        .into_iter()
        .zip(known)
        .map(refuse)
        .collect::<Result<Vec<_>>>()?;
    // An outside tool's body may not compile.
    let keys = Vec::from_iter(keys.into_iter().map(Result::ok));
    let rule = |claims: Vec<Claim>| {
        if judged {
            examiner.rule(&claims)
        } else {
            Ok(None)
        }
    };
    let claim = |body: &String, verdict| Claim {
        body: body.clone(),
        condition: None,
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
