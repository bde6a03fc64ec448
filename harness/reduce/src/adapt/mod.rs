//! Test-based software minimisation: label, search, confirm.

mod adaptation;
mod candidate;
mod confirm;
mod feature;
mod formula;
mod heuristic;
mod judge;
mod labels;
mod memory;
mod minimise;
mod options;
mod roles;
mod spared;
mod spectrum;
mod study;

use std::time::Instant;

use reprise_testbed::{Setup, Testbed};

pub use adaptation::Adaptation;
pub use formula::Formula;
pub use labels::Labels;
use labels::Pattern;
use minimise::minimise;
pub use options::{Cutoff, Heuristic, Options, Remove, Strategy};
use roles::Roles;
use spectrum::Spectrum;
pub use study::Adapt;

use crate::{Error, Progress};

/// Removes from the targets what only the sacrificed tests need. With no labels, it finds all that
/// no test needs. The project itself is only read.
pub fn adapt(
    setup: &Setup,
    labels: &Labels,
    options: &Options,
    progress: &dyn Fn(Progress),
) -> Result<Adaptation, Error> {
    let started = Instant::now();
    let patterns = labels.patterns()?;
    let setup = with_named_tests(setup, &patterns)?;
    progress(Progress::Preparing);
    let testbed = Testbed::open(&setup)?;
    let roles = Roles::assign(testbed.suite(), &patterns)?;
    let mut adaptation = minimise(&testbed, &roles, options, progress)?.adaptation;
    adaptation.seconds = started.elapsed().as_secs_f64();
    Ok(adaptation)
}

/// A command that writes no report cannot list its tests, so the labelled ones join those that the
/// user has listed.
fn with_named_tests(setup: &Setup, patterns: &[Pattern]) -> Result<Setup, Error> {
    let mut setup = setup.clone();
    let Some(command) = &setup.test_command else {
        return Ok(setup);
    };
    if command.contains("{report}") || patterns.is_empty() {
        return Ok(setup);
    }
    if setup.tests.is_empty() || !command.contains("{tests") {
        let advice = "to sacrifice tests, the test command must write JUnit XML to {report}, or take {tests} with \
            their names given by --tests; or leave them out of the command, and give no labels";
        return Err(Error::Input(advice.to_owned()));
    }
    for Pattern { text, .. } in patterns {
        if !text.contains(['*', '?']) && !setup.tests.contains(text) {
            setup.tests.push(text.clone());
        }
    }
    Ok(setup)
}
