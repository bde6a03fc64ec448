//! `reprise doctor`.

use std::collections::HashMap;
use std::process::Command;
use std::time::Duration;

use reprise_trial::Need;
use serde_json::json;

use crate::{Exit, output, techniques};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reprise doctor\n  reprise doctor equiv")]
pub struct Args {
    /// Check only this technique, and exit with status 2 if it cannot work
    technique: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

/// What the harness itself may need. Slurm's commands are not started, as they would look for a cluster.
const HARNESS: &[Need] = &[
    Need::MAVEN.only_for("fetching Java subjects"),
    Need::new("pip", &["python3", "-m", "pip", "--version"], "python3-pip")
        .only_for("fetching Python subjects"),
    Need::new("apt", &["apt-get", "--version"], "apt").only_for("fetching Debian's sources"),
    Need::new("git", &["git", "--version"], "git").only_for("fetching commits"),
    Need::new("tar", &["tar", "--version"], "tar xz-utils")
        .only_for("unpacking subjects, and bundles"),
    Need::new(
        "Slurm",
        &["/bin/sh", "-c", "command -v sbatch"],
        "slurm-client",
    )
    .only_for("--executor slurm"),
];

fn is_met(need: &Need) -> bool {
    let output = reprise_process::run(
        Command::new(need.probe[0]).args(&need.probe[1..]),
        Some(Duration::from_secs(60)),
    );
    output.is_ok_and(|output| output.success())
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let all = techniques::all();
    let parts: Vec<_> = match &args.technique {
        Some(name) => vec![(name.as_str(), techniques::find(&all, name)?.needs())],
        None => all
            .iter()
            .map(|technique| (technique.name(), technique.needs()))
            .chain([("harness", HARNESS)])
            .collect(),
    };
    let mut probed = HashMap::new();
    let (mut text, mut documents, mut all_work) = (String::new(), Vec::new(), true);
    for (name, needs) in parts {
        let lacking: Vec<_> = needs
            .iter()
            .filter(|need| !*probed.entry(need.probe).or_insert_with(|| is_met(need)))
            .collect();
        let works = lacking.iter().all(|need| need.only_for.is_some());
        all_work &= works;
        let state = match (works, lacking.len()) {
            (true, 0) => "ready",
            (true, _) => "works, but lacks:",
            (false, _) => "cannot work; it lacks:",
        };
        text += &format!("{name:<9} {state}\n");
        for need in &lacking {
            let purpose = need
                .only_for
                .map(|purpose| format!(", for {purpose}"))
                .unwrap_or_default();
            text += &format!(
                "{:9}   {}{purpose}; on Debian: apt-get install {}\n",
                "", need.name, need.packages
            );
        }
        let lacks = lacking.iter().map(
            |need| json!({"name": need.name, "only_for": need.only_for, "packages": need.packages}),
        );
        documents.push(json!({"name": name, "works": works, "lacks": Vec::from_iter(lacks)}));
    }
    let cache = reprise_subject::cache_dir()?;
    let fault = std::fs::create_dir_all(&cache)
        .and_then(|()| tempfile::tempfile_in(&cache))
        .err();
    if args.json {
        output::json(
            &json!({"techniques": documents, "cache": cache.to_string_lossy(), "cache_is_writable": fault.is_none()}),
        )?;
    } else {
        let fault = fault.map(|fault| {
            format!(" cannot be written ({fault}); set REPRISE_CACHE to another folder")
        });
        output::print(&format!(
            "{text}{:<9} {}{}",
            "cache",
            cache.display(),
            fault.unwrap_or_default()
        ))?;
    }
    Ok(if all_work || args.technique.is_none() {
        Exit::Done
    } else {
        Exit::BadInput
    })
}
