//! Testing a Go module with `go test`. A test's id is its package's folder and its function, as in
//! `cart::TestTotal`; in the module's own folder it is the function alone. Its subtests are part of it.

mod coverage;
mod events;

use std::path::Path;
use std::time::{Duration, Instant};

use indexmap::{IndexMap, IndexSet};
use regex::regex;
use reprise_process::{End, Output};
use reprise_syntax::{Language, TestBody};

use crate::measure::Count;
use crate::run::Results;
use crate::tool::{execute, log, time_limit};
use crate::toolchain::{
    Build, Built, Lined, Listing, Plain, Project, Toolchain, Wanted, nearest_with,
};
use crate::workspace::Workspace;
use crate::{Ending, Error};
use events::Events;

pub(crate) struct Go;

impl Toolchain for Go {
    fn folder_around<'a>(&self, folder: &'a Path, language: Language) -> Option<&'a Path> {
        nearest_with(folder, &["go.mod"]).filter(|_| language == Language::Go)
    }

    fn language_in(&self, folder: &Path) -> Option<Language> {
        folder.join("go.mod").exists().then_some(Language::Go)
    }

    fn recognises(&self, project: &Project, copy: &Workspace) -> bool {
        project.is_in(Language::Go) && copy.root().join("go.mod").is_file()
    }

    fn line_up(
        &self,
        project: &Project,
        test: &TestBody,
        _: bool,
        copy: &Workspace,
    ) -> Result<Lined, Error> {
        let name = test.name();
        let function = name.classes.first().unwrap_or(&name.function);
        Ok((
            id(&package_of(&test.file().path), function),
            self.build(project, copy)?,
        ))
    }

    fn build(&self, project: &Project, copy: &Workspace) -> Result<Built, Error> {
        let limit = project.setup.timeout;
        if let Wanted::One(test) = project.wanted() {
            let (package, started) = (package_of(&test.file().path), Instant::now());
            functions(copy, &package, limit)?;
            let name = test.name();
            let title = name.function.clone() + &name.case;
            let name = [&name.classes[..], &[title]]
                .concat()
                .join("/")
                .replace(' ', "_");
            let build = OneTest {
                package,
                build_time: time_limit(started.elapsed()),
            };
            return Ok(Built::new(build, Listing::Named(vec![name])));
        } else if let Wanted::Later = project.wanted() {
            WholeSuite.run(copy, &[], limit)?.map_err(Error::Build)?;
            return Ok(Built::new(WholeSuite, Listing::Named(Vec::new())));
        }
        let mut results = Results::default();
        for package in packages(copy, &project.setup.tests, limit)? {
            let mut left = functions(copy, &package, limit)?;
            // A test that panics ends its process, and those after it must not be forgotten.
            while !left.is_empty() {
                let names = Vec::from_iter(left.iter().map(String::as_str));
                let ran = run_package(copy, &package, &names, &[], limit)?.map_err(Error::Build)?;
                let before = left.len();
                left.retain(|name| !ran.0.contains_key(&id(&package, name)));
                results.extend(ran);
                if left.len() == before {
                    break;
                }
            }
        }
        Ok(Built::new(WholeSuite, Listing::Ran(results)))
    }
}

struct OneTest {
    package: String,
    /// What the compiler may take, on top of the test's own limit.
    build_time: Duration,
}

impl Build for OneTest {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        let levels = tests[0].split('/');
        let levels = Vec::from_iter(levels.map(|name| format!("^{}$", regex::escape(name))));
        let limits = [limit, limit + self.build_time];
        let (events, output) = go_test(copy, &self.package, &levels.join("/"), &[], limits)?;
        Ok(match events.functions().next() {
            _ if output.end == End::TimedOut => Ending::Hung.into(),
            None if !output.success() => Err(cause(copy, &events, &output)),
            _ => events
                .ending(tests[0], copy.root(), folder_of(&self.package))
                .into(),
        })
    }
}

struct WholeSuite;

