//! Testing a Python project with pytest.

mod events;
mod imports;
mod launch;
mod warm;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use reprise_process::{Child, End, Output};
use reprise_syntax::{Language, TestBody};

use crate::tool::{execute, log, status};
use crate::toolchain::{
    Build, Built, Lined, Listing, Plain, Project, Toolchain, Wanted, nearest_with,
};
use crate::workspace::Workspace;
use crate::{Ending, Error};
use events::Events;
use launch::Launcher;
use warm::WarmTest;

/// For pytest's start and the imports, on top of one test's own limit.
const START_LIMIT: Duration = Duration::from_secs(15);
/// pytest's exit status when it has collected nothing.
const NO_TESTS: i32 = 5;

pub(crate) struct Pytest;

impl Toolchain for Pytest {
    fn folder_around<'a>(&self, folder: &'a Path, language: Language) -> Option<&'a Path> {
        let marks = [
            "pyproject.toml",
            "setup.py",
            "setup.cfg",
            "pytest.ini",
            "tox.ini",
        ];
        nearest_with(folder, &marks).filter(|_| language == Language::Python)
    }

    fn language_in(&self, _: &Path) -> Option<Language> {
        Some(Language::Python)
    }

    fn recognises(&self, project: &Project, _: &Workspace) -> bool {
        project.is_in(Language::Python)
    }

    fn line_up(
        &self,
        project: &Project,
        test: &TestBody,
        is_last: bool,
        copy: &Workspace,
    ) -> Result<Lined, Error> {
        let name = test.name();
        let classes = String::from_iter(name.classes.iter().map(|class| format!("{class}::")));
        let file = &test.file().path;
        let id = format!("{file}::{classes}{}{}", name.function, name.case);
        let last = is_last.then_some(&*id);
        let built = self.build(&Project { last, ..*project }, copy)?;
        Ok((id, built))
    }

    fn build(&self, project: &Project, copy: &Workspace) -> Result<Built, Error> {
        let build = PytestBuild {
            launcher: Launcher::new(project, copy)?,
            spare: Mutex::default(),
        };
        match project.wanted() {
            Wanted::One(test) => build.for_one(test, project.spare),
            Wanted::Suite => build.for_suite(copy, project.setup.timeout),
            Wanted::Later => Ok(Built::new(build, Listing::Named(Vec::new()))),
        }
    }
}

struct PytestBuild {
    launcher: Launcher,
    /// A pytest for the next run. It reads nothing of the project until its input ends.
    spare: Mutex<Option<Child>>,
}

impl PytestBuild {
    fn for_one(mut self, test: &TestBody, spare: Option<&Workspace>) -> Result<Built, Error> {
        if let Some(spare) = spare {
            let mut command = self.launcher.plain(spare, None)?;
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            self.spare = Mutex::new(Child::spawn(&mut command).ok());
        }
        let (warm, name) = (
            WarmTest::new(self.launcher.clone()),
            test.name().to_string(),
        );
        Ok(Built::new(self, Listing::Named(vec![name])).with_warm(warm))
    }

    fn for_suite(mut self, copy: &Workspace, limit: Duration) -> Result<Built, Error> {
        let (first, output) = self.start(copy, None, limit)?;
        // Statuses from 2 to 4 say that pytest itself gave up, and it may crash with 1.
        if !matches!(status(&output), Some(0 | 1 | NO_TESTS))
            || !first.has_collected()
            || first.is_only_broken()
        {
            return Err(Error::Build(log(&output)));
        }
        if first.has_cases() {
            let (second, _) = self.start(copy, Some(&[]), limit)?;
            self.launcher.take_whole(first.unsteady(&second))?;
        }
        let results = first.results(self.launcher.whole(), Ending::exited());
        Ok(Built::new(self, Listing::Ran(results)))
    }

    fn start(
        &self,
        copy: &Workspace,
        chosen: Option<&[&str]>,
        limit: Duration,
    ) -> Result<(Events, Output), Error> {
        let output = execute(&mut self.launcher.plain(copy, chosen)?, limit)?;
        self.launcher.check_installed(&output)?;
        Ok((Events::read(copy)?, output))
    }
}

impl Build for PytestBuild {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        let (is_one, whole) = (self.launcher.is_for_one(), self.launcher.whole());
        let limit = if is_one { limit + START_LIMIT } else { limit };
        let cut_off = |is_late| {
            if is_late {
                Ending::Hung
            } else {
                Ending::exited()
            }
        };
        if let Some(mut spare) = self.spare.lock().expect("taking it does not panic").take() {
            drop(spare.stdin.take());
            let is_late = spare.wait_timeout(limit).is_none();
            // If no test has started, the run below tells why.
            let events = Events::read(copy)?;
            if events.has_started() {
                return Ok(Ok(events.results(whole, cut_off(is_late))));
            }
        }
        let (events, output) = self.start(copy, (!is_one).then_some(tests), limit)?;
        let is_late = output.end == End::TimedOut;
        Ok(match events.has_started() {
            false if is_one && is_late => Ending::Hung.into(),
            false if is_one && status(&output) == Some(NO_TESTS) => {
                Ending::NotRun("pytest does not collect it as a test".to_owned()).into()
            }
            false if is_one || !(tests.is_empty() || events.is_only_broken()) => Err(log(&output)),
            _ => Ok(events.results(whole, cut_off(is_late))),
        })
    }

    fn coverage_worker(&self, copy: &Workspace) -> Result<Option<Command>, Error> {
        self.launcher.python(copy, "reprise_worker").map(Some)
    }
}

fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    fs::write(path, content).map_err(Error::at(path))
}
