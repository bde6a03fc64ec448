//! Testing a Rust package or workspace with `cargo test`. A test's id is the first source file of
//! its program and the name that Cargo prints, as in `src/lib.rs::tests::total`.

mod coverage;
mod libtest;
mod targets;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use regex::regex;
use reprise_process::{End, Output};
use reprise_syntax::{Language, TestBody};
use tempfile::TempDir;

use crate::measure::Count;
use crate::run::Results;
use crate::tool::{execute, log, time_limit};
use crate::toolchain::{Build, Built, Lined, Listing, Plain, Project, Toolchain, nearest_with};
use crate::workspace::Workspace;
use crate::{Ending, Error, Frame};
use targets::Target;

/// The one test of a program that has a harness of its own.
const WHOLE_PROGRAM: &str = "main";

pub(crate) struct Cargo;

impl Toolchain for Cargo {
    /// Of a member, the whole workspace.
    fn folder_around<'a>(&self, folder: &'a Path, language: Language) -> Option<&'a Path> {
        let package =
            nearest_with(folder, &["Cargo.toml"]).filter(|_| language == Language::Rust)?;
        let is_workspace = |folder: &&Path| {
            let manifest = fs::read_to_string(folder.join("Cargo.toml"));
            manifest.is_ok_and(|text| regex!(r"(?m)^\s*\[workspace[\].]").is_match(&text))
        };
        package.ancestors().find(is_workspace).or(Some(package))
    }

    fn language_in(&self, folder: &Path) -> Option<Language> {
        folder.join("Cargo.toml").exists().then_some(Language::Rust)
    }

    fn recognises(&self, project: &Project, copy: &Workspace) -> bool {
        project.is_in(Language::Rust) && copy.root().join("Cargo.toml").is_file()
    }

    /// Only the tests of its own program share a process with it.
    fn line_up(
        &self,
        project: &Project,
        test: &TestBody,
        _: bool,
        copy: &Workspace,
    ) -> Result<Lined, Error> {
        let (mut build, limit) = (
            CargoBuild::open(project, Some(test), copy)?,
            project.setup.timeout,
        );
        let id = build.id_of(copy, test, limit)?;
        build
            .targets
            .retain(|it| !it.is_doc() && id.starts_with(&it.prefix));
        let listing = Listing::Ran(build.run_all(copy, &[], limit)?);
        Ok((id, Built::new(build, listing)))
    }

    fn build(&self, project: &Project, copy: &Workspace) -> Result<Built, Error> {
        let (test, limit) = (project.replay.and_then(|it| it.test), project.setup.timeout);
        let started = Instant::now();
        let mut build = CargoBuild::open(project, test, copy)?;
        let listing = match test {
            Some(test) => {
                build.build_time = Some(time_limit(started.elapsed()));
                Listing::Named(vec![build.id_of(copy, test, limit)?])
            }
            None if !project.lists => Listing::Named(Vec::new()),
            None => Listing::Ran(build.run_all(copy, &project.setup.tests, limit)?),
        };
        Ok(Built::new(build, listing))
    }
}

struct CargoBuild {
    /// The one build folder of all copies, so that the dependencies are built once.
    folder: TempDir,
    /// The copy that was built last. Its test program must run before another's build replaces it.
    turn: Mutex<PathBuf>,
    varying: Vec<String>,
    targets: Vec<Target>,
    /// If one test is wanted, what the compiler may take on top of its limit.
    build_time: Option<Duration>,
}

impl CargoBuild {
    /// Builds the package of `test`, or else all.
    fn open(project: &Project, test: Option<&TestBody>, copy: &Workspace) -> Result<Self, Error> {
        let mut build = Self {
            folder: TempDir::new().map_err(Error::at(&std::env::temp_dir()))?,
            turn: Mutex::new(copy.root().to_owned()),
            varying: project.files.iter().map(|file| file.path.clone()).collect(),
            targets: Vec::new(),
            build_time: None,
        };
        let mut cargo = build.cargo(copy);
        cargo.args(["--no-run", "--message-format=json-render-diagnostics"]);
        match test.and_then(|test| package_of(copy, test)) {
            Some(manifest) => cargo.arg("--manifest-path").arg(manifest),
            None => cargo.arg("--workspace"),
        };
        let output = execute(&mut cargo, project.setup.timeout)?;
        if !output.success() {
            return Err(Error::Build(errors(copy, &output)));
        }
        build.targets = Target::all(&output.stdout_text(), copy.root());
        Ok(build)
    }

