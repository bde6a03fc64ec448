//! `reprise status`.

use std::path::{Path, PathBuf};

use reprise_experiment::{Manifest, Results};
use serde_json::{Value, json};

use crate::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  reprise status out/stack")]
pub struct Args {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let manifest = Manifest::read(&args.folder)?;
    let queue = super::cluster::queue(&args.folder);
    let results = Results::read(manifest.plan(), &args.folder)?;
    if args.json {
        let mut document = document(&args.folder, &results);
        document["running"] = (results.is_running() || queue.is_some()).into();
        document["queue"] = json!(queue);
        output::json(&document)?;
    } else {
        let running = if results.is_running() || queue.is_some() {
            " (running)"
        } else {
            ""
        };
        let (name, counts) = (manifest.plan().name(), results.counts());
        output::print(&format!(
            "{name}: {counts}{running}\n{}{}",
            queue.map(|queue| format!("{queue}\n")).unwrap_or_default(),
            failures(&results, 50)
        ))?;
        for warning in results.warnings() {
            output::warning(warning);
        }
    }
    Ok(exit(&results))
}

pub fn exit(results: &Results) -> Exit {
    if results.counts().failed > 0 {
        Exit::Negative
    } else {
        Exit::Done
    }
}

/// The commonest reasons of failure, each with one of its trials.
pub fn failures(results: &Results, shown: usize) -> String {
    let failures = results.failures();
    let mut text = String::new();
    for ((reason, status), trials) in failures.iter().take(shown) {
        let reason = reprise_document::one_line(reason);
        text += &format!(
            "{:>5} {status}: {reason}\n      such as {} ({})\n",
            trials.len(),
            trials[0].id,
            trials[0].label()
        );
    }
    if failures.len() > shown {
        text += &format!(
            "      and {} more reasons, in trials.csv\n",
            failures.len() - shown
        );
    }
    text
}

pub fn document(folder: &Path, results: &Results) -> Value {
    let failures = results.failures();
    let failures = failures.iter().map(|((reason, status), trials)| {
        let ids: Vec<_> = trials.iter().map(|trial| &trial.id).collect();
        json!({"status": status, "reason": reason, "trials": ids})
    });
    let counts = results.counts();
    json!({
        "name": results.plan().name(),
        "folder": folder.to_string_lossy(),
        "running": results.is_running(),
        "total": counts.total,
        "done": counts.done,
        "failed": counts.failed,
        "pending": counts.pending,
        "failures": Vec::from_iter(failures),
        "warnings": results.warnings(),
    })
}

/// Tells of the trials that failed, or that a cluster did not get to.
pub fn tell_of_unfinished(results: &Results) -> Exit {
    let counts = results.counts();
    if counts.failed > 0 {
        output::message(failures(results, 5).trim_end());
        output::message("--retry-failed runs the failed trials again");
    }
    if counts.pending > 0 {
        output::message("the pending trials run with the same command");
        return Exit::Negative;
    }
    exit(results)
}
