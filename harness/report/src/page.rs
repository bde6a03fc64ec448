//! `report.html`: one page that needs no other file, no script and no network.

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, Value, context};
use reprise_experiment::{Manifest, Results};
use serde::Serialize;

use crate::Layout;
use crate::figure::Images;
use crate::table::Table;

/// The page shows this many rows of a table, trials with details, and reasons of failure. The
/// files hold the rest.
const SHOWN: usize = 500;

#[derive(Serialize)]
pub(crate) struct PageFigure {
    title: String,
    stem: String,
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

pub(crate) fn render(
    manifest: &Manifest,
    results: &Results,
    layout: &Layout,
    tables: &[Table],
    figures: &[PageFigure],
    notices: Vec<String>,
) -> String {
    let tables = tables.iter().map(|table| {
        let (body, total) = table.rows.split_at(table.rows.len() - usize::from(table.has_total));
        context! {
            title => table.title, notes => table.notes, headings => table.headings,
            numeric => table.numeric(), pivoted => table.is_pivoted(), stem => crate::file_stem(&table.name),
            body => body[..body.len().min(SHOWN)], more => body.len().saturating_sub(SHOWN), total,
        }
    });
    let failures = results.failures();
    let failures = failures
        .iter()
        .take(SHOWN)
        .map(|((reason, status), trials)| {
            context! { reason, status, count => trials.len(), example => trials[0].label() }
        });
    let detailed = || {
        results
            .ended()
            .filter(|(_, record)| !record.outcome.details.is_empty())
    };
    let details = detailed().take(SHOWN).map(|(trial, record)| {
        context! { label => trial.label(), id => trial.id, status => record.status, blocks => record.outcome.details }
    });
    let values = context! {
        name => results.plan().name(),
        description => layout.description,
        counts => results.counts().to_string(),
        notices,
        tables => Value::from_iter(tables),
        figures,
        failures => Value::from_iter(failures),
        details => Value::from_iter(details),
        more_details => detailed().count().saturating_sub(SHOWN),
        metrics => Vec::from_iter(results.plan().metrics()),
        facts => manifest.facts(),
        config => format!("{:#}", manifest.config()),
    };
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    // The extension turns on the escaping of every value.
    templates
        .render_named_str("page.html", include_str!("page.html"), values)
        .expect("the template is valid")
}
