//! The commands that start a runner, with our reporter in place of the project's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use reprise_process::Output;

use super::package::{Package, Runner};
use super::report::Report;
use crate::Error;
use crate::tool::execute;
use crate::workspace::Workspace;

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/node");

/// Which tests to run.
#[derive(Clone)]
pub(super) struct Choice {
    /// From the project's folder. With none, the runner finds its own.
    pub files: Vec<String>,
    /// Over the tests' names. With none, all run.
    pub patterns: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Launcher {
    pub package: Package,
    scripts: PathBuf,
}

/// A file of an installed package, as Node would find it from a folder of the copy.
pub(super) fn installed(copy: &Workspace, folder: &Path, file: &str) -> Option<PathBuf> {
    let mut places = folder
        .ancestors()
        .map(|it| copy.root().join(it).join("node_modules").join(file));
    places.find(|place| place.exists())
}

impl Launcher {
    pub fn new(package: Package, copy: &Workspace) -> Result<Self, Error> {
        let scripts = copy.empty_folder("node")?;
        SCRIPTS.extract(&scripts).map_err(Error::at(&scripts))?;
        let launcher = Self { package, scripts };
        launcher.program(copy)?;
        Ok(launcher)
    }

    /// What follows `node` and its options.
    fn program(&self, copy: &Workspace) -> Result<Vec<PathBuf>, Error> {
        let (file, verb) = match self.package.runner {
            Runner::NodeTest => return Ok(vec!["--test".into()]),
            Runner::Jest => ("jest/bin/jest.js", None),
            Runner::Vitest => ("vitest/vitest.mjs", Some("run".into())),
        };
        let program = installed(copy, &self.package.folder, file).ok_or_else(|| {
            Error::Setup(format!(
                "the project's tests need {}, which is in none of its node_modules; install its packages, as with `npm ci`, or name the folder that has them with --project",
                self.package.runner.name()
            ))
        })?;
        Ok([program].into_iter().chain(verb).collect())
    }

    fn node(&self, copy: &Workspace) -> Command {
        let (mut node, script) = (copy.command("node"), &self.package.script);
        let home = copy.root().join(&self.package.folder);
        node.current_dir(&home).env("PWD", home);
        node.env("NO_COLOR", "1").env_remove("FORCE_COLOR");
        if self.package.runner == Runner::Jest && std::env::var_os("NODE_ENV").is_none() {
            node.env("NODE_ENV", "test");
        }
        node.envs(&script.environment)
            .env("REPRISE_REPORT", Report::path(copy));
        node.args(&script.node_options);
        node
    }

    /// Each is one word, so that the warm worker can read them too.
    fn options(&self, choice: &Choice) -> Vec<String> {
        let reporter =
            |option: &str, file: &str| format!("--{option}={}", self.scripts.join(file).display());
        let (own, pattern) = match self.package.runner {
            Runner::Jest => (
                reporter("reporters", "jest-reporter.cjs"),
                "testNamePattern",
            ),
            Runner::Vitest => (
                reporter("reporter", "vitest-reporter.mjs"),
                "testNamePattern",
            ),
            Runner::NodeTest => (
                reporter("test-reporter", "node-reporter.mjs"),
                "test-name-pattern",
            ),
        };
        let fixed: &[_] = match self.package.runner {
            Runner::Jest if choice.files.is_empty() => &["--runInBand", "--watchman=false"],
            Runner::Jest => &["--runInBand", "--watchman=false", "--runTestsByPath"],
            Runner::Vitest => &["--bail=0", "--typecheck.enabled=false"],
            Runner::NodeTest => &[
                "--test-reporter-destination=stdout",
                "--stack-trace-limit=100",
            ],
        };
        let mut options = vec![own];
        options.extend(fixed.iter().map(|option| option.to_string()));
        options.extend(choice.patterns.iter().map(|it| format!("--{pattern}={it}")));
        options.extend(self.package.script.options.iter().cloned());
        options
    }

    fn without_coverage(&self) -> Option<&'static str> {
        match self.package.runner {
            Runner::Jest => Some("--collectCoverage=false"),
            Runner::Vitest => Some("--coverage.enabled=false"),
            Runner::NodeTest => None,
        }
    }

    /// The options with which a run leaves `lcov.info` in `folder`.
    pub fn coverage_options(&self, copy: &Workspace, folder: &Path) -> Result<Vec<String>, Error> {
        let folder = folder.display();
        let has = |provider: &&str| {
            installed(
                copy,
                &self.package.folder,
                &format!("@vitest/coverage-{provider}"),
            )
            .is_some()
        };
        Ok(match self.package.runner {
            Runner::Jest => vec![
                "--coverage".to_owned(),
                "--coverageReporters=lcovonly".to_owned(),
                format!("--coverageDirectory={folder}"),
            ],
            Runner::Vitest => {
                let provider = ["istanbul", "v8"].into_iter().find(has).ok_or_else(|| {
                    Error::Setup("Vitest has no coverage of its own; add @vitest/coverage-v8 to the project's packages".to_owned())
                })?;
                vec![
                    "--coverage.enabled".to_owned(),
                    format!("--coverage.provider={provider}"),
                    "--coverage.reporter=lcovonly".to_owned(),
                    format!("--coverage.reportsDirectory={folder}"),
                ]
            }
            Runner::NodeTest => vec![
                "--experimental-test-coverage".to_owned(),
                "--test-reporter=lcov".to_owned(),
                format!("--test-reporter-destination={folder}/lcov.info"),
            ],
        })
    }

    /// A run in a new process. Unless there are `coverage` options, it has none.
    pub fn run(
        &self,
        copy: &Workspace,
        choice: &Choice,
        coverage: &[String],
        limit: Duration,
    ) -> Result<Output, Error> {
        Report::clear(copy)?;
        let mut node = self.node(copy);
        node.args(self.program(copy)?)
            .args(self.options(choice))
            .args(coverage);
        node.args(self.without_coverage().filter(|_| coverage.is_empty()));
        let files = choice.files.iter().map(|file| copy.root().join(file));
        // Jest would wait for ever on a timer that a test leaves. Being last, this also ends any list of values.
        node.args((self.package.runner == Runner::Jest).then_some("--forceExit"));
        execute(node.args(files), limit)
    }

    pub fn worker(&self, copy: &Workspace, choice: &Choice) -> Command {
        let mut node = self.node(copy);
        node.arg(self.scripts.join("worker.mjs"))
            .arg(self.package.runner.name());
        node.arg(copy.root().join(&choice.files[0]));
        node.args(self.options(choice))
            .args(self.without_coverage());
        node
    }
}
