//! What an outside tool is given, and the removals that it returns.

use std::time::Duration;

use reprise_syntax::{Program, StatementId, Statements};
use reprise_testbed::{Setup, Suite, TestId, Testbed};
use reprise_trial::{Outcome, Result, Row};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::adapt::minimise::Minimised;
use crate::adapt::{Adaptation, Roles};
use crate::trial::task_row;

pub(super) const TASK: &[&str] = &["project", "class_path", "targets", "sacrificed", "retained"];
/// The metrics that only our own search knows.
const OF_THE_SEARCH: [&str; 7] = [
    "tried",
    "space_reduction",
    "minimal",
    "evaluations",
    "executions",
    "search_seconds",
    "efficiency",
];

#[derive(Deserialize)]
struct Removal {
    file: String,
    lines: [usize; 2],
    text: Option<String>,
}

pub(super) fn task(setup: &Setup, suite: &Suite, roles: &Roles) -> Result<Row> {
    let names =
        |tests: &[TestId]| json!(Vec::from_iter(tests.iter().map(|&test| &suite[test].name)));
    let class_path = std::env::join_paths(setup.class_path.iter().flatten())?;
    let values = [
        setup.project.to_string_lossy().into(),
        class_path.to_string_lossy().into(),
        serde_json::to_value(&setup.targets)?,
        names(&roles.sacrificed),
        names(&roles.retained),
    ];
    Ok(task_row(TASK, values))
}

/// An answer's removals as a result, if they build and the retained tests pass.
pub(super) fn result(testbed: &Testbed, roles: &Roles, answer: &Value) -> Result<Minimised> {
    let removed = removed(answer, testbed.program())?;
    if !testbed.run_plain(0, &removed, &roles.retained)?.passed() {
        return Err("with its removals, the build or a retained test fails".into());
    }
    let adaptation = Adaptation::of(testbed, roles, &removed)?;
    Ok(Minimised {
        adaptation,
        removed,
        tried: 0,
        executions: 0,
        search_time: Duration::ZERO,
        curve: Vec::new(),
    })
}

/// The statements of an answer's `removed`. Where several have the same lines, `text` decides.
fn removed(answer: &Value, program: &Program) -> Result<Statements> {
    let mut ids = Vec::new();
    for Removal { file, lines, text } in Vec::<Removal>::deserialize(&answer["removed"])
        .map_err(|error| format!("`removed`: {error}"))?
    {
        let is_there = |&id: &StatementId| {
            program.files()[program[id].file].path == file && program[id].lines == lines
        };
        let there: Vec<_> = program.ids().filter(is_there).collect();
        let named = there
            .iter()
            .find(|id| !ids.contains(*id) && Some(program.text(**id)) == text);
        ids.push(
            *named
                .or(there.first())
                .ok_or_else(|| format!("no statement of {file} has the lines {lines:?}"))?,
        );
    }
    Ok(program.removing(&Statements::default(), &ids))
}

pub(super) fn forget_the_search(outcome: &mut Outcome) {
    outcome.stopped = None;
    outcome
        .metrics
        .retain(|name, _| !OF_THE_SEARCH.contains(&name.as_str()));
}
