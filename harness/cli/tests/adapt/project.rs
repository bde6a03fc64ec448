//! A scratch copy of a project, and runs of `reprise adapt` on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::with_prefix("a project ").unwrap())
    }

    pub fn copy_of(name: &str) -> Self {
        let project = Self::empty();
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/adapt/projects")
            .join(name)
            .join(".");
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(source)
                .arg(project.0.path())
                .status()
                .unwrap()
                .success()
        );
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(file), content).unwrap();
    }

    pub fn checksum(&self) -> String {
        reprise_subject::checksum_path(self.0.path()).unwrap()
    }

    /// A program that runs in the project's folder.
    pub fn tool(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    pub fn command(&self, target: &str, arguments: &[&str]) -> Command {
        let mut command = self.tool(env!("CARGO_BIN_EXE_reprise"));
        command
            .args(["adapt", ".", "--target", target])
            .args(arguments);
        command
    }

    pub fn run(&self, target: &str, arguments: &[&str]) -> Output {
        let output = self.command(target, arguments).output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    pub fn adapt(&self, target: &str, arguments: &[&str]) -> Value {
        serde_json::from_slice(&self.run(target, &[arguments, &["--json"]].concat()).stdout)
            .unwrap()
    }

    /// The message of a run that is refused as bad input.
    pub fn refusal(&self, target: &str, arguments: &[&str]) -> String {
        let output = self.command(target, arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(2), "{message}");
        message
    }

    pub fn git_apply(&self, patch: &[u8]) {
        self.write("result.patch", patch);
        let output = self
            .tool("git")
            .args(["apply", "result.patch"])
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

/// The first line of each removed statement.
pub fn removed(result: &Value) -> Vec<&str> {
    let statements = result["removed"].as_array().unwrap().iter();
    statements
        .map(|statement| statement["text"].as_str().unwrap().lines().next().unwrap())
        .collect()
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    assert!(
        text.to_string().contains(part),
        "`{part}` is not in:\n{}",
        text.to_string()
    );
}
