//! Starting Maven, and what its output says of the build.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use indexmap::IndexSet;
use regex::regex;
use reprise_process::Output;

use super::reports;
use crate::Error;
use crate::tool::log;
use crate::workspace::{Workspace, files_with_extension};

const CLASS_PATH_GOAL: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
/// Each module writes this file below its own folder.
const CLASS_PATH_FILE: &str = "target/reprise.classpath";
/// Linux allows 128 KiB for one argument.
const LONGEST_SELECTION: usize = 100_000;

/// `mvn test` of the selected tests, or of all if there is no selection.
pub(super) fn test(copy: &Workspace, selection: &str) -> Result<Command, Error> {
    for report in reports::files(copy) {
        fs::remove_file(&report).map_err(Error::at(&report))?;
    }
    let mut mvn = launcher(copy)?;
    if std::env::var_os("MAVEN_OPTS").is_none() {
        mvn.env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    }
    mvn.args([
        "--batch-mode",
        "--no-transfer-progress",
        "-Dstyle.color=never",
        "-Dmaven.test.failure.ignore=true",
        "-DfailIfNoTests=false",
        "-Dsurefire.failIfNoSpecifiedTests=false",
        "-DtrimStackTrace=false",
        "test",
    ]);
    let selects = (1..LONGEST_SELECTION).contains(&selection.len());
    mvn.args(selects.then(|| format!("-Dtest={selection}")));
    Ok(mvn)
}

/// The project's wrapper, which an archive may have left without its mode or its settings.
fn launcher(copy: &Workspace) -> Result<Command, Error> {
    let wrapper = copy.root().join("mvnw");
    let settings = copy.root().join(".mvn/wrapper/maven-wrapper.properties");
    let script = fs::read(&wrapper).ok().filter(|script| {
        settings.is_file() || !String::from_utf8_lossy(script).contains("maven-wrapper.properties")
    });
    if script.is_none() {
        return Ok(copy.jvm_command("mvn"));
    }
    if !wrapper.is_symlink() {
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755))
            .map_err(Error::at(&wrapper))?;
    }
    Ok(copy.jvm_command(wrapper))
}

/// Has Maven tell its JDK and each module's class path.
pub(super) fn describing_build(mvn: &mut Command) -> &mut Command {
    mvn.args(["--show-version", CLASS_PATH_GOAL, "-DoutputEncoding=UTF-8"])
        .arg(format!("-Dmdep.outputFile={CLASS_PATH_FILE}"))
}

/// The JDK in which the tests ran, which a Maven toolchain may have chosen; or else Maven's own.
pub(super) fn jdk(copy: &Workspace, output: &Output) -> Option<PathBuf> {
    let of_tests = reports::files(copy).find_map(|report| {
        let text = fs::read(report).ok()?;
        let text = String::from_utf8_lossy(&text);
        let found = regex!(r#"<property name="java\.home" value="([^"]+)""#).captures(&text)?;
        Some(found[1].into())
    });
    of_tests.or_else(|| {
        let text = output.stdout_text();
        let found = regex!(r"(?mR)^Java (?:version: .*, runtime|home): (.+)$").captures(&text)?;
        Some(found[1].into())
    })
}

/// The classes and libraries of all modules.
pub(super) fn class_path(copy: &Workspace) -> Result<Vec<PathBuf>, Error> {
    let (mut folders, mut libraries) = (IndexSet::new(), IndexSet::new());
    for listing in files_with_extension(copy.root(), "classpath")
        .iter()
        .filter(|path| path.ends_with(CLASS_PATH_FILE))
    {
        folders.extend(["test-classes", "classes"].map(|name| listing.with_file_name(name)));
        let text = fs::read_to_string(listing).map_err(Error::at(listing))?;
        libraries.extend(std::env::split_paths(text.trim()));
    }
    let entries = folders.union(&libraries).filter(|entry| entry.exists());
    Ok(entries.cloned().collect())
}

/// Whether the POM adds an execution of Surefire. `-Dtest` would override the includes of each.
pub(super) fn has_own_executions(output: &Output) -> bool {
    let text = output.stdout_text();
    let mut executions = regex!(r"--- (?:maven-)?surefire\S*:test \((\S+)\)").captures_iter(&text);
    executions.any(|found| &found[1] != "default-test")
}

pub(super) fn has_lost_its_jvm(output: &Output) -> bool {
    !output.success()
        && output
            .stdout_text()
            .contains("terminated without properly saying goodbye")
}

/// What a build that failed says of its cause.
pub(super) fn errors(copy: &Workspace, output: &Output) -> String {
    const LINES: usize = 15;
    let text = copy.without_place(&output.stdout_text());
    let errors = text
        .lines()
        .filter(|line| line.starts_with("[ERROR]"))
        .take_while(|line| !line.contains("To see the full"));
    let errors: Vec<_> = errors.take(LINES).collect();
    if errors.is_empty() {
        log(output)
    } else {
        errors.join("\n")
    }
}
