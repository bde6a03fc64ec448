//! Faults by mutation: random mutants of statements that some test runs, at most one a statement.

use std::collections::HashSet;

use rand::seq::SliceRandom;
use reprise_testbed::{TestId, Testbed};

use super::{MeasureOptions, Tables};
use crate::Error;
use crate::random::{Purpose, generator};

const TRIES_PER_FAULT: usize = 10;

/// `covered` has the file and line of each statement that runs. Returns the number of mutants tried.
pub(super) fn seed(
    testbed: &Testbed,
    tests: &[TestId],
    covered: &HashSet<(usize, usize)>,
    options: &MeasureOptions,
    tables: &mut Tables,
    progress: &dyn Fn(&str),
) -> Result<usize, Error> {
    if options.faults == 0 {
        return Ok(0);
    }
    let (program, seeder) = (testbed.program(), testbed.seeder()?);
    let mut mutants = program.mutants();
    mutants.retain(|mutant| {
        covered.contains(&(
            program[mutant.statement].file,
            program[mutant.statement].lines[0],
        ))
    });
    mutants.shuffle(&mut generator(options.seed, Purpose::Mutants));
    let (mut faulty, mut tried) = (HashSet::new(), 0);
    for mutant in mutants {
        if faulty.len() == options.faults || tried / TRIES_PER_FAULT == options.faults {
            break;
        }
        if faulty.contains(&mutant.statement) {
            continue;
        }
        tried += 1;
        let revealers = seeder.revealers(&mutant, tests)?.unwrap_or_default();
        if reprise_process::interrupted() {
            return Err(reprise_testbed::Error::Interrupted.into());
        }
        // To a test command, a broken build looks like a failure of every test.
        if !revealers.is_empty() && revealers.len() < tests.len() {
            faulty.insert(mutant.statement);
            progress(&format!(
                "fault {} of {}, revealed by {}: {}",
                faulty.len(),
                options.faults,
                revealers.len(),
                mutant.name
            ));
            tables.add_fault(
                &mutant.name,
                revealers
                    .iter()
                    .map(|&id| testbed.suite()[id].name.as_str()),
            );
        }
    }
    Ok(tried)
}
