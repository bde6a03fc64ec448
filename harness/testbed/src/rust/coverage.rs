//! Counts from the compiler's own instrumentation, as "The rustc book" describes it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use regex::regex;

use crate::Error;
use crate::measure::{Count, lcov};
use crate::tool::{execute, log};
use crate::workspace::{Workspace, files_with_extension};

/// Has Cargo build and run so that the counts end up in `folder`.
pub(super) fn instrument(cargo: &mut Command, folder: &Path) {
    let flags = std::env::var("RUSTFLAGS").unwrap_or_default();
    cargo.env("RUSTFLAGS", format!("{flags} -C instrument-coverage"));
    cargo.env("LLVM_PROFILE_FILE", folder.join("%p-%m.profraw"));
}

/// Those of another LLVM may not read what this compiler writes.
fn tools(copy: &Workspace, limit: Duration) -> Result<PathBuf, Error> {
    let output = execute(
        copy.command("rustc").args(["--print", "target-libdir"]),
        limit,
    )?;
    let folder = Path::new(output.stdout_text().trim()).with_file_name("bin");
    match folder.join("llvm-cov").is_file() {
        true => Ok(folder),
        false => Err(Error::Setup(
            "Rust has no coverage without LLVM's tools; get them with `rustup component add llvm-tools`".to_owned(),
        )),
    }
}

/// `said` is what Cargo has printed of the run, and names the test program.
pub(super) fn read(
    copy: &Workspace,
    folder: &Path,
    said: &str,
    limit: Duration,
) -> Result<Vec<Count>, Error> {
    let (tools, merged) = (tools(copy, limit)?, folder.join("all.profdata"));
    let profiles = files_with_extension(folder, "profraw");
    let program = regex!(r"(?m)^\s+Running .*? \((.+)\)$").captures(said);
    let Some(program) = program.filter(|_| !profiles.is_empty()) else {
        return Ok(Vec::new());
    };
    let run = |command: &mut Command| match execute(command, limit)? {
        output if output.success() => Ok(output),
        output => Err(Error::Setup(format!(
            "LLVM gave no counts:\n{}",
            log(&output)
        ))),
    };
    let mut merge = copy.command(tools.join("llvm-profdata"));
    run(merge
        .args(["merge", "-sparse", "-o"])
        .arg(&merged)
        .args(profiles))?;
    let mut export = copy.command(tools.join("llvm-cov"));
    export.args(["export", "-format=lcov", &program[1], "-instr-profile"]);
    let mut counts = lcov::read(&run(export.arg(merged))?.stdout_text(), copy.root());
    // A mangled name has a hash of the copy's path, and there is one for each use of a generic function.
    counts.iter_mut().for_each(|count| count.suffix.clear());
    Ok(counts)
}
