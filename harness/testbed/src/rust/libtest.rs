//! What Rust's test harness has printed, with one thread. Its JSON format is not stable.

use std::path::Path;

use regex::regex;

use crate::{Ending, Failure, Frame};

/// Each test that started, and how it ended. `frame` makes a frame of a place in a backtrace, if
/// that is wanted.
pub(super) fn endings(
    output: &str,
    frame: impl Fn(&str, usize) -> Option<Frame>,
) -> Vec<(String, Ending)> {
    let end = regex!(r"(?m)^(failures:$|test result: )").find(output);
    let (progress, details) = output.split_at(end.map_or(output.len(), |end| end.start()));
    let start = regex!(r"(?m)^test (.+?)(?: - should panic)? \.\.\. ");
    let started = start
        .captures_iter(progress)
        .zip(start.split(progress).skip(1));
    let ending = |name: &str, verdict: &str| match verdict.trim() {
        verdict if verdict.starts_with("ignored") => Ending::NotRun("it is ignored".to_owned()),
        verdict if verdict.ends_with("FAILED") => {
            let section = details.split_once(&format!("---- {name} stdout ----\n"));
            let section = section.map_or("", |(_, rest)| rest);
            let section = regex!(r"\n(---- .* ----|failures:)\n")
                .split(section)
                .next();
            Ending::Failed(failure(section.unwrap_or_default(), &frame))
        }
        verdict if verdict.ends_with("ok") => Ending::Passed,
        _ => Ending::exited(),
    };
    started
        .map(|(found, verdict)| (found[1].to_owned(), ending(&found[1], verdict)))
        .collect()
}

/// Whether this is the harness's output at all, and not that of a program with its own.
pub(super) fn has_started(output: &str) -> bool {
    regex!(r"(?m)^running \d+ tests?$").is_match(output)
}

/// Whether the harness came to its summary, and so to every test.
pub(super) fn is_complete(output: &str) -> bool {
    output.contains("\ntest result: ")
}

/// The last panic ended the test, since earlier ones were caught. A test may also return an error.
fn failure(section: &str, frame: impl Fn(&str, usize) -> Option<Frame>) -> Failure {
    let panics = regex!(r"(?m)^thread '.* panicked at (.+):(\d+):\d+:$").captures_iter(section);
    let Some(panic) = panics.last() else {
        let last = regex!(r"(?ms)^(Error: |note: test did not panic).*").find(section);
        return Failure {
            message: last.map_or(section, |last| last.as_str()).to_owned(),
            ..Failure::default()
        };
    };
    let rest = &section[panic.get_match().end()..];
    let (message, trace) = rest.split_once("\nstack backtrace:").unwrap_or((rest, ""));
    // A path in the workspace is relative to its root.
    let own = Path::new(&panic[1]).is_relative().then(|| Frame {
        file: panic[1].to_owned(),
        line: panic[2].parse().unwrap_or_default(),
    });
    let places = regex!(r"(?m)^\s+at (.+):(\d+):\d+$").captures_iter(trace);
    let places = places.filter_map(|place| frame(&place[1], place[2].parse().ok()?));
    let mut frames = Vec::from_iter(own.into_iter().chain(places));
    frames.dedup();
    Failure {
        kind: "panic".to_owned(),
        message: message.to_owned(),
        frames,
        ..Failure::default()
    }
}
