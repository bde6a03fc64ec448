//! Testing JavaScript and TypeScript with Vitest, Jest or `node:test`. A test's id is its file and
//! its titles, as in `src/cart.test.ts::Cart > adds up`.

mod launch;
mod lineup;
mod package;
mod report;
mod types;
mod warm;

use std::path::Path;
use std::time::Duration;

use reprise_process::End;
use reprise_syntax::{Language, TestBody};

use crate::measure::{Count, lcov};
use crate::run::Results;
use crate::tool::log;
use crate::toolchain::{Build, Built, Lined, Listing, Plain, Project, Toolchain, Wanted};
use crate::workspace::Workspace;
use crate::{Ending, Error};
use launch::{Choice, Launcher};
use package::{Package, Runner};
use report::{Report, Titles};
use types::TypeCheck;
use warm::WarmTest;

/// For the runner's start and its first transformations, on top of one test's own limit.
const START_LIMIT: Duration = Duration::from_secs(10);

pub(crate) struct Node;

impl Toolchain for Node {
    fn folder_around<'a>(&self, folder: &'a Path, language: Language) -> Option<&'a Path> {
        package::workspace_around(folder).filter(|_| language == Language::JavaScript)
    }

    fn language_in(&self, folder: &Path) -> Option<Language> {
        folder
            .join("package.json")
            .exists()
            .then_some(Language::JavaScript)
    }

    fn recognises(&self, project: &Project, copy: &Workspace) -> bool {
        project.is_in(Language::JavaScript) && Package::of(project, copy).is_some()
    }

    fn line_up(
        &self,
        project: &Project,
        test: &TestBody,
        _: bool,
        copy: &Workspace,
    ) -> Result<Lined, Error> {
        let package = Package::of(project, copy).expect("it was recognised");
        lineup::open(
            Launcher::new(package, copy)?,
            test,
            copy,
            project.setup.timeout,
        )
    }

    fn build(&self, project: &Project, copy: &Workspace) -> Result<Built, Error> {
        let package = Package::of(project, copy).expect("it was recognised");
        let launcher = Launcher::new(package, copy)?;
        match project.wanted() {
            Wanted::One(test) => OneTest::open(launcher, test, copy, project.setup.timeout),
            Wanted::Suite => WholeSuite::open(launcher, project, copy),
            Wanted::Later => {
                let (types, listing) = (None, Listing::Named(Vec::new()));
                Ok(Built::new(WholeSuite { launcher, types }, listing))
            }
        }
    }
}

#[derive(Clone)]
struct OneTest {
    launcher: Launcher,
    file: String,
    titles: Titles,
    choice: Choice,
    /// What the runner may take, on top of the test's own limit.
    start: Duration,
}

impl OneTest {
    fn open(
        launcher: Launcher,
        test: &TestBody,
        copy: &Workspace,
        limit: Duration,
    ) -> Result<Built, Error> {
        if test.has_namesake() {
            return Err(Error::Setup(format!(
                "two tests of {} are named `{}`, and their runner chooses by name alone; rename one",
                test.file().path,
                test.name()
            )));
        }
        let (file, titles) = (test.file().path.clone(), Titles::of(test.name()));
        let is_node = launcher.package.runner == Runner::NodeTest;
        let patterns = vec![if is_node {
            titles.own()
        } else {
            titles.whole()
        }];
        let choice = Choice {
            files: vec![file.clone()],
            patterns,
        };
        let mut build = Self {
            launcher,
            file,
            titles,
            choice,
            start: START_LIMIT / if is_node { 5 } else { 1 },
        };
        let listing = Listing::Named(vec![test.name().to_string()]);
        // A subtest starts only if the test around it is chosen too, and with it all its subtests.
        if is_node && !test.name().suites.is_empty() {
            let first = build.run(copy, &[], limit.min(START_LIMIT))?;
            if matches!(Ending::of(first), Ending::NotRun(_)) {
                build.choice.patterns = build.titles.each();
            }
        }
        Ok(Built::new(build.clone(), listing).with_warm(WarmTest::new(build)))
    }

    /// There is none if the runner has said nothing of the file.
    fn outcome(&self, copy: &Workspace) -> Option<Plain> {
        Report::read(copy).of_one(&self.file, &self.titles)
    }
}

impl Build for OneTest {
    fn run(&self, copy: &Workspace, _: &[&str], limit: Duration) -> Result<Plain, Error> {
        let output = self
            .launcher
            .run(copy, &self.choice, &[], limit + self.start)?;
        Ok(match self.outcome(copy) {
            Some(outcome) => outcome,
            None if output.end == End::TimedOut => Ending::Hung.into(),
            None => Ending::NotRun(log(&output)).into(),
        })
    }
}

struct WholeSuite {
    launcher: Launcher,
    types: Option<TypeCheck>,
}

impl WholeSuite {
    fn open(launcher: Launcher, project: &Project, copy: &Workspace) -> Result<Built, Error> {
        let limit = project.setup.timeout;
        let choice = launcher.package.tests_in(copy, &project.setup.tests);
        let output = launcher.run(copy, &choice, &[], limit)?;
        let report = Report::read(copy);
        if report.is_empty() || output.end == End::TimedOut {
            return Err(Error::Build(copy.without_place(&log(&output))));
        } else if let Some(stray) = report.stray() {
            return Err(Error::Setup(format!(
                "an error outside any test fails the run before any change, and would hide others; mend it, or leave its file out with --tests:\n{stray}"
            )));
        }
        let mut warnings = Vec::new();
        let types = TypeCheck::open(project, copy, &mut warnings)?;
        let built = Built::new(Self { launcher, types }, Listing::Ran(report.results()));
        Ok(Built { warnings, ..built })
    }

    fn run_with(
        &self,
        copy: &Workspace,
        tests: &[&str],
        options: &[String],
        limit: Duration,
    ) -> Result<Plain, Error> {
        let choice = self.launcher.package.choice_of(tests);
        let output = self.launcher.run(copy, &choice, options, limit)?;
        let report = Report::read(copy);
        let mut results = report.results();
        // It may be the only sign of a broken variant, and no test can be named for it.
        let stray = report
            .stray()
            .map(|stray| Ending::Failed(report::failure(stray)));
        let late = (output.end == End::TimedOut).then_some(Ending::Hung);
        if let Some(ending) = stray.or(late) {
            for file in choice.files {
                results.add(file, ending.clone());
            }
        } else if report.is_empty() {
            return Ok(Err(log(&output)));
        }
        Ok(Ok(results))
    }
}

impl Build for WholeSuite {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        let run = match tests {
            [] => Ok(Results::default()),
            _ => self.run_with(copy, tests, &[], limit)?,
        };
        Ok(match (run, &self.types) {
            // The check is slow, and a variant that fails a test is lost anyway.
            (Ok(results), Some(types)) if results.failure().is_none() => {
                types.check(copy, limit)?.map(|()| results)
            }
            (run, _) => run,
        })
    }

    fn count(
        &self,
        copy: &Workspace,
        test: &str,
        limit: Duration,
    ) -> Result<(Plain, Vec<Count>), Error> {
        let folder = copy.empty_folder("coverage")?;
        let options = self.launcher.coverage_options(copy, &folder)?;
        let run = self.run_with(copy, &[test], &options, limit)?;
        let text = std::fs::read_to_string(folder.join("lcov.info")).unwrap_or_default();
        let home = copy.root().join(&self.launcher.package.folder);
        Ok((run, lcov::read(&text, &home)))
    }
}
