//! `reprise reproduce`.

use std::fs;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use reprise_experiment::{Config, Plan, Run, write_atomically};
use reprise_report::{Layout, Report, Scorecard, file_stem};

use super::{report, status};
use crate::{Exit, execution, output, techniques};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reprise reproduce --scale quick\n  reprise reproduce covrel --data ~/data"
)]
pub struct Args {
    /// Config files, or bundled names [default: each bundled config that names a paper]
    configs: Vec<PathBuf>,
    /// quick, standard, full or paper
    #[arg(long, value_name = "NAME", default_value = "standard")]
    scale: String,
    /// A folder with the data that Reprise may not bundle, in place of fetching it
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Each experiment has a results folder in this one; using it again resumes
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// Where the scorecard goes, with each experiment's tables and figures [default: OUT/scorecard]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// How many cores to use [default: all]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Also run the trials that failed or timed out
    #[arg(long)]
    retry_failed: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    if let Some(data) = &args.data {
        ensure!(data.is_dir(), "--data: {} is not a folder", data.display());
    }
    let mut references = args.configs.clone();
    if references.is_empty() {
        let mut papers = Vec::new();
        for name in Config::bundled_names() {
            papers.extend(
                Config::load(name.as_ref(), &[])?
                    .paper()
                    .map(|paper| (paper.to_lowercase(), name)),
            );
        }
        papers.sort();
        references.extend(papers.into_iter().map(|(_, name)| name.into()));
    }
    let configs = references
        .iter()
        .map(|reference| load(reference, &args))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let results = args
        .results
        .clone()
        .unwrap_or_else(|| args.out.join("scorecard"));
    let (mut scorecard, mut worst) = (Scorecard::default(), Exit::Done);
    for (reference, config) in references.iter().zip(&configs) {
        if let Some(name) = lacking(config) {
            output::warning(format!(
                "{} is left out, since --data has no {name}",
                reference.display()
            ));
            continue;
        }
        // One experiment that cannot start does not keep the others from running.
        let exit = reproduce(config, &args, &results, &mut scorecard).unwrap_or_else(|error| {
            output::message(&format!(
                "error: {}: {error:#}; its findings are not in the scorecard",
                reference.display()
            ));
            Exit::BadInput
        });
        if reprise_process::interrupted() {
            output::message("interrupted; run the same command to resume");
            return Ok(Exit::Interrupted);
        }
        worst = worst.max(exit);
    }
    for name in Scorecard::FILES {
        write_atomically(&results.join(name), |file| scorecard.write_csv(name, file))?;
    }
    write_atomically(&results.join("README.md"), |file| {
        file.write_all(scorecard.markdown().as_bytes())
    })?;
    output::print(&scorecard.summary())?;
    output::message(&format!("see {}", results.join("README.md").display()));
    Ok(worst)
}

/// The config at the scale that is asked for, with the outside data that is at hand.
fn load(reference: &Path, args: &Args) -> anyhow::Result<Config> {
    let plain = Config::load(reference, &[])?;
    let has_scales = plain.document().value(&["scales"]).is_some();
    let mut overrides =
        Vec::from_iter(has_scales.then(|| ("scale".to_owned(), args.scale.clone())));
    for (parameter, name) in plain.outside_data() {
        if let Some(path) = args
            .data
            .as_ref()
            .map(|data| data.join(name))
            .filter(|path| path.exists())
        {
            // A JSON string is a TOML string too.
            overrides.push((
                format!("params.{parameter}"),
                serde_json::to_string(&std::path::absolute(path)?)?,
            ));
        }
    }
    Ok(Config::load(reference, &overrides)?)
}

/// The outside data that a config names as a file of its own, and that is not there.
fn lacking(config: &Config) -> Option<&String> {
    let mut named = config.outside_data();
    let (_, name) = named.find(|(parameter, name)| {
        let path = config
            .document()
            .value(&["params", parameter])
            .and_then(|path| path.as_str());
        path == Some(name.as_str()) && !config.folder().join(name).exists()
    })?;
    Some(name)
}

fn reproduce(
    config: &Config,
    args: &Args,
    results: &Path,
    scorecard: &mut Scorecard,
) -> anyhow::Result<Exit> {
    let techniques = techniques::all();
    let (layout, plan) = (
        Layout::read(config.document())?,
        Plan::new(config, &techniques)?,
    );
    layout.check(&plan)?;
    let folder = args.out.join(file_stem(plan.name()));
    let mut run = Run::open(config, &plan, &techniques, &folder, args.retry_failed)?;
    drop(techniques);
    execution::announce(&run);
    execution::execute(&mut run, args.jobs)?;
    if reprise_process::interrupted() {
        return Ok(Exit::Interrupted);
    }
    let report = Report::write(&folder, run.manifest(), run.results(), &layout)?;
    scorecard.extend(report.scorecard());
    let (page, files) = report.markdown(plan.name());
    let published = results.join(file_stem(plan.name()));
    write_atomically(&published.join("README.md"), |file| {
        file.write_all(page.as_bytes())
    })?;
    for name in files {
        let content = fs::read(folder.join(&name)).with_context(|| name.clone())?;
        write_atomically(&published.join(&name), |file| file.write_all(&content))?;
    }
    let exit = report::notices(&folder, run.results(), &report);
    Ok(exit.max(status::tell_of_unfinished(run.results())))
}
