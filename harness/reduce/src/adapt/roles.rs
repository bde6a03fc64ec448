//! Which tests of a suite are sacrificed, which must go on passing, and which are set aside.

use std::collections::BTreeSet;

use reprise_testbed::{Standing, Suite, TestId};

use super::Pattern;
use crate::Error;

/// The tests that count, which all pass on the unchanged project.
#[derive(Debug, Clone)]
pub(super) struct Roles {
    pub sacrificed: Vec<TestId>,
    pub retained: Vec<TestId>,
    /// The labelled tests that do not pass, and so count for nothing.
    pub given_up: Vec<TestId>,
}

impl Roles {
    pub fn assign(suite: &Suite, patterns: &[Pattern]) -> Result<Self, Error> {
        let mut labelled = BTreeSet::new();
        for Pattern {
            text,
            source,
            is_sacrificed,
        } in patterns
        {
            let matching = suite.matching(text);
            if matching.is_empty() {
                return Err(Error::Input(format!(
                    "{source}`{text}` matches no test; {}",
                    hint(suite, text)
                )));
            }
            labelled.extend(matching.into_iter().filter(|_| *is_sacrificed));
        }
        let (sacrificed, retained): (Vec<_>, Vec<_>) = suite
            .ids()
            .filter(|&id| suite[id].passes())
            .partition(|id| labelled.contains(id));
        if sacrificed.is_empty() && !labelled.is_empty() {
            let cause =
                "no sacrificed test passes before any change, so none can show what its feature is";
            return Err(Error::Input(cause.to_owned()));
        }
        if retained.is_empty() {
            return Err(Error::Input(
                "every passing test is sacrificed, so nothing would check the result".to_owned(),
            ));
        }
        Ok(Self {
            sacrificed,
            retained,
            given_up: labelled
                .into_iter()
                .filter(|&id| !suite[id].passes())
                .collect(),
        })
    }
}

fn hint(suite: &Suite, pattern: &str) -> String {
    let distance = |name: &&str| {
        let parts = name.split(['#', ':', '.', '/']).chain([*name]);
        parts
            .map(|part| strsim::levenshtein(part, pattern.trim_matches('*')))
            .min()
    };
    let nearest = suite
        .ids()
        .map(|id| suite[id].name.as_str())
        .min_by_key(distance)
        .unwrap_or_default();
    format!(
        "of the {} tests, the nearest is `{nearest}`",
        suite.ids().count()
    )
}

/// A warning for each test that fails or flakes before any change.
pub(super) fn set_aside(suite: &Suite) -> impl Iterator<Item = String> {
    suite
        .ids()
        .map(|id| &suite[id])
        .filter_map(|test| match &test.standing {
            Standing::Fails(message) => {
                let cause: String = message
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .chars()
                    .take(120)
                    .collect();
                Some(format!(
                    "{} fails before any change, and is set aside: {cause}",
                    test.name
                ))
            }
            Standing::Flaky => Some(format!("{} is flaky, and is set aside", test.name)),
            _ => None,
        })
}
