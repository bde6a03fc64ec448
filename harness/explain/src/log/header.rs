//! Finds the header of a line of plain text. It looks at one line alone, so that a short failing
//! log is read just as the long passing ones are.

use super::Rules;
use super::field::{Field, Fields, Kind, is_calendar_word};
use crate::scan::{self, Window};

/// The parts of a line. A missing one is empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Parts<'a> {
    pub time: &'a str,
    pub level: &'a str,
    pub thread: &'a str,
    pub component: &'a str,
    pub message: &'a str,
}

const MOST_FIELDS: usize = 14;
const MILLISECOND_DIGITS: usize = 3;

pub(super) fn message(line: &str, header_end: usize) -> &str {
    line[header_end..].trim_start_matches([' ', '\t', '|', ',', ';'])
}

#[derive(Clone, Copy, Default)]
pub(super) struct Header<'a> {
    pub parts: Parts<'a>,
    pub end: usize,
    /// What stands in for a missing component, and for a missing thread.
    tag: &'a str,
    number: &'a str,
}

impl<'a> Header<'a> {
    pub fn find(fields: &mut Fields<'a>, rules: Rules) -> Self {
        let mut header = Self::default();
        header.find_time_and_level(fields);
        header.find_names(fields, rules);
        if rules != Rules::First {
            header.give_back_numbers(fields.line);
        }
        header.parts.message = message(fields.line, header.end);
        if header.parts.component.is_empty() {
            header.parts.component = header.tag;
        }
        if header.parts.thread.is_empty() {
            header.parts.thread = header.number;
        }
        header
    }

    /// All that precedes the time or the level is header, unless it reads like a sentence.
    fn find_time_and_level(&mut self, fields: &mut Fields<'a>) {
        let (line, mut trial) = (fields.line, *self);
        let (mut words, mut time_start, mut numbers_start) = (0, None, None);
        for _ in 0..MOST_FIELDS {
            let Some(next) = fields.at(trial.end) else {
                break;
            };
            let follows_time = time_start.is_some() && trial.end == self.end;
            trial.end = next.end;
            let is_zone = follows_time && is_zone(next.text);
            match next.kind {
                Kind::Level => {
                    let stands_out = next.fenced || is_upper(next.text);
                    let is_labelled = next.start == 0 && line[..next.end].ends_with(':');
                    let is_placed = words == 0 || (time_start.is_some() && stands_out);
                    if is_placed && (stands_out || is_labelled || time_start.is_some())
                        || next.fenced
                    {
                        trial.parts.level = next.text;
                        // In "Error reading the file", the level is also the message's first word.
                        let starts_sentence = !stands_out
                            && next.text.starts_with(char::is_uppercase)
                            && line[..next.end].ends_with(next.text);
                        if starts_sentence
                            && line[next.end..].starts_with(' ')
                            && fields
                                .find(next.end + 1, |_| true)
                                .is_some_and(char::is_lowercase)
                        {
                            trial.end = next.start;
                        }
                        *self = trial;
                    }
                    break;
                }
                _ if next.kind == Kind::Time || is_zone => {
                    if words > 0 && time_start.is_some() {
                        break;
                    }
                    let start = *time_start.get_or_insert(numbers_start.unwrap_or(next.start));
                    trial.parts.time = if next.fenced {
                        next.text
                    } else {
                        &line[start..next.end]
                    };
                    // A number between two parts of a time is its year.
                    if self.end > 0 {
                        trial.number = self.number;
                    }
                    words = 0;
                    *self = trial;
                }
                Kind::Number if next.text.len() <= 2 && time_start.is_none() => {
                    numbers_start = Some(next.start)
                }
                // The day after a month.
                Kind::Number if next.text.len() <= 3 && is_calendar_word(trial.parts.time) => {}
                Kind::Word => {
                    let is_name = next.text.contains('.') || next.fenced;
                    words += if is_upper(next.text) || is_name { 1 } else { 3 };
                    let is_prose = time_start.is_none()
                        && words == 3
                        && next.start == 0
                        && !next.text.starts_with(char::is_lowercase);
                    if words > 3 || is_prose || next.text.ends_with(':') && time_start.is_some() {
                        break;
                    }
                    if time_start.is_some() {
                        trial.tag = next.text;
                    }
                }
                _ => trial.note(next),
            }
        }
    }

