//! Takes off what a collector put around each line of a program: Docker, CRI, the journal,
//! GitHub Actions or syslog. The host is left out, as two runs seldom share one.

mod json;
mod stamped;
mod syslog;

use std::borrow::Cow;

use self::syslog::Syslog;

/// A line of a program, and what its collector says about it. A missing part is empty.
#[derive(Debug, Default)]
pub(super) struct Wrapped<'a> {
    pub time: &'a str,
    pub level: &'a str,
    pub process: &'a str,
    pub program: &'a str,
    pub text: Cow<'a, str>,
    /// Whether the collector cut the line, and its rest comes next.
    pub is_partial: bool,
    /// Whether it is the collector's own remark, which continues nothing.
    pub is_remark: bool,
}

/// The wrappers of one log.
#[derive(Default)]
pub(super) struct Wrappers {
    /// Whether its lines start with a job. The first tells, which spares all others a search.
    has_jobs: Option<bool>,
    syslog: Syslog,
}

impl Wrappers {
    #[inline(always)]
    pub fn take_off<'a>(&mut self, line: &'a str) -> Option<Wrapped<'a>> {
        if *self
            .has_jobs
            .get_or_insert_with(|| stamped::job_output(line).is_some())
        {
            return stamped::job_output(line);
        }
        match line.as_bytes().first()? {
            b'{' => json::docker(line).or_else(|| json::journal(line)),
            b'<' => syslog::with_priority(line),
            _ => match split_iso_time(line) {
                Some((time, rest)) => stamped::cri(time, rest)
                    .or_else(|| stamped::output(time, rest))
                    .or_else(|| self.syslog.after_iso_time(time, rest)),
                None => self.syslog.traditional(line),
            },
        }
    }
}

/// The first word, and what follows its space.
fn split_word(text: &str) -> (&str, &str) {
    match memchr::memchr(b' ', text.as_bytes()) {
        Some(at) => (&text[..at], &text[at + 1..]),
        None => (text, ""),
    }
}

/// A leading time such as `2024-05-01T10:00:00Z`, and the rest.
#[inline(always)]
fn split_iso_time(text: &str) -> Option<(&str, &str)> {
    let start: &[u8; 14] = text.as_bytes().first_chunk()?;
    let marks = [start[4], start[7], start[10], start[13]];
    (marks == *b"--T:" && start[0].is_ascii_digit()).then(|| split_word(text))
}
