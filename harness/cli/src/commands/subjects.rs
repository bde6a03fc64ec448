//! `reprise subjects`.

use std::path::Path;

use reprise_subject::Subject;
use serde_json::{Value, json};

use crate::{Exit, output};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reprise subjects list\n  reprise subjects fetch my-library.toml"
)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Print one JSON document
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the bundled subjects
    List,
    /// Fetch a subject into the cache and verify its checksum, so that it works offline
    Fetch {
        /// A bundled name, or the path of a manifest
        name: String,
    },
    /// Print where a subject's code is, fetching it if need be
    Path {
        /// A bundled name, or the path of a manifest
        name: String,
    },
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let (Action::Fetch { name } | Action::Path { name }) = &args.action else {
        return list(args.json);
    };
    let subject = Subject::load(name, Path::new(""))?;
    let path = subject.path()?;
    if args.json {
        let mut document = describe(&subject);
        document["path"] = serde_json::to_value(path)?;
        document["class_path"] = serde_json::to_value(subject.class_path()?)?;
        output::json(&document)?;
    } else if matches!(args.action, Action::Fetch { .. }) {
        output::print(&format!(
            "{} ({}) is ready in {}",
            subject.name(),
            subject.origin(),
            path.display()
        ))?;
    } else {
        output::print(&path.to_string_lossy())?;
    }
    Ok(Exit::Done)
}

fn list(json: bool) -> anyhow::Result<Exit> {
    let subjects = Subject::bundled_names()
        .into_iter()
        .map(|name| Subject::load(name, Path::new("")));
    let subjects = subjects.collect::<Result<Vec<_>, _>>()?;
    if json {
        output::json(&json!({"subjects": Vec::from_iter(subjects.iter().map(describe))}))?;
        return Ok(Exit::Done);
    }
    let width = subjects
        .iter()
        .map(|subject| subject.name().len())
        .max()
        .unwrap_or(0);
    for subject in subjects {
        let licence = subject.licence().unwrap_or("licence not stated");
        let (name, cases) = (subject.name(), subject.cases().len());
        output::print(&format!("{name:width$}  {}", subject.description()))?;
        output::print(&format!(
            "{:width$}  {}; {licence}; {cases} cases",
            "",
            subject.origin()
        ))?;
    }
    Ok(Exit::Done)
}

fn describe(subject: &Subject) -> Value {
    json!({
        "name": subject.name(),
        "description": subject.description(),
        "licence": subject.licence(),
        "origin": subject.origin(),
        "cases": subject.cases(),
    })
}
