//! The last word: the project's own build and all retained tests, in a fresh process.

use std::collections::BTreeSet;

use reprise_syntax::Statements;
use reprise_testbed::{Error, Standing, Suite, TestId, Testbed, Until};

use super::judge::Judge;

use crate::search::Step;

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
    let (suite, before) = (testbed.suite(), judge.distrust.clone());
    let finding = |judge: &Judge, lesson: String| match judge.distrust == before {
        true => Finding::Refuted,
        false => Finding::Learned(lesson),
    };
    let Some(failed) = testbed.run_plain(0, removed, &judge.retained)?.failed() else {
        judge.distrust.plainly.get_or_insert_default();
        let lesson = "the project's own build refused a result, so each removal now gets that build, which is slow";
        return Ok(finding(judge, lesson.to_owned()));
    };
    if failed.is_empty() {
        return Ok(Finding::Confirmed);
    }

    let groups: BTreeSet<_> = failed.iter().map(|&test| suite[test].group()).collect();
    let mut neighbours = judge.retained.clone();
    neighbours.retain(|&test| groups.contains(suite[test].group()));
    let unreliable = unreliable(testbed, &neighbours)?;
    if !unreliable.is_empty() && unreliable.len() < judge.retained.len() {
        judge.set_aside(&unreliable);
        let names = names(suite, &unreliable);
        return Ok(Finding::Learned(format!(
            "set aside as flaky, or in need of a sacrificed test: {names}"
        )));
    }

    // The cheapest check that would have caught it: these tests warm, their groups plainly, or all.
    let mut warm = failed.clone();
    warm.retain(|&test| suite[test].standing == Standing::Passes);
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
    let names = names(suite, &failed);
    let lesson = format!(
        "a fresh process refused a result, so the search ran again with more care for {names}"
    );
    Ok(finding(judge, lesson))
}

/// Those of `tests` that fail in either of two plain runs of the unchanged project.
fn unreliable(testbed: &Testbed, tests: &[TestId]) -> Result<Vec<TestId>, Error> {
    let mut failed = BTreeSet::new();
    for _ in 0..2 {
        let run = testbed.run_plain(0, &Statements::default(), tests)?;
        failed.extend(run.failed().unwrap_or_default());
    }
    Ok(Vec::from_iter(failed))
}

fn names(suite: &Suite, tests: &[TestId]) -> String {
    const SHOWN: usize = 5;
    let names = tests.iter().take(SHOWN).map(|&test| &*suite[test].name);
    Vec::from_iter(names.chain((tests.len() > SHOWN).then_some("…"))).join(", ")
}

/// How many of a search's first steps can be confirmed, when all of them cannot.
pub(super) fn confirmed_steps(
    testbed: &Testbed,
    retained: &[TestId],
    steps: &[Step],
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
