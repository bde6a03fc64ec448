//! `reprise report`.

use std::path::{Path, PathBuf};

use reprise_document::Document;
use reprise_experiment::{Config, Manifest, Results};
use reprise_report::{Layout, Report};

use super::{cluster, status};
use crate::{Exit, output};

const STORED: &str = "the config that was run";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  reprise report out/stack --config paper.toml")]
pub struct Args {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Take the style, tables and figures that this config has, in place of those that were run
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the counts and failures as JSON, in place of the tables
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let manifest = Manifest::read(&args.folder)?;
    let stored = stored_config(&manifest);
    let document = match &args.config {
        Some(config) => over(Config::partial(config)?, &stored)?,
        None => stored,
    };
    let layout = Layout::read(&document)?;
    layout.check(manifest.plan())?;
    if let Some(queue) = cluster::queue(&args.folder) {
        output::warning(format!("not all trials have ended; {queue}"));
    }
    let results = Results::read(manifest.plan(), &args.folder)?;
    write(&args.folder, &manifest, &results, &layout, args.json)
}

pub fn stored_config(manifest: &Manifest) -> Document {
    Document::from_value(STORED, manifest.config().clone())
}

/// What a restyling config leaves out comes from the one that was run. Tables and figures count as one.
fn over(mut document: Document, stored: &Document) -> anyhow::Result<Document> {
    let is_shown = |key: &str| key == "table" || key == "figure";
    let has_own = reprise_report::KEYS
        .iter()
        .any(|key| is_shown(key) && document.value(&[key]).is_some());
    for key in reprise_report::KEYS
        .into_iter()
        .filter(|key| !(has_own && is_shown(key)))
    {
        if let (None, Some(value)) = (document.value(&[key]), stored.value(&[key])) {
            document.set(&[key], value.clone(), STORED)?;
        }
    }
    Ok(document)
}

/// Writes the report, prints its tables, and says where it is.
pub fn write(
    folder: &Path,
    manifest: &Manifest,
    results: &Results,
    layout: &Layout,
    json: bool,
) -> anyhow::Result<Exit> {
    let report = Report::write(folder, manifest, results, layout)?;
    if json {
        output::json(&status::document(folder, results))?;
    } else {
        output::print(&report.tables_as_text())?;
        if !report.scorecard().is_empty() {
            output::print(&format!("\n{}", report.scorecard().summary()))?;
        }
        output::message("");
    }
    Ok(notices(folder, results, &report))
}

/// Tells of a report's warnings and errors, and where it is.
pub fn notices(folder: &Path, results: &Results, report: &Report) -> Exit {
    for warning in report.warnings() {
        output::warning(warning);
    }
    for error in report.errors() {
        output::message(&format!("error: {error}"));
    }
    output::message(&format!(
        "{}; see {}",
        results.counts(),
        folder.join("report.html").display()
    ));
    if report.errors().is_empty() {
        Exit::Done
    } else {
        Exit::BadInput
    }
}
