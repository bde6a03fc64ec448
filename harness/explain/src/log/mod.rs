//! From files to runs of events.

mod clock;
pub(crate) mod field;
pub(crate) mod gather;
mod header;
mod layout;
pub(crate) mod mask;
mod memo;
pub(crate) mod record;
pub(crate) mod shape;
mod source;
mod structured;
mod wrapper;

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::clock::Clock;
pub(crate) use self::field::Severity;
use self::gather::{Parsing, records};
use self::record::Record;
pub(crate) use self::shape::{Shape, Shapes};
pub(crate) use self::source::Source;
pub(crate) use self::structured::Format;
use crate::error::{Error, Result};

/// How logs are read. A saved model remembers it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Reading {
    /// A regular expression for a line, with groups among `time`, `level`, `thread`, `component`
    /// and `message`.
    pub format: Option<String>,
    /// A regular expression that finds the first line of a run or, with a group, a line's session.
    pub split: Option<String>,
    /// Whether to check how parameter values recur.
    pub values: bool,
}

/// The rules by which a line is taken apart. A saved model holds messages as its rules left them,
/// so a failing log must be read by the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rules {
    /// Wrappers stay on, and every field before a bar is header.
    First,
    #[default]
    Unwrapping,
}

/// A record in 28 bytes. Texts are known by their CRC-32, which saved models rely on; 0 is none.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Event {
    pub line: u32,
    pub more_lines: u16,
    /// A bit for each of the first parameters whose value an earlier event of the run had.
    pub recurring: u16,
    pub shape: u32,
    pub message: u32,
    pub thread: u32,
    /// The first parameter, which may name a request or a job.
    pub key: u32,
    pub clock: Clock,
}

impl Event {
    pub fn last_line(&self) -> u32 {
        self.line.saturating_add(self.more_lines.into())
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Run {
    /// The index of its file.
    pub file: usize,
    pub events: Vec<Event>,
}

pub(crate) struct Reader {
    format: Option<Format>,
    split: Option<Regex>,
    values: bool,
    rules: Rules,
}

fn hash(text: &str) -> u32 {
    // A new hasher would ask what the processor can do, three times an event.
    static HASHER: LazyLock<crc32fast::Hasher> = LazyLock::new(crc32fast::Hasher::new);
    let mut hasher = HASHER.clone();
    hasher.update(text.as_bytes());
    hasher.finalize()
}

/// The value that starts `text`, such as a whole address or UUID.
fn value(text: &str) -> &str {
    let length = text
        .bytes()
        .take_while(|b| b.is_ascii_alphanumeric() || matches!(b, b'-' | b'_' | b'.' | b':'))
        .count();
    text[..length].trim_end_matches(['.', ':'])
}

/// The values of a message. One may have several masked parts.
fn parameters<'a>(message: &'a str, masked: &'a [Range<u16>]) -> impl Iterator<Item = &'a str> {
    let mut end = 0;
    masked.iter().filter_map(move |part| {
        let start = usize::from(part.start);
        (start >= end).then(|| {
            let value = value(&message[start..]);
            end = start + value.len();
            value
        })
    })
}

pub(crate) fn split_pattern(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).map_err(|error| {
        Error(format!(
            "the pattern to split at is not a regular expression: {error}"
        ))
    })
}

impl Reader {
    pub fn new(reading: &Reading, rules: Rules) -> Result<Self> {
        Ok(Self {
            format: reading.format.as_deref().map(Format::new).transpose()?,
            split: reading.split.as_deref().map(split_pattern).transpose()?,
            values: reading.values,
            rules,
        })
    }

    /// The runs of one file; none if it is empty.
    pub fn read(
        &self,
        source: &Source,
        file: usize,
        shapes: &mut Shapes,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Run>> {
        let (mut events, mut marks, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
        let mut masked = Vec::new();
        let by_name = self
            .split
            .as_ref()
            .is_some_and(|split| split.capture_names().flatten().count() > 0);
        let parsing = Parsing {
            format: self.format.as_ref(),
            rules: self.rules,
            keeps_text: self.split.is_some(),
        };
        warnings.extend(records(source, parsing, |record| {
            let mark = self.mark(record);
            if let Some(mark) = mark {
                marks.push((events.len(), mark));
                if !by_name {
                    seen.clear();
                }
            }
            let session = mark.filter(|_| by_name);
            let shape = shapes.of(record, &mut masked)?;
            let mut parameters = parameters(shape::head(&record.message), &masked)
                .map(hash)
                .peekable();
            let key = parameters.peek().copied().unwrap_or(0);
            let values: Vec<_> = parameters
                .take_while(|_| self.values)
                .map(|value| (session, value))
                .collect();
            let bits = values.iter().take(16).enumerate();
            let recurring = bits
                .map(|(i, value)| u16::from(seen.contains(value)) << i)
                .sum();
            seen.extend(values);
            events.push(Event {
                line: record.lines[0],
                more_lines: (record.lines[1] - record.lines[0])
                    .try_into()
                    .unwrap_or(u16::MAX),
                recurring,
                shape,
                message: hash(&record.message),
                thread: hash(&record.thread),
                key,
                clock: Clock::read(&record.time),
            });
            Ok(())
        })?);
        events.shrink_to_fit();
        let has_group = self
            .split
            .as_ref()
            .is_some_and(|split| split.captures_len() > 1);
        let runs = if events.is_empty() {
            Vec::new()
        } else if marks.is_empty() {
            if self.split.is_some() {
                warnings.push(format!(
                    "{}: no line matches the pattern to split at, so it is one run",
                    source.path.display()
                ));
            }
            vec![events]
        } else if by_name || has_group && marks.len() * 2 > events.len() {
            sessions(&events, &marks)
        } else {
            cut(events, &marks)
        };
        Ok(runs
            .into_iter()
            .map(|events| Run { file, events })
            .collect())
    }

    /// The session key of a record that the pattern to split at matches.
    fn mark(&self, record: &Record) -> Option<u32> {
        let found = self.split.as_ref()?.captures(&record.text)?;
        let group = found.iter().skip(1).flatten().next();
        Some(group.map_or(0, |group| hash(group.as_str())))
    }
}

/// A run for each key. Events without one belong to none.
fn sessions(events: &[Event], marks: &[(usize, u32)]) -> Vec<Vec<Event>> {
    let (mut runs, mut index) = (Vec::<Vec<Event>>::new(), HashMap::default());
    for &(at, key) in marks {
        let run = *index.entry(key).or_insert(runs.len());
        if run == runs.len() {
            runs.push(Vec::new());
        }
        runs[run].push(events[at]);
    }
    runs
}

/// A run from each mark to the next. What precedes the first is the end of a run at best.
fn cut(mut events: Vec<Event>, marks: &[(usize, u32)]) -> Vec<Vec<Event>> {
    let last_first = marks.iter().rev().map(|&(at, _)| {
        let run = events.split_off(at);
        events.shrink_to_fit();
        run
    });
    let mut runs: Vec<_> = last_first.collect();
    runs.reverse();
    runs
}