    fn cargo(&self, copy: &Workspace) -> Command {
        let mut cargo = copy.command("cargo");
        cargo
            .env("CARGO_TARGET_DIR", self.folder.path())
            .env("CARGO_TERM_QUIET", "false")
            .env("RUST_BACKTRACE", "1")
            .env("RUST_TEST_THREADS", "1")
            .env_remove("RUST_TEST_NOCAPTURE")
            .args(["test", "--color", "never"]);
        cargo
    }

    fn cargo_on(&self, copy: &Workspace, target: &Target) -> Command {
        let mut cargo = self.cargo(copy);
        cargo
            .arg("--manifest-path")
            .arg(&target.manifest)
            .args(&target.selection);
        cargo
    }

    fn cargo_for(&self, copy: &Workspace, target: &Target, names: &[&str]) -> Command {
        let mut cargo = self.cargo_on(copy, target);
        if !target.is_doc() && names != [WHOLE_PROGRAM] {
            cargo.args(["--", "--exact"]).args(names);
        }
        cargo
    }

    /// Cargo goes by the time of a file, and would take another copy's build for this one's.
    fn take_turn(&self, copy: &Workspace) -> Result<MutexGuard<'_, PathBuf>, Error> {
        let mut turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let is_other = std::mem::replace(&mut *turn, copy.root().to_owned()) != copy.root();
        for path in self
            .varying
            .iter()
            .filter(|_| is_other)
            .map(|file| copy.root().join(file))
        {
            let touched = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
            touched.map_err(Error::at(&path))?;
        }
        Ok(turn)
    }

    fn id_of(&self, copy: &Workspace, test: &TestBody, limit: Duration) -> Result<String, Error> {
        let mut named = Vec::from_iter(
            self.targets
                .iter()
                .filter_map(|it| Some((it, it.name_of(test)?))),
        );
        // A file that starts a program belongs to that one.
        named.sort_by_key(|(_, name)| name.matches("::").count());
        for (target, name) in named {
            let listed = execute(self.cargo_on(copy, target).args(["--", "--list"]), limit)?;
            if listed
                .stdout_text()
                .lines()
                .any(|line| line.strip_suffix(": test") == Some(&name))
            {
                return Ok(format!("{}{name}", target.prefix));
            }
        }
        Err(Error::Setup(format!(
            "cargo test does not list `{}` as a test of {}; if it needs a feature or another harness, give --test-command",
            test.name(),
            test.file().path
        )))
    }

    /// The tests of the programs whose first source file is in one of `paths`, or all.
    fn run_all(
        &self,
        copy: &Workspace,
        paths: &[String],
        limit: Duration,
    ) -> Result<Results, Error> {
        let is_chosen = |target: &&Target| {
            paths.is_empty()
                || paths
                    .iter()
                    .any(|path| target.prefix.starts_with(path.trim_start_matches("./")))
        };
        let mut results = Results::default();
        for target in self.targets.iter().filter(is_chosen) {
            let output = execute(&mut self.cargo_on(copy, target), limit)?;
            let text = output.stdout_text();
            if libtest::has_started(&text) && !libtest::is_complete(&text) {
                return Err(Error::Setup(format!(
                    "a test ends its process or hangs before any change, so those after it cannot run; mark it #[ignore]:\n{}",
                    copy.without_place(&log(&output))
                )));
            }
            results.extend(self.results(copy, target, &output).map_err(Error::Build)?);
        }
        Ok(results)
    }

    fn results(&self, copy: &Workspace, target: &Target, output: &Output) -> Plain {
        if !regex!(r"(?m)^\s+(Running|Doc-tests) ").is_match(&output.stderr_text()) {
            return Err(errors(copy, output));
        }
        // Only the varying files are surely built in this copy, and so have its paths.
        let folder = target.manifest.parent().unwrap_or(Path::new(""));
        let frame = |path: &str, line| {
            let path = folder.join(copy.without_place(path).trim_start_matches("./"));
            let file = self
                .varying
                .iter()
                .find(|file| path == Path::new(file))?
                .clone();
            Some(Frame { file, line })
        };
        let text = output.stdout_text();
        let mut endings = libtest::endings(&text, frame);
        if !libtest::has_started(&text) {
            let ending = if output.success() {
                Ending::Passed
            } else {
                Ending::exited()
            };
            endings = vec![(WHOLE_PROGRAM.to_owned(), ending)];
        }
        if let Some((_, last)) = endings.last_mut().filter(|_| output.end == End::TimedOut) {
            *last = Ending::Hung;
        }
        let mut results = Results::default();
        for (name, ending) in endings {
            // An example's name has its line, which moves.
            let name = regex!(r"^.* - (.*?) ?\(line \d+\).*$").replace(&name, "$1");
            results.add(format!("{}{name}", target.prefix), ending);
        }
        Ok(results)
    }
}

