//! Test-based software minimisation: label, search, confirm.

mod adaptation;
mod confirm;
mod feature;
mod formula;
mod heuristic;
mod judge;
mod labels;
mod memory;
mod options;
mod spectrum;

use std::time::{Duration, Instant};

use reprise_syntax::Statements;
use reprise_testbed::{Setup, Standing, TestId, Testbed, Until};
use reprise_trial::Stopped;

pub use adaptation::{Adaptation, Reason, Removed};
use confirm::{Finding, confirm, confirmed_steps};
use feature::Feature;
pub use formula::Formula;
use judge::Judge;
pub use labels::Labels;
pub(crate) use labels::Roles;
pub(crate) use options::named;
pub use options::{Cutoff, Heuristic, Options, Remove, Strategy};
pub(crate) use spectrum::Spectrum;

use crate::Error;
use crate::search::{Halt, Search};

/// What an adaptation is doing.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// It builds the unchanged project and runs its tests.
    Preparing,
    /// It has something that the user should know. [`Adaptation::warnings`] repeats it.
    Warning(&'a str),
    /// It tries candidates.
    #[non_exhaustive]
    Searching {
        /// The candidates judged so far.
        evaluations: usize,
        /// The statements removed so far.
        removed: usize,
    },
    /// It gives the result the project's own build and a fresh process.
    Confirming,
}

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
    let mut setup = setup.clone();
    if let Some(command) = setup
        .test_command
        .as_ref()
        .filter(|command| !command.contains("{report}") && !patterns.is_empty())
    {
        if setup.tests.is_empty() || !command.contains("{tests}") {
            let advice = "to sacrifice tests, the test command must write JUnit XML to {report}, or take {tests} with \
                their names given by --tests; or leave them out of the command, and give no labels";
            return Err(Error::Input(advice.to_owned()));
        }
        let named = patterns.iter().map(|pattern| pattern.text.clone());
        let unlisted: Vec<_> = named
            .filter(|name| !name.contains(['*', '?']) && !setup.tests.contains(name))
            .collect();
        setup.tests.extend(unlisted);
    }
    progress(Progress::Preparing);
    let testbed = Testbed::open(&setup)?;
    let roles = Roles::assign(testbed.suite(), &patterns)?;
    let mut adaptation = minimise(&testbed, &roles, options, progress)?.adaptation;
    adaptation.seconds = started.elapsed().as_secs_f64();
    Ok(adaptation)
}

/// An adaptation, with what an experiment wants to know about its search.
pub(crate) struct Minimised {
    pub adaptation: Adaptation,
    pub removed: Statements,
    /// The number of statements that the heuristic let the search try.
    pub tried: usize,
    pub executions: usize,
    pub search_time: Duration,
    /// When each step was accepted, and how many statements it removed.
    pub curve: Vec<(Duration, usize)>,
}

