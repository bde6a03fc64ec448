//! `reprise allocate`: which tests to run next.

mod text;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use reprise_allocate::{
    Covrel, Criterion, Faults, LiveOptions, LiveRun, Options, Profile, Strategy, Suite, Update,
};
use reprise_trial::Stopped;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::arguments::named;
use crate::{Exit, arguments, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  reprise allocate suite --profile usage.csv --budget 100 --format lines > order.txt
  reprise allocate suite --profile usage.csv --run 'pytest -q {tests}' --time-limit 10m
  reprise allocate suite --profile usage.csv --project . --budget 100
  reprise allocate suite --diff main --time-budget 2m > order.txt
  reprise allocate suite --strategy covrel --criterion function --json")]
pub struct Args {
    /// A folder with the tables tests, spectra-CRITERION and perhaps faults, as CSV or Parquet
    suite: PathBuf,
    /// A table of partition, and probability or count [default: random, from the seed]
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// In place of a profile, take every test to matter alike, as --diff does
    #[arg(long, conflicts_with = "profile")]
    even_usage: bool,
    /// Start with the tests of what has changed in the working tree since this git revision
    #[arg(long, value_name = "REV", conflicts_with = "hard_faults")]
    diff: Option<String>,
    /// hedged, adaptive, covrel, operational, random, greedy-total, greedy-additional or oracle
    #[arg(long, value_name = "NAME", default_value = "hedged", value_parser = named::<Strategy>)]
    strategy: Strategy,
    /// branch, statement or function [default: the first of these that the suite has]
    #[arg(long, value_parser = named::<Criterion>)]
    criterion: Option<Criterion>,
    /// The most tests to choose [default: all]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
    /// Choose only tests that fit into this time together, such as 2m
    #[arg(long, value_name = "T", value_parser = arguments::duration, conflicts_with = "runner")]
    time_budget: Option<Duration>,
    /// Count only the faults that fewer than half of the tests reveal
    #[arg(long)]
    hard_faults: bool,
    /// Read every count in the spectra as 1
    #[arg(long)]
    hits: bool,
    /// Print only the order, in this form [default: lines, if there is no fault table]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// Fixes the random profile and the strategy's draws
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    live: LiveArgs,
    #[command(flatten)]
    covrel: CovrelArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Live mode")]
struct LiveArgs {
    /// Run each chosen test with this command, which has {tests} and may have {report}
    #[arg(long, value_name = "CMD", group = "runner", conflicts_with_all = ["format", "hard_faults"])]
    run: Option<String>,
    /// Run each chosen test with the toolchain of this project, in a copy of it
    #[arg(long, value_name = "DIR", group = "runner", conflicts_with_all = ["format", "hard_faults"])]
    project: Option<PathBuf>,
    /// Stop after this long
    #[arg(long, value_name = "T", value_parser = arguments::duration, requires = "runner")]
    time_limit: Option<Duration>,
    /// A test that takes longer fails
    #[arg(long, default_value = "20m", value_name = "T", value_parser = arguments::duration, requires = "runner")]
    timeout: Duration,
    /// The share of tests drawn by the profile, for the estimate; the strategy chooses the rest
    #[arg(long, value_name = "SHARE", default_value_t = LiveOptions::default().sample_share, requires = "runner")]
    sample_share: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "covrel")]
struct CovrelArgs {
    /// The weight of the past in the update
    #[arg(long, default_value_t = Covrel::default().gamma)]
    gamma: f64,
    /// The error that KLD sampling allows; a smaller one gives longer rounds
    #[arg(long, default_value_t = Covrel::default().error)]
    error: f64,
    /// The confidence of KLD sampling
    #[arg(long, default_value_t = Covrel::default().confidence)]
    confidence: f64,
    /// The first round's share of the budget
    #[arg(long, default_value_t = Covrel::default().first_share)]
    first_share: f64,
    /// printed (away from the partitions that fail) or intended (towards them)
    #[arg(long, default_value = "printed", value_parser = named::<Update>)]
    update: Update,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A test a line, for `pytest @FILE`
    Lines,
    /// One argument for `mvn test`
    Maven,
}

impl Args {
    fn options(&self) -> Options {
        let mut options = Options::default();
        (
            options.strategy,
            options.budget,
            options.counts,
            options.seed,
        ) = (self.strategy, self.budget, !self.hits, self.seed);
        options.time_budget = self.time_budget;
        let (given, covrel) = (&self.covrel, &mut options.covrel);
        (covrel.gamma, covrel.error, covrel.confidence) =
            (given.gamma, given.error, given.confidence);
        (covrel.first_share, covrel.update) = (given.first_share, given.update);
        options
    }

    /// Every mode has the same first fields, which are null where it cannot know them.
    fn print_json(
        &self,
        suite: &Suite,
        profile: &Profile,
        result: &impl Serialize,
        warnings: &[String],
    ) -> anyhow::Result<()> {
        let probabilities: Map<_, _> = profile
            .partitions(suite)
            .map(|(name, p)| (name.to_owned(), p.into()))
            .collect();
        let mut document = json!({
            "strategy": self.strategy, "criterion": suite.criterion(), "seed": self.seed, "profile": probabilities,
            "order": [], "tests_to_max_reliability": null, "reliability": null,
        });
        if let (Some(document), Value::Object(fields)) =
            (document.as_object_mut(), serde_json::to_value(result)?)
        {
            document.extend(fields);
        }
        document["warnings"] = [suite.warnings(), profile.warnings(), warnings]
            .concat()
            .into();
        output::json(&document)
    }

    fn print_order(&self, order: &[String]) -> anyhow::Result<()> {
        match self.format {
            // To Maven, an empty list would be every test.
            Some(Format::Maven) if order.is_empty() => output::print("-DskipTests"),
            Some(Format::Maven) => output::print(&format!("-Dtest={}", order.join(","))),
            Some(Format::Lines) | None => output::print(&order.join("\n")),
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let suite = match &args.diff {
        Some(revision) => {
            let project = args.live.project.as_deref().unwrap_or(Path::new("."));
            Suite::open_for_change(&args.suite, args.criterion, project, revision)?
        }
        None => Suite::open(&args.suite, args.criterion)?,
    };
    let (options, is_even) = (args.options(), args.even_usage || args.diff.is_some());
    let profile = match &args.profile {
        Some(path) => Profile::open(path, &suite)?,
        None if is_even => Profile::even(&suite),
        None => Profile::random(&suite, args.seed),
    };
    suite
        .warnings()
        .iter()
        .chain(profile.warnings())
        .for_each(output::warning);
    if args.profile.is_none() && !is_even && !args.json {
        output::message(&format!(
            "note: with no --profile, usage is drawn at random from seed {}; --even-usage is steady",
            args.seed
        ));
    }
    let mut has_failures = false;
    let stopped = if args.live.run.is_some() || args.live.project.is_some() {
        let run = live(&args, &suite, &profile)?;
        has_failures = !run.failures.is_empty();
        run.stopped
    } else if args.diff.is_none()
        && let Some(faults) = Faults::open(&args.suite, &suite)?
    {
        let faults = if args.hard_faults {
            faults.hard()
        } else {
            faults
        };
        let run = reprise_allocate::simulate(&suite, &faults, &profile, &options)?;
        run.warnings.iter().for_each(output::warning);
        match (args.json, args.format) {
            (true, _) => args.print_json(&suite, &profile, &run, &run.warnings)?,
            (false, Some(_)) => args.print_order(&run.order)?,
            (false, None) => output::print(&text::simulation(&run, faults.count()))?,
        }
        run.stopped
    } else {
        let order = reprise_allocate::order(&suite, &profile, &options)?;
        match args.json {
            true => args.print_json(&suite, &profile, &order, &[])?,
            false => args.print_order(&order.order)?,
        }
        order.stopped
    };
    Ok(match stopped {
        Stopped::Interrupted => Exit::Interrupted,
        _ if has_failures => Exit::Negative,
        _ => Exit::Done,
    })
}

fn live(args: &Args, suite: &Suite, profile: &Profile) -> anyhow::Result<LiveRun> {
    let mut live = LiveOptions::default();
    (live.time_limit, live.timeout, live.sample_share) = (
        args.live.time_limit,
        args.live.timeout,
        args.live.sample_share,
    );
    let bar = indicatif::ProgressBar::new_spinner();
    let progress = |run, failed| bar.set_message(format!("{run} tests run, {failed} failed"));
    let (options, command) = (args.options(), args.live.run.as_deref());
    let (run, advice) = match &args.live.project {
        Some(project) => (
            reprise_allocate::run_live_in(suite, profile, &options, project, &live, &progress),
            "check that the suite was measured on this project",
        ),
        None => (
            reprise_allocate::run_live(
                suite,
                profile,
                &options,
                command.unwrap_or_default(),
                &live,
                &progress,
            ),
            "check the command, and the folder that you run it from",
        ),
    };
    bar.finish_and_clear();
    let (run, mut warnings) = (run?, Vec::new());
    if command.is_some_and(|command| !command.contains("{report}")) {
        warnings.push("the command has no {report}, so Reprise cannot tell whether a test ran; exit status 0 counts as a pass".to_owned());
    }
    if let Some(first) = run.untested.first() {
        if run.untested.len() == run.order.len() {
            anyhow::bail!(
                "none of the {} chosen tests ran, such as {first}; {advice}",
                run.order.len()
            );
        }
        warnings.push(format!(
            "{} of the tests did not run and count as not failing, such as {first}",
            run.untested.len()
        ));
    }
    if run.failures.len() == run.order.len() && run.order.len() > 1 {
        warnings.push(format!("every test failed; {advice}"));
    }
    warnings.iter().for_each(output::warning);
    match args.json {
        true => args.print_json(suite, profile, &run, &warnings)?,
        false => output::print(&text::live(&run, suite.test_count()))?,
    }
    Ok(run)
}
