//! A record as it is kept in memory, where a million of them must fit.

use std::sync::Arc;

use foldhash::HashSet;
use reprise_frame::Cell;
use reprise_trial::{Block, Outcome, Row, Stopped};

use crate::{Record, Status};

/// Text up to this length is shared between the records that repeat it.
const SHARED_BYTES: usize = 100;

/// Named values.
pub(crate) type Cells = Box<[(Arc<str>, Cell)]>;

/// How a trial ended, and what it found.
#[derive(Debug, Clone)]
pub struct Ended {
    /// How it ended.
    pub status: Status,
    /// Why it is not `ok`.
    pub reason: Option<Box<str>>,
    /// What it found, for a person.
    pub details: Box<[Block]>,
    /// Doubts about it.
    pub warnings: Box<[Arc<str>]>,
    pub(crate) seconds: f64,
    pub(crate) setup_seconds: f64,
    pub(crate) cpu_seconds: Option<f64>,
    pub(crate) peak_bytes: Option<u64>,
    pub(crate) stopped: Option<Stopped>,
    pub(crate) metrics: Cells,
    pub(crate) observations: Box<[(Arc<str>, Vec<Cells>)]>,
}

/// The names and short texts met so far.
#[derive(Debug, Default)]
pub(crate) struct Words(HashSet<Arc<str>>);

impl Words {
    pub(crate) fn compact(&mut self, record: Record) -> Ended {
        let Outcome {
            metrics,
            observations,
            details,
            warnings,
            stopped,
            ..
        } = record.outcome;
        let table = |(name, rows): (&String, &Vec<Row>)| {
            (
                self.share(name),
                rows.iter().map(|row| self.cells(row)).collect(),
            )
        };
        Ended {
            observations: observations.iter().map(table).collect(),
            metrics: self.cells(&metrics),
            warnings: warnings.iter().map(|warning| self.share(warning)).collect(),
            status: record.status,
            reason: record.reason.map(Into::into),
            details: details.into(),
            seconds: record.seconds,
            setup_seconds: record.setup_seconds,
            cpu_seconds: record.cpu_seconds,
            peak_bytes: record.peak_bytes,
            stopped,
        }
    }

    fn cells(&mut self, row: &Row) -> Cells {
        let cell = |(name, value): (&String, &serde_json::Value)| match value.as_str() {
            Some(text) if text.len() <= SHARED_BYTES => {
                (self.share(name), Cell::Text(self.share(text)))
            }
            _ => (self.share(name), value.into()),
        };
        row.iter().map(cell).collect()
    }

    fn share(&mut self, text: &str) -> Arc<str> {
        self.0.get(text).cloned().unwrap_or_else(|| {
            let shared = Arc::<str>::from(text);
            self.0.insert(shared.clone());
            shared
        })
    }
}