impl Build for WholeSuite {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        if tests.is_empty() {
            let output = execute(copy.command("go").args(["build", "./..."]), limit)?;
            return Ok(output
                .success()
                .then(Results::default)
                .ok_or_else(|| log(&output)));
        }
        let mut packages: IndexMap<_, Vec<_>> = IndexMap::new();
        for test in tests {
            let (package, name) = test.split_once("::").unwrap_or((".", test));
            packages.entry(package).or_default().push(name);
        }
        let (mut results, started) = (Results::default(), Instant::now());
        for (package, names) in packages {
            match run_package(
                copy,
                package,
                &names,
                &[],
                limit.saturating_sub(started.elapsed()),
            )? {
                Ok(ran) => results.extend(ran),
                unbuildable => return Ok(unbuildable),
            }
        }
        Ok(Ok(results))
    }

    fn count(
        &self,
        copy: &Workspace,
        test: &str,
        limit: Duration,
    ) -> Result<(Plain, Vec<Count>), Error> {
        let (package, name) = test.split_once("::").unwrap_or((".", test));
        let profile = copy.empty_folder("coverage")?.join("profile");
        let output = format!("-coverprofile={}", profile.display());
        let options = ["-covermode=count", "-coverpkg=./...", &output];
        let run = run_package(copy, package, &[name], &options, limit)?;
        let module = ask(copy, &["list", "-m"], limit)?;
        let profile = std::fs::read_to_string(profile).unwrap_or_default();
        Ok((run, coverage::read(&profile, module.trim(), copy.root())))
    }
}

fn run_package(
    copy: &Workspace,
    package: &str,
    names: &[&str],
    options: &[&str],
    limit: Duration,
) -> Result<Plain, Error> {
    let pattern = format!("^({})$", names.join("|"));
    let (events, output) = go_test(copy, package, &pattern, options, [limit; 2])?;
    if events.functions().next().is_none() && !output.success() {
        return Ok(Err(cause(copy, &events, &output)));
    }
    let mut results = Results::default();
    for name in events.functions() {
        let ending = events.ending(name, copy.root(), folder_of(package));
        results.add(id(package, name), ending);
    }
    Ok(Ok(results))
}

/// The limits are those of the tests, and of the whole command.
fn go_test(
    copy: &Workspace,
    package: &str,
    pattern: &str,
    options: &[&str],
    [of_tests, of_all]: [Duration; 2],
) -> Result<(Events, Output), Error> {
    let mut go = copy.command("go");
    go.args(["test", "-json", "-count=1", "-run", pattern])
        .args(options)
        .arg(format!("-timeout={}ms", of_tests.as_millis().max(1)))
        .arg(format!("./{package}"));
    let output = execute(&mut go, of_all)?;
    Ok((Events::read(&output.stdout_text()), output))
}

/// Before Go 1.24, the compiler's messages are not among the events.
fn cause(copy: &Workspace, events: &Events, output: &Output) -> String {
    let text = format!("{}{}", output.stderr_text(), events.output);
    copy.without_place(&Vec::from_iter(text.lines().take(25)).join("\n"))
}

/// The output of a command that must succeed on the unchanged project.
fn ask(copy: &Workspace, arguments: &[&str], limit: Duration) -> Result<String, Error> {
    let output = execute(copy.command("go").args(arguments), limit)?;
    match output.success() {
        true => Ok(output.stdout_text().into_owned()),
        false => Err(Error::Build(copy.without_place(&log(&output)))),
    }
}

/// Builds a package's tests, and names them.
fn functions(copy: &Workspace, package: &str, limit: Duration) -> Result<Vec<String>, Error> {
    let listed = ask(
        copy,
        &["test", "-list", ".", &format!("./{package}")],
        limit,
    )?;
    let names = regex!(r"(?m)^(Test|Example|Fuzz)\w*$").find_iter(&listed);
    Ok(names.map(|name| name.as_str().to_owned()).collect())
}

/// The packages in or below `paths`, or all.
fn packages(
    copy: &Workspace,
    paths: &[String],
    limit: Duration,
) -> Result<IndexSet<String>, Error> {
    let pattern = |path: &String| match path.ends_with(".go") {
        true => format!("./{}", package_of(path)),
        false => format!("./{}/...", path.trim_end_matches(['/', '.'])),
    };
    let mut patterns = Vec::from_iter(paths.iter().map(pattern));
    patterns.extend(paths.is_empty().then(|| "./...".to_owned()));
    let mut arguments = vec!["list", "-f", "{{.Dir}}"];
    arguments.extend(patterns.iter().map(String::as_str));
    let folders = ask(copy, &arguments, limit)?;
    Ok(folders.lines().map(|it| copy.without_place(it)).collect())
}

fn id(package: &str, function: &str) -> String {
    match package {
        "." => function.to_owned(),
        _ => format!("{package}::{function}"),
    }
}

fn package_of(file: &str) -> String {
    let folder = file.rsplit_once('/').map(|(folder, _)| folder);
    folder.unwrap_or(".").to_owned()
}

fn folder_of(package: &str) -> &Path {
    Path::new(if package == "." { "" } else { package })
}
