//! Runs each page's `sh` and `console` blocks in order, as they are written, in a folder of its own.
//! `readers/PAGE.sh` puts there what the page assumes that its reader has.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use rayon::prelude::*;

use crate::{pages, root};

/// Each fenced block: the text before it, its language and its content.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let parts: Vec<_> = page.split("```").collect();
    parts
        .chunks_exact(2)
        .map(|pair| (pair[0], pair[1].split_once('\n').unwrap()))
        .map(|(before, (language, code))| (before, language, code))
        .collect()
}

/// `make` would run these very tests or take half an hour, so it only says what it would do.
fn shell(folder: &Path, script: &str) -> Output {
    let binaries = Path::new(env!("CARGO_BIN_EXE_reprise")).parent().unwrap();
    let (cluster, mut command) = (tempfile::tempdir().unwrap(), Command::new("env"));
    if script.contains("--executor slurm") {
        command
            .arg(root().join("scripts/slurm.sh"))
            .arg(cluster.path().join("slurm"));
    }
    let make = r#"make() { command make --dry-run -C "$REPOSITORY" "$@"; }"#;
    command
        .args(["sh", "-ec", &format!("{make}\n{script}")])
        .current_dir(folder)
        .env(
            "PATH",
            format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()),
        )
        .env("GIT_ALLOW_PROTOCOL", "file")
        .env("REPOSITORY", root())
        .env("TESTS", root().join("harness/cli/tests"))
        .output()
        .unwrap()
}

fn assert_succeeds(folder: &Path, script: &str) {
    let ran = shell(folder, script);
    assert!(
        ran.status.success(),
        "{script}{}",
        String::from_utf8_lossy(&ran.stderr)
    );
}

/// A line that ends in a time is compared up to that, and `...` stands for any lines.
fn assert_prints_as_shown(folder: &Path, console: &str) {
    let (commands, mut shown): (Vec<_>, Vec<_>) =
        console.lines().partition(|line| line.starts_with("$ "));
    let script: String = commands
        .iter()
        .map(|line| format!("{} 2>&1 || true\n", &line[2..]))
        .collect();
    let printed = String::from_utf8(shell(folder, &script).stdout).unwrap();
    // The manual shows JDK 17. A later `Stack` has more methods, so only the first word is the same.
    if console.contains("java.util")
        && !shell(folder, "javac -version | grep -q ' 17'")
            .status
            .success()
    {
        shown = vec![shown[0].split(' ').next().unwrap()];
    }
    for line in shown.into_iter().filter(|line| line.trim() != "...") {
        let timeless = line
            .strip_suffix(" s")
            .and_then(|start| start.rsplit_once(' '));
        let line = timeless.map_or(line, |(start, _)| start);
        assert!(printed.contains(line), "`{line}` is not in:\n{printed}");
    }
}

/// Returns the number of blocks that ran.
fn follow(path: &Path, page: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mut count) = (folder.path(), 0);
    let reader = root()
        .join("harness/cli/tests/manual/readers")
        .join(path.file_name().unwrap());
    assert_succeeds(
        folder,
        &fs::read_to_string(reader.with_extension("sh")).unwrap_or_default(),
    );
    for (before, language, code) in blocks(page) {
        let file = before
            .rsplit_once("Save this as `")
            .and_then(|(_, rest)| rest.split('`').next());
        match (language, file) {
            ("sh", _) => assert_succeeds(folder, code),
            ("console", _) => assert_prints_as_shown(folder, code),
            (_, Some(name)) => fs::write(folder.join(name), code).unwrap(),
            _ => assert!(
                !code.lines().any(|line| line.starts_with("reprise ")),
                "mark this block `sh`:\n{code}"
            ),
        }
        count += usize::from(matches!(language, "sh" | "console"));
    }
    count
}

#[test]
fn every_command_works_as_it_is_written() {
    let pages = pages();
    let ran: usize = pages
        .par_iter()
        .map(|(path, page)| follow(path, page))
        .sum();
    assert!(ran > pages.len());
}