    /// Takes threads, components and separators, for as long as they cannot be the message.
    fn find_names(&mut self, fields: &mut Fields<'a>, rules: Rules) {
        let is_bare = self.end == 0;
        let is_syslog = self.parts.level.is_empty()
            && self
                .parts
                .time
                .split_ascii_whitespace()
                .any(is_calendar_word);
        let mut trial = *self;
        let mut word = None;
        for _ in 0..MOST_FIELDS {
            let Some(next) = fields.at(trial.end) else {
                break;
            };
            let (is_pending, is_named) = (trial.end != self.end, !self.parts.component.is_empty());
            trial.end = next.end;
            match next.kind {
                Kind::Tag if word.is_none() => trial.note(next),
                _ if is_bare => break,
                Kind::Level
                    if self.parts.level.is_empty()
                        && !is_pending
                        && (next.fenced || is_upper(next.text)) =>
                {
                    trial.parts.level = next.text
                }
                Kind::Time
                    if self.parts.time.is_empty() || self.parts.time.len() <= 10 && !is_pending =>
                {
                    trial.parts.time = next.text
                }
                Kind::Mark
                    if matches!(next.text, "-" | ":" | "--" | "---")
                        || !is_pending && matches!(next.text, "*" | "#" | ".") =>
                {
                    trial.parts.component = word.take().unwrap_or(trial.parts.component);
                    if !trial.parts.component.is_empty() || is_pending && next.text == "-" {
                        *self = trial;
                        break;
                    }
                }
                Kind::Word | Kind::Number
                    if rules != Rules::First && (next.fenced || next.text.contains(',')) =>
                {
                    if word.is_some() || !trial.take_column(next) {
                        break;
                    }
                }
                Kind::Word | Kind::Number if next.fenced => match next.kind {
                    Kind::Word if !is_named => trial.parts.component = next.text,
                    _ => trial.note(next),
                },
                _ if is_named => break,
                Kind::Word | Kind::Number => {
                    let is_certain = if word.is_some() {
                        is_syslog
                    } else {
                        is_pending
                    };
                    if let Some((name, process)) = component(next.text, is_certain, word.is_some())
                    {
                        (trial.parts.component, word) = (name, None);
                        trial.number = process.unwrap_or(trial.number);
                    } else if next.kind == Kind::Number || next.text.len() == 1 {
                        trial.note(next);
                        let is_id = next.text.starts_with(|c: char| c.is_ascii_digit())
                            && next.text.ends_with(':');
                        if word.is_some() || !(is_id || next.text.ends_with(']')) {
                            continue;
                        }
                    } else if word.replace(next.text).is_none() {
                        continue;
                    } else {
                        break;
                    }
                }
                _ => break,
            }
            // What would leave no words is the message.
            if !is_bare
                && next.kind != Kind::Tag
                && !next.text.contains('.')
                && fields.find(next.end, char::is_alphabetic).is_none()
            {
                break;
            }
            *self = trial;
        }
    }

    /// Takes a field between bars as the thread or the component, if that is free and the field
    /// looks like one. An action in capitals, an address and all that follows are the message.
    fn take_column(&mut self, Field { kind, text, .. }: Field<'a>) -> bool {
        let is_logger = component(text, false, false).is_some();
        let is_thread = names_thread(text) || kind == Kind::Number && !text.contains(['.', '/']);
        let part = if text.contains(',') {
            return false;
        } else if is_thread && !is_logger && self.parts.thread.is_empty() {
            &mut self.number
        } else if is_logger || kind == Kind::Word && !is_upper(text) {
            &mut self.parts.component
        } else {
            return false;
        };
        let is_free = part.is_empty();
        if is_free {
            *part = text;
        }
        is_free
    }

    /// In `10:00:00.123,10.0.0.1,GET`, the time ends at the first comma.
    fn give_back_numbers(&mut self, line: &'a str) {
        let time = self.parts.time;
        let Some(clock) = time.find(':').filter(|_| line[..self.end].ends_with(time)) else {
            return;
        };
        let is_between_fields = |&at: &usize| {
            let digits = time[at + 1..].split(',').next().unwrap_or_default();
            let is_fraction = !time[clock..at].contains(['.', ','])
                && digits.len() >= MILLISECOND_DIGITS
                && !digits.contains('.');
            !is_fraction && digits.starts_with(|c: char| c.is_ascii_digit())
        };
        let mut commas = (clock..time.len()).filter(|&at| time.as_bytes()[at] == b',');
        if let Some(comma) = commas.find(is_between_fields) {
            self.end -= time.len() - comma;
            self.parts.time = &time[..comma];
        }
    }

