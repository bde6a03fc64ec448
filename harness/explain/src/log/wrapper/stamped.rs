//! The wrappers that put a time before each line of output: CRI, `docker logs -t` and GitHub Actions.

use super::{Wrapped, split_iso_time, split_word};
use crate::log::field::severity;

const ACTIONS_TIME: usize = "2024-05-01T10:00:00.1234567Z".len();
const DOCKER_TIME: usize = "2024-05-01T10:00:00.123456789Z".len();

/// After the time come the stream, and `F` for a full line or `P` for a part.
pub(super) fn cri<'a>(time: &'a str, rest: &'a str) -> Option<Wrapped<'a>> {
    let rest = rest
        .strip_prefix("stdout ")
        .or_else(|| rest.strip_prefix("stderr "))?;
    let (tag, text) = split_word(rest);
    matches!(tag, "F" | "P").then(|| Wrapped {
        time,
        text: text.into(),
        is_partial: tag == "P",
        ..Wrapped::default()
    })
}

/// Only its precision tells a collector's time from a program's.
pub(super) fn output<'a>(time: &'a str, rest: &'a str) -> Option<Wrapped<'a>> {
    let starts_header = || severity(split_word(rest).0).is_some();
    let is_collected = time.len() == ACTIONS_TIME || time.len() == DOCKER_TIME && !starts_header();
    if !is_collected || !time.ends_with('Z') {
        return None;
    }
    // The runner writes `##[error]text`, `##[group]text` and the like.
    let remark = rest.strip_prefix("##[").and_then(|r| r.split_once(']'));
    let (command, text) = remark.unwrap_or(("", rest));
    Some(Wrapped {
        time,
        level: severity(command).map_or("", |_| command),
        text: text.into(),
        is_remark: remark.is_some(),
        ..Wrapped::default()
    })
}

/// `gh run view --log` puts the job and the step before the time, each with a tab.
pub(super) fn job_output(line: &str) -> Option<Wrapped<'_>> {
    let mut tabs = memchr::memchr_iter(b'\t', line.as_bytes());
    let (job_end, step_end) = (tabs.next()?, tabs.next()?);
    let (time, rest) = split_iso_time(line[step_end + 1..].trim_start_matches('\u{feff}'))?;
    let output = output(time, rest).filter(|_| time.len() == ACTIONS_TIME)?;
    Some(Wrapped {
        process: &line[..job_end],
        ..output
    })
}
