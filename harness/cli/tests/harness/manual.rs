//! The commands and configs in the manual.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::lab::{Lab, assert_has, finish};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = root()
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([root().join("README.md")])
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// Each fenced block: the text before it, its language and its content.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let parts: Vec<_> = page.split("```").collect();
    parts
        .chunks_exact(2)
        .map(|pair| (pair[0], pair[1].split_once('\n').unwrap()))
        .map(|(before, (language, code))| (before, language, code))
        .collect()
}

fn lab_with_reprise() -> Lab {
    let mut lab = Lab::new("", "");
    let folder = Path::new(env!("CARGO_BIN_EXE_reprise")).parent().unwrap();
    lab.set_env(
        "PATH",
        &format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()),
    );
    lab
}

#[test]
fn the_tutorial_works_as_it_is_written() {
    let lab = lab_with_reprise();
    let page = std::fs::read_to_string(root().join("docs/tutorial.md")).unwrap();
    for (before, language, code) in blocks(&page) {
        if language == "sh" {
            let ran = finish(lab.tool("sh").args(["-ec", code]));
            assert_eq!(ran.status, 0, "{code}{}", ran.stderr);
        } else {
            // The last name in backticks before a block is its file's.
            lab.write(before.rsplit('`').nth(1).unwrap(), code);
        }
    }
    assert_has(
        &lab.read("out/rivals/tables/significance.md"),
        "| Wilcoxon | 40 |",
    );
}

/// Most of them name the reader's own project, or run for minutes, so each is only started.
#[test]
fn every_other_command_is_one_that_reprise_takes() {
    let mut started = 0;
    for (path, page) in pages() {
        for (_, _, code) in blocks(&page) {
            for line in code
                .replace("\\\n", " ")
                .lines()
                .map(|line| line.trim_start_matches("$ "))
            {
                let Some(words) = line.strip_prefix("reprise ").and_then(shlex::split) else {
                    continue;
                };
                let lab = lab_with_reprise();
                let mut command = lab.tool("reprise");
                command.args(
                    words
                        .iter()
                        .take_while(|word| !["|", ">", "&&"].contains(&word.as_str())),
                );
                let stderr = reprise_process::run(&mut command, Some(Duration::from_secs(1)))
                    .unwrap()
                    .stderr_text()
                    .into_owned();
                assert!(
                    !stderr.contains("try '--help'") && !stderr.contains("unknown config"),
                    "{}: {line}\n{stderr}",
                    path.display()
                );
                started += 1;
            }
        }
    }
    assert!(started > 15);
}

#[test]
fn links_lead_to_files_and_headings() {
    for (path, page) in pages() {
        let prose = page.split("```").step_by(2).collect::<String>();
        for link in prose
            .split("](")
            .skip(1)
            .map(|rest| rest.split_once(')').unwrap().0)
            .filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.parent().unwrap().join(file)
            };
            assert!(target.exists(), "{}: {link}", path.display());
            let anchor = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "")
                    .replace(' ', "-")
            };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(
                heading.is_empty() || has_heading(),
                "{}: {link}",
                path.display()
            );
        }
    }
}
