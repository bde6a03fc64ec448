//! `reprise adapt`: remove a feature from a program.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context as _;
use reprise_document::save_file;
use reprise_reduce::{
    Adaptation, Concern, Cutoff, Formula, Heuristic, Labels, Options, Reason, Remove, Removed,
    Setup, Stopped, Strategy,
};

use super::searching::{finish, with_progress};
use crate::{Exit, arguments, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  reprise adapt . --target src/main/java/app/Editor.java --sacrifice '*UndoTest*' > no-undo.patch
  reprise adapt . --target editor.py --labels labels.csv --sacrifice memory --apply
  reprise adapt . --target src/cache.c --test-command 'make check'")]
pub struct Args {
    /// The project's folder
    project: PathBuf,
    /// A source file to remove statements from, relative to the project
    #[arg(long, required = true, num_args = 1.., value_name = "FILE")]
    target: Vec<PathBuf>,
    /// A test to give up: a name, a glob, or a feature or resource of --labels. With none, report the code that no test needs
    #[arg(long, value_name = "TEST")]
    sacrifice: Vec<String>,
    /// A CSV table with the columns test, feature, resource and priority
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Give up only the rows of --labels with at most this priority
    #[arg(
        long,
        value_name = "N",
        requires = "labels",
        allow_negative_numbers = true
    )]
    max_priority: Option<f64>,
    /// What to remove: feature, or all that the other tests do not need
    #[arg(long, default_value = "feature", value_name = "WHAT")]
    remove: Remove,
    /// Which statements to try: none (all of them), h1, h2, cbls or adfl
    #[arg(long, default_value = "none")]
    heuristic: Heuristic,
    /// The ranking of adfl: tarantula, barinel, op2, ochiai or dstar
    #[arg(long, default_value = "tarantula")]
    formula: Formula,
    /// Where adfl stops in its ranking: guard, or a percentage such as 10%
    #[arg(long, default_value = "guard")]
    cutoff: Cutoff,
    /// The search: hdd-star or greedy
    #[arg(long, default_value = "hdd-star")]
    search: Strategy,
    /// Stop the search after this long, and confirm the best patch so far
    #[arg(long, value_name = "T", value_parser = arguments::duration)]
    time_limit: Option<Duration>,
    /// The libraries of Java sources that Maven does not build; DIR/* is every jar in a folder
    #[arg(long, value_name = "PATH", conflicts_with = "test_command")]
    classpath: Option<OsString>,
    /// An option for the JVMs that Reprise starts for tests, such as -Xmx4g
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    jvm_arg: Vec<String>,
    /// A command that builds and tests a copy of the project; it may use {tests}, {file} and {report}
    #[arg(long, value_name = "CMD")]
    test_command: Option<String>,
    /// Use only these tests: globs over Java classes, paths for pytest, or names for --test-command
    #[arg(long, num_args = 1.., value_name = "TESTS")]
    tests: Vec<String>,
    /// Give up on the unchanged project after this long, and on one of its tests after a tenth of it
    #[arg(long, default_value = "20m", value_name = "T", value_parser = arguments::duration)]
    test_timeout: Duration,
    /// Let code go that is reached by tests which fail or flake before any change
    #[arg(long)]
    ignore_set_aside: bool,
    /// Give every candidate a real build and a fresh process
    #[arg(long)]
    plain: bool,
    /// How many candidates to try at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Breaks ties in the ranking of adfl
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// Also write the patch to this file
    #[arg(long, value_name = "FILE")]
    patch: Option<PathBuf>,
    /// Change the project's files
    #[arg(long)]
    apply: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    check_patch_path(&args)?;
    let mut setup = Setup::new(&args.project, args.target);
    setup.class_path = args
        .classpath
        .map(|path| std::env::split_paths(&path).collect());
    setup.jvm_args = args.jvm_arg;
    setup.test_command = args.test_command;
    setup.tests = args.tests;
    setup.timeout = args.test_timeout;
    setup.jobs = args.jobs.map_or_else(arguments::default_jobs, usize::from);
    let mut labels = Labels::default();
    labels.sacrifice = args.sacrifice;
    labels.file = args.labels;
    labels.max_priority = args.max_priority;
    let mut options = Options::default();
    options.heuristic = args.heuristic;
    options.formula = args.formula;
    options.cutoff = args.cutoff;
    options.search = args.search;
    options.remove = args.remove;
    options.time_limit = args.time_limit;
    options.plain = args.plain;
    options.ignore_set_aside = args.ignore_set_aside;
    options.seed = args.seed;

    let adaptation = with_progress(None, |progress| {
        reprise_reduce::adapt(&setup, &labels, &options, progress)
    })?;
    if args.json {
        output::json(&adaptation)?;
        if args.patch.is_none() && str::from_utf8(&adaptation.patch).is_err() {
            output::warning(
                "JSON cannot hold a patch that is not UTF-8; use --patch FILE for its exact bytes",
            );
        }
    } else if adaptation.sacrificed.is_empty() {
        // `git apply` skips text before a patch.
        output::print(&report(&adaptation))?;
        output::bytes(&adaptation.patch)?;
    } else {
        output::bytes(&adaptation.patch)?;
        output::message(report(&adaptation).trim_end());
    }
    if let Some(path) = &args.patch {
        save_file(path, |file| {
            std::io::Write::write_all(file, &adaptation.patch)
        })
        .with_context(|| format!("cannot write {}", path.display()))?;
    }
    finish(adaptation.stopped, args.apply, || {
        adaptation.apply_with_backups(&args.project)
    })
}

