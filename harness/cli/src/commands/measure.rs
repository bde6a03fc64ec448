//! `reprise measure`: makes a suite for `reprise allocate` from a project.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use reprise_allocate::{MeasureOptions, Measurement};

use crate::{Exit, arguments, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  reprise measure . --out suite
  reprise measure . --out suite --partition 'export=*test_csv*' --partition 'export=*test_pdf*'
  reprise measure . --out suite --test-command \"sh -c 'make -s && ./check {tests}'\" --tests parse print")]
pub struct Args {
    /// The folder of a Java, Python or C project, which is only read
    project: PathBuf,
    /// The folder for the suite: a new one, or one that was measured before
    #[arg(long, value_name = "SUITE")]
    out: PathBuf,
    /// The files and folders to count in, relative to the project [default: all but tests and tools]
    #[arg(long, num_args = 1.., value_name = "PATH")]
    source: Vec<PathBuf>,
    /// The tests whose names match GLOB are the partition NAME [default: a test's file or class]
    #[arg(long, value_name = "NAME=GLOB")]
    partition: Vec<String>,
    /// Seed this many faults by mutation, and record which tests reveal each
    #[arg(long, value_name = "N", default_value_t = 0)]
    faults: usize,
    /// Only these tests: globs over Java classes, paths for pytest, or names for --test-command
    #[arg(long, num_args = 1.., value_name = "TESTS")]
    tests: Vec<String>,
    /// For C and C++: a command that builds a copy of the project and runs {tests}; it may use {report}
    #[arg(long, value_name = "CMD", conflicts_with = "classpath")]
    test_command: Option<String>,
    /// The libraries of Java sources that Maven does not build; DIR/* is every jar in a folder
    #[arg(long, value_name = "PATH")]
    classpath: Option<OsString>,
    /// The longest that a build or a test may take
    #[arg(long, default_value = "20m", value_name = "T", value_parser = arguments::duration)]
    timeout: Duration,
    /// Fixes the choice of faults
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut options = MeasureOptions::default();
    (options.sources, options.partitions, options.tests) =
        (args.source, args.partition, args.tests);
    (options.faults, options.seed, options.timeout) = (args.faults, args.seed, args.timeout);
    options.class_path = args
        .classpath
        .map(|paths| std::env::split_paths(&paths).collect());
    options.test_command = args.test_command;
    let measured = reprise_allocate::measure(&args.project, &args.out, &options, &output::message)?;
    measured.warnings.iter().for_each(output::warning);
    if args.json {
        output::json(&measured)?;
    } else {
        let Measurement {
            tests,
            partitions,
            functions,
            statements,
            branches,
            faults,
            ..
        } = measured;
        output::print(&format!(
            "{}: {tests} tests in {partitions} partitions run {functions} functions, {statements} statements and {branches} branches; {faults} faults seeded",
            args.out.display()
        ))?;
    }
    Ok(Exit::Done)
}
