//! A Gradle build: its `test` tasks are the plain run, and give the class path for the warm worker.

mod gradlew;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use indexmap::IndexSet;
use regex::regex;
use reprise_process::{End, Output};
use reprise_syntax::{Language, TestBody};

use super::modules::{Layout, Modules};
use super::replay::Chosen;
use super::source::{Source, is_chosen};
use crate::run::Results;
use crate::suite::group_of;
use crate::tool::time_limit;
use crate::toolchain::{
    Build, Built, Lined, Listing, Plain, Project, Toolchain, Wanted, nearest_with,
};
use crate::workspace::Workspace;
use crate::{Ending, Error, TestResult, Verdict};
use gradlew::{Event, Launcher, Order, Task};

const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const BUILDS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
/// What Gradle calls a failure of a class outside its tests.
const OF_A_CLASS: [&str; 3] = ["classMethod", "initializationError", "executionError"];

pub(crate) struct Gradle;

impl Toolchain for Gradle {
    /// Of a module, the whole build.
    fn folder_around<'a>(&self, folder: &'a Path, language: Language) -> Option<&'a Path> {
        let whole = nearest_with(folder, &SETTINGS).or_else(|| nearest_with(folder, &BUILDS));
        whole.filter(|_| language == Language::Java)
    }

    /// A class path turns Gradle off.
    fn recognises(&self, project: &Project, copy: &Workspace) -> bool {
        let mut marks = SETTINGS.iter().chain(&BUILDS);
        project.is_in(Language::Java)
            && project.setup.class_path.is_none()
            && marks.any(|mark| copy.root().join(mark).is_file())
            && gradlew::is_at_hand(copy.root())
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
        let (setup, wanted, mut warnings) = (project.setup, project.wanted(), Vec::new());
        let launcher = Launcher::choose(copy, setup.timeout, &mut warnings)?;
        let first = copy.root().join(&project.files[0].path);
        let order = Order {
            file: project.replay.map(|_| first.clone()),
            patterns: setup
                .tests
                .iter()
                .map(|glob| format!("*{}", glob.replace('?', "*")))
                .collect(),
            runs: matches!(wanted, Wanted::Suite),
            describes: true,
        };
        let (events, output) = launcher.run(copy, &order, setup.timeout)?;
        let mut results = results(copy, &events, &output, None).map_err(Error::Build)?;
        results
            .0
            .retain(|name, _| is_chosen(group_of(name), &setup.tests));
        let modules = Modules::new(layout(copy, events, &first)?, project, copy)?;
        let build = |modules, one| GradleBuild {
            launcher,
            modules,
            one,
        };
        let built = match wanted {
            Wanted::One(test) => {
                let test = Chosen::new(test, &Source::all(copy.root())?);
                let one = OneTest {
                    test: test.clone(),
                    file: project.files[0].path.clone(),
                    build_time: time_limit(output.elapsed),
                };
                modules.with_warm(test, project, copy, |modules| build(modules, Some(one)))?
            }
            _ => Built::new(build(modules, None), Listing::Ran(results)),
        };
        Ok(Built { warnings, ..built })
    }
}

/// `first` is the first target.
fn layout(copy: &Workspace, events: Vec<Event>, first: &Path) -> Result<Layout, Error> {
    let mut tasks = Vec::from_iter(events.into_iter().filter_map(|event| match event {
        Event::Task(task) => Some(task),
        Event::Test(_) => None,
    }));
    // The innermost module around the target comes first.
    tasks.sort_by_key(|task| {
        first
            .ancestors()
            .position(|it| it == task.module)
            .unwrap_or(usize::MAX)
    });
    let Some(own) = tasks.first() else {
        return Err(Error::Setup(
            "no test task of Gradle runs these tests; give --classpath, or --test-command"
                .to_owned(),
        ));
    };
    let folder = |task: &Task| {
        task.folder
            .strip_prefix(copy.root())
            .unwrap_or(Path::new(""))
            .to_owned()
    };
    let entries = IndexSet::<_>::from_iter(tasks.iter().flat_map(|task| &task.class_path));
    let mut class_path = Vec::from_iter(entries.into_iter().filter(|it| it.exists()).cloned());
    class_path.sort_by_key(|entry| !entry.is_dir());
    let test_classes = tasks.iter().flat_map(|task| {
        task.test_classes
            .iter()
            .map(|it| (it.clone(), folder(task)))
    });
    Ok(Layout {
        home: own.home.clone(),
        options: for_warm_jvm(&own.options),
        module: folder(own),
        test_classes: test_classes.collect(),
        class_path,
    })
}

/// The properties and module options of a test task, each as one word.
fn for_warm_jvm(options: &[String]) -> Vec<String> {
    let (mut words, mut kept) = (options.iter(), Vec::new());
    while let Some(word) = words.next() {
        if regex!(r"^--add-\w+$").is_match(word) {
            kept.extend(words.next().map(|value| format!("{word}={value}")));
        } else if regex!(r"^(-D|--add-\w+=|--enable-preview)").is_match(word)
            && !word.starts_with("-Djava.io.tmpdir")
        {
            kept.push(word.clone());
        }
    }
    kept
}

/// The outcomes of a run. If it was of `one` test, failures are told in full.
fn results(copy: &Workspace, events: &[Event], output: &Output, one: Option<&Chosen>) -> Plain {
    if !output.success() {
        return Err(gradlew::errors(copy, output));
    }
    let mut results = Results::default();
    for event in events {
        let Event::Test(test) = event else { continue };
        let result: TestResult = match (&*test.outcome, one) {
            ("SUCCESS", _) => Verdict::Passed.into(),
            ("FAILURE", Some(one)) => one.failed(&test.trace),
            ("FAILURE", None) => Verdict::Failed(
                test.trace
                    .split("\n\tat ")
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
            )
            .into(),
            _ => Verdict::Skipped.into(),
        };
        // As the worker names tests: all invocations of a parameterised method share a name.
        let name = match test.name.split(['(', '[']).next().unwrap_or_default() {
            method if OF_A_CLASS.contains(&method) => test.class.clone(),
            method => format!("{}#{method}", test.class),
        };
        results.add(name, result);
    }
    Ok(results)
}

struct OneTest {
    test: Chosen,
    file: String,
    /// What the build may take, on top of the test's own limit.
    build_time: Duration,
}

struct GradleBuild {
    launcher: Launcher,
    modules: Modules,
    one: Option<OneTest>,
}

impl Build for GradleBuild {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        // JUnit 4 names the cases of a parameterised test like `method[0]`.
        let names = tests.iter().map(|test| test.replace('#', "."));
        let order = Order {
            file: self.one.as_ref().map(|one| copy.root().join(&one.file)),
            patterns: names.flat_map(|name| [format!("{name}[*"), name]).collect(),
            runs: !tests.is_empty(),
            describes: false,
        };
        let build_time = self
            .one
            .as_ref()
            .map_or(Duration::ZERO, |one| one.build_time);
        let (events, output) = self.launcher.run(copy, &order, limit + build_time)?;
        Ok(match &self.one {
            Some(_) if output.end == End::TimedOut => Ending::Hung.into(),
            Some(_) if gradlew::has_lost_its_jvm(&output) => Ending::exited().into(),
            one => results(copy, &events, &output, one.as_ref().map(|one| &one.test)),
        })
    }

    fn coverage_worker(&self, copy: &Workspace) -> Result<Option<Command>, Error> {
        self.modules.coverage_worker(copy).map(Some)
    }

    fn folder_of(&self, group: &str) -> Option<&Path> {
        self.modules.folder_of(group)
    }
}
