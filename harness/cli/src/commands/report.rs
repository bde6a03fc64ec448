//! `reprise report`.

use std::path::{Path, PathBuf};

use reprise_document::Document;
use reprise_experiment::{Config, Manifest, Results};
use reprise_report::{Layout, Report};

use super::status;
use crate::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  reprise report out/stack --config paper.toml")]
pub struct Args {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Take the tables and figures from this config, not from the one that was run
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the counts and failures as JSON, in place of the tables
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let manifest = Manifest::read(&args.folder)?;
    let document = match &args.config {
        Some(config) => Config::partial(config)?,
        None => Document::from_value("the config that was run", manifest.config().clone()),
    };
    let layout = Layout::read(&document)?;
    layout.check(manifest.plan())?;
    let results = Results::read(manifest.plan(), &args.folder)?;
    write(&args.folder, &manifest, &results, &layout, args.json)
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
        output::message("");
    }
    for warning in report.warnings() {
        output::message(&format!("warning: {warning}"));
    }
    for error in report.errors() {
        output::message(&format!("error: {error}"));
    }
    output::message(&format!(
        "{}; see {}",
        results.counts(),
        folder.join("report.html").display()
    ));
    Ok(if report.errors().is_empty() {
        Exit::Done
    } else {
        Exit::BadInput
    })
}
