//! Subjects' projects, which stay built and warm between trials.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use reprise_syntax::Statements;
use reprise_testbed::{Setup, TestId, Testbed};
use reprise_trial::{Context, Result};

use super::draw::Draw;
use super::params::{Case, Generate, Params, Settings};
use crate::adapt::minimise::{Minimised, minimise};
use crate::{Heuristic, Options, Remove};

/// Trials come a subject at a time, so this many cases of one subject are kept.
const KEPT: usize = 6;
const GENERATOR: &str = include_str!("../../../java/generator/GenerateTests.java");

/// The latest projects.
#[derive(Default)]
pub(super) struct Projects(Vec<Project>);

/// A project that has been built and surveyed.
pub(super) struct Project {
    pub setup: Setup,
    pub testbed: Testbed,
    pub opening_time: Duration,
    /// What the full search removed and how many candidates it judged, by the tests that it retained.
    /// Only scoring reads it.
    full_searches: HashMap<Vec<TestId>, (Statements, usize)>,
}

impl Projects {
    /// The project of a case, with the tests that the parameters add.
    pub fn prepare(
        &mut self,
        settings: &Settings,
        case: &Case,
        params: &Params,
        context: &Context,
    ) -> Result<&mut Project> {
        let subject = context.subject()?;
        let (folder, libraries) = (subject.path()?, subject.class_path()?.split_off(1));
        let project = folder.join(&settings.project);
        let mut setup = Setup::new(&project, &target_files(&project, case)?);
        setup.class_path = (!libraries.is_empty()).then_some(libraries);
        setup.tests = case.tests.clone();
        setup.test_command = case.test_command.clone();
        setup.jobs = context.jobs();
        let mut extra_files = Vec::new();
        for (path, data) in case.written_tests.iter().filter(|_| params.written_tests) {
            extra_files.push((path.clone(), subject.read(data)?));
        }
        if params.generated_tests > 0 {
            let generate = case
                .generate
                .as_ref()
                .ok_or("the case has no `generate` table")?;
            let source = self.open(&setup)?.generate(
                generate,
                params.generated_tests,
                context.seed().get(),
            )?;
            extra_files.push((generate.folder.join("GeneratedTest.java"), source.into()));
        }
        setup.extra_files = extra_files;
        self.open(&setup)
    }

    fn open(&mut self, setup: &Setup) -> Result<&mut Project> {
        if let Some(known) = self.0.iter().position(|kept| kept.setup == *setup) {
            return Ok(&mut self.0[known]);
        }
        self.0.retain(|kept| kept.setup.project == setup.project);
        self.0.truncate(KEPT - 1);
        self.0.insert(0, Project::open(setup)?);
        Ok(&mut self.0[0])
    }
}

/// A folder among a case's targets stands for the Java and Python files below it.
fn target_files(project: &Path, case: &Case) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for target in &case.targets {
        if project.join(target).is_dir() {
            let is_source = |file: &PathBuf| {
                file.extension()
                    .is_some_and(|ending| ending == "java" || ending == "py")
            };
            let below = reprise_subject::files_below(&project.join(target))?;
            files.extend(
                below
                    .into_iter()
                    .filter(is_source)
                    .map(|file| target.join(file)),
            );
        } else {
            files.push(target.clone());
        }
    }
    Ok(files)
}

impl Project {
    fn open(setup: &Setup) -> Result<Self> {
        let started = Instant::now();
        let testbed = Testbed::open(setup)?;
        Ok(Self {
            setup: setup.clone(),
            testbed,
            opening_time: started.elapsed(),
            full_searches: HashMap::new(),
        })
    }

    /// The source of a class of random regression tests.
    fn generate(&self, generate: &Generate, count: u32, seed: u64) -> Result<String> {
        let scratch = tempfile::tempdir()?;
        let generator = scratch.path().join("GenerateTests.java");
        std::fs::write(&generator, GENERATOR)?;
        let mut arguments = vec![generate.class.clone(), count.to_string(), seed.to_string()];
        arguments.extend_from_slice(&generate.avoid);
        Ok(self
            .testbed
            .run_java(&Statements::default(), &generator, &arguments)?)
    }

    /// What HDD* with no heuristic removes, and how many candidates it judges.
    pub fn full_search(
        &mut self,
        draw: &Draw,
        options: &Options,
        result: &Minimised,
    ) -> Result<(Statements, usize)> {
        let summary = |result: &Minimised| (result.removed.clone(), result.adaptation.evaluations);
        let retained = &draw.roles.retained;
        if !self.full_searches.contains_key(retained) {
            let full = Options {
                remove: Remove::All,
                ..Options::default()
            };
            let is_full = result.adaptation.minimal && options.heuristic == Heuristic::None;
            let found = if is_full {
                summary(result)
            } else {
                summary(&minimise(&self.testbed, &draw.roles, &full, &|_| {})?)
            };
            self.full_searches.insert(retained.clone(), found);
        }
        Ok(self.full_searches[retained].clone())
    }
}
