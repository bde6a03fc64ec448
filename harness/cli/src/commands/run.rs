//! `reprise run`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use reprise_experiment::{Config, Manifest, Plan, Results, Run};
use reprise_report::{Layout, file_stem};
use serde_json::json;

use super::{cluster, report, status};
use crate::execution::{announce, describe_tools, execute};
use crate::{Exit, output, techniques};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reprise run stack\n  reprise run levels.toml --set repetitions=30 --set 'sweep.level=[1, 9]'"
)]
pub struct Args {
    /// A config file, or the name of a bundled config
    config: PathBuf,
    /// The results folder; using it again resumes [default: out/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many cores to use [default: all]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Override a key of the config, such as params.max_length=3
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Override the config's seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..))]
    seed: Option<i64>,
    /// One of the config's scales, such as quick, standard or paper
    #[arg(long, value_name = "NAME")]
    scale: Option<String>,
    /// Run one trial at a time, in shuffled order
    #[arg(long)]
    fair_timing: bool,
    /// Where the trials run
    #[arg(long, default_value = "local")]
    executor: Executor,
    /// With Slurm: submit and return; `reprise report` collects the results later
    #[arg(long)]
    detach: bool,
    /// Check the config and count the trials, writing nothing
    #[arg(long)]
    dry_run: bool,
    /// Also run the trials that failed or timed out
    #[arg(long)]
    retry_failed: bool,
    /// Print the counts and failures as JSON, in place of the tables
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Executor {
    /// On this machine
    Local,
    /// As Slurm job arrays, over a shared folder
    Slurm,
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

pub fn run(mut args: Args) -> anyhow::Result<Exit> {
    args.set
        .extend(args.seed.map(|seed| ("seed".to_owned(), seed.to_string())));
    args.set
        .extend(args.scale.clone().map(|name| ("scale".to_owned(), name)));
    args.set.extend(
        args.fair_timing
            .then(|| ("fair_timing".to_owned(), "true".to_owned())),
    );
    let on_slurm = args.executor == Executor::Slurm;
    anyhow::ensure!(
        on_slurm || !args.detach,
        "--detach is only for --executor slurm"
    );
    let techniques = techniques::all();
    let config = Config::load(&args.config, &args.set)?;
    let layout = Layout::read(config.document())?;
    let plan = Plan::new(&config, &techniques)?;
    layout.check(&plan)?;
    let folder = args
        .out
        .clone()
        .unwrap_or_else(|| Path::new("out").join(file_stem(plan.name())));
    if args.dry_run {
        return dry_run(&args, &plan, &folder);
    }

    if on_slurm
        && !args.detach
        && Manifest::read(&folder).is_ok_and(|earlier| earlier.plan().name() == plan.name())
    {
        cluster::wait(&folder)?;
    }
    let mut run = Run::open(&config, &plan, &techniques, &folder, args.retry_failed)?;
    drop(techniques);
    announce(&run);
    if !on_slurm {
        execute(&mut run, args.jobs)?;
    } else if !reprise_process::interrupted() {
        let tasks = run.submit(&config, &[std::env::current_exe()?.into(), "task".into()])?;
        if args.detach && tasks > 0 {
            output::message(&format!(
                "submitted {tasks} tasks; `reprise status {0}` shows them, and `reprise report {0}` collects",
                folder.display()
            ));
            if args.json {
                output::json(&status::document(&folder, run.results()))?;
            }
            return Ok(Exit::Done);
        }
        cluster::wait(&folder)?;
        run.refresh()?;
    }

    let results = run.results();
    let exit = report::write(&folder, run.manifest(), results, &layout, args.json)?;
    if reprise_process::interrupted() {
        output::message("interrupted; run the same command to resume");
        return Ok(Exit::Interrupted);
    }
    Ok(exit.max(status::tell_of_unfinished(results)))
}

fn dry_run(args: &Args, plan: &Plan, folder: &Path) -> anyhow::Result<Exit> {
    let results = Results::read(plan, folder)?;
    describe_tools(plan);
    let to_run = results.pending(args.retry_failed).len();
    if args.json {
        let mut document = status::document(folder, &results);
        document["to_run"] = json!(to_run);
        output::json(&document)?;
    } else {
        let (name, total) = (plan.name(), plan.trial_count());
        output::print(&format!(
            "{name}: {total} trials, {to_run} to run into {}",
            folder.display()
        ))?;
    }
    Ok(Exit::Done)
}
