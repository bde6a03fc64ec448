//! Counts for C and C++, from gcov's JSON (GCC 9 and later). Its statements are lines.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use reprise_syntax::Level;
use serde::Deserialize;

use super::Count;
use crate::Error;
use crate::command::CommandLine;
use crate::tool::{execute, log};
use crate::workspace::{Workspace, files_with_extension};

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

fn data(copy: &Workspace) -> Vec<PathBuf> {
    files_with_extension(&copy.beside(""), "gcda")
}

/// Forgets what earlier runs have counted.
pub(crate) fn clear(copy: &Workspace) -> Result<(), Error> {
    data(copy)
        .iter()
        .try_for_each(|path| fs::remove_file(path).map_err(Error::at(path)))
}

pub(crate) fn read(copy: &Workspace, limit: Duration) -> Result<Vec<Count>, Error> {
    let (data, mut counts) = (data(copy), Vec::new());
    if data.is_empty() {
        return Ok(counts);
    }
    let mut gcov = copy.command("gcov");
    gcov.args(["--json-format", "--stdout", "--branch-probabilities"]);
    let output = execute(gcov.args(data), limit)?;
    let reports = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let reports = reports.collect::<Result<Vec<Report>, _>>();
    let reports = reports.ok().filter(|_| output.success()).ok_or_else(|| {
        Error::Setup(format!(
            "gcov gave no counts; it must be that of the compiler, GCC 9 or later:\n{}",
            log(&output)
        ))
    })?;
    for report in reports {
        for source in report.files {
            let path = report.current_working_directory.join(&source.file);
            let mut add = |level, line, suffix, times| {
                let path = path.clone();
                counts.push(Count {
                    path,
                    level,
                    line,
                    suffix,
                    times,
                });
            };
            for it in source.functions {
                add(
                    Level::Function,
                    it.start_line,
                    format!(" {}", it.name),
                    it.execution_count,
                );
            }
            for line in source.lines {
                add(
                    Level::Statement,
                    line.line_number,
                    String::new(),
                    line.count,
                );
                for (number, branch) in line.branches.iter().enumerate() {
                    add(
                        Level::Branch,
                        line.line_number,
                        format!(" branch {number}"),
                        branch.count,
                    );
                }
            }
        }
    }
    Ok(counts)
}
