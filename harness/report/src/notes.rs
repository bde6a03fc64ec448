//! What tables, figures and claims say of the trials that they do not show.

use crate::filter::Filter;
use crate::measure::Estimate;
use crate::source::{Data, Source};

/// A sentence about some trials, with its verbs for one and for several.
fn of_trials(count: usize, one: &str, several: &str) -> Option<String> {
    match count {
        0 => None,
        1 => Some(format!("1 trial {one}.")),
        _ => Some(format!("{count} trials {several}.")),
    }
}

pub(crate) fn left_out(count: usize) -> Option<String> {
    of_trials(
        count,
        "failed or timed out, and is left out",
        "failed or timed out, and are left out",
    )
}

/// Of the `failed` trials, apart for those that count all the same.
pub(crate) fn failures(failed: &[usize], counts: impl Fn(&usize) -> bool) -> Vec<String> {
    let included = failed.iter().filter(|trial| counts(trial)).count();
    let note = of_trials(
        included,
        "failed or timed out, and is included",
        "failed or timed out, and are included",
    );
    Vec::from_iter(note.into_iter().chain(left_out(failed.len() - included)))
}

pub(crate) fn unpaired(count: usize) -> Option<String> {
    of_trials(
        count,
        "is left out of a comparison in which it has no partner",
        "are left out of comparisons in which they have no partner",
    )
}

pub(crate) fn pending(data: &Data) -> Option<String> {
    let (pending, total) = (data.pending, data.plan.trial_count());
    let verb = if pending == 1 { "is" } else { "are" };
    (pending > 0).then(|| format!("Incomplete: {pending} of {total} trials {verb} pending."))
}

/// Why a claim or a finding has no value to go by. `needs` names its outside data.
pub(crate) fn unmeasured(estimate: &Estimate, needs: Option<&str>, pending: usize) -> String {
    match (needs, estimate.behind.failed.len()) {
        _ if pending > 0 => format!("{pending} trials have not run yet."),
        (_, 1..) => "Its trials failed.".to_owned(),
        (Some(data), 0) => format!("It needs {data}, which this run was not given."),
        (None, 0) => "No trial at this scale measures it.".to_owned(),
    }
}

/// Why a value does not count, if it rests on fewer repetitions than `wanted`.
pub(crate) fn too_few_repetitions(
    estimate: &Estimate,
    wanted: usize,
    data: &Data,
) -> Option<String> {
    let repetition = data.source(None).ok()?.field("repetition", "").ok()?;
    let used = estimate
        .behind
        .used
        .iter()
        .map(|&trial| repetition.of_trial(trial));
    let count = indexmap::IndexSet::<_>::from_iter(used).len();
    (count < wanted).then(|| format!("It needs {wanted} repetitions, and this run has {count}."))
}

/// The scale, the repetitions and the budgets, and whether they are only planned.
pub(crate) fn effort(data: &Data) -> String {
    match pending(data) {
        Some(pending) => format!("{pending} Planned: {}", data.plan.effort()),
        None => data.plan.effort(),
    }
}

/// Why a table or a figure has nothing to show. It is `otherwise` if there are rows for it.
pub(crate) fn why_empty(source: Source, filter: &Filter, otherwise: &'static str) -> &'static str {
    let mut selection = source.everything();
    if selection.trials.is_empty() {
        return "no trial has ended yet";
    }
    if filter.apply(source, &mut selection).is_err() || selection.trials.is_empty() {
        return "no trial meets its `where`";
    }
    source.retain_ok(&mut selection);
    if selection.trials.is_empty() {
        "all its trials failed"
    } else if selection.rows.is_empty() {
        "its trials have no such observation"
    } else {
        otherwise
    }
}
