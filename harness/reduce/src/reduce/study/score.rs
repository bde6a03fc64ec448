//! Scoring a reduced test, from the JSON of `reprise reduce` or of another tool. No search sees
//! anything here.

use reprise_syntax::{StatementId, Statements, TestBody};
use reprise_testbed::{Ending, Way};
use reprise_trial::{Outcome, Result};
use serde_json::{Value, json};

use super::case::Versions;
use crate::reduce::{Location, Runner, Signature, Target, Text};

/// The statements of `test` that the reduced file lacks. The two are aligned by the statements'
/// texts, from the end, so a statement that was changed counts as removed. The answer's own list
/// tells equal statements apart, and is taken only if removing them gives that very file.
pub(super) fn removed(test: &TestBody, reduced: &TestBody, answer: &Value) -> Statements {
    let program = test.program();
    if let Some(listed) = answer["removed"].as_array() {
        let is_listed = |&id: &StatementId| {
            let (lines, text) = (json!(program[id].lines), program.text(id));
            listed
                .iter()
                .any(|entry| entry["lines"] == lines && entry["text"] == text)
        };
        let claimed: Statements = program.ids().filter(is_listed).collect();
        if test.render(&claimed).text == reduced.file().text {
            return claimed;
        }
    }
    let (mut removed, mut end): (Statements, _) = (program.ids().collect(), program.ids().len());
    for id in reduced.program().ids().rev() {
        let wanted = gist(reduced, id);
        if let Some(own) = program
            .ids()
            .take(end)
            .rfind(|&own| gist(test, own) == wanted)
        {
            removed = removed.without(&[own].into_iter().collect());
            end = own.index();
        }
    }
    removed
}

/// A statement's first line without its spaces, which removals inside it leave as it is.
fn gist(test: &TestBody, id: StatementId) -> String {
    let head = test.head(id);
    head.lines()
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect()
}

/// What a reference removes. It lists the statements that it keeps, counted from 1.
pub(super) fn lacking(test: &TestBody, kept: &[usize]) -> Statements {
    let ids = test.program().ids();
    ids.filter(|id| !kept.contains(&(id.index() + 1))).collect()
}

/// Precision and recall of the removals, against the nearest of the references.
pub(super) fn against(
    outcome: &mut Outcome,
    test: &TestBody,
    removed: &Statements,
    references: &[Vec<usize>],
) {
    let nearest = references
        .iter()
        .map(|kept| lacking(test, kept))
        .min_by_key(|truth| truth.differences(removed).len());
    if let Some(truth) = nearest {
        let right = removed.len() - removed.without(&truth).len();
        outcome.metric("reference_left", test.program().ids().len() - truth.len());
        outcome
            .metric("reference_removals", truth.len())
            .metric("true_removals", right);
        outcome.metric("precision", right as f64 / removed.len() as f64);
        outcome.metric("recall", right as f64 / truth.len() as f64);
    }
}

/// Whether `reduced` fails as the original does, and whether it passes on the fixed code. Each run
/// is of a new build in a fresh process.
pub(super) fn rerun(versions: &Versions, reduced: &TestBody) -> Result<(bool, Option<bool>)> {
    let text = &reduced.file().text;
    let target = Target::read(&versions.faulty)?;
    let mut runner = Runner::open(&target, &versions.faulty)?;
    let (original, limit) = (
        runner.text(Way::Fresh, &Statements::default()),
        runner.timeout(),
    );
    let mut run = |text: &[u8]| runner.replayer.run(Way::Fresh, text, limit);
    let is_same = match (run(original.bytes())?, run(text)?) {
        (Ending::Failed(before), Ending::Failed(after)) => {
            let location = Location::of(&before, &target, &original);
            let now = Location::of(
                &after,
                &target,
                &Text::Test(reduced.render(&Statements::default())),
            );
            let gists = |test, location: &Location| {
                Vec::from_iter(location.statements.iter().map(|&id| gist(test, id)))
            };
            let statements = target.parts.test().map(|test| gists(test, &location));
            // Below the test, the lines of a helper have moved.
            let files = |location: &Location| {
                let frames = location.frames.iter();
                Vec::from_iter(frames.map(|frame| {
                    (
                        frame.file.clone(),
                        (frame.file != target.file).then_some(frame.line),
                    )
                }))
            };
            let is_there =
                statements == Some(gists(reduced, &now)) && files(&location) == files(&now);
            is_there && Signature::new(&before, location, None, &[]).says_the_same(&after)
        }
        _ => false,
    };
    Ok((is_same, passes_on_fixed(versions, text)?))
}

/// Whether a file's test passes on the fixed code, if that is known, in a new build and a fresh process.
pub(super) fn passes_on_fixed(versions: &Versions, text: &[u8]) -> Result<Option<bool>> {
    let Some(fixed) = &versions.fixed else {
        return Ok(None);
    };
    let target = Target::read(fixed)?;
    let mut runner = Runner::open(&target, fixed)?;
    let limit = runner.timeout();
    Ok(Some(
        runner.replayer.run(Way::Fresh, text, limit)? == Ending::Passed,
    ))
}
