//! The fields at the start of a line, each told by its look alone. The value of a digit never matters.

use crate::scan::{self, Window};

const LONGEST_TAG: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A date or a time, or a part of one.
    Time,
    Level,
    /// Anything else in brackets.
    Tag,
    /// Anything else with a digit.
    Number,
    /// Punctuation alone.
    Mark,
    Word,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Field<'a> {
    pub kind: Kind,
    /// Without its brackets.
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    /// Whether brackets or a `|` set it apart from the message.
    pub fenced: bool,
}

/// How grave an event is.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    #[default]
    Normal,
    Warning,
    Error,
}

/// The severity of a level's name, in any letter case.
pub(super) fn severity(level: &str) -> Option<Severity> {
    let mut lower = [0; 11];
    let lower = lower.get_mut(..level.len())?;
    for (lower, byte) in lower.iter_mut().zip(level.bytes()) {
        *lower = byte.to_ascii_lowercase();
    }
    match &*lower {
        b"info" | b"debug" | b"trace" | b"notice" | b"fine" | b"finer" | b"finest" | b"verbose"
        | b"information" | b"inf" | b"dbg" | b"trc" | b"note" => Some(Severity::Normal),
        b"log" | b"config" if level.bytes().all(|b| b.is_ascii_uppercase()) => {
            Some(Severity::Normal)
        }
        b"warn" | b"warning" | b"wrn" => Some(Severity::Warning),
        b"error" | b"err" | b"severe" | b"fatal" | b"ftl" | b"crit" | b"critical" | b"alert"
        | b"emerg" | b"panic" => Some(Severity::Error),
        _ => None,
    }
}

/// Whether this is the short name of a month or a day.
pub(crate) fn is_calendar_word(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        b"Jan"
            | b"Feb"
            | b"Mar"
            | b"Apr"
            | b"May"
            | b"Jun"
            | b"Jul"
            | b"Aug"
            | b"Sep"
            | b"Oct"
            | b"Nov"
            | b"Dec"
            | b"Mon"
            | b"Tue"
            | b"Wed"
            | b"Thu"
            | b"Fri"
            | b"Sat"
            | b"Sun"
    )
}

fn is_time(text: &str) -> bool {
    let bytes = text.as_bytes();
    let digits = bytes.iter().take_while(|b| b.is_ascii_digit()).count();
    let rest = &bytes[digits..];
    if digits == 0 {
        return text.get(..3).is_some_and(is_calendar_word)
            && matches!(bytes.get(3), None | Some(b' ' | b','));
    }
    let is_epoch = matches!(digits, 10 | 13) && matches!(rest.first(), None | Some(b'.' | b':'));
    let is_date = match rest {
        [a @ (b'-' | b'/' | b'.'), _, _, b, c, ..] if a == b && c.is_ascii_digit() => {
            digits == 4 || (digits == 2 && *a != b'.')
        }
        _ => false,
    };
    let is_clock = |w: &[u8]| {
        matches!(
            w,
            [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9', b':']
                | [b'0'..=b'9', b':', b'0'..=b'9', b':', b'0'..=b'9']
        )
    };
    is_epoch || is_date || bytes.windows(5).any(is_clock)
}

/// The fields of a line, and how far it had to be read to tell them.
pub(super) struct Fields<'a> {
    pub line: &'a str,
    /// No answer so far depends on a byte past this.
    pub reach: usize,
}

impl<'a> Fields<'a> {
    /// The field that starts at or after `from`.
    pub fn at(&mut self, from: usize) -> Option<Field<'a>> {
        let found = field(self.line, from);
        let reach = found.map_or(usize::MAX, |(_, reach)| reach);
        self.reach = self.reach.max(reach);
        found.map(|(field, _)| field)
    }

    /// The first character from `from` on that passes `test`.
    pub fn find(&mut self, from: usize, test: impl Fn(char) -> bool) -> Option<char> {
        let found = self.line[from..].char_indices().find(|&(_, c)| test(c));
        let reach = found.map_or(usize::MAX, |(at, c)| from + at + c.len_utf8());
        self.reach = self.reach.max(reach);
        found.map(|(_, c)| c)
    }
}

/// The field that starts at or after `from`, and the last place that was read to tell.
fn field(line: &str, from: usize) -> Option<(Field<'_>, usize)> {
    let bytes = line.as_bytes();
    let is_gap = |b: &u8| matches!(b, b' ' | b'\t' | b'|');
    let from = from + usize::from(from > 0 && is_joint(&bytes[from..]));
    let start = from + bytes[from..].iter().position(|b| !is_gap(b))?;
    if let Some(close) = closing(&bytes[start..]) {
        let text = line[start + 1..start + close].trim();
        let level = memchr::memrchr(b':', text.as_bytes()).map_or(text, |at| &text[at + 1..]);
        let (kind, text) = match severity(level) {
            Some(_) => (Kind::Level, level),
            None if is_time(text) => (Kind::Time, text),
            None => (Kind::Tag, text),
        };
        let end = start + close + 1;
        return Some((
            Field {
                kind,
                text,
                start,
                end,
                fenced: true,
            },
            end,
        ));
    }
    let gap = scan::find(bytes, start..bytes.len(), |window| window.any_of(b" \t|"));
    let mut end = gap.unwrap_or(bytes.len());
    let is_unclosed = matches!(bytes[start], b'[' | b'(' | b'<');
    let spaces = bytes[end..]
        .iter()
        .take_while(|&&byte| byte == b' ')
        .count();
    let reach = (end + spaces).max(if is_unclosed { start + LONGEST_TAG } else { 0 });
    let mut text = &line[start..end];
    // A level may touch what follows, as in `INFO:root:text` and `INFO[0000]`.
    let letters = scan::skip(bytes, start, Window::letters) - start;
    let after = text.as_bytes().get(letters);
    let kind = if (matches!(after, None | Some(b':' | b'['))
        || start == from && is_joint(&bytes[start + letters..]))
        && severity(&text[..letters]).is_some()
    {
        end = start + letters + usize::from(after == Some(&b':'));
        text = &text[..letters];
        Kind::Level
    } else if is_time(text) {
        let letter = scan::find(bytes, start + 1..end, Window::letters).unwrap_or(end);
        end = (letter - 1..end)
            .find(|&at| is_joint(&bytes[at..]))
            .unwrap_or(end);
        text = &line[start..end];
        Kind::Time
    } else if scan::find(bytes, start..end, Window::digits).is_some() {
        Kind::Number
    } else if text.bytes().all(|b| b.is_ascii_punctuation()) {
        Kind::Mark
    } else {
        Kind::Word
    };
    let fenced = bytes[end..].iter().find(|&&b| b != b' ') == Some(&b'|');
    Some((
        Field {
            kind,
            text,
            start,
            end,
            fenced,
        },
        reach,
    ))
}

/// Whether this starts with punctuation that stands for a space, as in `10:00:00,INFO,text`.
fn is_joint(bytes: &[u8]) -> bool {
    matches!(bytes, [b',' | b';' | b':', next, ..] if next.is_ascii_alphabetic())
}

/// Where the bracket that opens `bytes` closes.
fn closing(bytes: &[u8]) -> Option<usize> {
    let (open, close) = match bytes[0] {
        b'[' => (b'[', b']'),
        b'(' => (b'(', b')'),
        b'<' => (b'<', b'>'),
        _ => return None,
    };
    let mut depth = 0;
    memchr::memchr2_iter(open, close, &bytes[..bytes.len().min(LONGEST_TAG)]).find(|&at| {
        depth += if bytes[at] == open { 1 } else { -1 };
        depth == 0
    })
}
