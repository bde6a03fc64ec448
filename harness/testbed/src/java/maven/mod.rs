//! A Maven project: `mvn test` is the plain run, and gives the class path for the warm worker.

mod mvn;
mod reports;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use reprise_process::{End, Output};
use reprise_syntax::{Language, TestBody};

use super::modules::{Layout, Modules};
use super::replay::Chosen;
use super::source::{Source, is_chosen};
use crate::suite::group_of;
use crate::tool::{execute, time_limit};
use crate::toolchain::{Build, Built, Lined, Listing, Plain, Project, Toolchain, nearest_with};
use crate::workspace::Workspace;
use crate::{Ending, Error};

pub(crate) struct Maven;

impl Toolchain for Maven {
    /// Of a module, the whole build. Ant's folder is taken as plain sources, and Gradle's is not ours.
    fn folder_around<'a>(&self, folder: &'a Path, language: Language) -> Option<&'a Path> {
        let marks = ["pom.xml", "build.gradle", "build.gradle.kts", "build.xml"];
        let nearest = nearest_with(folder, &marks).filter(|_| language == Language::Java)?;
        nearest_with(folder, &["pom.xml", "build.xml"]).filter(|own| *own == nearest)?;
        let has_modules = |parent: &&Path| {
            let pom = fs::read_to_string(parent.join("pom.xml"));
            pom.is_ok_and(|pom| pom.contains("<module>"))
        };
        let whole = nearest.ancestors().skip(1).take_while(has_modules).last();
        whole.or(Some(nearest))
    }

    /// A class path turns Maven off.
    fn recognises(&self, project: &Project, copy: &Workspace) -> bool {
        project.is_in(Language::Java)
            && project.setup.class_path.is_none()
            && copy.root().join("pom.xml").is_file()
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
        let (setup, test) = (project.setup, project.replay.and_then(|replay| replay.test));
        let first_run = |selection: &str| {
            let mut command = mvn::test(copy, selection)?;
            command.args((test.is_some() || !project.lists).then_some("-DskipTests"));
            execute(mvn::describing_build(&mut command), setup.timeout)
        };
        let wanted = if test.is_some() {
            &[][..]
        } else {
            &setup.tests
        };
        let mut output = first_run(&wanted.join(",").replace('.', "/"))?;
        let selects = !mvn::has_own_executions(&output);
        let is_overridden = !selects && !wanted.is_empty();
        if is_overridden {
            output = first_run("")?;
        }
        let mut results = reports::results(copy, &output, None).map_err(Error::Build)?;
        results
            .0
            .retain(|name, _| !is_overridden || is_chosen(group_of(name), wanted));

        let (home, class_path) = (mvn::jdk(copy, &output), mvn::class_path(copy)?);
        let test_classes = class_path.iter().filter(|it| it.ends_with("test-classes"));
        let test_classes = test_classes.filter_map(|folder| {
            let module = module_of(copy, folder.strip_prefix(copy.root()).ok()?);
            Some((folder.clone(), module))
        });
        let layout = Layout {
            test_classes: test_classes.collect(),
            module: module_of(copy, Path::new(&project.files[0].path)),
            options: Vec::new(),
            home,
            class_path,
        };
        let modules = Modules::new(layout, project, copy)?;
        let build = |modules, one| MavenBuild {
            selects: AtomicBool::new(selects),
            modules,
            one,
        };
        let Some(test) = test else {
            return Ok(Built::new(build(modules, None), Listing::Ran(results)));
        };
        let chosen = Chosen::new(test, &Source::all(copy.root())?);
        // If all tests must run with the one, nothing is known of their time.
        let time = if selects {
            time_limit(output.elapsed)
        } else {
            setup.timeout
        };
        let one = Some((chosen.clone(), time));
        modules.with_warm(chosen, project, copy, |modules| build(modules, one))
    }
}

struct MavenBuild {
    modules: Modules,
    /// Whether `-Dtest` runs tests as the whole build does. If not, every run is of all tests.
    selects: AtomicBool,
    /// The one test that is wanted, and the time that a build may take on top of it.
    one: Option<(Chosen, Duration)>,
}

