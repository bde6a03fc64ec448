//! How a test with callbacks tells its runner that it has ended well. A failure comes first and
//! hides any damage to this, which then shows on correct code.

use reprise_syntax::{Endings, Pattern, StatementId, Statements, TestBody};

fn endings(test: &TestBody) -> Option<&'static Endings> {
    test.file().language.habits().endings.as_ref()
}

fn ends_by_plan(test: &TestBody, endings: &Endings) -> bool {
    let has = |pattern: &Pattern| test.program().ids().any(|id| pattern.fits(&test.head(id)));
    has(&endings.final_plan) && !has(&endings.no_final_plan)
}

/// The statements that say how many assertions will run, and serve for nothing else.
pub(super) fn plans(test: &TestBody) -> Statements {
    let Some(endings) = endings(test).filter(|it| !ends_by_plan(test, it)) else {
        return Statements::default();
    };
    let all = test.program().ids();
    all.filter(|&id| endings.plan.fits(&test.head(id)))
        .collect()
}

/// Those that call or hand on a parameter such as `done`, of the test or of a function around the
/// `failing` statement, and the statements around them.
pub(super) fn continuations(test: &TestBody, failing: &[StatementId]) -> Statements {
    let Some(endings) = endings(test) else {
        return Statements::default();
    };
    let around = Vec::from_iter(failing.iter().flat_map(|&id| test.holders(id)));
    let own = match ends_by_plan(test, endings) {
        true => &endings.planned,
        false => &endings.end,
    };
    let continues = |&id: &StatementId| {
        let is_continuation = |variable| {
            let is_bound_by = |&holder| test.variables(holder).binds.contains(variable);
            endings.continuation.fits(test.name_of(*variable))
                && (!test.is_local(*variable) || around.iter().any(is_bound_by))
        };
        own.fits(&test.head(id)) || test.variables(id).reads.iter().any(is_continuation)
    };
    let all = test.program().ids();
    all.filter(continues)
        .flat_map(|id| test.ancestors(id).chain([id]))
        .collect()
}

/// Whether a statement is in a callback that may run after the statements below it.
pub(super) fn is_deferred(test: &TestBody, id: StatementId) -> bool {
    endings(test).is_some_and(|endings| {
        test.holders(id)
            .any(|holder| !endings.at_once.fits(&test.head(holder)))
    })
}