    fn note(&mut self, field: Field<'a>) {
        let text = field.text;
        match field.kind {
            Kind::Number => self.number = text,
            Kind::Tag if text.bytes().any(|b| b.is_ascii_digit()) || names_thread(text) => {
                let earlier = Some(self.parts.thread).filter(|thread| !thread.is_empty());
                self.parts.thread = earlier.unwrap_or(text);
            }
            Kind::Tag if text.contains(char::is_alphabetic) => self.tag = text,
            _ => {}
        }
    }
}

fn names_thread(text: &str) -> bool {
    text == "main" || text.contains("hread")
}

fn is_upper(text: &str) -> bool {
    !text.bytes().any(|b| b.is_ascii_lowercase())
}

fn is_zone(text: &str) -> bool {
    let is_offset = text.len() >= 5
        && text.starts_with(['+', '-'])
        && text[1..].bytes().all(|b| b.is_ascii_digit() || b == b':');
    is_offset
        || matches!(
            text,
            "AM" | "PM" | "UTC" | "GMT" | "CET" | "CEST" | "EST" | "EDT" | "PST" | "PDT"
        )
}

/// The name and process id in `name[12]:`, `name:` or `a.dotted.Name`.
fn component(text: &str, is_certain: bool, follows_word: bool) -> Option<(&str, Option<&str>)> {
    if !text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '/' && is_certain) {
        return None;
    }
    let name = text.strip_suffix(':');
    if let Some((name, process)) = name.and_then(|name| name.strip_suffix(']')?.rsplit_once('[')) {
        return Some((name, Some(process)));
    }
    if follows_word && !is_certain {
        return None;
    }
    if let Some(name) = name {
        let is_prose = name.as_bytes()[0].is_ascii_uppercase()
            && (is_upper(name) || name.bytes().skip(1).all(|b| b.is_ascii_lowercase()));
        return (is_certain || !is_prose).then_some((name, None));
    }
    let in_path = |window: Window| window.letters() | window.digits() | window.any_of(b"._$<>");
    let dots = || memchr::memchr_iter(b'.', text.as_bytes());
    let is_logger = || {
        dots()
            .enumerate()
            .any(|(i, at)| i > 0 || text[at + 1..].starts_with(char::is_uppercase))
    };
    (!follows_word
        && !text.ends_with('.')
        && is_logger()
        && scan::skip(text.as_bytes(), 0, in_path) == text.len())
    .then_some((text, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_headers_are_taken_apart() {
        // Each line is followed by its level, thread, component and message.
        let cases = [
            (
                "2024-05-01 10:00:00,123 INFO [main] a.b.Server: Started in 3 ms",
                "INFO|main|a.b.Server|Started in 3 ms",
            ),
            (
                "01-May-2024 10:00:00.123 SEVERE [exec-1] a.b.C.run It broke",
                "SEVERE|exec-1|a.b.C.run|It broke",
            ),
            (
                "2024-05-01T10:00:00Z  WARN 77 --- [pool-2] c.e.Shop : Low stock",
                "WARN|pool-2|c.e.Shop|Low stock",
            ),
            (
                "2024-05-01 10:00:00,123 - shop - ERROR - No route",
                "ERROR||shop|No route",
            ),
            (
                "May  1 10:00:00 box sshd[42]: Accepted key for ann",
                "|42|sshd|Accepted key for ann",
            ),
            ("May  1 10:00:00 box kernel: Booting", "||kernel|Booting"),
            (
                "[Wed May 01 10:00:00 2024] [core:notice] [pid 9] Resuming",
                "notice|pid 9||Resuming",
            ),
            (
                "2024-05-01 10:00:00.123 UTC [51] LOG:  checkpoint starting",
                "LOG|51||checkpoint starting",
            ),
            (
                "7:M 01 May 2024 10:00:00.123 * Ready to accept",
                "|7:M||Ready to accept",
            ),
            (
                "10:00:00 INFO [db] 5 tables opened",
                "INFO||db|5 tables opened",
            ),
            (
                "10:00:00 Task state is ERROR now",
                "|||Task state is ERROR now",
            ),
            (
                "10:00:00 Error reading the file",
                "Error|||Error reading the file",
            ),
            (
                "2024-05-01 10:00:00,WARN,disk is full",
                "WARN|||disk is full",
            ),
            ("Started at 10:00:00 sharp", "|||Started at 10:00:00 sharp"),
            (
                "20240501-10:00:00:123|Steps|3000|count is 4",
                "|3000|Steps|count is 4",
            ),
        ];
        for (line, expected) in cases {
            let Parts {
                level,
                thread,
                component,
                message,
                ..
            } = Header::find(&mut Fields { line, reach: 0 }, Rules::default()).parts;
            assert_eq!(
                [level, thread, component, message].join("|"),
                expected,
                "{line}"
            );
        }
    }
}
