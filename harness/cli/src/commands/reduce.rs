//! `reprise reduce`: cut a failing test down to the statements that matter.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use reprise_reduce::{Algorithm, Aspect, Reduction, Request, Stopped};

use super::searching::{finish, with_progress};
use crate::{Exit, arguments, output};

const SHOWN_LINES_OF_FAILURE: usize = 6;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  reprise reduce tests/test_cart.py --test test_total
  reprise reduce tests/test_cart.py::test_total --good HEAD~3
  reprise reduce src/test/java/shop/CartTest.java --test total --apply
  reprise reduce Shop.Tests/CartTests.cs --test CartTests.Total
  reprise reduce cart_test.go --test TestTotal --test-command 'go test -run {tests}' --match 'got 3, want 4'
  reprise reduce crash.json --test-command './load {file}' --match 'KeyError' > small.json")]
pub struct Args {
    /// The file with the failing test, or the test's id as its runner prints it; without --test, an input to --test-command
    file: PathBuf,
    /// The test: its name, with its class if that is needed to tell it from another
    #[arg(long, value_name = "NAME")]
    test: Option<String>,
    /// The project's folder [default: found from FILE]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// A git revision or a folder on whose code the result must pass
    #[arg(long, value_name = "REV|DIR")]
    good: Option<OsString>,
    /// The search: guided, hdd or ddmin
    #[arg(long, default_value = "guided")]
    search: Algorithm,
    /// The jars or .NET assemblies of sources that have no build tool; DIR/* is all in a folder
    #[arg(long, value_name = "PATH", conflicts_with = "test_command")]
    classpath: Option<OsString>,
    /// An option for the JVMs that Reprise starts for the test, such as -Xmx4g
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    jvm_arg: Vec<String>,
    /// A symbol that Mono compiles C# with
    #[arg(long, value_name = "SYMBOL", value_delimiter = ',')]
    define: Vec<String>,
    /// A command that runs the test in a copy of the project; it may use {file}, {tests} and {report}
    #[arg(long, value_name = "CMD")]
    test_command: Option<String>,
    /// Recognise the failure by this pattern, in place of its type, message and top frame
    #[arg(long = "match", value_name = "REGEX", allow_hyphen_values = true)]
    pattern: Option<String>,
    /// Let these differ in the failure: type, message, statement, frame, state
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    ignore: Vec<Aspect>,
    /// Take the unchanged test for hung after this long [default: 30s, or 2m for a command]
    #[arg(long, value_name = "T", value_parser = arguments::duration)]
    test_timeout: Option<Duration>,
    /// Stop the search after this long, and confirm the best result so far
    #[arg(long, value_name = "T", value_parser = arguments::duration)]
    time_limit: Option<Duration>,
    /// Give every candidate a new copy of the project, a real build and a fresh process
    #[arg(long)]
    plain: bool,
    /// Accepted as by every command; no search here is random
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Overwrite FILE
    #[arg(long)]
    apply: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut request = Request::new(args.file);
    request.class_path = args
        .classpath
        .map(|path| std::env::split_paths(&path).collect());
    request.test = args.test;
    request.project = args.project;
    request.good = args.good;
    request.search = args.search;
    request.jvm_args = args.jvm_arg;
    request.defines = args.define;
    request.test_command = args.test_command;
    request.pattern = args.pattern;
    request.ignored = args.ignore;
    request.test_timeout = args.test_timeout;
    request.time_limit = args.time_limit;
    request.plain = args.plain;

    let reduction = with_progress(|progress| reprise_reduce::reduce(&request, progress))?;
    if args.json {
        output::json(&reduction)?;
        if !args.apply && str::from_utf8(&reduction.reduced).is_err() {
            output::warning(
                "JSON cannot hold a file that is not UTF-8; leave out --json for its exact bytes",
            );
        }
    } else {
        output::bytes(&shown(&reduction))?;
        output::message(&summary(&reduction));
    }
    finish(reduction.stopped, args.apply, || {
        reduction.apply_with_backups()
    })
}

/// A person wants to see the test, and a pipe the whole file.
fn shown(reduction: &Reduction) -> Vec<u8> {
    match reduction.lines.filter(|_| std::io::stdout().is_terminal()) {
        Some([first, last]) => {
            let lines = reduction.reduced.split_inclusive(|&byte| byte == b'\n');
            lines
                .take(last)
                .skip(first - 1)
                .flatten()
                .copied()
                .collect()
        }
        None => reduction.reduced.clone(),
    }
}

fn summary(reduction: &Reduction) -> String {
    let Reduction {
        statements,
        evaluations,
        seconds,
        ..
    } = reduction;
    let left = statements - reduction.removed.len();
    let unit = if reduction.lines.is_some() {
        "statements"
    } else {
        "parts"
    };
    let line = |line: &str| format!("\n  {}", line.chars().take(200).collect::<String>());
    let failure: String = reduction
        .failure
        .lines()
        .take(SHOWN_LINES_OF_FAILURE)
        .map(line)
        .collect();
    let doubt = match reduction.stopped {
        Stopped::Complete => "",
        _ => "\nThe search was cut short; this is the best result so far.",
    };
    format!(
        "Kept {left} of {statements} {unit} (test runs: {evaluations}, {seconds:.1} s). The failure is still:{failure}{doubt}"
    )
}
