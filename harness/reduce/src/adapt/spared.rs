//! What no search may remove, since no test could tell whether that is right.

use reprise_syntax::Statements;
use reprise_testbed::{Standing, TestId, Testbed};

use super::Roles;
use crate::Error;
use crate::progress::Warnings;

/// The statements of the targets that the tests are not seen to use. It is an error if all are such.
/// Unless `removes_all`, nothing goes from a file that no test reaches, and that needs no proof.
pub(super) fn unused(
    testbed: &Testbed,
    removes_all: bool,
    warnings: &mut Warnings,
) -> Result<Statements, Error> {
    let (files, mut spared) = (testbed.program().files(), Statements::default());
    if !removes_all && (0..files.len()).any(|file| testbed.is_reached(file)) {
        return Ok(spared);
    }
    let unused = testbed.unused_targets()?;
    unused
        .iter()
        .for_each(|&file| spared.add_all(&testbed.statements_of(file)));
    let names = Vec::from_iter(unused.iter().map(|&file| &*files[file].path)).join(", ");
    let cause = format!("the tests still pass when the copy of {names} is emptied or broken");
    if !unused.is_empty() && spared.len() == testbed.program().ids().len() {
        return Err(Error::Input(format!(
            "{cause}, so they could not judge a change to it. Either no test uses it, or they use an installed version or an absolute path, and not the copy of the project in which they run"
        )));
    } else if !unused.is_empty() {
        warnings.give(format!("{cause}, so nothing is removed there"));
    }
    Ok(spared)
}

/// What the tests that fail or flake reach, unless they are labelled.
pub(super) fn of_set_aside(
    testbed: &Testbed,
    roles: &Roles,
    warnings: &mut Warnings,
) -> Statements {
    let (suite, mut spared) = (testbed.suite(), Statements::default());
    let is_set_aside = |id: &TestId| {
        matches!(suite[*id].standing, Standing::Fails(_) | Standing::Flaky)
            && !roles.given_up.contains(id)
    };
    let set_aside = Vec::from_iter(suite.ids().filter(is_set_aside));
    set_aside
        .iter()
        .for_each(|&id| spared.add_all(&suite[id].reach));
    if !set_aside.is_empty() && !testbed.is_warm() {
        warnings.give("without coverage, code that only the tests set aside need may go; check the patch for it");
    } else if !spared.is_empty() {
        warnings.give(format!(
            "the {} statements that the tests set aside reach will stay; to let them go, sacrifice those tests or give --ignore-set-aside",
            spared.len()
        ));
    }
    spared
}
