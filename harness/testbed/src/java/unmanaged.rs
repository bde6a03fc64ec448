//! Java sources with no build tool: javac builds them, and a fresh worker is the plain run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indexmap::{IndexMap, IndexSet};
use reprise_syntax::{Language, TestBody};

use super::class_path::{Contents, libraries};
use super::compiler::{Compiler, Stage, encoding};
use super::jvm::Jvm;
use super::replay::PartialBuild;
use super::source::{Source, is_chosen};
use crate::Error;
use crate::lanes::spread;
use crate::run::Results;
use crate::suite::group_of;
use crate::test_worker::{Order, TestWorker};
use crate::toolchain::{Build, Built, Lined, Listing, Plain, Project, Toolchain};
use crate::workspace::Workspace;

pub(crate) struct Javac;

impl Toolchain for Javac {
    fn language_in(&self, _: &Path) -> Option<Language> {
        Some(Language::Java)
    }

    fn recognises(&self, project: &Project, _: &Workspace) -> bool {
        project.is_in(Language::Java)
    }

    fn line_up(
        &self,
        project: &Project,
        test: &TestBody,
        is_last: bool,
        copy: &Workspace,
    ) -> Result<Lined, Error> {
        super::lineup::open(self, project, test, is_last, copy)
    }

    fn build(&self, project: &Project, copy: &Workspace) -> Result<Built, Error> {
        match project.replay.and_then(|replay| replay.test) {
            Some(test) => PartialBuild::open(project, test, copy),
            None => WholeBuild::open(project, copy),
        }
    }
}

struct WholeBuild {
    /// The main code, then the tests.
    stages: [Stage; 2],
    targets: Vec<PathBuf>,
    javac: Compiler,
    /// The classes and resources of the unchanged project.
    built: Vec<PathBuf>,
    /// Whether annotation processors run, so that a changed file needs the whole build again.
    has_processors: bool,
    jvm: Jvm,
    jobs: usize,
}

impl WholeBuild {
    fn open(Project { setup, files, .. }: &Project, workspace: &Workspace) -> Result<Built, Error> {
        let project = workspace.root();
        let sources = Source::all(project)?;
        let has_test_folder = sources.iter().any(Source::is_under_tests);
        let (mut stages, mut groups) = ([Stage::default(), Stage::default()], Vec::new());
        for source in &sources {
            let may_be_test = if has_test_folder {
                source.is_under_tests()
            } else {
                source.uses_junit()
            };
            let stage = &mut stages[usize::from(source.is_under_tests())];
            stage.roots.extend(source.folders(project));
            if !may_be_test || is_chosen(&source.class, &setup.tests) {
                stage.files.push(source.path.clone());
                groups.extend(may_be_test.then(|| source.class.clone()));
            }
        }
        let javac = Compiler {
            libraries: libraries(setup, &sources)?,
            encoding: encoding(sources.iter().map(|source| &source.text[..])),
        };
        let built = javac
            .build(&stages, workspace, setup.timeout)?
            .map_err(Error::Build)?;
        let class_path = [&built[..], &javac.libraries].concat();
        let build = Self {
            stages,
            targets: files.iter().map(|file| file.path.clone().into()).collect(),
            has_processors: Contents::of(&class_path).has_processors(),
            jvm: Jvm::new(None, class_path, &setup.jvm_args, javac.encoding)?,
            jobs: setup.jobs.max(1),
            javac,
            built,
        };
        Ok(Built::new(build, Listing::Named(groups)))
    }

    fn run_orders(
        &self,
        workspace: &Workspace,
        first: Option<&Path>,
        groups: IndexMap<&str, Vec<String>>,
        time: Duration,
    ) -> Result<Results, Error> {
        // As with the other ways, a variant's limit is for all of its tests together.
        let deadline = first.and_then(|_| Instant::now().checked_add(time));
        let worker = |_| {
            let mut worker = TestWorker::new(self.jvm.plain_worker(workspace, first)?);
            worker.deadline = deadline;
            Ok(Mutex::new(worker))
        };
        let workers = (0..self.jobs)
            .map(worker)
            .collect::<Result<Vec<_>, Error>>()?;
        let runs = spread(
            &Vec::from_iter(groups),
            self.jobs,
            |lane, (group, names)| {
                let order = Order::unbounded(group, names.clone(), time);
                workers[lane]
                    .lock()
                    .expect("a lane has its worker to itself")
                    .run(order)
            },
        )?;
        let mut results = Results::default();
        runs.into_iter().for_each(|run| results.extend(run));
        Ok(results)
    }
}

impl Build for WholeBuild {
    fn run(&self, workspace: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        let classes = workspace.empty_folder("classes-0")?;
        let built = if self.has_processors {
            self.javac
                .build(&self.stages[..1], workspace, limit)?
                .map(drop)
        } else {
            let stage = Stage {
                files: self.targets.clone(),
                roots: IndexSet::new(),
            };
            self.javac
                .compile(&stage, &self.built, workspace, &classes, limit)?
        };
        if let Err(log) = built {
            return Ok(Err(log));
        }
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for test in tests {
            groups
                .entry(group_of(test))
                .or_default()
                .push(test.to_string());
        }
        self.run_orders(workspace, Some(&classes), groups, limit)
            .map(Ok)
    }

    fn run_groups(
        &self,
        workspace: &Workspace,
        groups: &[String],
        limit: Duration,
    ) -> Result<Results, Error> {
        self.run_orders(
            workspace,
            None,
            groups
                .iter()
                .map(|group| (group.as_str(), Vec::new()))
                .collect(),
            limit,
        )
    }

    fn coverage_worker(&self, workspace: &Workspace) -> Result<Option<Command>, Error> {
        self.jvm.warm_worker(workspace).map(Some)
    }

    fn java(&self, workspace: &Workspace) -> Result<Option<Command>, Error> {
        self.jvm
            .java(workspace, Some(&workspace.beside("classes-0")))
            .map(Some)
    }
}
