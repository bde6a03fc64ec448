//! Installs the tools that Reprise is timed against, once, under Cargo's target folder.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{BENCHES, REPOSITORY, succeed};

fn home(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// A virtual environment with this release of a Python package.
pub fn python(requirement: &str) -> Result<PathBuf> {
    let home = home(&requirement.replace("==", "-"));
    if !home.join("bin/pip").exists() {
        succeed(Command::new("python3").args(["-m", "venv"]).arg(&home))?;
    }
    succeed(Command::new(home.join("bin/pip")).args(["install", "--quiet", requirement]))?;
    Ok(home)
}

/// Shrink Ray needs Python 3.12, which comes from conda-forge. Its benchmark also needs three of
/// Debian's packages, which only root can install.
pub fn shrinkray() -> Result<PathBuf> {
    let mut installed = Command::new("sh");
    succeed(installed.args([
        "-c",
        "command -v cvise && command -v csmith && ls /usr/include/csmith",
    ]))
    .context("install Debian's cvise, csmith and libcsmith-dev")?;
    let home = home("shrinkray");
    if !home.join("bin/pip").exists() {
        let mut conda = Command::new("micromamba");
        conda.args([
            "create",
            "--yes",
            "--override-channels",
            "--channel",
            "conda-forge",
        ]);
        succeed(conda.args(["python=3.12", "pip", "--prefix"]).arg(&home))?;
    }
    succeed(Command::new(home.join("bin/pip")).args([
        "install",
        "--quiet",
        "shrinkray==26.4.14.0",
    ]))?;
    Ok(home.join("bin/shrinkray"))
}

/// A folder with Picire, for the Python that has the subjects' pytest, and treereduce in `bin/`.
pub fn reducers() -> Result<PathBuf> {
    let home = home("peers");
    if !home.join("picire").exists() {
        let mut pip = Command::new("python3");
        succeed(
            pip.args([
                "-m",
                "pip",
                "install",
                "--quiet",
                "picire==21.8",
                "--target",
            ])
            .arg(&home),
        )?;
    }
    let python = format!("--path={BENCHES}/reduce/treereduce-python");
    for (program, source, targets) in [
        ("treereduce-java", "treereduce-java@0.4.1", "--bins"),
        ("treereduce-python", &python, "--examples"),
    ] {
        if !home.join("bin").join(program).exists() {
            let mut cargo = Command::new(env!("CARGO"));
            cargo
                .args(["install", "--locked", source, targets, "--root"])
                .arg(&home);
            succeed(cargo.arg("--target-dir").arg(home.join("build")))?;
        }
    }
    Ok(home)
}

/// The folder with Gradle in `bin/`, and Jest and Vitest in `node_modules/`.
pub fn toolchains() -> Result<PathBuf> {
    let repository = Path::new(REPOSITORY).canonicalize()?;
    succeed(&mut Command::new(repository.join("scripts/toolchains.sh")))?;
    Ok(repository.join("target/toolchains"))
}
