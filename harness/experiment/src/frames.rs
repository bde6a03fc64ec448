//! Results as tables: one of trials, and one for each kind of observation.

use foldhash::HashMap;
use indexmap::IndexMap;
use reprise_frame::{Cell, Column, Frame, FrameBuilder, Kind};
use serde_json::Value;

use crate::ended::Cells;
use crate::{Ended, Results, Trial};

type Extract = for<'a> fn(&'a Trial, &'a Ended) -> Part<'a>;

/// A cell, or text that many rows repeat and share.
enum Part<'a> {
    Cell(Cell),
    Repeated(Option<&'a str>),
}

const FIXED: [(&str, Kind, Extract); 12] = [
    ("trial", Kind::Text, |t, _| Part::Cell(t.id.as_str().into())),
    ("variant", Kind::Text, |t, _| {
        Part::Repeated(t.configuration.variant.as_deref())
    }),
    ("technique", Kind::Text, |t, _| {
        Part::Repeated(Some(&t.configuration.technique))
    }),
    ("subject", Kind::Text, |t, _| {
        Part::Repeated(t.subject.map(|s| s.name.as_str()))
    }),
    ("case", Kind::Text, |t, _| Part::Repeated(t.case)),
    ("repetition", Kind::Int, |t, _| {
        Part::Cell(Cell::Int(t.repetition.into()))
    }),
    ("seed", Kind::Int, |t, _| {
        Part::Cell(Cell::Int(t.seed.get() as i64))
    }),
    ("status", Kind::Text, |_, r| {
        Part::Repeated(Some(r.status.name()))
    }),
    ("reason", Kind::Text, |_, r| {
        Part::Repeated(r.reason.as_deref())
    }),
    ("seconds", Kind::Float, |_, r| Part::Cell(r.seconds.into())),
    ("cpu_seconds", Kind::Float, |_, r| {
        Part::Cell(r.cpu_seconds.into())
    }),
    ("peak_bytes", Kind::Int, |_, r| {
        Part::Cell(r.peak_bytes.map(|n| Cell::Int(n as i64)).into())
    }),
];

/// Whether a column name belongs to the harness, now or in a later release.
pub(crate) fn is_reserved(name: &str) -> bool {
    name.starts_with("reprise_") || FIXED.iter().any(|(fixed, ..)| *fixed == name)
}

/// The tables of an experiment.
#[derive(Debug)]
#[non_exhaustive]
pub struct Frames {
    /// A row for each trial that has ended.
    pub trials: Frame,
    /// The columns of `trials` that hold metrics.
    pub metrics: Vec<String>,
    /// The tables of observations, by name.
    pub observations: IndexMap<String, ObservationFrame>,
}

/// Many rows a trial.
#[derive(Debug)]
#[non_exhaustive]
pub struct ObservationFrame {
    /// The rows, keyed by `trial`.
    pub frame: Frame,
    /// For each row, its row in [`Frames::trials`].
    pub trial_rows: Vec<usize>,
}

fn cells(row: &Cells) -> impl Iterator<Item = (&str, Cell)> {
    row.iter().map(|(name, cell)| (&**name, cell.clone()))
}

/// Adds measured columns. A name that is `reserved` or taken gets the prefix `metric_`.
fn add_measured(frame: &mut Frame, rows: FrameBuilder, reserved: fn(&str) -> bool) -> Vec<String> {
    let (own_names, columns): (Vec<_>, Vec<_>) = rows.into_columns().unzip();
    let add = |(own, column): (&String, Column)| {
        let mut name = own.clone();
        while reserved(&name)
            || frame.column(&name).is_some()
            || (name != *own && own_names.contains(&name))
        {
            name.insert_str(0, "metric_");
        }
        frame.insert(&name, column);
        name
    };
    own_names.iter().zip(columns).map(add).collect()
}

impl Results<'_> {
    /// The tables. Declared columns are there even when no trial has ended.
    pub fn frames(&self) -> Frames {
        let mut trials = Frame::default();
        for (name, kind, extract) in FIXED {
            trials.insert(name, self.column(kind, extract));
        }
        for name in &self.plan.swept {
            trials.insert(
                name,
                self.column(Kind::Text, |t, _| match t.configuration.swept.get(name) {
                    Some(Value::String(text)) => Part::Repeated(Some(text)),
                    value => Part::Cell(value.into()),
                }),
            );
        }
        let metrics = add_measured(&mut trials, self.metric_rows(), is_reserved);
        trials.insert(
            "reprise_setup_seconds",
            self.column(Kind::Float, |_, r| Part::Cell(r.setup_seconds.into())),
        );
        let observations = self.observation_frames(&trials);
        Frames {
            trials,
            metrics,
            observations,
        }
    }

    fn column(
        &self,
        kind: Kind,
        extract: impl for<'a> Fn(&'a Trial, &'a Ended) -> Part<'a>,
    ) -> Column {
        let mut texts = HashMap::<_, Cell>::default();
        let mut cells = Vec::with_capacity(self.trials.len());
        cells.extend(
            self.ended()
                .map(|(trial, record)| match extract(trial, record) {
                    Part::Cell(cell) => cell,
                    Part::Repeated(text) => {
                        texts.entry(text).or_insert_with(|| text.into()).clone()
                    }
                }),
        );
        Column::with_default_kind(kind, cells)
    }

    fn metric_rows(&self) -> FrameBuilder {
        let mut rows = FrameBuilder::default();
        for metric in self.plan.metrics() {
            rows.declare(&metric.name);
        }
        if self
            .plan
            .techniques
            .values()
            .any(|technique| !technique.external)
        {
            rows.declare("stopped");
        }
        for (_, outcome) in self.ended() {
            let stopped = outcome
                .stopped
                .map(|stopped| ("stopped", stopped.to_string().as_str().into()));
            rows.push(cells(&outcome.metrics).chain(stopped));
        }
        rows
    }

    fn observation_frames(&self, trials: &Frame) -> IndexMap<String, ObservationFrame> {
        let mut tables = IndexMap::<&str, (FrameBuilder, Vec<usize>)>::new();
        for (name, columns) in self.plan.techniques.values().flat_map(|t| &t.observations) {
            let (rows, _) = tables.entry(name).or_default();
            for column in columns {
                rows.declare(column);
            }
        }
        for (trial_row, (_, record)) in self.ended().enumerate() {
            for (name, observed) in &record.observations {
                let (rows, trial_rows) = tables.entry(name).or_default();
                for row in observed {
                    rows.push(cells(row));
                    trial_rows.push(trial_row);
                }
            }
        }
        let ids = trials.column("trial").map_or(&[][..], Column::cells);
        let finish = |(name, (rows, trial_rows)): (&str, (FrameBuilder, Vec<usize>))| {
            let mut frame = Frame::default();
            let keys = trial_rows.iter().map(|&row| ids[row].clone()).collect();
            frame.insert("trial", Column::with_default_kind(Kind::Text, keys));
            add_measured(&mut frame, rows, |_| false);
            (name.to_owned(), ObservationFrame { frame, trial_rows })
        };
        tables.into_iter().map(finish).collect()
    }
}
