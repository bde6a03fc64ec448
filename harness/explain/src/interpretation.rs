//! The answer: interpretations in lines and words.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::log::Source;

/// The ways in which a run can differ from what is expected.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Pattern {
    /// Expected events did not occur.
    Deletion,
    /// Events occurred that were not expected.
    Insertion,
    /// Events occurred in the place of others.
    Replacement,
    /// The run ended too soon.
    EarlyTermination,
    /// Events occurred too early.
    Anticipation,
    /// Events occurred too late.
    Postponement,
    /// Events occurred in each other's place.
    Swap,
    /// An event occurred in its place, but after a far longer pause than in any passing run.
    Delay,
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One way to read an anomaly. Events are named by their messages, with `<*>` for parameters.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Interpretation {
    /// From 0 to 1.
    pub score: f64,
    /// Its pattern.
    #[serde(rename = "type")]
    pub pattern: Pattern,
    /// The first and last line in the failing log: for a deletion, the line after the gap; for a
    /// move, where the moved events stand; for an early termination, the last line; for a delay, the
    /// line that came late.
    pub lines: [u32; 2],
    /// The component of its first event, or `ANY`.
    pub component: String,
    /// The events that are missing from their place, moved ones included.
    pub deleted: Vec<String>,
    /// The events that stand where they were not expected, moved ones included.
    pub inserted: Vec<String>,
    /// The events that were expected; of a swap, those that now stand later.
    pub replaced: Vec<String>,
    /// The events that stand in their place.
    pub replacing: Vec<String>,
    /// All of this in plain words.
    pub sentence: String,
    /// Interpretations of the same anomaly have the same number. They count from 1, best first.
    pub anomaly: usize,
    /// The anomaly that this one seems to follow from.
    pub effect_of: Option<usize>,
    /// How many more times the same thing happens.
    pub repeats: usize,
    /// The matching lines of a passing log.
    pub passing: Option<PassingLines>,
    /// The expected events beside the observed ones, with a few around them.
    pub alignment: Vec<Aligned>,
}

/// A place in a passing log.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PassingLines {
    /// The log, as it was named.
    pub file: String,
    /// The first and last line.
    pub lines: [u32; 2],
    #[serde(skip)]
    pub(crate) source: Option<Source>,
}

/// A row of an alignment. One with neither event stands for rows that are left out.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Aligned {
    /// What a passing run has here.
    pub expected: Option<String>,
    /// What the failing run has here.
    pub observed: Option<String>,
    /// The line of the observed event.
    pub line: Option<u32>,
    /// Whether the two differ, if only in their values.
    pub differs: bool,
}

/// What went differently in a failing log.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Best first.
    pub interpretations: Vec<Interpretation>,
    /// The number of weaker interpretations that are left out.
    pub omitted: usize,
    /// The number of passing runs; 0 for a specification.
    pub passing_runs: usize,
    /// Doubts about the input and the result.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) failing: Source,
}

impl Explanation {
    /// The failing log, as it was named.
    pub fn failing(&self) -> &Path {
        &self.failing.path
    }

    /// The first line of each of the best `count` interpretations, as the failing log has it.
    pub fn quotes(&self, count: usize) -> Result<Vec<String>, crate::Error> {
        let wanted: Vec<_> = self
            .interpretations
            .iter()
            .take(count)
            .map(|found| found.lines[0])
            .collect();
        let ranges: Vec<_> = wanted.iter().map(|&line| [line, line]).collect();
        let lines = self.failing.excerpt(&ranges)?;
        Ok(wanted
            .iter()
            .map(|line| lines.get(line).cloned().unwrap_or_default())
            .collect())
    }
}
