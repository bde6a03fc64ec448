//! A built project on which variants are tried.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use reprise_syntax::{Program, SourceFile, Statements};

use crate::run::Results;
use crate::test_worker::{Order, TestWorker};
use crate::tool::{execute, log, time_limit};
use crate::toolchain::{self, Build, Project};
use crate::workspace::Workspace;
use crate::{Error, Run, Setup, Suite, TestId, TestResult, Until, Verdict};

/// A variant may take this many times the steps of the unchanged project, and this many more,
/// before it counts as endless.
const STEP_LIMIT: (u64, u64) = (10, 50_000);

/// A copy of the project and its worker, for one variant at a time.
struct Lane {
    worker: Option<TestWorker>,
    workspace: Workspace,
}

/// A project that builds, with its tests. Threads share it, each on a *lane* of its own.
pub struct Testbed {
    pub(crate) suite: Suite,
    pub(crate) warnings: Vec<String>,
    pub(crate) is_warm: bool,
    /// How long the build and the whole suite take.
    pub(crate) plain_time: Duration,
    pub(crate) build: Box<dyn Build>,
    pub(crate) program: Arc<Program>,
    lanes: Vec<Mutex<Option<Lane>>>,
    /// Never changed after the first build, since workers load its classes.
    pub(crate) pristine: Workspace,
}

impl Testbed {
    /// Copies and builds the project, and runs its tests to learn which pass and what they reach.
    pub fn open(setup: &Setup) -> Result<Self, Error> {
        let program = setup.program()?;
        let pristine = Workspace::copy(&setup.root()?)?;
        // An incremental build must compile the targets now, or its time would say nothing of a variant's.
        for file in program.files() {
            pristine.write(Path::new(&file.path), &file.text)?;
        }
        for (path, content) in &setup.extra_files {
            pristine.write(path, content)?;
        }
        let started = Instant::now();
        let built = toolchain::build(&Project::new(setup, program.files()), &pristine)?;
        let mut testbed = Self {
            suite: Suite::default(),
            warnings: built.warnings,
            is_warm: false,
            plain_time: started.elapsed(),
            build: built.build,
            program: Arc::new(program),
            lanes: (0..setup.jobs.max(1)).map(|_| Mutex::default()).collect(),
            pristine,
        };
        let files = testbed.program.files().iter();
        testbed
            .warnings
            .extend(files.filter_map(SourceFile::warning));
        testbed.survey(built.listing, setup.timeout)?;
        Ok(testbed)
    }

    /// The targets.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The tests.
    pub fn suite(&self) -> &Suite {
        &self.suite
    }

    /// What the user should know about the set-up.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether there are warm workers, and so coverage.
    pub fn is_warm(&self) -> bool {
        self.is_warm
    }

    /// How many variants can run at once.
    pub fn lanes(&self) -> usize {
        self.lanes.len()
    }

    /// Builds a variant the project's own way, and runs `tests` in a fresh process.
    pub fn run_plain(
        &self,
        lane: usize,
        removed: &Statements,
        tests: &[TestId],
    ) -> Result<Run, Error> {
        self.on_lane(lane, |Lane { workspace, worker }| {
            workspace.show(&self.program, removed)?;
            let all = tests
                .iter()
                .any(|&id| self.suite[id].needs_suite)
                .then(|| Vec::from_iter(self.suite.ids().filter(|&id| self.suite[id].passes())));
            let chosen = all.as_deref().unwrap_or(tests).iter();
            let chosen = Vec::from_iter(chosen.map(|&id| &*self.suite[id].name));
            let plain = self
                .build
                .run(workspace, &chosen, time_limit(self.plain_time));
            // Processes that warm tests start read the files.
            if worker.is_some() {
                workspace.show(&self.program, &Statements::default())?;
            }
            Ok(match plain? {
                Ok(results) => Run::Ran(self.every_result(results, tests)),
                Err(log) => Run::Unbuildable { log, body: None },
            })
        })
    }

