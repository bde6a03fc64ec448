//! Results as tables: one of trials, and one for each kind of observation.

use indexmap::IndexMap;
use reprise_frame::{Cell, Column, Frame, FrameBuilder, Kind};
use reprise_trial::Row;

use crate::{Record, Results, Trial};

type Extract = fn(&Trial, &Record) -> Cell;

const FIXED: [(&str, Kind, Extract); 12] = [
    ("trial", Kind::Text, |t, _| t.id.as_str().into()),
    ("variant", Kind::Text, |t, _| {
        t.configuration.variant.as_deref().into()
    }),
    ("technique", Kind::Text, |t, _| {
        t.configuration.technique.as_str().into()
    }),
    ("subject", Kind::Text, |t, _| {
        t.subject.map(|s| s.name.as_str()).into()
    }),
    ("case", Kind::Text, |t, _| t.case.into()),
    ("repetition", Kind::Int, |t, _| {
        Cell::Int(t.repetition.into())
    }),
    ("seed", Kind::Int, |t, _| Cell::Int(t.seed.get() as i64)),
    ("status", Kind::Text, |_, r| {
        r.status.to_string().as_str().into()
    }),
    ("reason", Kind::Text, |_, r| r.reason.as_deref().into()),
    ("seconds", Kind::Float, |_, r| r.seconds.into()),
    ("cpu_seconds", Kind::Float, |_, r| r.cpu_seconds.into()),
    ("peak_bytes", Kind::Int, |_, r| {
        r.peak_bytes.map(|n| Cell::Int(n as i64)).into()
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

fn cells(row: &Row) -> impl Iterator<Item = (&str, Cell)> {
    row.iter()
        .map(|(name, value)| (name.as_str(), value.into()))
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
        let column = |kind, extract: &dyn Fn(&Trial, &Record) -> Cell| {
            Column::with_default_kind(kind, self.ended().map(|(t, r)| extract(t, r)).collect())
        };
        let mut trials = Frame::default();
        for (name, kind, extract) in FIXED {
            trials.insert(name, column(kind, &extract));
        }
        for name in &self.plan.swept {
            trials.insert(
                name,
                column(Kind::Text, &|t, _| t.configuration.swept.get(name).into()),
            );
        }
        let metrics = add_measured(&mut trials, self.metric_rows(), is_reserved);
        trials.insert(
            "reprise_setup_seconds",
            column(Kind::Float, &|_, r| r.setup_seconds.into()),
        );
        let observations = self.observation_frames(&trials);
        Frames {
            trials,
            metrics,
            observations,
        }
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
        for (_, Record { outcome, .. }) in self.ended() {
            let stopped = outcome
                .stopped
                .map(|stopped| ("stopped", stopped.to_string().as_str().into()));
            rows.push(cells(&outcome.metrics).chain(stopped));
        }
        rows
    }

    fn observation_frames(&self, trials: &Frame) -> IndexMap<String, ObservationFrame> {
        let mut tables = IndexMap::<&String, (FrameBuilder, Vec<usize>)>::new();
        for (name, columns) in self.plan.techniques.values().flat_map(|t| &t.observations) {
            let (rows, _) = tables.entry(name).or_default();
            for column in columns {
                rows.declare(column);
            }
        }
        for (trial_row, (_, record)) in self.ended().enumerate() {
            for (name, observed) in &record.outcome.observations {
                let (rows, trial_rows) = tables.entry(name).or_default();
                for row in observed {
                    rows.push(cells(row));
                    trial_rows.push(trial_row);
                }
            }
        }
        let ids = trials.column("trial").map_or(&[][..], Column::cells);
        let finish = |(name, (rows, trial_rows)): (&String, (FrameBuilder, Vec<usize>))| {
            let mut frame = Frame::default();
            let keys = trial_rows.iter().map(|&row| ids[row].clone()).collect();
            frame.insert("trial", Column::with_default_kind(Kind::Text, keys));
            add_measured(&mut frame, rows, |_| false);
            (name.clone(), ObservationFrame { frame, trial_rows })
        };
        tables.into_iter().map(finish).collect()
    }
}
