//! The smallest subsets of a test that fail in the same way and pass on the fixed code, by
//! exhaustive search. A block may be left out while statements in it stay.

use reprise_syntax::{StatementId, Statements};
use reprise_testbed::{Ending, Way};
use reprise_trial::{Outcome, Result, Stopped};
use serde_json::json;

use super::case::{Case, Labelled, Versions};
use super::score::lacking;
use super::test_of;
use crate::reduce::{Rules, Runner, Target};

/// Subsets that use a variable without its definition cost no run, but must be gone through.
const SUBSETS_FOR_EACH_RUN: usize = 10_000;

/// Goes through the subsets by size, with at most `budget` runs. References that a model labelled
/// are only checked.
pub(super) fn find(case: &Case, versions: &Versions, budget: usize) -> Result<Outcome> {
    let fixed = versions
        .fixed
        .as_ref()
        .ok_or("a reference needs the fixed code: give `earlier` or `fault`")?;
    let (target, fixed_target) = (Target::read(&versions.faulty)?, Target::read(fixed)?);
    let (mut faulty, mut fixed) = (
        Runner::open(&target, &versions.faulty)?,
        Runner::open(&fixed_target, fixed)?,
    );
    let baseline = faulty.baseline(Way::Fast)?;
    let test = test_of(&target)?;
    let mut passes = |removed: &Statements| -> Result<bool> {
        let text = fixed.text(baseline.way, removed);
        Ok(fixed
            .replayer
            .run(baseline.way, text.bytes(), fixed.timeout())?
            == Ending::Passed)
    };
    if !passes(&Statements::default())? {
        return Err("the whole test does not pass on the fixed code".into());
    }
    let all: Statements = test.program().ids().collect();
    let mut holds = |removed: &Statements| -> Result<bool> {
        Ok(faulty.fails_alike(&baseline, &faulty.text(baseline.way, removed))? && passes(removed)?)
    };
    let mut outcome = Outcome::default();
    let observe = |outcome: &mut Outcome, removed: &Statements, holds: bool| {
        let kept: Vec<_> = all
            .without(removed)
            .iter()
            .map(|id| id.index() + 1)
            .collect();
        outcome.observe(
            "references",
            json!({"kept": format!("{kept:?}"), "holds": holds}),
        );
        outcome.metric("reference_left", kept.len());
    };
    outcome.metric("statements", all.len());
    if case.labelled == Some(Labelled::Model) {
        for kept in &case.references {
            let removed = lacking(test, kept);
            observe(&mut outcome, &removed, holds(&removed)?);
        }
        return Ok(outcome);
    }

    // Nothing runs after the outermost statement that fails.
    let failing = &baseline.signature.location;
    let last = failing.statements.iter().chain(&failing.callers).max();
    let end = last.and_then(|&id| {
        test.program()
            .subtree(test.ancestors(id).last().unwrap_or(id))
            .last()
    });
    let forced: Statements = failing
        .statements
        .iter()
        .copied()
        .filter(|_| failing.statements.len() == 1)
        .collect();
    let is_open = |&id: &StatementId| end.is_none_or(|end| id <= end) && !forced.contains(id);
    let open: Vec<_> = all.iter().filter(is_open).collect();
    let (rules, mut runs, mut subsets) = (Rules::of_variables(test), 0, 0);
    for size in 0..=open.len() {
        let mut candidates = Vec::new();
        for chosen in combinations(open.len(), size) {
            let removed = all
                .without(&forced)
                .without(&chosen.iter().map(|&place| open[place]).collect());
            candidates.extend(rules.allow(&removed).then_some(removed));
            subsets += 1;
            if runs + candidates.len() > budget || subsets > budget * SUBSETS_FOR_EACH_RUN {
                outcome.metric("evaluations", runs).stopped = Some(Stopped::Budget);
                return Ok(outcome);
            }
        }
        runs += candidates.len();
        for removed in &candidates {
            if holds(removed)? {
                observe(&mut outcome, removed, true);
            }
        }
        if !outcome.observations.is_empty() {
            break;
        }
    }
    outcome.metric("evaluations", runs).stopped = Some(Stopped::Complete);
    Ok(outcome)
}

/// Every rising list of `size` numbers below `count`.
fn combinations(count: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some((0..size).collect()), move |chosen: &Vec<usize>| {
        let place = (0..size).rfind(|&place| chosen[place] + size - place < count)?;
        Some(
            chosen[..place]
                .iter()
                .copied()
                .chain(chosen[place] + 1..)
                .take(size)
                .collect(),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_combination_comes_once() {
        assert_eq!(Vec::from_iter(combinations(3, 2)), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(
            [0, 3, 10].map(|size| combinations(10, size).count()),
            [1, 120, 1]
        );
    }
}
