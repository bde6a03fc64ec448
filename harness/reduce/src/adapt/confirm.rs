//! The last word: the project's own build and all retained tests, in a fresh process.

use std::collections::BTreeSet;
use std::time::Instant;

use reprise_syntax::{StatementId, Statements};
use reprise_testbed::{Error, Standing, TestId, Testbed, Until};

use super::judge::Judge;
use super::memory::Memory;

/// What a confirmation found.
pub(super) enum Finding {
    Confirmed,
    /// The plain way disagreed, and the judge has learned from it. The text says what happened.
    Learned(String),
    /// The plain way disagreed, and there is nothing more to learn.
    Refuted,
}

pub(super) fn confirm(
    testbed: &Testbed,
    judge: &mut Judge,
    removed: &Statements,
) -> Result<Finding, Error> {
    if removed.is_empty() {
        return Ok(Finding::Confirmed);
    }
    let suite = testbed.suite();
    let before = judge.distrust.clone();
    let Some(failed) = testbed.run_plain(0, removed, &judge.retained)?.failed() else {
        judge.distrust.plainly.get_or_insert_default();
        let lesson = "the project's own build refused a result, so each removal now gets that build, which is slow";
        return Ok(if judge.distrust == before {
            Finding::Refuted
        } else {
            Finding::Learned(lesson.to_owned())
        });
    };
    if failed.is_empty() {
        return Ok(Finding::Confirmed);
    }
    let names = |tests: &[TestId]| {
        let named: Vec<_> = tests
            .iter()
            .take(5)
            .map(|&test| suite[test].name.as_str())
            .collect();
        named.join(", ")
            + if tests.len() > named.len() {
                ", …"
            } else {
                ""
            }
    };
    let groups: BTreeSet<_> = failed.iter().map(|&test| suite[test].group()).collect();
    let neighbours: Vec<_> = judge
        .retained
        .iter()
        .copied()
        .filter(|&test| groups.contains(suite[test].group()))
        .collect();
    let mut unreliable = Vec::new();
    for _ in 0..2 {
        unreliable.extend(
            testbed
                .run_plain(0, &Statements::default(), &neighbours)?
                .failed()
                .unwrap_or_default(),
        );
    }
    unreliable.sort_unstable();
    unreliable.dedup();
    if !unreliable.is_empty() && unreliable.len() < judge.retained.len() {
        judge.retained.retain(|test| !unreliable.contains(test));
        judge
            .distrust
            .plainly
            .iter_mut()
            .for_each(|tests| tests.retain(|test| !unreliable.contains(test)));
        judge.memory = Memory::default();
        return Ok(Finding::Learned(format!(
            "set aside as flaky, or in need of a sacrificed test: {}",
            names(&unreliable)
        )));
    }
    let warm: Vec<_> = failed
        .iter()
        .copied()
        .filter(|&test| suite[test].standing == Standing::Passes)
        .collect();
    let seen_warm = testbed
        .run_warm(0, removed, &warm, Until::End)?
        .failed()
        .unwrap_or_default();
    judge.distrust.always.extend(&seen_warm);
    if seen_warm.len() < failed.len() || judge.distrust == before {
        judge
            .distrust
            .plainly
            .get_or_insert_default()
            .extend(neighbours);
    }
    if judge.distrust == before {
        judge.distrust.plainly = Some(judge.retained.iter().copied().collect());
    }
    let lesson = format!(
        "a fresh process refused a result, so the search ran again with more care for {}",
        names(&failed)
    );
    Ok(if judge.distrust == before {
        Finding::Refuted
    } else {
        Finding::Learned(lesson)
    })
}

/// How many of a search's first steps can be confirmed, when all of them cannot.
pub(super) fn confirmed_steps(
    testbed: &Testbed,
    retained: &[TestId],
    steps: &[(Vec<StatementId>, Instant)],
) -> Result<usize, Error> {
    let (mut good, mut bad) = (0, steps.len() + 1);
    while bad - good > 1 {
        let middle = usize::midpoint(good, bad);
        let variant = steps[..middle]
            .iter()
            .flat_map(|(step, _)| step)
            .copied()
            .collect();
        if testbed.run_plain(0, &variant, retained)?.passed() {
            good = middle;
        } else {
            bad = middle;
        }
    }
    Ok(good)
}
