//! Search and confirm, until a fresh process agrees with the result.

use std::time::{Duration, Instant};

use reprise_syntax::Statements;
use reprise_testbed::{Standing, TestId, Testbed};
use reprise_trial::Stopped;

use super::confirm::{Finding, confirm, confirmed_steps};
use super::feature::Feature;
use super::judge::Judge;
use super::roles::set_aside;
use super::{Adaptation, Options, Remove, Roles, Spectrum, Strategy, heuristic, spared};
use crate::progress::Warnings;
use crate::search::{Halt, Search, despite_interrupt, unless_interrupted};
use crate::{Error, Progress};

/// An adaptation, with what an experiment wants to know about its search.
pub(super) struct Minimised {
    pub adaptation: Adaptation,
    pub removed: Statements,
    /// The number of statements that the heuristic let the search try.
    pub tried: usize,
    pub executions: usize,
    pub search_time: Duration,
    /// When each step was accepted, and how many statements it removed.
    pub curve: Vec<(Duration, usize)>,
}

pub(super) fn minimise(
    testbed: &Testbed,
    roles: &Roles,
    options: &Options,
    progress: &dyn Fn(Progress),
) -> Result<Minimised, Error> {
    let (program, suite, started) = (testbed.program(), testbed.suite(), Instant::now());
    let spectrum = Spectrum::of(testbed, roles);
    let mut plan = heuristic::plan(program, spectrum.as_ref(), options)?;
    let tried = plan.iter().map(Vec::len).sum();
    let removes_all = options.remove == Remove::All || roles.sacrificed.is_empty();
    let mut warnings = Warnings::new(progress);
    for warning in testbed.warnings().iter().cloned().chain(set_aside(suite)) {
        warnings.give(warning);
    }
    let mut spared = spared::unused(testbed, removes_all, &mut warnings)?;
    let is_all_used = spared.is_empty();
    if !options.ignore_set_aside {
        spared.add_all(&spared::of_set_aside(testbed, roles, &mut warnings));
    }
    // Such a test has failed in the warm worker before it came to a target, if it ever would.
    let is_unseen = |&test: &TestId| {
        testbed.is_warm()
            && suite[test].standing == Standing::PassesPlainly
            && suite[test].reach.is_empty()
    };
    let unseen = roles.sacrificed.iter().copied().find(is_unseen);
    if let Some(test) = unseen.filter(|_| !removes_all) {
        warnings.give(format!(
            "{} does not pass in the warm worker, so each removal costs a plain run of it, which is slow; if it needs options of the JVM, give --jvm-arg",
            suite[test].name
        ));
    } else if testbed.is_warm()
        && suite
            .ids()
            .all(|test| suite[test].reach.is_empty() && !is_unseen(&test))
    {
        warnings.give("no test reaches a statement of the targets");
    }
    let feature = Feature {
        sacrificed: &roles.sacrificed,
        spectrum: spectrum.as_ref().filter(|_| unseen.is_none()),
        strategy: options.search,
    };

    let mut judge = Judge::new(testbed, &roles.retained, options, progress);
    let (mut search_time, mut is_whole) = (Duration::ZERO, is_all_used);
    let (steps, stopped) = loop {
        // A confirmation may have set more tests aside.
        for test in roles
            .retained
            .iter()
            .filter(|test| !options.ignore_set_aside && !judge.retained.contains(test))
        {
            spared.add_all(&suite[*test].reach);
        }
        for level in &mut plan {
            level.retain(|&id| !program.subtree(id).any(|inner| spared.contains(inner)));
        }
        let (mut search, search_started) = (Search::new(program, &mut judge), Instant::now());
        let ended = match options.search {
            _ if !removes_all => feature.remove(&mut search, &plan),
            Strategy::HddStar => search.hdd_star(&plan),
            Strategy::Greedy => search.greedy(&plan).map(drop),
        };
        let Search {
            removed, mut steps, ..
        } = search;
        search_time += search_started.elapsed();
        let stopped = Halt::reason(ended)?;
        progress(Progress::Confirming);
        let finding = despite_interrupt(|| confirm(testbed, &mut judge, &removed))?;
        match finding {
            Finding::Confirmed => break (steps, stopped),
            Finding::Learned(lesson) if judge.deadline.check().is_ok() => warnings.give(lesson),
            Finding::Learned(_) | Finding::Refuted => {
                warnings.give("a fresh process refused the result, so only the removals that it confirms are kept");
                steps.truncate(despite_interrupt(|| {
                    confirmed_steps(testbed, &judge.retained, &steps)
                })?);
                is_whole = false;
                break (steps, stopped);
            }
        }
    };

    let removed: Statements = steps.iter().flat_map(|(step, _)| step).copied().collect();
    let patched = despite_interrupt(|| Adaptation::of(testbed, roles, &removed))?;
    let stopped = unless_interrupted(stopped);
    let is_exhaustive =
        removes_all && options.search == Strategy::HddStar && tried == program.ids().len();
    let adaptation = Adaptation {
        evaluations: judge.evaluations,
        minimal: is_exhaustive && is_whole && stopped == Stopped::Complete,
        stopped,
        seconds: started.elapsed().as_secs_f64(),
        retained: judge.retained.len(),
        warnings: warnings.given,
        ..patched
    };
    let curve = steps
        .iter()
        .map(|(step, at)| (at.duration_since(started), step.len()))
        .collect();
    Ok(Minimised {
        adaptation,
        removed,
        tried,
        executions: judge.executions,
        search_time,
        curve,
    })
}
