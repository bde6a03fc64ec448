//! Starting Gradle with our init script, and reading what that reports.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use regex::regex;
use reprise_process::Output;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::tool::{execute, log, on_path};
use crate::workspace::Workspace;

const SCRIPT: &str = include_str!("../../../gradle/reprise.gradle");
const WRAPPER: &str = "gradlew";
/// No process may outlive the run, no variant may reach a shared cache, and a cached configuration
/// would lack our listener.
const OPTIONS: [&str; 9] = [
    "--no-daemon",
    "--no-scan",
    "--no-build-cache",
    "--console=plain",
    "--quiet",
    "-Dorg.gradle.vfs.watch=false",
    "-Dorg.gradle.configuration-cache=false",
    "-Dorg.gradle.unsafe.isolated-projects=false",
    "-Pkotlin.compiler.execution.strategy=in-process",
];

/// What the init script is to do.
#[derive(Default, Serialize)]
pub(super) struct Order {
    /// The file of the one wanted test, whose source set chooses the task.
    pub file: Option<PathBuf>,
    /// As for `--tests`.
    pub patterns: Vec<String>,
    /// Whether the tests run, or are only built.
    pub runs: bool,
    pub describes: bool,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum Event {
    Task(Task),
    Test(Test),
}

#[derive(Deserialize)]
pub(super) struct Task {
    /// Where its tests run.
    pub folder: PathBuf,
    pub module: PathBuf,
    pub home: Option<PathBuf>,
    pub options: Vec<String>,
    pub test_classes: Vec<PathBuf>,
    pub class_path: Vec<PathBuf>,
}

#[derive(Deserialize)]
pub(super) struct Test {
    pub class: String,
    pub name: String,
    /// `SUCCESS`, `FAILURE` or `SKIPPED`.
    pub outcome: String,
    pub trace: String,
}

pub(super) fn is_at_hand(project: &Path) -> bool {
    project.join(WRAPPER).is_file() || on_path("gradle").is_some()
}

#[derive(Clone, Copy)]
pub(super) struct Launcher {
    has_wrapper: bool,
}

impl Launcher {
    /// The project's wrapper, if that has or gets its Gradle.
    pub fn choose(
        copy: &Workspace,
        limit: Duration,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let has_wrapper = copy.root().join(WRAPPER).is_file();
        if has_wrapper {
            let output = execute(Self { has_wrapper }.command(copy).arg("--version"), limit)?;
            if output.success() {
                return Ok(Self { has_wrapper });
            }
            let said = copy.without_place(&output.stderr_text());
            let cause = said
                .lines()
                .find(|line| !line.trim().is_empty())
                .unwrap_or_default();
            if on_path("gradle").is_none() {
                return Err(Error::Setup(format!(
                    "the project's Gradle wrapper does not start, and there is no `gradle` on the PATH; install one, or give --classpath to build without: {cause}"
                )));
            }
            warnings.push(format!("the `gradle` on the PATH stands in for the project's wrapper, which does not start: {cause}"));
        }
        Ok(Self { has_wrapper: false })
    }

    /// An archive may have left the wrapper without its mode.
    fn command(self, copy: &Workspace) -> Command {
        let mut command = copy.jvm_command(if self.has_wrapper { "bash" } else { "gradle" });
        command.args(self.has_wrapper.then(|| copy.root().join(WRAPPER)));
        command
    }

    pub fn run(
        self,
        copy: &Workspace,
        order: &Order,
        limit: Duration,
    ) -> Result<(Vec<Event>, Output), Error> {
        let folder = copy.empty_folder("gradle")?;
        let (script, text) = (
            folder.join("reprise.gradle"),
            serde_json::json!(order).to_string(),
        );
        for (path, text) in [(&script, SCRIPT), (&folder.join("order.json"), &text)] {
            fs::write(path, text).map_err(Error::at(path))?;
        }
        let mut gradle = self.command(copy);
        gradle
            .args(OPTIONS)
            .arg("--init-script")
            .arg(script)
            .arg(":reprise");
        let output = execute(&mut gradle, limit)?;
        let report = fs::read_to_string(folder.join("report.jsonl")).unwrap_or_default();
        let events = report
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok());
        Ok((events.collect(), output))
    }
}

pub(super) fn has_lost_its_jvm(output: &Output) -> bool {
    regex!(r"Gradle Test Executor \d+' finished with non-zero|Test process encountered an unexpected problem")
        .is_match(&output.stderr_text())
}

/// What a build that failed says of its cause.
pub(super) fn errors(copy: &Workspace, output: &Output) -> String {
    let text = copy.without_place(&output.stderr_text());
    match text
        .split_once("* Where:")
        .or_else(|| text.split_once("* What went wrong:"))
    {
        Some((_, rest)) => {
            let lines = rest.trim().lines().take_while(|line| *line != "* Try:");
            Vec::from_iter(lines.take(25)).join("\n").trim().to_owned()
        }
        None => log(output),
    }
}
