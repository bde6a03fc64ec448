//! `dotnet test`, on projects of the .NET SDK.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use indexmap::IndexSet;
use regex::regex;
use reprise_process::{End, Output};

use super::trx;
use crate::Error;
use crate::replay::Ending;
use crate::run::Results;
use crate::tool::{execute, log, time_limit};
use crate::toolchain::{Build, Built, Listing, Plain, Project, Wanted};
use crate::workspace::{Workspace, files_with_extension};

/// Linux allows 128 KiB for one argument.
const LONGEST_FILTER: usize = 100_000;

pub(super) struct Dotnet {
    /// The project files that have tests.
    projects: Vec<PathBuf>,
    /// If one test is wanted, what the build may take on top of its limit.
    build_time: Option<Duration>,
}

fn text(copy: &Workspace, project: &Path) -> String {
    String::from_utf8_lossy(&fs::read(copy.root().join(project)).unwrap_or_default()).into_owned()
}

/// The nearest project file around a source file, if it is one of the .NET SDK.
pub(super) fn project_of(copy: &Workspace, file: &str) -> Option<PathBuf> {
    let project = Path::new(file).ancestors().skip(1).find_map(|folder| {
        let files = reprise_subject::expand_wildcard(&copy.root().join(folder).join("*"), "csproj");
        Some(folder.join(files.ok()?.first()?.file_name()?))
    })?;
    text(copy, &project).contains("Sdk=").then_some(project)
}

/// Those in or below `paths`, or all. Shared settings may be what makes one a project of tests, so
/// its name counts too.
fn test_projects(copy: &Workspace, paths: &[String]) -> Vec<PathBuf> {
    let all = files_with_extension(copy.root(), "csproj").into_iter();
    let all = all.filter_map(|path| Some(path.strip_prefix(copy.root()).ok()?.to_owned()));
    let has_tests = |project: &PathBuf| {
        regex!(r"(?i)Microsoft\.NET\.Test\.Sdk|<IsTestProject>\s*true")
            .is_match(&text(copy, project))
            || regex!(r"Tests?\.csproj$").is_match(&project.to_string_lossy())
    };
    let is_chosen = |project: &PathBuf| {
        paths.is_empty()
            || paths
                .iter()
                .any(|path| project.starts_with(path.trim_start_matches("./")))
    };
    all.filter(is_chosen).filter(has_tests).collect()
}

/// No server stays behind, and messages are in the language in which we read them.
fn dotnet(copy: &Workspace, verb: &str, project: &Path) -> Command {
    let mut dotnet = copy.command("dotnet");
    dotnet.envs([
        ("DOTNET_CLI_UI_LANGUAGE", "en"),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
        ("DOTNET_CLI_USE_MSBUILD_SERVER", "0"),
        ("DOTNET_NOLOGO", "1"),
        ("MSBUILDDISABLENODEREUSE", "1"),
        ("UseSharedCompilation", "false"),
    ]);
    dotnet.arg(verb).arg(copy.root().join(project));
    dotnet
}

/// MSBuild says each error twice.
fn errors(copy: &Workspace, output: &Output) -> String {
    let text = copy.without_place(&output.stdout_text());
    let errors = IndexSet::<_>::from_iter(text.lines().filter(|line| line.contains(": error ")));
    match errors.is_empty() {
        true => copy.without_place(&log(output)),
        false => Vec::from_iter(errors.into_iter().take(15)).join("\n"),
    }
}

impl Dotnet {
    /// `own` is the project file of the first target.
    pub fn open(project: &Project, own: PathBuf, copy: &Workspace) -> Result<Built, Error> {
        let (limit, started) = (project.setup.timeout, Instant::now());
        let mut build = Self {
            projects: match project.wanted() {
                Wanted::One(_) => vec![own],
                _ => test_projects(copy, &project.setup.tests),
            },
            build_time: None,
        };
        let listing = match project.wanted() {
            Wanted::Suite => Listing::Ran(build.test(copy, None, limit)?.map_err(Error::Build)?),
            Wanted::Later => {
                build.run(copy, &[], limit)?.map_err(Error::Build)?;
                Listing::Named(Vec::new())
            }
            Wanted::One(test) => {
                build.run(copy, &[], limit)?.map_err(Error::Build)?;
                build.build_time = Some(time_limit(started.elapsed()));
                Listing::Named(vec![format!(
                    "{}#{}",
                    test.name().class("+"),
                    test.name().function
                )])
            }
        };
        Ok(Built::new(build, listing))
    }

    fn test(
        &self,
        copy: &Workspace,
        filter: Option<&str>,
        limit: Duration,
    ) -> Result<Plain, Error> {
        let (mut results, started) = (Results::default(), Instant::now());
        let is_one = self.build_time.is_some();
        for project in &self.projects {
            let (folder, mut dotnet) =
                (copy.empty_folder("results")?, dotnet(copy, "test", project));
            dotnet
                .args(["--logger", "trx", "--results-directory"])
                .arg(&folder);
            dotnet.args(filter.iter().flat_map(|filter| ["--filter", filter]));
            let output = execute(&mut dotnet, limit.saturating_sub(started.elapsed()))?;
            // There is a report for each target framework.
            let reports = files_with_extension(&folder, "trx");
            let has_crashed =
                (output.stdout_text() + output.stderr_text()).contains("Test host process crashed");
            if is_one && output.end == End::TimedOut {
                return Ok(Ending::Hung.into());
            } else if is_one && has_crashed {
                return Ok(Ending::exited().into());
            } else if has_crashed || (reports.is_empty() && !output.success()) {
                return Ok(Err(errors(copy, &output)));
            }
            for report in reports {
                let text = fs::read_to_string(&report).map_err(Error::at(&report))?;
                for (id, ending) in trx::cases(&text) {
                    results.add(id, ending);
                }
            }
        }
        Ok(Ok(results))
    }
}

impl Build for Dotnet {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        for project in self.projects.iter().filter(|_| tests.is_empty()) {
            let output = execute(&mut dotnet(copy, "build", project), limit)?;
            if !output.success() {
                return Ok(Err(errors(copy, &output)));
            }
        }
        // NUnit's name for a case of a parameterised test has its arguments.
        let names = tests.iter().map(|test| test.replace('#', "."));
        let terms =
            names.map(|name| format!(r"FullyQualifiedName={name}|FullyQualifiedName~{name}\("));
        match Vec::from_iter(terms).join("|") {
            filter if filter.is_empty() => Ok(Ok(Results::default())),
            filter => {
                let filter = Some(&*filter).filter(|it| it.len() < LONGEST_FILTER);
                self.test(copy, filter, limit + self.build_time.unwrap_or_default())
            }
        }
    }
}
