//! Live mode: the chosen tests really run, nothing is fixed, and reliability is estimated.

mod estimate;

use std::path::Path;
use std::time::{Duration, Instant};

use reprise_testbed::{LiveProject, Setup, TestCommand, Verdict};
use reprise_trial::{Problem, Stopped};
use serde::Serialize;

pub use self::estimate::Estimate;
use self::estimate::Sample;
pub(crate) use self::estimate::wilson_width;
use crate::measure::sources;
use crate::session::Session;
use crate::strategy::Outcome;
use crate::{Error, MeasureOptions, Options, Profile, Suite};

/// What bounds a live run, besides the budget of tests.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LiveOptions {
    /// The share of the tests that are drawn by the profile, for the estimate. The strategy chooses the rest.
    pub sample_share: f64,
    /// When to stop. A test that is still running then is ended, and not counted.
    pub time_limit: Option<Duration>,
    /// A test that takes longer fails.
    pub timeout: Duration,
}

impl Default for LiveOptions {
    fn default() -> Self {
        Self {
            sample_share: 0.75,
            time_limit: None,
            timeout: Duration::from_secs(20 * 60),
        }
    }
}

/// A test that failed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// Its name.
    pub test: String,
    /// Its partition.
    pub partition: String,
    /// The message of its report, or the end of its output.
    pub message: String,
}

/// What a live run found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct LiveRun {
    /// The tests that were started and ended.
    pub order: Vec<String>,
    /// The estimate after each of them.
    pub reliability: Vec<f64>,
    /// Those that failed.
    pub failures: Vec<Failure>,
    /// Those that were skipped or could not be tested. They count as not failing.
    pub untested: Vec<String>,
    /// The chance that a test drawn by the profile does not fail.
    pub estimate: Estimate,
    /// Why the run ended.
    pub stopped: Stopped,
}

/// Runs `command` in the current folder for each chosen test, which replaces `{tests}` in it, and
/// adapts to the outcomes. It tells `progress` how many tests have run, and how many failed.
pub fn run_live(
    suite: &Suite,
    profile: &Profile,
    options: &Options,
    command: &str,
    live: &LiveOptions,
    progress: &dyn Fn(usize, usize),
) -> Result<LiveRun, Error> {
    let command = TestCommand::new(command)?;
    for test in suite.ids() {
        command.check(suite.name(test))?;
    }
    let run = |test: &str, limit| command.run(test, limit);
    run_each(suite, profile, options, &run, live, progress)
}

/// As [`run_live`], with the project's own toolchain in a copy of its folder. The tests have the
/// names that [`measure`](crate::measure) gives them. The time limit starts after the build.
pub fn run_live_in(
    suite: &Suite,
    profile: &Profile,
    options: &Options,
    project: &Path,
    live: &LiveOptions,
    progress: &dyn Fn(usize, usize),
) -> Result<LiveRun, Error> {
    let sources = sources::find(project, &MeasureOptions::default(), &mut Vec::new())?;
    let project = LiveProject::open(&Setup::new(project, sources))?;
    let run = |test: &str, limit| project.run(test, limit);
    run_each(suite, profile, options, &run, live, progress)
}

fn run_each(
    suite: &Suite,
    profile: &Profile,
    options: &Options,
    run_one: &dyn Fn(&str, Duration) -> Result<Verdict, reprise_testbed::Error>,
    live: &LiveOptions,
    progress: &dyn Fn(usize, usize),
) -> Result<LiveRun, Error> {
    let started = Instant::now();
    let left = || {
        live.time_limit.map_or(Duration::MAX, |limit| {
            limit.saturating_sub(started.elapsed())
        })
    };
    let (mut run, mut failed) = (0, 0);
    drive(suite, profile, options, live.sample_share, |test| {
        if left().is_zero() {
            return Ok(Err(Stopped::Time));
        }
        progress(run, failed);
        let verdict = match run_one(test, live.timeout.min(left())) {
            Err(reprise_testbed::Error::Interrupted) => return Ok(Err(Stopped::Interrupted)),
            Ok(Verdict::Failed(_)) if left().is_zero() => return Ok(Err(Stopped::Time)),
            other => other?,
        };
        (run, failed) = (
            run + 1,
            failed + usize::from(matches!(verdict, Verdict::Failed(_))),
        );
        Ok(Ok(verdict))
    })
}

pub(crate) fn check_share(sample_share: f64) -> Result<(), Problem> {
    let is_wrong = !(0.0..=1.0).contains(&sample_share);
    Problem::first([(
        "sample_share",
        is_wrong,
        "the sample's share must be from 0 to 1",
    )])
}

/// `run` gives a test's verdict, or a reason to stop.
pub(crate) fn drive(
    suite: &Suite,
    profile: &Profile,
    options: &Options,
    sample_share: f64,
    mut run: impl FnMut(&str) -> Result<Result<Verdict, Stopped>, Error>,
) -> Result<LiveRun, Error> {
    check_share(sample_share).map_err(|problem| Error(problem.message))?;
    let mut session = Session::new(suite, profile, options)?;
    let mut sample = Sample::new(suite, profile, options.seed);
    let (mut reliability, mut failures, mut untested) = (Vec::new(), Vec::new(), Vec::new());
    let stopped = loop {
        if let Some(stopped) = session.stopped() {
            break stopped;
        }
        let is_due = (sample.size() + 1) as f64 <= sample_share * (session.order.len() + 1) as f64;
        let is_due = is_due && session.due().is_none();
        let drawn = is_due.then(|| sample.draw(&session.pool)).flatten();
        let test = drawn.unwrap_or_else(|| session.choose());
        let (name, mut outcome) = (suite.name(test), Outcome::Passed);
        match run(name)? {
            Err(stopped) => break stopped,
            Ok(Verdict::Passed) => {}
            Ok(Verdict::Skipped) => untested.push(name.to_owned()),
            Ok(Verdict::Failed(message)) => {
                outcome = Outcome::Failed;
                failures.push(Failure {
                    test: name.to_owned(),
                    partition: suite.partitions.get(suite.partition(test)).to_owned(),
                    message,
                });
            }
        }
        session.record(test, outcome);
        sample.record(test, outcome, drawn.is_some(), &session.pool);
        reliability.push(sample.estimate().reliability);
    };
    Ok(LiveRun {
        order: session.names(),
        reliability,
        failures,
        untested,
        estimate: sample.estimate(),
        stopped,
    })
}
