//! What our reporters have said of a run. `node/report.cjs` writes it.

use std::fs;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use regex::{Regex, regex};
use reprise_syntax::{TestName, title_pattern};
use serde::Deserialize;

use crate::run::Results;
use crate::toolchain::Plain;
use crate::workspace::Workspace;
use crate::{Ending, Error, Failure, Frame};

pub(super) const BETWEEN_TITLES: &str = " > ";

/// A pattern for just this text, in Rust and in JavaScript.
pub(super) fn literally(text: &str) -> String {
    regex::escape(text).replace('\n', r"\n")
}

/// Patterns for the titles of a test's suites and for its own, as they stand in its file.
#[derive(Clone)]
pub(super) struct Titles(Vec<Regex>);

impl Titles {
    pub fn of(name: &TestName) -> Self {
        let titles = name.suites.iter().chain([&name.function]);
        let whole = |title: &String| Regex::new(&format!("^{}$", title_pattern(title))).ok();
        Self(titles.filter_map(whole).collect())
    }

    pub fn each(&self) -> Vec<String> {
        self.0.iter().map(Regex::to_string).collect()
    }

    pub fn own(&self) -> String {
        self.each().pop().unwrap_or_default()
    }

    /// For the full name. A suite whose title is no literal may stand between any two.
    pub fn whole(&self) -> String {
        let inner = self
            .0
            .iter()
            .map(|it| &it.as_str()[1..it.as_str().len() - 1]);
        format!("(?:^| ){}$", Vec::from_iter(inner).join(" (?:.* )?"))
    }

    fn fit(&self, titles: &[String]) -> bool {
        let (Some((own, suites)), Some((last, around))) =
            (self.0.split_last(), titles.split_last())
        else {
            return false;
        };
        let mut around = around.iter();
        own.is_match(last)
            && suites
                .iter()
                .all(|suite| around.any(|title| suite.is_match(title)))
    }
}

#[derive(Deserialize)]
struct Line {
    file: String,
    titles: Vec<String>,
    status: String,
    failure: String,
}

impl Line {
    fn id(&self) -> String {
        match self.titles.is_empty() {
            true => self.file.clone(),
            false => format!("{}::{}", self.file, self.titles.join(BETWEEN_TITLES)),
        }
    }

    fn ending(&self) -> Ending {
        match &*self.status {
            "passed" => Ending::Passed,
            "failed" => Ending::Failed(failure(&self.failure)),
            _ => Ending::NotRun("it is skipped".to_owned()),
        }
    }
}

pub(super) struct Report(Vec<Line>);

impl Report {
    pub fn path(copy: &Workspace) -> PathBuf {
        copy.beside("report.jsonl")
    }

    pub fn clear(copy: &Workspace) -> Result<(), Error> {
        let path = Self::path(copy);
        fs::write(&path, "").map_err(Error::at(&path))
    }

    pub fn read(copy: &Workspace) -> Self {
        let text = fs::read_to_string(Self::path(copy)).unwrap_or_default();
        let read = |line| {
            let mut line: Line = serde_json::from_str(line).ok()?;
            let plain = regex!(r"\x1B\[[\d;]*m").replace_all(&line.failure, "");
            let decoded = |url: &regex::Captures| {
                percent_decode_str(&url[1]).decode_utf8_lossy().into_owned()
            };
            line.failure =
                copy.without_place(&regex!(r"file://(\S+)").replace_all(&plain, decoded));
            line.file = copy.without_place(&line.file);
            for title in &mut line.titles {
                *title = copy.without_place(title);
            }
            Some(line)
        };
        Self(text.lines().filter_map(read).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An error that belongs to no file, such as a rejection that nothing handles.
    pub fn stray(&self) -> Option<&str> {
        let line = self.0.iter().find(|line| line.file.is_empty())?;
        Some(&line.failure)
    }

    pub fn results(&self) -> Results {
        let mut results = Results::default();
        for line in self.0.iter().filter(|line| !line.file.is_empty()) {
            results.add(line.id(), line.ending());
        }
        results
    }

    /// The id of a test, or of its first case that failed.
    pub fn id_of(&self, titles: &Titles) -> Option<String> {
        let fitting = self.0.iter().filter(|line| titles.fit(&line.titles));
        let own = fitting.min_by_key(|line| (line.titles.len(), line.status != "failed"));
        own.map(Line::id)
    }

    /// The cases of one test. Of those that fit, the least nested are its own.
    pub fn of_one(&self, file: &str, titles: &Titles) -> Option<Plain> {
        let lines = Vec::from_iter(self.0.iter().filter(|line| line.file == file));
        let fitting = || lines.iter().filter(|line| titles.fit(&line.titles));
        let Some(depth) = fitting().map(|line| line.titles.len()).min() else {
            return Some(match lines.iter().find(|line| line.titles.is_empty()) {
                Some(whole) => Err(whole.failure.clone()),
                None => {
                    lines.first()?;
                    Ending::NotRun(
                        "its runner has no test of that name; a suite is none".to_owned(),
                    )
                    .into()
                }
            });
        };
        let mut results = Results::default();
        for (number, line) in fitting()
            .filter(|line| line.titles.len() == depth)
            .enumerate()
        {
            results.add(number.to_string(), line.ending());
        }
        if let Some(stray) = self.stray() {
            results.add(String::new(), Ending::Failed(failure(stray)));
        }
        Some(Ok(results))
    }
}

/// From an error's `stack`, with the project's paths made relative.
pub(super) fn failure(stack: &str) -> Failure {
    let (head, trace) = stack.split_once("\n    at ").unwrap_or((stack, ""));
    let places =
        regex!(r"(?m)(?:\(|^(?: +at )?(?:async )?)([^()\n]+):(\d+):\d+\)?$").captures_iter(trace);
    let frame = |place: regex::Captures| {
        let file = place[1].split('?').next()?.to_owned();
        let is_own = !regex!(r"^(/|\w+:)|node_modules/").is_match(&file);
        let line = place[2].parse().ok()?;
        is_own.then_some(Frame { file, line })
    };
    let kind = regex!(r"^([\w$]+)(?: \[\w+\])?:\s").captures(head);
    Failure {
        message: head[kind.as_ref().map_or(0, |found| found[0].len())..].to_owned(),
        kind: kind.map_or(String::new(), |found| found[1].to_owned()),
        frames: places.filter_map(frame).collect(),
        ..Failure::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_projects_own_frames_count() {
        let stack = "TypeError: no\nmore\n    at add (src/a b.js:3:1)\n    at x (/p/node_modules/y.js:1:1)\n    \
            at async t/a.test.js:9:2\n    at run (node:internal/test:1:1)\n    at new Promise (<anonymous>)";
        let failure = failure(stack);
        assert_eq!(failure.to_string(), "TypeError: no\nmore");
        let frames = Vec::from_iter(failure.frames.iter().map(|it| (&*it.file, it.line)));
        assert_eq!(frames, [("src/a b.js", 3), ("t/a.test.js", 9)]);
    }
}
