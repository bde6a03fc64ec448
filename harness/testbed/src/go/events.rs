//! What `go test -json` has said of a run. `go doc cmd/test2json` describes the events.

use std::fs;
use std::path::Path;

use indexmap::IndexMap;
use regex::regex;
use serde::Deserialize;

use crate::{Ending, Failure, Frame};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    #[serde(default)]
    test: String,
    #[serde(default)]
    output: String,
}

#[derive(Default)]
struct Test {
    /// `pass`, `fail` or `skip`. There is none if its process ended first.
    verdict: Option<String>,
    output: String,
}

/// The run of one package.
pub(super) struct Events {
    /// The tests and subtests, in the order in which they started.
    tests: IndexMap<String, Test>,
    /// All that was printed, by the compiler too.
    pub output: String,
}

impl Events {
    pub fn read(text: &str) -> Self {
        let (mut tests, mut output) = (IndexMap::<_, Test>::new(), String::new());
        for line in text.lines() {
            let Ok(event) = serde_json::from_str::<Event>(line) else {
                output.extend([line, "\n"]);
                continue;
            };
            output += &event.output;
            if !event.test.is_empty() {
                let test = tests.entry(event.test).or_default();
                test.output += &event.output;
                if ["pass", "fail", "skip"].contains(&&*event.action) {
                    test.verdict = Some(event.action);
                }
            }
        }
        Self { tests, output }
    }

    /// The tests that are no subtests.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        let names = self.tests.keys().map(String::as_str);
        names.filter(|name| !name.contains('/'))
    }

    /// How a test and its subtests ended. The package lies in `folder` of the copy `root`.
    pub fn ending(&self, name: &str, root: &Path, folder: &Path) -> Ending {
        match self.tests.get(name).map(|test| test.verdict.as_deref()) {
            None => return Ending::NotRun(format!("go test has no test `{name}`")),
            Some(Some("pass")) => return Ending::Passed,
            Some(Some("skip")) => return Ending::NotRun("it is skipped".to_owned()),
            Some(None) if self.output.contains("panic: test timed out after") => {
                return Ending::Hung;
            }
            Some(_) => {}
        }
        let below = format!("{name}/");
        let failed = Vec::from_iter(self.tests.iter().filter(|(other, test)| {
            (*other == name || other.starts_with(&below))
                && test.verdict.as_ref().is_none_or(|it| it == "fail")
        }));
        let complaint = |(name, test): &(&String, &Test)| {
            let (frame, message) = first_complaint(&test.output, root, folder)?;
            Some(failure(name, message, vec![frame]))
        };
        let innermost = failed.last().map_or(name, |(name, _)| name);
        let mut panics = regex!(r"(?m)^(?:panic|fatal error): .*").find_iter(&self.output);
        let panic = panics.next().map(|found| {
            let message = regex!(r" \[recovered.*\]$").replace(found.as_str(), "");
            let frames = stack(&self.output[found.end()..], root);
            failure(innermost, message.into_owned(), frames)
        });
        let silent = || failure(innermost, "it fails with no message".to_owned(), Vec::new());
        Ending::Failed(
            failed
                .iter()
                .find_map(complaint)
                .or(panic)
                .unwrap_or_else(silent),
        )
    }
}

/// Go has no types of failure, so the subtest's name stands for one, without the number that Go
/// adds to tell equal names apart.
fn failure(test: &str, message: String, frames: Vec<Frame>) -> Failure {
    Failure {
        kind: regex!(r"#\d+").replace_all(test, "").into_owned(),
        message,
        frames,
        ..Failure::default()
    }
}

/// `t.Log` prints just as `t.Error` does, so the source has to tell them apart.
fn first_complaint(output: &str, root: &Path, folder: &Path) -> Option<(Frame, String)> {
    let entries = regex!(r"(?m) {4}([^\s:]+\.go):(\d+): ?(.*(?:\n {8}.*)*)").captures_iter(output);
    entries.into_iter().find_map(|entry| {
        let (file, line) = (folder.join(&entry[1]), entry[2].parse::<usize>().ok()?);
        let source = fs::read(root.join(&file)).unwrap_or_default();
        let source = String::from_utf8_lossy(&source);
        let call = source
            .lines()
            .nth(line.saturating_sub(1))
            .unwrap_or_default();
        let file = file.to_string_lossy().into_owned();
        let is_log = regex!(r"^\s*[\w.()]+\.Logf?\(").is_match(call);
        (!is_log).then(|| (Frame { file, line }, entry[3].to_owned()))
    })
}

/// The places in the project of the first goroutine, which is the one that panicked.
fn stack(trace: &str, root: &Path) -> Vec<Frame> {
    let first = trace.split("\ngoroutine ").nth(1).unwrap_or_default();
    let places = regex!(r"(?m)^\t(.+\.go):(\d+)").captures_iter(first);
    let frame = |place: regex::Captures| {
        let file = Path::new(&place[1]).strip_prefix(root).ok()?;
        Some(Frame {
            file: file.to_string_lossy().into_owned(),
            line: place[2].parse().ok()?,
        })
    };
    places.filter_map(frame).collect()
}
