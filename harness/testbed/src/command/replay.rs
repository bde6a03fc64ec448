//! A test, or an input, through a command that the user gives.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use reprise_process::End;

use super::{CommandLine, Ran, UNTESTABLE};
use crate::junit_xml::{Case, Unread};
use crate::tool::{log, status};
use crate::toolchain::{Build, Built, Listing, Plain};
use crate::workspace::Workspace;
use crate::{Ending, Error, Failure, Frame, Replay, Verdict};

/// What stands between a file and its line: `a.c:3`, `"a.py", line 3`, `a.cs:line 3`, `a.cs(3`.
const LINE: &str = r#"(?::|", line |:line |\()(\d+)"#;

static ANY_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"([\w./@+-]+\.\w+){LINE}")).expect("the pattern is valid")
});

struct OneTest {
    command: CommandLine,
    file: String,
    /// The name of the test's function, unless the file is an input.
    function: Option<String>,
    pattern: Option<Regex>,
    /// A line of the file, as tools mention it.
    own_place: Regex,
}

pub(super) fn build(command: CommandLine, replay: Replay) -> Result<Built, Error> {
    let file = replay.file;
    if replay.pattern.is_none() && !replay.wants_hang && !command.has("report") {
        return Err(Error::Setup(
            "give --match REGEX to recognise the failure in the command's output, or have the command write JUnit XML to {report}"
                .to_owned(),
        ));
    }
    let name = regex::escape(file.rsplit('/').next().unwrap_or(file));
    let build = OneTest {
        command,
        file: file.to_owned(),
        function: replay.test.map(|test| test.name().function.clone()),
        pattern: replay.pattern.cloned(),
        own_place: Regex::new(&format!(r"(?:^|[^\w-]){name}{LINE}")).expect("the name is escaped"),
    };
    Ok(Built::new(
        build,
        Listing::Named(replay.setup.tests.clone()),
    ))
}

impl OneTest {
    /// The lines of the file that `text` mentions, each with its offset. A compiler's warnings
    /// come and go with unrelated statements.
    fn mentions(&self, text: &str) -> Vec<(usize, Frame)> {
        let mention = |found: regex::Captures| {
            let number = found.get(1)?;
            let start = text[..number.start()].rfind('\n').map_or(0, |at| at + 1);
            let line = text[start..].lines().next()?;
            let is_aside = [" warning:", " note:", "Warning:", "--> "]
                .iter()
                .any(|mark| line.contains(mark));
            let (file, line) = (self.file.clone(), number.as_str().parse().ok()?);
            (!is_aside).then_some((number.start(), Frame { file, line }))
        };
        let found = self
            .own_place
            .captures_iter(text)
            .filter(|_| self.function.is_some());
        found.filter_map(mention).collect()
    }

    /// Tools put the place of a failure just before its message, or just after.
    fn matched(&self, pattern: &Regex, text: &str) -> Option<Failure> {
        let found = pattern.find(text)?;
        let mentions = self.mentions(text);
        let next = mentions.partition_point(|(at, _)| *at < found.start());
        let near = mentions
            .into_iter()
            .take(next + 1)
            .skip(next.saturating_sub(1));
        let start = text[..found.start()].rfind('\n').map_or(0, |at| at + 1);
        let rest = text[found.end()..]
            .find('\n')
            .map_or(text.len(), |at| found.end() + at);
        Some(Failure {
            message: text[start..rest].to_owned(),
            frames: near.map(|(_, frame)| frame).collect(),
            is_unordered: true,
            ..Failure::default()
        })
    }

    fn reported(&self, copy: &Workspace, mut cases: Vec<Case>) -> Ending {
        let is_ours = |case: &Case| {
            let mut words = case.name.split(['[', '(', '/', '.', ':']);
            self.function.as_deref().is_some_and(|function| {
                case.name.ends_with(function) || words.any(|word| word == function)
            })
        };
        if cases.iter().any(is_ours) {
            cases.retain(is_ours);
        }
        let has_passed = cases.iter().any(|case| case.verdict == Verdict::Passed);
        let failed = cases.into_iter().find_map(|case| match case.verdict {
            Verdict::Failed(message) => Some((message, case.details)),
            _ => None,
        });
        let Some((message, [kind, text])) = failed else {
            let why = || Ending::NotRun("the report shows no test that ran".to_owned());
            return if has_passed { Ending::Passed } else { why() };
        };
        let text = copy.without_place(&text);
        let others = ANY_PLACE.captures_iter(&text).filter_map(|found| {
            let (file, line) = (found[1].trim_start_matches("./"), found[2].parse().ok()?);
            let is_other =
                file != self.file && !file.starts_with('/') && copy.root().join(file).is_file();
            is_other.then(|| Frame {
                file: file.to_owned(),
                line,
            })
        });
        let own = self.mentions(&format!("{message}\n{text}"));
        let says_nothing = message.eq_ignore_ascii_case("failed") || message == kind;
        Ending::Failed(Failure {
            frames: own
                .into_iter()
                .map(|(_, frame)| frame)
                .chain(others)
                .collect(),
            message: if says_nothing && !text.is_empty() {
                text
            } else {
                message
            },
            kind,
            is_unordered: true,
            ..Failure::default()
        })
    }

    fn ending(&self, copy: &Workspace, Ran { output, report }: Ran) -> Ending {
        if output.end == End::TimedOut {
            return Ending::Hung;
        }
        let text = copy.without_place(&format!(
            "{}\n{}",
            output.stdout_text(),
            output.stderr_text()
        ));
        let matched = || self.matched(self.pattern.as_ref()?, &text);
        match (status(&output), report) {
            (Some(UNTESTABLE), _) => Ending::Unbuildable(log(&output)),
            (_, Some(Ok(cases))) => self.reported(copy, cases),
            (Some(0), Some(Err(cause))) => Ending::NotRun(cause.of_command()),
            (Some(0), None) => Ending::Passed,
            (_, report) => match (matched(), report) {
                (Some(failure), _) => Ending::Failed(failure),
                (None, Some(Err(cause @ Unread::Damaged(_)))) => Ending::NotRun(cause.of_command()),
                (None, Some(_)) => Ending::Unbuildable(log(&output)),
                (None, None) => Ending::Failed(Failure {
                    message: log(&output),
                    ..Failure::default()
                }),
            },
        }
    }
}

impl Build for OneTest {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        let files = std::slice::from_ref(&self.file);
        let ran = self.command.run_in(copy, files, tests, limit)?;
        Ok(self.ending(copy, ran).into())
    }
}
