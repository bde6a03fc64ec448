//! Runs of `reprise adapt` on a scratch copy of a project.

use std::process::{Command, Output};

use serde_json::Value;

pub use crate::scratch::{Scratch, assert_has};

impl Scratch {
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
