//! The scorecard as tables for scripts, unrounded.

use std::io::{self, Write};

use reprise_frame::{Cell, FrameBuilder};

use super::{Scorecard, Section};
use crate::claim::Claim;
use crate::finding::{Evidence, Finding, Reading};

type Extract = fn(&Section, &Claim) -> Cell;

/// The first four are those that scripts know by position.
const COLUMNS: [(&str, Extract); 22] = [
    ("claim", |_, c| c.id.as_str().into()),
    ("published", |_, c| c.published.to_string().as_str().into()),
    ("measured", |_, c| c.measured.value.into()),
    ("verdict", |_, c| c.verdict.to_string().as_str().into()),
    ("paper", |s, _| s.paper.as_str().into()),
    ("source", |_, c| c.source.as_str().into()),
    ("text", |_, c| c.label().as_str().into()),
    ("low", |_, c| c.measured.interval.map(|[low, _]| low).into()),
    ("high", |_, c| {
        c.measured.interval.map(|[_, high]| high).into()
    }),
    ("rule", |_, c| c.rule.as_str().into()),
    ("basis", |_, c| {
        c.basis.map(|basis| basis.to_string()).as_deref().into()
    }),
    ("differences", |_, c| c.differences.as_str().into()),
    ("reason", |_, c| c.reason.as_str().into()),
    ("ours", |_, c| c.ours.value.into()),
    ("ours_low", |_, c| {
        c.ours.interval.map(|[low, _]| low).into()
    }),
    ("ours_high", |_, c| {
        c.ours.interval.map(|[_, high]| high).into()
    }),
    ("gain", |_, c| c.gain().into()),
    ("trials", |_, c| {
        Cell::Int(c.measured.behind.used.len() as i64)
    }),
    ("failed", |_, c| {
        Cell::Int(c.measured.behind.failed.len() as i64)
    }),
    ("experiment", |s, _| s.experiment.as_str().into()),
    ("effort", |s, _| s.effort.as_str().into()),
    ("finding", |_, c| c.finding.as_deref().into()),
];

impl Scorecard {
    /// The names of the files that [`Self::write_csv`] can write.
    pub const FILES: [&str; 3] = ["findings.csv", "evidence.csv", "claims.csv"];

    /// Writes one of [`Self::FILES`].
    pub fn write_csv(&self, file: &str, to: impl Write) -> io::Result<()> {
        let findings = self.ordered().into_iter();
        match file {
            "findings.csv" => write(FINDING, findings.map(|(s, f)| finding(s, f)), to),
            "evidence.csv" => {
                let all = findings.flat_map(|(s, f)| f.evidence.iter().map(move |e| (s, f, e)));
                let rows =
                    all.flat_map(|(s, f, e)| e.rows.iter().map(move |row| evidence(s, f, e, row)));
                write(EVIDENCE, rows, to)
            }
            _ => {
                let claims = self
                    .0
                    .iter()
                    .flat_map(|s| s.claims.iter().map(move |c| (s, c)));
                let rows = claims.map(|(s, c)| COLUMNS.map(|(_, extract)| extract(s, c)));
                write(COLUMNS.map(|(name, _)| name), rows, to)
            }
        }
    }
}

const FINDING: [&str; 9] = [
    "paper",
    "finding",
    "verdict",
    "why",
    "name",
    "source",
    "note",
    "experiment",
    "effort",
];

fn finding(section: &Section, finding: &Finding) -> [Cell; 9] {
    let Finding {
        name,
        text,
        source,
        why,
        note,
        ..
    } = finding;
    let verdict = &finding.verdict.to_string();
    [
        &section.paper,
        text,
        verdict,
        why,
        name,
        source,
        note,
        &section.experiment,
        &section.effort,
    ]
    .map(|text| text.as_str().into())
}

const EVIDENCE: [&str; 12] = [
    "paper",
    "name",
    "evidence",
    "group",
    "measured",
    "low",
    "high",
    "side",
    "bound",
    "published",
    "bearing",
    "trials",
];

fn evidence(
    section: &Section,
    finding: &Finding,
    evidence: &Evidence,
    row: &Reading,
) -> [Cell; 12] {
    let estimate = &row.estimate;
    [
        section.paper.as_str().into(),
        finding.name.as_str().into(),
        evidence.label(row).as_str().into(),
        row.keys.as_str().into(),
        estimate.value.into(),
        estimate.interval.map(|[low, _]| low).into(),
        estimate.interval.map(|[_, high]| high).into(),
        if evidence.is_above { "above" } else { "below" }.into(),
        Cell::Float(evidence.bound),
        evidence.published.into(),
        row.bearing.to_string().as_str().into(),
        Cell::Int(estimate.behind.used.len() as i64),
    ]
}

fn write<const N: usize>(
    names: [&'static str; N],
    rows: impl Iterator<Item = [Cell; N]>,
    to: impl Write,
) -> io::Result<()> {
    let mut frame = FrameBuilder::default();
    names.iter().for_each(|name| _ = frame.declare(name));
    rows.for_each(|row| frame.push(names.into_iter().zip(row)));
    frame.finish().write_csv(to)
}
