//! The statements that give a failure its meaning, though it would come without them.

use regex::{Regex, regex};
use reprise_syntax::{Category, Kind, StatementId, Statements, TestBody};

use super::slice::{Reach, slice};

/// A literal, a constant, or the name of an assertion such as `assertTrue`.
fn expectation_pattern() -> &'static Regex {
    regex!(r#"^(["'\dA-Z-]|(true|false|null|nil)$|(self\.)?assert)"#)
}

/// The statements without which the failure of `id` would say nothing about the project.
pub(super) fn meaning(test: &TestBody, id: StatementId, nothing_thrown: bool) -> Statements {
    let program = test.program();
    let mut kept: Statements = test
        .ancestors(id)
        .filter(|&around| test.expects_error(around))
        .collect();
    let (parent, mut thrower) = (program[id].parent, None);
    if test.always_fails(id) {
        let is_condition = |&around: &StatementId| {
            matches!(program[around].kind, Kind::If | Kind::Switch | Kind::Try)
        };
        kept.extend(test.ancestors(id).take_while(is_condition));
        let earlier = test.children(parent).take_while(|&other| other < id);
        let previous = earlier.filter(|&other| !program[other].in_handler).last();
        thrower = previous.filter(|&previous| {
            !program[id].in_handler
                && (program[previous].kind == Kind::Try
                    || parent.is_some_and(|parent| test.expects_error(parent)))
        });
    } else if nothing_thrown && test.expects_error(id) {
        thrower = test.children(Some(id)).last().or(Some(id));
    }
    for watched in watched(test, id) {
        kept.add_all(&slice(test, &watched, Reach::Values));
    }
    // A missing error gives no sign of which set-up it needs, so all that bears on the call stays.
    if let Some(thrower) = thrower {
        kept.add_all(&slice(
            test,
            &program.subtree(thrower).collect(),
            Reach::Effects,
        ));
    }
    kept
}

/// What `id` checks on through a recorder, as `with catch_warnings() as caught` binds one, or
/// through a flag that a handler sets. Were the block empty, nothing would be recorded either.
fn watched(test: &TestBody, id: StatementId) -> impl Iterator<Item = Statements> {
    let program = test.program();
    test.variables(id).reads.iter().filter_map(move |variable| {
        let mut earlier = program.ids().take(id.index());
        let writer = earlier.rfind(|&other| test.variables(other).writes.contains(variable))?;
        let block = match program[writer].kind {
            Kind::Other => writer,
            _ if program[writer].in_handler => test
                .ancestors(writer)
                .find(|&around| !program[around].in_handler)?,
            _ => return None,
        };
        let last = test
            .children(Some(block))
            .filter(|&inner| !program[inner].in_handler)
            .last()?;
        let is_over = test.ancestors(id).all(|around| around != block);
        is_over.then(|| program.subtree(last).chain([writer]).collect())
    })
}

/// What acts between the assertion `id` and the last one before it that expects another value of
/// the same expression. On correct code, one of these changes that value.
pub(super) fn acts(test: &TestBody, id: StatementId) -> Statements {
    let program = test.program();
    let is_assertion = |id| test.category(id) == Category::Assertion;
    let earlier: Vec<_> = test
        .children(program[id].parent)
        .take_while(|&other| other < id)
        .collect();
    let contrasts = |&other: &StatementId| {
        is_assertion(other) && differ_in_expectation(&test.head(other), &test.head(id))
    };
    let Some(last_check) = earlier
        .iter()
        .rposition(contrasts)
        .filter(|_| is_assertion(id))
    else {
        return Statements::default();
    };
    let between = earlier[last_check + 1..]
        .iter()
        .flat_map(|&other| program.subtree(other));
    let is_act = |&other: &StatementId| match test.category(other) {
        Category::Declaration => test
            .variables(other)
            .writes
            .iter()
            .any(|variable| test.variables(id).reads.contains(variable)),
        category => matches!(category, Category::Call | Category::Assignment),
    };
    between.filter(is_act).collect()
}

fn differ_in_expectation(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|text| {
        Vec::from_iter(
            regex!(r#""[^"]*"|'[^']*'|-?[\w.]+|\S"#)
                .find_iter(text)
                .map(|token| token.as_str()),
        )
    });
    let mut differences = (0..first.len().min(second.len())).filter(|&at| first[at] != second[at]);
    let (Some(at), None) = (differences.next(), differences.next()) else {
        return false;
    };
    let count = |marks: [&str; 2]| {
        first[..at]
            .iter()
            .filter(|token| marks.contains(token))
            .count()
    };
    // Any deeper, it is an argument of the expression.
    let operands = usize::from(first[0] != "assert");
    first.len() == second.len()
        && count(["(", "["]) <= count([")", "]"]) + operands
        && expectation_pattern().is_match(first[at])
        && expectation_pattern().is_match(second[at])
        && first.get(at + 1).is_none_or(|next| at == 0 || *next != "(")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_another_expected_value_is_a_contrast() {
        for (first, second, contrasts) in [
            (
                "assertEquals(1, a.size());",
                "assertEquals(0, a.size());",
                true,
            ),
            (
                "Assert.IsTrue(a.Has(2));",
                "Assert.IsFalse(a.Has(2));",
                true,
            ),
            ("assert a.name == 'x y'", "assert a.name == None", true),
            ("assertTrue(a.has(1));", "assertTrue(a.has(2));", false),
            ("assert f(1) == 2", "assert f(3) == 2", false),
            ("assert a.x == 1", "assert a.y == 1", false),
            (
                "Assert.IsTrue(A.Has(2));",
                "Assert.IsTrue(B.Has(2));",
                false,
            ),
        ] {
            assert_eq!(differ_in_expectation(first, second), contrasts, "{first}");
        }
    }
}
