//! `reprise reduce`: cut a failing test down to the statements that matter.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use reprise_reduce::{Algorithm, Aspect, Reduction, Request, Stopped};
use tempfile::TempPath;

use super::searching::{finish, with_progress};
use crate::{Exit, arguments, output};

const SHOWN_LINES_OF_FAILURE: usize = 6;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  reprise reduce tests/test_cart.py --test test_total
  reprise reduce tests/test_cart.py::test_total --good HEAD~3
  reprise reduce src/test/java/shop/CartTest.java --test total --apply
  reprise reduce Shop.Tests/CartTests.cs --test CartTests.Total
  reprise reduce cart_test.go --test TestTotal
  reprise reduce tests/test_cart.py::test_total --after tests
  reprise reduce big.c --interesting ./check.sh --out small.c
  reprise reduce crash.json --test-command './load {file}' --match 'KeyError' > small.json")]
pub struct Args {
    /// The file with the failing test, or the test's id as its runner prints it; without --test, a file or folder that is the input of a command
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
    /// A script as for C-Reduce: it runs in a folder with the candidate, and status 0 keeps that
    #[arg(long, value_name = "CMD", conflicts_with_all = ["test", "test_command", "project", "good", "pattern", "classpath"])]
    interesting: Option<String>,
    /// The failure is to be still running after this long
    #[arg(long, value_name = "T", value_parser = arguments::duration, conflicts_with = "pattern")]
    hang: Option<Duration>,
    /// The failure shows only in some runs
    #[arg(long)]
    flaky: bool,
    /// Find which of the tests in these files or folders break the test when they run before it
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["interesting", "hang", "flaky", "good", "apply", "out"])]
    after: Vec<PathBuf>,
    /// Leave the rows of the test's tables, and its cases, as they are
    #[arg(long)]
    keep_rows: bool,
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
    /// How many candidates of an input to try at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Keep the best result so far here, and the result in the end; a folder needs it
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Overwrite FILE
    #[arg(long)]
    apply: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let is_folder = args.file.is_dir();
    anyhow::ensure!(
        !(is_folder && args.apply),
        "--apply is for one file; the reduced folder goes to --out DIR"
    );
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
    request.interesting = args.interesting;
    request.hang = args.hang;
    request.is_flaky = args.flaky;
    request.after = args.after;
    request.keeps_rows = args.keep_rows;
    request.jobs = args.jobs.map_or_else(arguments::default_jobs, usize::from);
    let prints = args.out.is_none();
    let spare = (prints && !is_folder).then(place_for_best).flatten();
    request.out = args.out.or_else(|| Some(spare.as_ref()?.to_path_buf()));

    let reduction = with_progress(request.out.as_deref(), |progress| {
        reprise_reduce::reduce(&request, progress)
    })?;
    if args.json {
        output::json(&reduction)?;
        if !args.apply && str::from_utf8(&reduction.reduced).is_err() {
            output::warning(
                "JSON cannot hold a file that is not UTF-8; leave out --json for its exact bytes",
            );
        }
    } else {
        if prints {
            output::bytes(&shown(&reduction))?;
        }
        output::message(&summary(&reduction));
    }
    finish(reduction.stopped, args.apply, || {
        reduction.apply_with_backups()
    })
}

/// A file in the cache, which goes at the end but outlives a kill, unlike the temporary folder.
fn place_for_best() -> Option<TempPath> {
    let folder = reprise_subject::cache_dir().ok()?.join("best-so-far");
    std::fs::create_dir_all(&folder).ok()?;
    let file = tempfile::Builder::new()
        .prefix("")
        .tempfile_in(folder)
        .ok()?;
    Some(file.into_temp_path())
}

/// A person wants to see the test, and a pipe the whole file.
fn shown(reduction: &Reduction) -> Vec<u8> {
    if let Some(polluters) = &reduction.polluters {
        return (polluters.join("\n") + "\n").into_bytes();
    }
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
    let ([before, after], rows) = (reduction.bytes, reduction.removed_rows.len());
    let outcome = match (&reduction.polluters, reduction.lines) {
        (Some(_), _) => "The test passes alone, and fails after the above".to_owned(),
        (None, None) => format!("Kept {after} of {before} bytes"),
        _ if rows == 0 => format!("Kept {left} of {statements} statements"),
        _ => format!("Kept {left} of {statements} statements, and dropped {rows} of its rows"),
    };
    let flaky = reduction.flaky.map_or_else(String::new, |it| {
        format!(
            "\nIt showed in {} of {} runs at first. Each candidate had up to {} runs, which recognise one that fails as often with {:.0}% confidence.",
            it.failures, it.runs, it.repeats, it.confidence * 100.0
        )
    });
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
        "{outcome} (test runs: {evaluations}, {seconds:.1} s). The failure is still:{failure}{flaky}{doubt}"
    )
}