/// Any file of the project may be an input, so only an earlier patch may be replaced there.
fn check_patch_path(args: &Args) -> anyhow::Result<()> {
    let Some((path, Ok(real))) = args.patch.as_ref().map(|path| (path, path.canonicalize())) else {
        return Ok(());
    };
    let class_path = args.classpath.iter().flat_map(std::env::split_paths);
    let class_path = class_path.map(|entry| {
        if entry.ends_with("*") {
            entry.with_file_name("")
        } else {
            entry
        }
    });
    let mut inputs = class_path
        .chain(args.labels.clone())
        .chain([args.project.clone()]);
    let is_input = real.is_file()
        && inputs.any(|input| {
            input
                .canonicalize()
                .is_ok_and(|input| real.starts_with(input))
        });
    let is_named_for_it = real
        .extension()
        .is_some_and(|extension| extension == "patch" || extension == "diff");
    let holds_one = || {
        std::fs::read(&real)
            .is_ok_and(|text| text.starts_with(b"diff ") || text.starts_with(b"--- a/"))
    };
    anyhow::ensure!(
        !is_input || is_named_for_it || holds_one(),
        "--patch {} would overwrite an input; choose another place",
        path.display()
    );
    Ok(())
}

fn report(adaptation: &Adaptation) -> String {
    let Adaptation {
        statements,
        evaluations,
        seconds,
        retained,
        sacrificed,
        still_passing,
        ..
    } = adaptation;
    let mut text = String::new();
    let headings = [
        (
            Some(Reason::SacrificedOnly),
            "Reached only by sacrificed tests",
        ),
        (
            Some(Reason::Unchecked),
            "Reached by retained tests, but not checked",
        ),
        (Some(Reason::NeverReached), "Never reached"),
        (None, "Not needed by the retained tests"),
    ];
    for (reason, heading) in headings {
        let lines: String = adaptation
            .removed
            .iter()
            .filter(|removed| removed.reason == reason)
            .map(line)
            .collect();
        if !lines.is_empty() {
            let _ = writeln!(text, "{heading}:\n{lines}");
        }
    }
    let removed = adaptation.removed.len();
    let _ = writeln!(
        text,
        "{removed} of {statements} statements can go ({evaluations} candidates, {seconds:.1} s)."
    );
    let _ = write!(text, "Retained tests passing: {retained}.");
    if !sacrificed.is_empty() {
        let _ = write!(
            text,
            " Sacrificed tests disabled: {} of {}.",
            sacrificed.len() - still_passing.len(),
            sacrificed.len()
        );
    }
    for test in still_passing {
        let _ = write!(text, "\n  still passes: {test}");
    }
    text + match adaptation.stopped {
        Stopped::Complete if adaptation.minimal => "\nNo single statement more can go.\n",
        Stopped::Complete => "\n",
        _ => "\nThe search was cut short; this is the best patch so far.\n",
    }
}

fn line(removed: &Removed) -> String {
    let mark = match removed.concern {
        Some(Concern::Logging) => "  [logging]",
        Some(Concern::ExceptionHandling) => "  [exception handling]",
        Some(Concern::Notification) => "  [notification]",
        Some(Concern::Initialisation) => "  [initialisation]",
        _ => "",
    };
    let start: String = removed
        .text
        .lines()
        .next()
        .unwrap_or_default()
        .chars()
        .take(80)
        .collect();
    format!("  {}:{}  {start}{mark}\n", removed.file, removed.lines[0])
}
