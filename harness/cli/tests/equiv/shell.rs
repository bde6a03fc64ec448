//! A scratch folder with compiled fixtures, in which to run `reprise`.

use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub use crate::scratch::assert_has;
use crate::scratch::{REPRISE, Ran, Scratch, exits_with};

pub struct Shell(Scratch);

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/equiv/fixtures")
        .join(name)
}

impl Deref for Shell {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Shell {
    /// Each fixture folder is compiled into a folder of the same name.
    pub fn with(fixtures: &[&str]) -> Self {
        let shell = Self(Scratch::empty());
        for name in fixtures {
            shell.javac(&fixture(name), "", name);
        }
        shell
    }

    pub fn javac(&self, sources: &Path, class_path: &str, classes: &str) {
        let files = walkdir::WalkDir::new(sources)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let mut javac = self.tool("javac");
        javac.args([
            "-J-XX:TieredStopAtLevel=1",
            "-Xlint:all",
            "-Werror",
            "-cp",
            class_path,
            "-d",
            classes,
        ]);
        exits_with(0, javac.args(files.map(walkdir::DirEntry::into_path)));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.tool(REPRISE);
        // Every descendant inherits the mark, so one that is left behind can be found.
        command.args(arguments).env("EQUIV_TEST_MARK", self.root());
        command
    }

    /// Runs `reprise`, which must exit with `status` and leave no process behind.
    pub fn expect(&self, status: i32, arguments: &[&str]) -> Ran {
        let ran = exits_with(status, &mut self.command(arguments));
        assert_eq!(self.running_jvms(), 0);
        ran
    }

    /// Runs `reprise equiv --json` with a small budget. `words` are separated by spaces.
    pub fn equiv(&self, words: &str) -> Value {
        let arguments: Vec<_> = "equiv --json --budget 1500 --jobs 1"
            .split(' ')
            .chain(words.split(' '))
            .collect();
        serde_json::from_str(&self.expect(0, &arguments).stdout).unwrap()
    }

    pub fn running_jvms(&self) -> usize {
        let mark = format!("EQUIV_TEST_MARK={}\0", self.root().display());
        let is_ours = |process: &fs::DirEntry| {
            let read = |name| {
                String::from_utf8_lossy(&fs::read(process.path().join(name)).unwrap_or_default())
                    .into_owned()
            };
            read("comm") == "java\n" && read("environ").contains(&mark)
        };
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter(is_ours)
            .count()
    }
}

pub fn bodies(method: &Value) -> Vec<&str> {
    method["equivalences"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["body"].as_str().unwrap())
        .collect()
}

#[track_caller]
pub fn assert_finds(method: &Value, body: &str) {
    assert!(bodies(method).contains(&body), "no `{body}` in {method:#}");
}