impl Build for CargoBuild {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        let (_turn, mut started) = (self.take_turn(copy)?, Instant::now());
        if tests.is_empty() {
            let output = execute(self.cargo(copy).args(["--workspace", "--no-run"]), limit)?;
            return Ok(output
                .success()
                .then(Results::default)
                .ok_or_else(|| errors(copy, &output)));
        }
        let mut results = Results::default();
        for target in &self.targets {
            let names = names_in(target, tests);
            if names.is_empty() {
                continue;
            } else if let Some(build_time) = self.build_time {
                let output = execute(self.cargo_on(copy, target).arg("--no-run"), build_time)?;
                if !output.success() {
                    return Ok(Err(errors(copy, &output)));
                }
                started = Instant::now();
            }
            let mut cargo = self.cargo_for(copy, target, &names);
            let output = execute(&mut cargo, limit.saturating_sub(started.elapsed()))?;
            match self.results(copy, target, &output) {
                Ok(ran) => results.extend(ran),
                unbuildable => return Ok(unbuildable),
            }
        }
        Ok(Ok(results))
    }

    /// Only a nightly compiler counts in the examples of comments.
    fn count(
        &self,
        copy: &Workspace,
        test: &str,
        limit: Duration,
    ) -> Result<(Plain, Vec<Count>), Error> {
        let mut programs = self.targets.iter().filter(|it| !it.is_doc());
        let Some(target) = programs.find(|it| !names_in(it, &[test]).is_empty()) else {
            return Ok((Ok(Results::default()), Vec::new()));
        };
        let folder = copy.empty_folder("coverage")?;
        let mut cargo = self.cargo_for(copy, target, &names_in(target, &[test]));
        cargo.env("CARGO_TARGET_DIR", copy.beside("counting"));
        coverage::instrument(&mut cargo, &folder);
        let output = execute(&mut cargo, limit)?;
        let counts = coverage::read(copy, &folder, &output.stderr_text(), limit)?;
        Ok((self.results(copy, target, &output), counts))
    }
}

/// Of these ids, the names of those in one program.
fn names_in<'a>(target: &Target, tests: &[&'a str]) -> Vec<&'a str> {
    let names = tests
        .iter()
        .filter_map(|test| test.strip_prefix(&target.prefix));
    names
        .filter(|name| target.is_doc() || !name.starts_with("doc::"))
        .collect()
}

/// The manifest nearest to a test.
fn package_of(copy: &Workspace, test: &TestBody) -> Option<PathBuf> {
    let mut manifests = Path::new(&test.file().path)
        .ancestors()
        .map(|it| it.join("Cargo.toml"));
    manifests.find(|manifest| copy.root().join(manifest).is_file())
}

/// What Cargo and the compiler said, from the first error on.
fn errors(copy: &Workspace, output: &Output) -> String {
    let text = copy.without_place(&output.stderr_text());
    let lines = Vec::from_iter(
        text.lines()
            .skip_while(|line| !line.starts_with("error"))
            .take(25),
    );
    match lines.is_empty() {
        true => log(output),
        false => lines.join("\n"),
    }
}
