//! `report.html`: one page that needs no other file and no network.

mod trials;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, Value, context};
use reprise_experiment::{Manifest, Results};
use serde::Serialize;
use sha2::{Digest, Sha256};

use self::trials::Listing;
use crate::Report;
use crate::figure::Images;
use crate::table::Table;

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

fn table(table: &Table, listing: &mut Listing) -> Value {
    let (body, total) = table
        .rows
        .split_at(table.rows.len() - usize::from(table.has_total));
    let (names, numeric) = (table.flat_headings(), table.numeric());
    let subjects: Vec<_> = table
        .column_headings()
        .map(|heading| heading.subject.as_deref())
        .collect();
    let mut row = |entries: &Vec<crate::table::Entry>| {
        let labels = entries
            .iter()
            .take_while(|entry| entry.behind.listed.is_empty())
            .map(|entry| entry.text.as_str());
        let label = Vec::from_iter(labels.filter(|text| !text.is_empty())).join(", ");
        let cell = |(i, entry): (usize, &crate::table::Entry)| {
            let link = listing.link(
                format!("{}: {} {label}", table.title, names[i]),
                subjects[i],
                &entry.behind,
            );
            context! { text => entry.text, suffix => table.suffix(entry), bold => entry.is_bold, numeric => numeric[i], link }
        };
        Value::from_iter(entries.iter().enumerate().map(cell))
    };
    context! {
        title => table.title, notes => table.notes, headings => table.headings, numeric,
        pivoted => table.is_pivoted(), stem => crate::file_stem(&table.name), more => body.len().saturating_sub(SHOWN),
        body => Value::from_iter(body.iter().take(SHOWN).map(&mut row)), total => Value::from_iter(total.iter().map(row)),
    }
}

pub(crate) fn render(
    manifest: &Manifest,
    results: &Results,
    trials: &reprise_frame::Frame,
    report: &Report,
) -> String {
    let mut listing = Listing::default();
    let headlines = Value::from_iter(report.headlines.iter().map(|headline| {
        let (estimate, format) = (&headline.estimate, headline.format);
        context! {
            text => headline.text, value => format.cell(&estimate.value.into()),
            interval => estimate.interval.map(|ends| format.interval(ends)),
            link => listing.link(headline.text.clone(), None, &estimate.behind),
        }
    }));
    let claims = Value::from_iter(report.scorecard.claims().map(|claim| {
        context! {
            label => claim.label(), source => claim.source, verdict => claim.verdict, remarks => claim.remarks(),
            published => claim.format.cell(&claim.published), measured => claim.shown(&claim.measured),
            ours => claim.ours.value.map(|_| claim.shown(&claim.ours)),
            link => listing.link(claim.label(), None, &claim.measured.behind),
        }
    }));
    let tables = Value::from_iter(report.tables.iter().map(|shown| table(shown, &mut listing)));
    let failures = results.failures();
    let failures = failures
        .iter()
        .take(SHOWN)
        .map(|((reason, status), trials)| {
            context! { reason, status, count => trials.len(), example => trials[0].label() }
        });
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
        headlines, claims, tables,
        figures => report.figures,
        failures => Value::from_iter(failures),
        metrics => Vec::from_iter(results.plan().metrics()),
        facts => manifest.facts(),
        config => format!("{:#}", manifest.config()),
        script => SCRIPT,
        script_hash => BASE64_STANDARD.encode(Sha256::digest(SCRIPT)),
        ..listing.finish(results, trials)
    };
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    // The extension turns on the escaping of every value.
    templates
        .render_named_str("page.html", include_str!("page.html"), values)
        .expect("the template is valid")
}
