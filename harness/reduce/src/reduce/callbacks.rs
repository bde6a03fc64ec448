//! The statements that may run a callback whose calls the failing statement counts.
//!
//! Even a getter may run one, and a fault that loses a call hides which did. A watched run would
//! show it, so this is for the languages that have none.

use std::collections::HashSet;

use regex::regex;
use reprise_syntax::{Category, StatementId, Statements, Variable};

use super::conduct::Conduct;

/// Those of the `earlier` statements that call on an object which may hold such a callback.
/// They come in order, and lack the statements inside functions.
pub(super) fn triggers(
    conduct: &Conduct,
    failing: &Statements,
    earlier: &[StatementId],
) -> Statements {
    let (test, recorders) = (conduct.test, recorders(conduct, failing, earlier));
    if recorders.is_empty() {
        return Statements::default();
    }
    let program = test.program();
    // Who holds a spy that was made outside the test cannot be seen.
    let may_be_any = recorders.iter().any(|&it| !test.is_local(it));
    let mut holders = recorders.clone();
    for &id in earlier {
        let named = program.subtree(id).map(|inner| test.variables(inner));
        let named = named.flat_map(|it| it.reads.iter().chain(&it.writes));
        let named = Vec::from_iter(named.filter(|&&it| test.is_local(it)).copied());
        let hands_over = matches!(
            test.category(id),
            Category::Call | Category::Assignment | Category::Declaration
        );
        if hands_over && named.iter().any(|it| holders.contains(it)) {
            holders.extend(named);
        }
    }
    let calls_holder = |id: StatementId| {
        test.variables(id).reads.iter().any(|&it| {
            (may_be_any || holders.contains(&it))
                && !recorders.contains(&it)
                && conduct.is_object(id, it)
                && !conduct.methods_called(id, it).is_empty()
        })
    };
    let triggers = earlier.iter().copied().filter(|&id| {
        let mut own = program.subtree(id);
        own.any(|inner| {
            (inner == id || earlier.binary_search(&inner).is_err()) && calls_holder(inner)
        })
    });
    triggers.collect()
}

/// What the failing statement reads of a spy, or of what a function of the test changes.
fn recorders(
    conduct: &Conduct,
    failing: &Statements,
    earlier: &[StatementId],
) -> HashSet<Variable> {
    let test = conduct.test;
    let is_changed_by_function = |variable: Variable| {
        let mut inner = earlier.iter().flat_map(|&id| test.program().subtree(id));
        inner.any(|id| {
            let own = test.variables(id);
            let is_changed = (own.writes.contains(&variable) && !own.binds.contains(&variable))
                || (own.reads.contains(&variable) && conduct.may_change(id, variable));
            is_changed
                && (earlier.binary_search(&id).is_err()
                    || regex!(r"=>|\|[^|]*\|").is_match(&test.head(id)))
        })
    };
    let mut recorders = HashSet::new();
    for id in failing.iter() {
        let head = test.head(id);
        let spy = regex!(r"(\w+)(?:\.\w+)*\)?(?:\.not)?\.(?:mock\.|call(?:ed|Count)|to\w*Called)");
        let spies = Vec::from_iter(spy.captures_iter(&head).map(|found| found[1].to_owned()));
        recorders.extend(test.variables(id).reads.iter().filter(|&&variable| {
            spies.iter().any(|name| name == test.name_of(variable))
                || (test.is_local(variable) && is_changed_by_function(variable))
        }));
    }
    recorders
}
