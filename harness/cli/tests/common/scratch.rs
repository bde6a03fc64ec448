//! A scratch copy of a project.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::with_prefix("a project ").unwrap())
    }

    pub fn copy_of(name: &str) -> Self {
        let project = Self::empty();
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(concat!("tests/", env!("CARGO_CRATE_NAME"), "/projects"))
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
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    assert!(
        text.to_string().contains(part),
        "`{part}` is not in:\n{}",
        text.to_string()
    );
}
