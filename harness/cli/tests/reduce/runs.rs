//! Runs of `reprise reduce` on a scratch copy of a project.

use std::process::Command;

use serde_json::Value;

pub use crate::scratch::{Scratch, assert_has};

/// The marks in the cart and command projects are for what the failure itself needs.
pub const BARE: &[&str] = &["--ignore", "state"];
pub const PYTHON: &str = "tests/test_cart.py";

impl Scratch {
    pub fn command(&self, file: &str, arguments: &[&str]) -> Command {
        let mut command = self.tool(env!("CARGO_BIN_EXE_reprise"));
        command.args(["reduce", file]).args(arguments);
        command
    }

    #[track_caller]
    pub fn reduce(&self, file: &str, arguments: &[&str]) -> Value {
        let output = self
            .command(file, arguments)
            .arg("--json")
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The message of a run that is refused as bad input.
    #[track_caller]
    pub fn refusal(&self, file: &str, arguments: &[&str]) -> String {
        let output = self.command(file, arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(2), "{message}");
        message
    }

    /// Reduces a test, and checks that just the marked statements are left and that the rest of
    /// the file is as it was.
    #[track_caller]
    pub fn check(&self, file: &str, test: &str, arguments: &[&str]) -> Value {
        let result = self.reduce(
            file,
            &[&["--test", test, "--keep-rows"], arguments].concat(),
        );
        let (original, reduced) = (self.read(file), result["reduced"].as_str().unwrap());
        let [old, new] =
            [&original[..], reduced].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let [first, last] = [0, 1].map(|end| result["lines"][end].as_u64().unwrap() as usize);
        let old_last = last + old.len() - new.len();
        assert_eq!(
            (&old[..first], &old[old_last..]),
            (&new[..first], &new[last..])
        );

        let shown = new[first - 1..last].concat();
        let removed = result["removed"].as_array().unwrap();
        for statement in removed {
            let line = old[statement["lines"][0].as_u64().unwrap() as usize - 1];
            assert!(!line.contains(" stays"), "{test} lost {line}{shown}");
        }
        let marks = old[first..old_last]
            .iter()
            .filter(|line| line.contains(" stays"));
        assert_eq!(
            left(&result),
            marks.count(),
            "{test} keeps too much:\n{shown}"
        );
        result
    }
}

pub fn left(result: &Value) -> usize {
    result["statements"].as_u64().unwrap() as usize - result["removed"].as_array().unwrap().len()
}
