//! An adaptation whose search is a rival's.

use std::time::{Duration, Instant};

use reprise_testbed::{TestId, Testbed};
use reprise_trial::{Result, Rival, Row};
use serde_json::Value;

use crate::adapt::confirm::{Finding, confirm};
use crate::adapt::judge::Judge;
use crate::adapt::minimise::Minimised;
use crate::adapt::{Adaptation, Options, Roles};
use crate::conversation::{self, converse};
use crate::search::Search;

/// With how many tests of each role reach them, which is all that our own heuristics know.
fn statements(testbed: &Testbed, roles: &Roles) -> Vec<Value> {
    let mut statements = conversation::statements(testbed.program());
    let sides = [
        ("sacrificed", &roles.sacrificed),
        ("retained", &roles.retained),
    ];
    for (role, tests) in sides.into_iter().filter(|_| testbed.is_warm()) {
        for (id, statement) in testbed.program().ids().zip(&mut statements) {
            let reaches = |test: &&TestId| testbed.suite()[**test].reach.contains(id);
            statement[role] = tests.iter().filter(reaches).count().into();
        }
    }
    statements
}

pub(super) fn minimise(
    testbed: &Testbed,
    roles: &Roles,
    options: &Options,
    rival: &mut dyn Rival,
) -> Result<Minimised> {
    let (program, started) = (testbed.program(), Instant::now());
    let mut judge = Judge::new(testbed, &roles.retained, options, &|_| {});
    let (mut search_time, mut warnings) = (Duration::ZERO, Vec::new());
    let (removed, steps, stopped) = loop {
        let (mut search, search_started) = (Search::new(program, &mut judge), Instant::now());
        let stopped = converse(rival, Row::new(), statements(testbed, roles), &mut search)?;
        let Search { removed, steps, .. } = search;
        search_time += search_started.elapsed();
        match confirm(testbed, &mut judge, &removed)? {
            Finding::Confirmed => break (removed, steps, stopped),
            // As our own searches do, the rival starts again with a more careful oracle.
            Finding::Learned(lesson) if judge.deadline.check().is_ok() => warnings.push(lesson),
            _ => return Err("a fresh process refused the result".into()),
        }
    };
    let curve = steps
        .iter()
        .map(|(step, at)| (at.duration_since(started), step.len()));
    Ok(Minimised {
        adaptation: Adaptation {
            evaluations: judge.evaluations,
            retained: judge.retained.len(),
            stopped,
            warnings,
            ..Adaptation::of(testbed, roles, &removed)?
        },
        removed,
        tried: program.ids().len(),
        executions: judge.executions,
        search_time,
        curve: curve.collect(),
    })
}
