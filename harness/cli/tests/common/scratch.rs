//! A scratch folder in which to run `reprise`. Its name has a space and an accent, as users' do.
#![allow(dead_code, reason = "each test program uses a part of it")]

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const REPRISE: &str = env!("CARGO_BIN_EXE_reprise");

pub struct Scratch {
    folder: TempDir,
    /// The PATH of what runs in it.
    programs: OsString,
}

impl Scratch {
    pub fn empty() -> Self {
        Self {
            folder: TempDir::with_prefix("a földer ").unwrap(),
            programs: std::env::var_os("PATH").unwrap(),
        }
    }

    pub fn with_programs(self, first: &Path) -> Self {
        let programs = [first.as_os_str(), &self.programs].join(":".as_ref());
        Self { programs, ..self }
    }

    pub fn copy_of(project: &str) -> Self {
        let scratch = Self::empty();
        scratch.copy(project, ".");
        scratch
    }

    /// Copies one of this test program's `projects` to the folder `to`.
    pub fn copy(&self, project: &str, to: &str) {
        let projects = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/",
            env!("CARGO_CRATE_NAME"),
            "/projects"
        );
        exits_with(
            0,
            self.tool("cp")
                .args(["-R", &format!("{projects}/{project}/."), to]),
        );
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    pub fn checksum(&self) -> String {
        reprise_subject::checksum_path(self.root()).unwrap()
    }

    /// A program that runs in the folder.
    pub fn tool(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        // No test fetches from another host by git.
        command
            .current_dir(self.root())
            .env("PATH", &self.programs)
            .env("GIT_ALLOW_PROTOCOL", "file");
        command
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    Ran {
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[track_caller]
pub fn exits_with(status: i32, command: &mut Command) -> Ran {
    let ran = finish(command);
    assert_eq!(
        ran.status, status,
        "{command:?}\n{}{}",
        ran.stdout, ran.stderr
    );
    ran
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
