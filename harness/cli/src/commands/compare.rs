//! `reprise compare`.

use std::path::PathBuf;

use reprise_experiment::{Manifest, Results};
use reprise_report::Changes;

use crate::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  reprise compare out/before out/after")]
pub struct Args {
    /// The results folder of the earlier run
    before: PathBuf,
    /// That of the later one
    after: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let (before, after) = (Manifest::read(&args.before)?, Manifest::read(&args.after)?);
    let results = [
        Results::read(before.plan(), &args.before)?,
        Results::read(after.plan(), &args.after)?,
    ];
    let changes = Changes::between([&before, &after], results.each_ref());
    if args.json {
        output::json(&changes)?;
    } else {
        output::print(&changes.text())?;
    }
    Ok(Exit::Done)
}
