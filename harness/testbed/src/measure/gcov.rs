//! Counts for C and C++, from gcov's JSON (GCC 9 and later). Its statements are lines.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use reprise_syntax::{Entity, Level};
use serde::Deserialize;

use crate::command::CommandLine;
use crate::tool::{execute, log};
use crate::workspace::{Workspace, files_with_extension};
use crate::{Counted, Counter, Error, Test, Testbed};

const COMPILER: &str = include_str!("gcc.sh");

/// `test_command`, changed so that whatever it compiles with GCC records coverage.
pub fn with_coverage(test_command: &str) -> Result<String, Error> {
    let name = format!("gcc-{}", &reprise_subject::checksum(COMPILER)[..16]);
    let compilers = reprise_subject::cached("workers", &name, |folder| {
        ["cc", "gcc", "c++", "g++"]
            .map(|name| folder.join(name))
            .iter()
            .try_for_each(|path| {
                fs::write(path, COMPILER)
                    .and_then(|()| fs::set_permissions(path, fs::Permissions::from_mode(0o755)))
                    .map_err(Error::at(path))
            })
    })?;
    let path = format!(
        "PATH={}:{}",
        compilers.display(),
        std::env::var("PATH").unwrap_or_default()
    );
    CommandLine::parse(test_command)?;
    Ok(format!(
        "env {} {test_command}",
        shlex::try_quote(&path).unwrap_or_default()
    ))
}

#[derive(Deserialize)]
struct Report {
    #[serde(default)]
    current_working_directory: PathBuf,
    files: Vec<SourceReport>,
}

#[derive(Deserialize)]
struct SourceReport {
    file: PathBuf,
    functions: Vec<Function>,
    lines: Vec<Line>,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    start_line: usize,
    execution_count: u64,
}

#[derive(Deserialize)]
struct Line {
    line_number: usize,
    count: u64,
    branches: Vec<Branch>,
}

#[derive(Deserialize)]
struct Branch {
    count: u64,
}

pub(super) struct Gcov<'a> {
    testbed: &'a Testbed,
    workspace: Workspace,
    /// The number of each source file, by its real path.
    files: HashMap<PathBuf, usize>,
}

impl<'a> Gcov<'a> {
    pub fn new(testbed: &'a Testbed, workspace: Workspace) -> Result<Self, Error> {
        let mut files = HashMap::new();
        for (number, file) in testbed.program().files().iter().enumerate() {
            // Objects from an earlier build lack the counters, or write them to another folder.
            workspace.write(Path::new(&file.path), &file.text)?;
            files.insert(workspace.root().join(&file.path), number);
        }
        Ok(Self {
            testbed,
            workspace,
            files,
        })
    }

    fn data(&self) -> Vec<PathBuf> {
        files_with_extension(&self.workspace.beside(""), "gcda")
    }

    fn read(&self, limit: Duration) -> Result<Vec<Report>, Error> {
        let data = self.data();
        if data.is_empty() {
            return Ok(Vec::new());
        }
        let output = execute(
            self.workspace
                .command("gcov")
                .args(["--json-format", "--stdout", "--branch-probabilities"])
                .args(data),
            limit,
        )?;
        let reports = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter()
            .collect::<Result<_, _>>();
        reports.ok().filter(|_| output.success()).ok_or_else(|| {
            Error::Setup(format!(
                "gcov gave no counts; it must be that of the compiler, GCC 9 or later:\n{}",
                log(&output)
            ))
        })
    }
}

impl Counter for Gcov<'_> {
    fn count(&mut self, test: &Test, limit: Duration) -> Result<Counted, Error> {
        self.data()
            .iter()
            .try_for_each(|path| fs::remove_file(path).map_err(Error::at(path)))?;
        let results = self
            .testbed
            .build
            .run(&self.workspace, &[&test.name], limit)?
            .unwrap_or_default();
        let passed = results
            .0
            .get(&test.name)
            .is_some_and(|result| result.passed());
        // A header, or a file that is compiled twice, is in several reports.
        let mut counts = IndexMap::<Entity, u64>::new();
        for Report {
            current_working_directory,
            files,
        } in self.read(limit)?
        {
            for source in files {
                let path = fs::canonicalize(current_working_directory.join(&source.file))
                    .unwrap_or_default();
                let Some(&file) = self.files.get(&path) else {
                    continue;
                };
                let mut add = |level, line, suffix: String, times| {
                    if times > 0 {
                        let name = format!(
                            "{}:{line}{suffix}",
                            self.testbed.program().files()[file].path
                        )
                        .into();
                        *counts
                            .entry(Entity {
                                level,
                                file,
                                line,
                                name,
                            })
                            .or_default() += times;
                    }
                };
                for function in source.functions {
                    add(
                        Level::Function,
                        function.start_line,
                        format!(" {}", function.name),
                        function.execution_count,
                    );
                }
                for Line {
                    line_number,
                    count,
                    branches,
                } in source.lines
                {
                    add(Level::Statement, line_number, String::new(), count);
                    for (number, branch) in branches.iter().enumerate() {
                        add(
                            Level::Branch,
                            line_number,
                            format!(" branch {number}"),
                            branch.count,
                        );
                    }
                }
            }
        }
        Ok(Counted {
            passed,
            counts: counts.into_iter().collect(),
        })
    }
}