    /// Compiles a variant and runs `tests`, group by group, in a warm worker. With no warm workers,
    /// this is a plain run.
    pub fn run_warm(
        &self,
        lane: usize,
        removed: &Statements,
        tests: &[TestId],
        until: Until,
    ) -> Result<Run, Error> {
        if !self.is_warm {
            return self.run_plain(lane, removed, tests);
        }
        self.in_worker(lane, |worker| {
            if let Some(unbuildable) = worker.load(&self.program, removed)? {
                return Ok(unbuildable);
            }
            let mut ran = Vec::new();
            for (group, ids) in self.suite.grouped(tests) {
                let members = || ids.iter().map(|&id| &self.suite[id]);
                let results = worker.run(Order {
                    group,
                    names: members().map(|test| test.name.clone()).collect(),
                    until,
                    steps: members().map(|test| test.steps).max().unwrap_or(0) * STEP_LIMIT.0
                        + STEP_LIMIT.1,
                    time: time_limit(members().map(|test| test.time).max().unwrap_or_default()),
                })?;
                let failed_itself = |(_, result): &(TestId, TestResult)| {
                    matches!(result.verdict, Verdict::Failed(_))
                };
                let mut results = self.every_result(results, &ids);
                let is_over = until == Until::FirstFailure
                    && results.iter().any(|(_, result)| !result.passed());
                if is_over && results.iter().any(failed_itself) {
                    results.retain(|(_, result)| result.verdict != Verdict::Skipped);
                }
                ran.extend(results);
                if is_over {
                    break;
                }
            }
            Ok(Run::Ran(ran))
        })
    }

    /// Learns whether a variant compiles, given that it did before the `changed` statements went.
    /// This is faster than a warm run of no tests. It needs warm workers.
    pub fn compile(
        &self,
        lane: usize,
        removed: &Statements,
        changed: &Statements,
    ) -> Result<Run, Error> {
        let failure =
            self.in_worker(lane, |worker| worker.check(&self.program, removed, changed))?;
        Ok(failure.unwrap_or(Run::Ran(Vec::new())))
    }

    /// Runs a Java program of one source file against a variant, and returns what it printed.
    pub fn run_java(
        &self,
        removed: &Statements,
        source: &Path,
        arguments: &[String],
    ) -> Result<String, Error> {
        if let Run::Unbuildable { log, .. } = self.run_plain(0, removed, &[])? {
            return Err(Error::Build(log));
        }
        self.on_lane(0, |lane| {
            let refusal = || {
                Error::Setup(
                    "only Java sources with a class path can run a Java program".to_owned(),
                )
            };
            let mut java = self.build.java(&lane.workspace)?.ok_or_else(refusal)?;
            let output = execute(java.arg(source).args(arguments), Duration::MAX)?;
            if !output.success() {
                return Err(Error::Setup(format!(
                    "{} failed:\n{}",
                    source.display(),
                    log(&output)
                )));
            }
            Ok(output.stdout_text().into_owned())
        })
    }

    /// A result for each of `tests`. A failure of a whole group is a failure of each of its tests.
    pub(crate) fn every_result(
        &self,
        mut results: Results,
        tests: &[TestId],
    ) -> Vec<(TestId, TestResult)> {
        let result = |&id: &TestId| {
            let test = &self.suite[id];
            let own = results.0.swap_remove(&test.name).unwrap_or_default();
            let group = results
                .0
                .get(test.group())
                .filter(|_| !matches!(own.verdict, Verdict::Failed(_)));
            (
                id,
                group
                    .filter(|group| matches!(group.verdict, Verdict::Failed(_)))
                    .cloned()
                    .unwrap_or(own),
            )
        };
        tests.iter().map(result).collect()
    }

    pub(crate) fn in_worker<T>(
        &self,
        lane: usize,
        work: impl FnOnce(&mut TestWorker) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let refusal = || Error::Setup("this project has no warm worker".to_owned());
        self.on_lane(lane, |lane| work(lane.worker.as_mut().ok_or_else(refusal)?))
    }

    pub(crate) fn has_worker(&self) -> Result<bool, Error> {
        self.on_lane(0, |lane| Ok(lane.worker.is_some()))
    }

    pub(crate) fn run_groups_plainly(
        &self,
        groups: &[String],
        limit: Duration,
    ) -> Result<Results, Error> {
        self.on_lane(0, |lane| {
            self.build.run_groups(&lane.workspace, groups, limit)
        })
    }

    fn on_lane<T>(
        &self,
        lane: usize,
        work: impl FnOnce(&mut Lane) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut slot = self.lanes[lane]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let lane = match slot.take() {
            Some(lane) => lane,
            None => {
                let workspace = Workspace::copy(self.pristine.root())?;
                Lane {
                    worker: self.build.coverage_worker(&workspace)?.map(TestWorker::new),
                    workspace,
                }
            }
        };
        work(slot.insert(lane))
    }
}
