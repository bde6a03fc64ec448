//! The wrappers in JSON: Docker's `json-file`, and `journalctl -o json`.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;

use super::Wrapped;
use super::syslog::level;
use crate::log::source::plain;

/// Docker cuts a line into pieces of this size.
const DOCKER_PIECE: usize = 16 << 10;

// These spare all other JSON from being parsed twice.
static DOCKER_KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new("\"stream\""));
static JOURNAL_KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new("\"__REALTIME_TIMESTAMP\""));

pub(super) fn docker(line: &str) -> Option<Wrapped<'_>> {
    #[derive(Deserialize)]
    struct Entry<'a> {
        log: String,
        stream: &'a str,
        time: &'a str,
    }
    DOCKER_KEY.find(line.as_bytes())?;
    let entry: Entry = serde_json::from_str(line).ok()?;
    matches!(entry.stream, "stdout" | "stderr").then(|| Wrapped {
        time: entry.time,
        is_partial: entry.log.len() >= DOCKER_PIECE && !entry.log.ends_with('\n'),
        text: plain(entry.log.into()),
        ..Wrapped::default()
    })
}

/// A field of the journal.
#[derive(Deserialize)]
#[serde(untagged)]
enum Field<'a> {
    Plain(&'a str),
    Escaped(String),
    /// Of a text with control characters, such as colours.
    Bytes(Vec<u8>),
    Repeated(Vec<Field<'a>>),
}

impl<'a> Field<'a> {
    fn text(self) -> Cow<'a, str> {
        match self {
            Self::Plain(text) => text.into(),
            Self::Escaped(text) => text.into(),
            Self::Bytes(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
            Self::Repeated(all) => all.into_iter().next().map(Self::text).unwrap_or_default(),
        }
    }

    fn name(self) -> Option<&'a str> {
        match self.text() {
            Cow::Borrowed(name) => Some(name),
            Cow::Owned(_) => None,
        }
    }
}

pub(super) fn journal(line: &str) -> Option<Wrapped<'_>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "UPPERCASE")]
    struct Entry<'a> {
        #[serde(rename = "__REALTIME_TIMESTAMP")]
        time: &'a str,
        message: Option<Field<'a>>,
        priority: Option<Field<'a>>,
        syslog_identifier: Option<Field<'a>>,
        #[serde(rename = "_COMM")]
        command: Option<Field<'a>>,
        #[serde(rename = "_PID")]
        process: Option<Field<'a>>,
    }
    JOURNAL_KEY.find(line.as_bytes())?;
    let entry: Entry = serde_json::from_str(line).ok()?;
    let program = entry.syslog_identifier.or(entry.command);
    let [priority, program, process] =
        [entry.priority, program, entry.process].map(|field| field.and_then(Field::name));
    Some(Wrapped {
        time: entry.time,
        level: priority.and_then(level).unwrap_or_default(),
        process: process.unwrap_or_default(),
        program: program.unwrap_or_default(),
        text: plain(entry.message.map(Field::text).unwrap_or_default()),
        ..Wrapped::default()
    })
}