impl MavenBuild {
    fn test(&self, copy: &Workspace, selection: &str, limit: Duration) -> Result<Output, Error> {
        let selection = if self.selects.load(Relaxed) {
            selection
        } else {
            ""
        };
        execute(&mut mvn::test(copy, selection)?, limit)
    }

    fn run_one(&self, copy: &Workspace, test: &Chosen, limit: Duration) -> Result<Plain, Error> {
        let selection = format!("{}#{}", test.class.replace('.', "/"), test.method);
        // JUnit 4 names the cases of a parameterised test like `method[0]`.
        let output = self.test(copy, &format!("{selection},{selection}[*]"), limit)?;
        if output.end == End::TimedOut {
            return Ok(Ending::Hung.into());
        } else if mvn::has_lost_its_jvm(&output) {
            return Ok(Ending::exited().into());
        }
        let mut results = reports::results(copy, &output, Some(test));
        if let (Ok(results), false) = (&mut results, self.selects.load(Relaxed)) {
            results
                .0
                .retain(|name, _| *name == test.name() || *name == test.class);
        }
        Ok(results)
    }

    /// Old versions of Surefire select classes reliably and methods less so. So methods are named
    /// only when a test that nobody asked for hangs or exits.
    fn run_classes(
        &self,
        copy: &Workspace,
        tests: &[&str],
        limit: Duration,
    ) -> Result<Plain, Error> {
        let classes: IndexSet<_> = tests
            .iter()
            .map(|test| group_of(test).replace('.', "/"))
            .collect();
        let mut output = self.test(copy, &Vec::from_iter(classes).join(","), limit)?;
        if !output.success()
            && output.stdout_text().contains("T E S T S")
            && self.selects.load(Relaxed)
        {
            let mut methods: IndexMap<_, Vec<_>> = IndexMap::new();
            for (class, method) in tests.iter().filter_map(|test| test.split_once('#')) {
                methods
                    .entry(class.replace('.', "/"))
                    .or_default()
                    .push(method);
            }
            let selection = methods
                .iter()
                .map(|(class, names)| format!("{class}#{}", names.join("+")));
            output = self.test(copy, &Vec::from_iter(selection).join(","), limit)?;
        }
        Ok(reports::results(copy, &output, None))
    }
}

impl Build for MavenBuild {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        if let Some((test, build_time)) = &self.one {
            return self.run_one(copy, test, *build_time + limit);
        } else if tests.is_empty() {
            let output = execute(mvn::test(copy, "")?.arg("-DskipTests"), limit)?;
            return Ok(reports::results(copy, &output, None));
        }
        let lacks_a_test = |run: &Plain| {
            run.as_ref().is_ok_and(|results| {
                let has = |name: &str| results.0.contains_key(name);
                tests.iter().any(|test| !has(test) && !has(group_of(test)))
            })
        };
        let run = self.run_classes(copy, tests, limit)?;
        if !lacks_a_test(&run) || !self.selects.load(Relaxed) {
            return Ok(run);
        }
        // A test may run only through a suite, or only by a pattern of the POM.
        let whole = reports::results(copy, &execute(&mut mvn::test(copy, "")?, limit)?, None);
        if whole.is_ok() && !lacks_a_test(&whole) {
            self.selects.store(false, Relaxed);
        }
        Ok(whole)
    }

    fn coverage_worker(&self, copy: &Workspace) -> Result<Option<Command>, Error> {
        self.modules.coverage_worker(copy).map(Some)
    }

    fn folder_of(&self, group: &str) -> Option<&Path> {
        self.modules.folder_of(group)
    }
}

/// The folder of the module that a file belongs to.
fn module_of(copy: &Workspace, file: &Path) -> PathBuf {
    file.ancestors()
        .find(|folder| copy.root().join(folder).join("pom.xml").is_file())
        .unwrap_or(Path::new(""))
        .to_owned()
}
