//! How a JavaScript test tells its runner that it has ended well. A failure comes first and hides
//! any damage to this, which then shows on correct code.

use regex::{Regex, regex};
use reprise_syntax::{Language, StatementId, Statements, TestBody};

fn statements(test: &TestBody) -> impl Iterator<Item = StatementId> {
    let is_script = test.file().language == Language::JavaScript;
    test.program().ids().filter(move |_| is_script)
}

/// In tape and tap, a test with no `t.end()` ends when all its planned assertions have run.
fn ends_by_plan(test: &TestBody) -> bool {
    let has = |pattern: &Regex| statements(test).any(|id| pattern.is_match(&test.head(id)));
    has(regex!(r"^t\.plan\(")) && !has(regex!(r"\bt\.(assert\.|end\()"))
}

/// Those that say how many assertions will run, and serve for nothing else.
pub(super) fn plans(test: &TestBody) -> Statements {
    let plan = regex!(r"^(t\.plan|expect\.assertions|assert\.expect)\(");
    statements(test)
        .filter(|&id| plan.is_match(&test.head(id)) && !ends_by_plan(test))
        .collect()
}

/// Those that call or hand on a parameter such as `done`, of the test or of a function around the
/// `failing` statement, and the statements around them.
pub(super) fn continuations(test: &TestBody, failing: &[StatementId]) -> Statements {
    let around = Vec::from_iter(failing.iter().flat_map(|&id| test.holders(id)));
    let own = if ends_by_plan(test) { "t." } else { "t.end(" };
    let continues = |&id: &StatementId| {
        let is_continuation = |variable| {
            let is_bound_by = |&holder| test.variables(holder).binds.contains(variable);
            regex!(r"(?i)done$|^(cb|callback|end|next|resolve)$").is_match(test.name_of(*variable))
                && (!test.is_local(*variable) || around.iter().any(is_bound_by))
        };
        test.head(id).starts_with(own) || test.variables(id).reads.iter().any(is_continuation)
    };
    statements(test)
        .filter(continues)
        .flat_map(|id| test.ancestors(id).chain([id]))
        .collect()
}

/// Whether a statement is in a callback that may run after the statements below it.
pub(super) fn is_deferred(test: &TestBody, id: StatementId) -> bool {
    let at_once = regex!(r"\.(forEach|map|every|some|test)\(|^(await )?(expect|assert)\b");
    test.file().language == Language::JavaScript
        && test
            .holders(id)
            .any(|holder| !at_once.is_match(&test.head(holder)))
}
