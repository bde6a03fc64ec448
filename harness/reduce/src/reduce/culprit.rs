//! The statement that leads to a failure, found by running, where the failure does not name it.
//! That is so when it comes from a helper and there is no stack, or when it is a returned error.

use reprise_syntax::{Kind, StatementId, Statements, TestBody, Tree};
use reprise_testbed::{Ending, Error};

use super::baseline::Baseline;
use super::runner::Runner;
use super::signature::Location;

/// Whether the failure names no statement, or only one in a function that the test defines.
pub(super) fn is_unknown(test: &TestBody, location: &Location) -> bool {
    let is_in_helper = |&id: &StatementId| {
        let defines = |id: StatementId| {
            test.program()[id].kind == Kind::Declaration || !test.variables(id).writes.is_empty()
        };
        let is_simple = |&id: &StatementId| {
            matches!(
                test.program()[id].kind,
                Kind::Declaration | Kind::Expression
            )
        };
        test.ancestors(id).filter(is_simple).any(defines)
    };
    location.callers.is_empty() && location.statements.iter().all(is_in_helper)
}

/// The outermost statement at which the test starts to fail, with all in it. If the test cannot be
/// seen to pass without that, all before it are suspects too.
pub(super) fn find(
    runner: &mut Runner,
    baseline: &Baseline,
    test: &TestBody,
) -> Result<Statements, Error> {
    let mut outermost = Vec::from_iter(test.children(None));
    // Without the value that it ends in, no shorter test would compile.
    outermost.pop_if(|&mut last| {
        test.program()[last].kind == Kind::Return || test.head(last) == "Ok(())"
    });
    let start = |runner: &Runner, length: usize| {
        runner.text(
            baseline.way,
            &test.removing(&Statements::default(), &outermost[length..]),
        )
    };
    let (mut shortest, mut failing) = (0, outermost.len());
    while shortest < failing {
        let middle = shortest.midpoint(failing);
        match runner.fails_alike(baseline, &start(runner, middle))? {
            true => failing = middle,
            false => shortest = middle + 1,
        }
    }
    let Some(before) = failing.checked_sub(1) else {
        return Ok(Statements::default());
    };
    let ending = runner.run(baseline.way, start(runner, before).bytes(), baseline.limit)?;
    let suspects = &outermost[if ending == Ending::Passed { before } else { 0 }..failing];
    Ok(suspects
        .iter()
        .flat_map(|&id| test.program().subtree(id))
        .collect())
}
