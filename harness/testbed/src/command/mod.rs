//! Testing through a command that the user gives: a whole suite, one test on many texts of its
//! file, or one test in the user's own folder.

mod interesting;
mod line;
mod live;
mod replay;
mod shell;
mod suite;

use std::path::Path;
use std::time::Duration;

use reprise_process::Output;
use reprise_syntax::Language;

pub(crate) use interesting::Interesting;
pub(crate) use line::CommandLine;
pub use live::TestCommand;

use crate::Error;
use crate::junit_xml::{self, Case, Unread};
use crate::tool::execute;
use crate::toolchain::{Built, Project, Toolchain, nearest_with};
use crate::workspace::Workspace;

/// The exit status that says "cannot be tested", as for `git bisect`.
const UNTESTABLE: i32 = 125;

pub(crate) struct UserCommand;

impl Toolchain for UserCommand {
    fn folder_around<'a>(&self, folder: &'a Path, language: Language) -> Option<&'a Path> {
        nearest_with(folder, &["Makefile", "CMakeLists.txt"])
            .filter(|_| matches!(language, Language::C | Language::Cpp))
    }

    fn recognises(&self, project: &Project, _: &Workspace) -> bool {
        project.setup.test_command.is_some()
    }

    fn build(&self, project: &Project, copy: &Workspace) -> Result<Built, Error> {
        let line = CommandLine::parse(project.setup.test_command.as_deref().unwrap_or_default())?;
        match project.replay {
            Some(one) => replay::build(line, one),
            None => suite::build(line, project, copy),
        }
    }
}

/// What came of a command in a copy of the project.
struct Ran {
    output: Output,
    /// If the command has `{report}`, the cases in it.
    report: Option<Result<Vec<Case>, Unread>>,
}

impl CommandLine {
    fn run_in(
        &self,
        copy: &Workspace,
        files: &[String],
        tests: &[&str],
        limit: Duration,
    ) -> Result<Ran, Error> {
        let report = copy.empty_folder("report")?.join("report.xml");
        let as_argument =
            |file: &String| format!("{}{file}", if file.starts_with('-') { "./" } else { "" });
        let files: Vec<_> = files.iter().map(as_argument).collect();
        let (program, arguments) = self.filled(&[
            ("tests", tests),
            ("file", &Vec::from_iter(files.iter().map(String::as_str))),
            ("report", &[&report.to_string_lossy()]),
        ])?;
        let program = match program.contains('/') {
            true => copy.root().join(program),
            false => program.into(),
        };
        Ok(Ran {
            output: execute(copy.command(program).args(arguments), limit)?,
            report: self.has("report").then(|| junit_xml::read(&report)),
        })
    }
}