pub(crate) fn minimise(
    testbed: &Testbed,
    roles: &Roles,
    options: &Options,
    progress: &dyn Fn(Progress),
) -> Result<Minimised, Error> {
    let (program, suite, started) = (testbed.program(), testbed.suite(), Instant::now());
    let spectrum = Spectrum::of(testbed, roles);
    let plan = heuristic::plan(program, spectrum.as_ref(), options)?;
    let tried = plan.iter().map(Vec::len).sum();
    let removes_all = options.remove == Remove::All || roles.sacrificed.is_empty();
    let feature = Feature {
        sacrificed: &roles.sacrificed,
        spectrum: spectrum.as_ref(),
        strategy: options.search,
    };
    let mut warnings = Vec::new();
    let mut warn = |warning: String| {
        progress(Progress::Warning(&warning));
        warnings.push(warning);
    };
    testbed
        .warnings()
        .iter()
        .cloned()
        .chain(labels::set_aside(suite))
        .for_each(&mut warn);
    if testbed.is_warm() && suite.ids().all(|test| suite[test].reach.is_empty()) {
        warn("no test reaches a statement of the targets".to_owned());
    }

    let mut judge = Judge::new(testbed, &roles.retained, options, progress);
    let (mut search_time, mut is_whole) = (Duration::ZERO, true);
    let (steps, stopped) = loop {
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
        let stopped = match ended {
            Ok(()) => Stopped::Complete,
            Err(Halt::Stopped(stopped)) => stopped,
            Err(Halt::Failed(error)) => return Err(error.into()),
        };
        progress(Progress::Confirming);
        let finding = despite_interrupt(|| confirm(testbed, &mut judge, &removed))?;
        match finding {
            Finding::Confirmed => break (steps, stopped),
            Finding::Learned(lesson) if judge.check_time().is_ok() => warn(lesson),
            Finding::Learned(_) | Finding::Refuted => {
                warn("a fresh process refused the result, so only the removals that it confirms are kept".to_owned());
                steps.truncate(despite_interrupt(|| {
                    confirmed_steps(testbed, &judge.retained, &steps)
                })?);
                is_whole = false;
                break (steps, stopped);
            }
        }
    };

    let removed: Statements = steps.iter().flat_map(|(step, _)| step).copied().collect();
    if !testbed.is_warm() && !removed.is_empty() && removed.len() == program.ids().len() {
        warn("the tests pass with every statement removed; check that they build and run the copy of the targets".to_owned());
    }
    let patched = despite_interrupt(|| patched(testbed, roles, &removed))?;
    let stopped = if reprise_process::interrupted() {
        Stopped::Interrupted
    } else {
        stopped
    };
    let is_exhaustive =
        removes_all && options.search == Strategy::HddStar && tried == program.ids().len();
    let adaptation = Adaptation {
        evaluations: judge.evaluations,
        minimal: is_exhaustive && is_whole && stopped == Stopped::Complete,
        stopped,
        seconds: started.elapsed().as_secs_f64(),
        retained: judge.retained.len(),
        warnings,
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

/// What can be said of some removals without knowing how they were found.
fn patched(
    testbed: &Testbed,
    roles: &Roles,
    removed: &Statements,
) -> Result<Adaptation, reprise_testbed::Error> {
    let (program, suite) = (testbed.program(), testbed.suite());
    let disabled = broken(testbed, removed, &roles.sacrificed)?;
    let name = |test: &TestId| suite[*test].name.clone();
    Ok(Adaptation {
        statements: program.ids().len(),
        evaluations: 0,
        minimal: false,
        stopped: Stopped::Complete,
        seconds: 0.0,
        patch: program.patch(removed),
        removed: adaptation::describe(program, Spectrum::of(testbed, roles).as_ref(), removed),
        retained: roles.retained.len(),
        sacrificed: roles.sacrificed.iter().map(name).collect(),
        still_passing: roles
            .sacrificed
            .iter()
            .filter(|test| !disabled.contains(test))
            .map(name)
            .collect(),
        warnings: Vec::new(),
        changes: adaptation::changes(program, removed),
    })
}

/// Another tool's removals as a result, if they build and the retained tests pass.
pub(crate) fn given(
    testbed: &Testbed,
    roles: &Roles,
    removed: Statements,
) -> Result<Minimised, Error> {
    if !testbed.run_plain(0, &removed, &roles.retained)?.passed() {
        return Err(Error::Input(
            "with its removals, the build or a retained test fails".to_owned(),
        ));
    }
    let adaptation = patched(testbed, roles, &removed)?;
    Ok(Minimised {
        adaptation,
        removed,
        tried: 0,
        executions: 0,
        search_time: Duration::ZERO,
        curve: Vec::new(),
    })
}

/// Those of `tests` that do not pass on a variant.
pub(crate) fn broken(
    testbed: &Testbed,
    removed: &Statements,
    tests: &[TestId],
) -> Result<Vec<TestId>, reprise_testbed::Error> {
    if removed.is_empty() || tests.is_empty() {
        return Ok(Vec::new());
    }
    let run = if tests
        .iter()
        .all(|&test| testbed.suite()[test].standing == Standing::Passes)
    {
        testbed.run_warm(0, removed, tests, Until::End)?
    } else {
        testbed.run_plain(0, removed, tests)?
    };
    Ok(run.failed().unwrap_or_else(|| tests.to_vec()))
}

/// Ctrl-C ends the run that it arrives in. The result is worth running that one again.
pub(crate) fn despite_interrupt<T>(
    mut work: impl FnMut() -> Result<T, reprise_testbed::Error>,
) -> Result<T, reprise_testbed::Error> {
    match work() {
        Err(reprise_testbed::Error::Interrupted) => work(),
        other => other,
    }
}
