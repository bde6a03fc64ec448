//! Syslog by RFC 3164 and RFC 5424, as it is sent and as it is written to files.

use std::borrow::Cow;

use super::{Wrapped, split_iso_time, split_word};
use crate::log::field::{is_calendar_word, severity};

const LEVELS: [&str; 8] = [
    "emerg", "alert", "crit", "error", "warning", "notice", "info", "debug",
];
const HIGHEST_PRIORITY: usize = 191;
const LONGEST_TAG: usize = 128;
const RSYSLOG_TIME: usize = "2024-05-01T10:00:00.123456+02:00".len();

/// The level in a priority, which also holds the facility.
pub(super) fn level(priority: &str) -> Option<&'static str> {
    let priority: usize = priority.parse().ok()?;
    (priority <= HIGHEST_PRIORITY).then(|| LEVELS[priority % LEVELS.len()])
}

/// A line that starts with a priority, such as `<14>`.
pub(super) fn with_priority(line: &str) -> Option<Wrapped<'_>> {
    let (priority, rest) = line.strip_prefix('<')?.split_once('>')?;
    let level = level(priority)?;
    let wrapped = match rest.strip_prefix("1 ") {
        Some(rest) => rfc_5424(rest)?,
        None => {
            let (time, rest) = split_short_time(rest).or_else(|| split_iso_time(rest))?;
            after_time(time, rest).unwrap_or_else(|| untagged(time, rest))
        }
    };
    Some(Wrapped { level, ..wrapped })
}

/// Reads the lines of a file, which have no priority.
#[derive(Default)]
pub(super) struct Syslog {
    /// That of the latest line that was surely syslog. It tells the lines whose tag is odd.
    host: String,
}

impl Syslog {
    /// `May  1 10:00:00 host program[42]: text`
    #[inline(always)]
    pub fn traditional<'a>(&mut self, line: &'a str) -> Option<Wrapped<'a>> {
        let (time, rest) = split_short_time(line)?;
        self.read(time, rest, |_| true)
    }

    /// Any program may write such a time, so it takes more to be sure that a host follows.
    pub fn after_iso_time<'a>(&mut self, time: &'a str, rest: &'a str) -> Option<Wrapped<'a>> {
        let is_rsyslog = time.len() == RSYSLOG_TIME && rest.starts_with(char::is_lowercase);
        self.read(time, rest, |line| is_rsyslog || is_surely_tagged(line))
    }

    fn read<'a>(
        &mut self,
        time: &'a str,
        rest: &'a str,
        is_likely: impl Fn(&Wrapped) -> bool,
    ) -> Option<Wrapped<'a>> {
        let (first, _) = split_word(rest);
        let tagged = after_time(time, rest);
        if !first.is_empty() && first == self.host {
            return Some(tagged.unwrap_or_else(|| untagged(time, rest)));
        }
        let tagged = tagged.filter(is_likely)?;
        if is_surely_tagged(&tagged) {
            first.clone_into(&mut self.host);
        }
        Some(tagged)
    }
}

fn is_surely_tagged(line: &Wrapped) -> bool {
    !line.process.is_empty() || line.program == "kernel"
}

/// The host and the text.
fn untagged<'a>(time: &'a str, rest: &'a str) -> Wrapped<'a> {
    Wrapped {
        time,
        text: unescaped(split_word(rest).1),
        ..Wrapped::default()
    }
}

#[inline(always)]
fn split_short_time(line: &str) -> Option<(&str, &str)> {
    let start: &[u8; 15] = line.as_bytes().first_chunk()?;
    let marks = [start[3], start[6], start[9], start[12]];
    if marks != *b"  ::" || !is_calendar_word(&line[..3]) {
        return None;
    }
    let rest = line.get(start.len()..)?;
    let rest = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    Some((&line[..line.len() - rest.len()], rest.strip_prefix(' ')?))
}

/// The host, if there is one, the tag and the text.
fn after_time<'a>(time: &'a str, rest: &'a str) -> Option<Wrapped<'a>> {
    let (first, after_first) = split_word(rest);
    if !first.starts_with(char::is_alphanumeric) || severity(first.trim_end_matches(':')).is_some()
    {
        return None;
    }
    let tagged = if first.ends_with(':') {
        rest
    } else {
        after_first
    };
    let colon = memchr::memchr(b':', tagged.as_bytes()).filter(|&at| at <= LONGEST_TAG)?;
    let (tag, text) = (&tagged[..colon], &tagged[colon + 1..]);
    let text = text.strip_prefix(' ').or(text.is_empty().then_some(""))?;
    let numbered = tag.strip_suffix(']').and_then(|tag| tag.rsplit_once('['));
    let (program, process) = numbered.unwrap_or((tag, ""));
    let is_tag = match numbered {
        Some(_) => process.bytes().all(|b| b.is_ascii_digit()),
        None => !program.contains(' ') && severity(program).is_none(),
    };
    (is_tag && !program.is_empty()).then(|| Wrapped {
        time,
        process,
        program,
        text: unescaped(text),
        ..Wrapped::default()
    })
}

/// What follows the version. `-` stands for a missing field.
fn rfc_5424(rest: &str) -> Option<Wrapped<'_>> {
    let mut fields = rest.splitn(6, ' ');
    let [time, _host, program, process, _kind] =
        [(); 5].map(|()| fields.next().filter(|&field| field != "-").unwrap_or(""));
    let rest = fields.next()?;
    let (data, text) = rest.split_at(structured_data_length(rest)?);
    let text = text.strip_prefix(' ').unwrap_or(text);
    let text = match text {
        "" if data != "-" => data,
        _ => text.trim_start_matches('\u{feff}'),
    };
    Some(Wrapped {
        time,
        process,
        program,
        text: unescaped(text),
        ..Wrapped::default()
    })
}

/// Of `-`, or of elements such as `[id name="value"]`, in which a backslash escapes.
fn structured_data_length(text: &str) -> Option<usize> {
    if !text.starts_with('[') {
        return text.starts_with('-').then_some(1);
    }
    let mut is_escaped = false;
    let close = text.bytes().enumerate().position(|(at, byte)| {
        let closes = byte == b']' && !is_escaped && !text[at + 1..].starts_with('[');
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    Some(close? + 1)
}

/// rsyslog writes the tabs and line ends of a stack trace in octal.
fn unescaped(text: &str) -> Cow<'_, str> {
    let is_escape = |at: usize| text[at..].starts_with("#011") || text[at..].starts_with("#012");
    if memchr::memchr_iter(b'#', text.as_bytes()).any(is_escape) {
        text.replace("#011", "\t").replace("#012", "\n").into()
    } else {
        text.into()
    }
}
