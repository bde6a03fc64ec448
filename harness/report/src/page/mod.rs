//! `report.html`: one page that needs no other file and no network.

mod findings;
mod links;
mod trials;

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use minijinja::{Environment, Value, context};
use reprise_experiment::{Manifest, Results};
use serde::Serialize;
use sha2::{Digest, Sha256};

use self::links::Links;
use self::trials::Trials;
use crate::Report;
use crate::figure::Images;
use crate::measure::Behind;
use crate::source::Data;
use crate::table::{Entry, Table};

/// The page shows this many rows of a table, and reasons of failure. The files hold the rest.
const SHOWN: usize = 500;
/// The only script that the page lets run.
const SCRIPT: &str = include_str!("page.js");

#[derive(Debug, Serialize)]
pub(crate) struct PageFigure {
    pub title: String,
    pub stem: String,
    notes: Vec<String>,
    base64: String,
}

impl PageFigure {
    pub(crate) fn new(title: String, stem: String, notes: Vec<String>, images: &Images) -> Self {
        Self {
            title,
            stem,
            notes,
            base64: BASE64_STANDARD.encode(&images.svg),
        }
    }
}

/// With no `<`, nothing in it can end its element.
fn script_json(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).expect("its keys are text");
    text.replace('<', "\\u003c")
}

fn table(table: &Table, links: &mut Links) -> Value {
    let (body, total) = table
        .rows
        .split_at(table.rows.len() - usize::from(table.has_total));
    let (names, numeric) = (table.flat_headings(), table.numeric());
    let mut row = |entries: &Vec<Entry>| {
        let labels = entries[..table.labels]
            .iter()
            .map(|entry| entry.text.as_str());
        let label = Vec::from_iter(labels.filter(|text| !text.is_empty())).join(", ");
        let cell = |(i, entry): (usize, &Entry)| {
            let of = if label.is_empty() { "" } else { " of " };
            let link = links.add(
                format!("{}{of}{label}: {}", names[i], entry.value),
                &entry.behind,
            );
            context! { text => entry.text, suffix => table.suffix(entry), bold => entry.is_bold, numeric => numeric[i], link }
        };
        Value::from_iter(entries.iter().enumerate().map(cell))
    };
    context! {
        title => table.title, notes => table.notes, headings => table.headings, numeric,
        pivoted => table.is_pivoted(), stem => table.stem, more => body.len().saturating_sub(SHOWN),
        body => Value::from_iter(body.iter().take(SHOWN).map(&mut row)), total => Value::from_iter(total.iter().map(row)),
    }
}

/// The failed trials by their reason, commonest first.
fn failures(results: &Results, links: &mut Links) -> Value {
    let mut reasons = IndexMap::<_, Vec<_>>::new();
    for (row, (_, record)) in results.ended().enumerate() {
        if record.status != reprise_experiment::Status::Ok {
            let reason = record.reason.as_deref().unwrap_or_default();
            reasons
                .entry((reason, record.status))
                .or_default()
                .push(row);
        }
    }
    reasons.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
    let shown = reasons.iter().take(SHOWN).map(|((reason, status), rows)| {
        let behind = Behind {
            failed: rows.as_slice().into(),
            ..Behind::default()
        };
        context! { reason, status, count => rows.len(), link => links.add("Trials that failed alike".to_owned(), &behind) }
    });
    context! { failures => Value::from_iter(shown), more_failures => reasons.len().saturating_sub(SHOWN) }
}

pub(crate) fn render(
    manifest: &Manifest,
    results: &Results,
    data: &Data,
    report: &Report,
) -> String {
    let held = trials::held(data);
    let mut links = Links::new(&held);
    let headlines = Value::from_iter(report.headlines.iter().map(|headline| {
        let (estimate, format) = (&headline.estimate, headline.format);
        context! {
            text => headline.text, value => format.cell(&estimate.value.into()),
            interval => estimate.interval.map(|ends| format.interval(ends)),
            link => links.add(headline.text.clone(), &estimate.behind),
        }
    }));
    let conclusions = Value::from_iter(report.scorecard.findings().map(|finding| {
        let rows = finding.evidence.iter().flat_map(|one| one.rows.iter().map(move |row| (one, row)));
        let evidence = Value::from_iter(rows.map(|(one, row)| {
            context! {
                label => one.label(row), measured => one.format.estimate(&row.estimate), rule => one.rule(),
                bearing => row.bearing, link => links.add(one.label(row), &row.estimate.behind),
            }
        }));
        context! {
            text => finding.text, verdict => finding.verdict, words => finding.verdict.in_words(),
            why => finding.why, note => finding.note, evidence,
        }
    }));
    let claims = Value::from_iter(report.scorecard.claims().map(|claim| {
        context! {
            label => claim.label(), source => claim.source, verdict => claim.verdict, remarks => claim.remarks(),
            published => claim.format.cell(&claim.published), measured => claim.format.estimate(&claim.measured),
            ours => claim.ours.value.map(|_| claim.format.estimate(&claim.ours)),
            link => links.add(claim.label(), &claim.measured.behind),
            our_link => links.add(claim.label(), &claim.ours.behind),
        }
    }));
    let tables = Value::from_iter(report.tables.iter().map(|shown| table(shown, &mut links)));
    let verdicts = report.tables.iter().flat_map(|table| &table.verdicts);
    let verdicts = Value::from_iter(verdicts.map(|verdict| {
        let link = links.add(verdict.headline.clone(), &verdict.behind);
        context! { link, ..Value::from_serialize(verdict) }
    }));
    let failures = failures(results, &mut links);
    let ended = results.ended().enumerate();
    let ended = Vec::from_iter(ended.filter(|(row, _)| held.binary_search(row).is_ok()));
    let records = Vec::from_iter(ended.iter().map(|(row, (_, record))| (*row, *record)));
    let trials = Trials::new(data, &held, ended.iter().map(|(_, (trial, _))| *trial));
    let notices = report
        .errors
        .iter()
        .map(ToString::to_string)
        .chain(report.warnings.clone());
    let values = context! {
        name => results.plan().name(),
        description => report.description,
        counts => results.counts().to_string(),
        effort => results.plan().effort(),
        notices => Value::from_iter(notices),
        pending => crate::notes::pending(data),
        verdicts, headlines, conclusions, claims, tables,
        figures => report.figures,
        held => held.len(),
        not_held => data.frames.trials.height() - held.len(),
        trials => script_json(&trials),
        links => script_json(&links),
        chunks => findings::chunks(data.frames, &records),
        trials_a_chunk => findings::TRIALS_A_CHUNK,
        style => include_str!("page.css"),
        metrics => Vec::from_iter(results.plan().metrics()),
        facts => manifest.facts(),
        config => format!("{:#}", manifest.config()),
        script => SCRIPT,
        script_hash => BASE64_STANDARD.encode(Sha256::digest(SCRIPT)),
        ..failures
    };
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    // The extension turns on the escaping of every value.
    templates
        .render_named_str("page.html", include_str!("page.html"), values)
        .expect("the template is valid")
}
