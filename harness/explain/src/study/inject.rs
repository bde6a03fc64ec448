//! Injects one of the seven patterns into a passing log.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rand::Rng;
use rand::seq::IndexedRandom;

use super::could_pass::could_pass;
use super::params::Among;
use super::score::Truth;
use crate::Pattern;
use crate::error::{Error, Result};
use crate::log::gather::{Parsing, records};
use crate::log::mask::masked;
use crate::log::{Format, Source};

const VERBS: [&str; 6] = [
    "Rotating", "Probing", "Draining", "Renewing", "Mounting", "Auditing",
];
const NOUNS: [&str; 6] = ["ledger", "beacon", "quota", "lease", "manifest", "shard"];

/// An event with all its lines.
#[derive(Clone, Default)]
pub(super) struct Entry {
    pub lines: [u32; 2],
    pub text: String,
    pub message: String,
    pub thread: String,
    /// Its component and message, without numbers.
    pub name: String,
}

pub(super) fn entries(path: &Path, format: Option<&str>) -> Result<Vec<Entry>> {
    let source = Source::open(path)?;
    let (lines, mut entries) = (source.all_lines()?, Vec::new());
    let format = format.map(Format::new).transpose()?;
    let parsing = Parsing {
        format: format.as_ref(),
        ..Parsing::default()
    };
    records(&source, parsing, |record| {
        let text = lines
            .get(record.lines[0] as usize - 1..record.lines[1] as usize)
            .unwrap_or_default()
            .join("\n")
            + "\n";
        entries.push(Entry {
            lines: record.lines,
            text,
            message: record.message.clone(),
            thread: record.thread.clone(),
            name: masked(&format!("{} {}", record.component, record.message)),
        });
        Ok(())
    })?;
    Ok(entries)
}

struct Target {
    entries: Vec<Entry>,
    /// For an event that every log has once, its place in each.
    places: Vec<Option<Vec<usize>>>,
    among: Among,
}

/// The text of `log` with an anomaly, and the truth about it.
pub(super) fn inject(
    pattern: Pattern,
    among: Among,
    log: &Path,
    others: &[PathBuf],
    format: Option<&str>,
    random: &mut impl Rng,
) -> Result<(String, Truth)> {
    let paths = others.iter().map(PathBuf::as_path).chain([log]);
    let logs: Vec<_> = paths
        .map(|path| entries(path, format))
        .collect::<Result<_>>()?;
    let only_places: Vec<_> = logs.iter().map(|log| only_places(log)).collect();
    let entries = logs[others.len()].clone();
    let places = entries
        .iter()
        .map(|entry| {
            only_places
                .iter()
                .map(|places| *places.get(entry.name.as_str())?)
                .collect()
        })
        .collect();
    let target = Target {
        entries,
        places,
        among,
    };
    let attempt = (0..10_000).find_map(|_| target.attempt(pattern, random));
    let (mut entries, shown) = attempt.ok_or_else(|| {
        Error::at(
            log,
            format!("this log has no place for an injected {pattern}"),
        )
    })?;
    let lines_before = |at: usize| {
        entries[..at]
            .iter()
            .map(|entry| entry.text.lines().count() as u32)
            .sum::<u32>()
    };
    let lines = [lines_before(shown.start) + 1, lines_before(shown.end)];
    let text = entries.iter().map(|entry| entry.text.as_str()).collect();
    // Where the loss of events goes unnoticed, their replacement looks just like an insertion.
    if pattern == Pattern::Replacement {
        entries.drain(shown);
    }
    let could_pass = could_pass(&entries, &logs);
    Ok((
        text,
        Truth::Injected {
            pattern,
            lines,
            could_pass,
        },
    ))
}

/// The place of each event that a log has once, and nothing for those that it repeats.
fn only_places(log: &[Entry]) -> HashMap<&str, Option<usize>> {
    let mut places = HashMap::new();
    for (at, entry) in log.iter().enumerate() {
        let place = places.entry(entry.name.as_str());
        place.and_modify(|place| *place = None).or_insert(Some(at));
    }
    places
}

