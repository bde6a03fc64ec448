//! A scratch project, with the toolchains that `scripts/toolchains.sh` installs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use reprise_frame::{Wanted, read_rows};
use serde_json::Value;

pub use crate::scratch::{REPRISE, Scratch, assert_has, exits_with};

pub static TOOLCHAINS: LazyLock<PathBuf> = LazyLock::new(|| {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/toolchains.sh");
    exits_with(0, &mut Command::new(script))
        .stdout
        .trim()
        .into()
});

impl Scratch {
    pub fn with_toolchains(project: &str) -> Self {
        Self::copy_of(project).with_programs(&TOOLCHAINS.join("bin"))
    }

    #[track_caller]
    pub fn json(&self, status: i32, arguments: &str) -> Value {
        let mut reprise = self.tool(REPRISE);
        reprise.args(shlex::split(arguments).unwrap()).arg("--json");
        serde_json::from_str(&exits_with(status, &mut reprise).stdout).unwrap()
    }

    /// The statements that `adapt` removes.
    #[track_caller]
    pub fn removed(&self, arguments: &str) -> Vec<String> {
        let result = self.json(0, &format!("adapt . {arguments}"));
        let removed = result["removed"].as_array().unwrap().iter();
        removed
            .map(|it| it["text"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The tests that run a statement of this place, in the measured folder `suite`.
    pub fn tests_of(&self, place: &str) -> Vec<String> {
        let (columns, mut tests) = (
            [Wanted::required(&["test"]), Wanted::required(&["entity"])],
            Vec::new(),
        );
        read_rows(
            &self.path("suite/spectra-statement.parquet"),
            &columns,
            |row| {
                if row.name(1)? == place {
                    tests.push(row.name(0)?.to_string());
                }
                Ok(())
            },
        )
        .unwrap();
        tests
    }

    /// The tests of `suite` that fail in a live run, once `from` has become `to` in a file.
    #[track_caller]
    pub fn failures_after(&self, file: &str, [from, to]: [&str; 2], project: &str) -> Vec<String> {
        self.write(file, self.read(file).replace(from, to));
        let run = self.json(1, &format!("allocate suite --project {project}"));
        assert_eq!(run["untested"], serde_json::json!([]));
        let failures = run["failures"].as_array().unwrap().iter();
        failures
            .map(|it| it["test"].as_str().unwrap().to_owned())
            .collect()
    }
}