impl Target {
    fn may_touch(&self, mut block: Range<usize>) -> bool {
        block.end <= self.entries.len()
            && (self.among == Among::All || block.all(|at| self.places[at].is_some()))
    }

    /// How many of `others` stand on the same side of all of `block` in every log.
    fn always_apart(&self, block: Range<usize>, others: Range<usize>) -> usize {
        let is_ordered = |a: usize, b: usize| match (&self.places[a.min(b)], &self.places[a.max(b)])
        {
            (Some(earlier), Some(later)) => earlier.iter().zip(later).all(|(a, b)| a < b),
            _ => false,
        };
        others
            .filter(|&other| {
                self.among == Among::All || block.clone().all(|at| is_ordered(at, other))
            })
            .count()
    }

    /// Events with the header of the one at `at`, and messages that no log has.
    fn invented(&self, at: usize, count: usize, random: &mut impl Rng) -> Option<Vec<Entry>> {
        let entry = &self.entries[at];
        let (header, rest) = entry.text.rsplit_once(&entry.message)?;
        let invent = |_| {
            let message = format!("{} the {}", VERBS.choose(random)?, NOUNS.choose(random)?);
            Some(Entry {
                text: format!("{header}{message}{}\n", rest.lines().next()?),
                name: message,
                ..entry.clone()
            })
        };
        (0..count).map(invent).collect()
    }

    /// The changed log and the events that show the change, if the drawn place allows one.
    fn attempt(
        &self,
        pattern: Pattern,
        random: &mut impl Rng,
    ) -> Option<(Vec<Entry>, Range<usize>)> {
        let length = self.entries.len();
        let (at, size, distance) = (
            random.random_range(0..length.max(1)),
            random.random_range(1..=3),
            random.random_range(1..=8),
        );
        let (block, end) = (at..at + size, at + size + distance);
        let is_followed = |from: usize| (from..length).any(|at| self.may_touch(at..at + 1));
        let mut entries = self.entries.clone();
        let shown = match pattern {
            Pattern::Deletion if self.may_touch(block.clone()) && is_followed(block.end) => {
                entries.drain(block);
                at..at + 1
            }
            Pattern::Insertion if at < length => {
                // Half of the insertions repeat events from elsewhere in the log.
                let from = random.random_range(0..length);
                let is_fit = from.abs_diff(at) > 2 * size && self.may_touch(from..from + size);
                let new = if random.random() {
                    is_fit.then(|| self.entries[from..from + size].to_vec())
                } else {
                    self.invented(at, size, random)
                };
                entries.splice(at..at, new?);
                block
            }
            Pattern::Replacement if self.may_touch(block.clone()) => {
                entries.splice(block.clone(), self.invented(at, size, random)?);
                block
            }
            Pattern::EarlyTermination if at >= 2 && is_followed(at) => {
                entries.truncate(at);
                at - 1..at
            }
            // A move passes more events than it takes, or else those would be the ones that moved.
            Pattern::Postponement
                if end <= length
                    && self.may_touch(block.clone())
                    && self.always_apart(block.clone(), block.end..end) > size =>
            {
                entries[at..end].rotate_left(size);
                end - size..end
            }
            Pattern::Anticipation
                if self.may_touch(end - size..end)
                    && self.always_apart(end - size..end, at..end - size) > size =>
            {
                entries[at..end].rotate_right(size);
                block
            }
            Pattern::Swap if self.may_touch(block.clone()) && self.may_touch(end..end + size) => {
                let apart = [
                    self.always_apart(block.clone(), block.end..end),
                    self.always_apart(end..end + size, block.end..end),
                ];
                if apart.contains(&0) {
                    return None;
                }
                block.for_each(|i| entries.swap(i, i + size + distance));
                at..end + size
            }
            _ => return None,
        };
        let is_changed = entries
            .iter()
            .map(|entry| &entry.text)
            .ne(self.entries.iter().map(|entry| &entry.text));
        is_changed.then_some((entries, shown))
    }
}
