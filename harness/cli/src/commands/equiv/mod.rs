//! `reprise equiv`: synthesis, the check of one claim, and the recheck of saved results.

mod text;

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::bail;
use reprise_equiv::{Library, Options, Report, Search, Stopped, Synthesizer};
use reprise_trial::Seed;

use crate::{Exit, arguments, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  reprise equiv java.util.Stack --method 'pop()'
  reprise equiv java.util.Stack --method 'pop()' --check 'return self.remove(0);'
  reprise equiv com.example.Cart --classpath target/classes --emit-junit src/test/java")]
pub struct Args {
    /// The full name of a public class or interface
    #[arg(required_unless_present = "recheck")]
    class: Option<String>,
    /// A target, such as 'add(int,Object)' [default: every public method]
    #[arg(long, value_name = "SIGNATURE")]
    method: Vec<String>,
    /// Jars and folders of classes, separated by ':'; DIR/* stands for the jars in DIR
    #[arg(long, value_name = "PATH", conflicts_with = "maven")]
    classpath: Option<std::ffi::OsString>,
    /// A Maven artifact, which is fetched with its dependencies
    #[arg(long, value_name = "G:A:V")]
    maven: Option<String>,
    /// A Java file whose public static methods return objects to start scenarios from
    #[arg(long, value_name = "FILE")]
    scenarios: Option<PathBuf>,
    /// Run methods that reach files, processes or the network, with made-up arguments
    #[arg(long)]
    allow_io: bool,
    /// Our search, or the paper's
    #[arg(long, default_value = "enumerative", value_parser = ["enumerative", "genetic"])]
    search: String,
    /// The work for each method, in thousands of calls into the class
    #[arg(long, value_name = "N", default_value_t = Options::default().budget, value_parser = clap::value_parser!(u64).range(1..))]
    budget: u64,
    /// The most calls in a sequence
    #[arg(long, value_name = "N", default_value_t = Options::default().max_length as u8, value_parser = clap::value_parser!(u8).range(1..=20))]
    max_length: u8,
    /// A limit on the time for each method, such as 90s
    #[arg(long, value_name = "T", value_parser = arguments::duration)]
    time_limit: Option<Duration>,
    /// Judge these Java statements, over self and p0, p1, ..., as an equivalent of the one method
    #[arg(long, value_name = "BODY", requires = "method", conflicts_with_all = ["emit_junit", "save", "recheck"])]
    check: Option<String>,
    /// Write JUnit 5 tests that cross-check each method with its equivalents
    #[arg(long, value_name = "DIR")]
    emit_junit: Option<PathBuf>,
    /// Save the results, for --recheck
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Check saved results against this version of the library
    #[arg(long, value_name = "FILE", conflicts_with_all = ["emit_junit", "save", "method"])]
    recheck: Option<PathBuf>,
    /// Show every equivalence, the refuted candidates, the branches not taken and the unruly members
    #[arg(long)]
    all: bool,
    /// Fixes all randomness
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many methods to work on at once
    #[arg(long, value_name = "N", default_value_t = arguments::default_jobs())]
    jobs: usize,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let library = args.library()?;
    if let Some(what) = reprise_equiv::unconfined().filter(|_| !library.allow_io) {
        output::message(&format!(
            "This kernel's Landlock is missing or too old to keep the library from {what}. Calls through the JDK's usual classes are still stopped, but native code is not."
        ));
    }
    let exit = match (&args.recheck, &args.check, &args.class) {
        (Some(saved), ..) => recheck(&args, &library, &Report::load(saved)?)?,
        (_, Some(body), Some(class)) => check(&args, &library, class, body)?,
        (.., class) => synthesize(&args, &library, class.as_deref().unwrap_or_default())?,
    };
    Ok(if reprise_process::interrupted() {
        Exit::Interrupted
    } else {
        exit
    })
}

fn synthesize(args: &Args, library: &Library, class: &str) -> anyhow::Result<Exit> {
    let first = Synthesizer::new(library)?;
    let mut methods = args
        .method
        .iter()
        .map(|method| first.signature(class, method))
        .collect::<Result<Vec<_>, _>>()?;
    if methods.is_empty() {
        methods = first.methods(class)?;
    }
    if methods.is_empty() {
        bail!("{class} has no public methods");
    }
    let findings = in_parallel(
        first,
        library,
        args.jobs,
        &methods,
        |synthesizer, method| {
            let mut options = Options::default();
            options.search = if args.search == "genetic" {
                Search::Genetic
            } else {
                Search::Enumerative
            };
            options.budget = args.budget;
            options.max_length = args.max_length.into();
            options.time_limit = args.time_limit;
            options.oracles = args.emit_junit.is_some();
            options.seed = args.seed_for(method);
            synthesizer.synthesize(class, method, &options)
        },
    )?;
    let report = Report::new(class, findings);
    if args.json {
        output::json(&report)?;
    } else {
        output::print(&text::report(&report, args.all))?;
    }
    if report
        .methods
        .iter()
        .any(|findings| findings.stopped == Stopped::Time)
    {
        output::message(
            "The time limit cut a search short, so another machine may give other results.",
        );
    }
    if let Some(path) = &args.save {
        report.save(path)?;
    }
    if let Some(folder) = &args.emit_junit {
        let tests = report.write_junit(library, folder)?;
        output::message(&format!(
            "Wrote {tests} JUnit tests to {}.",
            folder.display()
        ));
    }
    Ok(Exit::Done)
}

fn check(args: &Args, library: &Library, class: &str, body: &str) -> anyhow::Result<Exit> {
    let [method] = &args.method[..] else {
        bail!("--check judges one method; give --method once")
    };
    let synthesizer = Synthesizer::new(library)?;
    let method = synthesizer.signature(class, method)?;
    let check = synthesizer.check(class, &method, body, args.seed_for(&method))?;
    if args.json {
        output::json(&check)?
    } else {
        output::print(&text::check(&check))?
    }
    Ok(if check.verdict.holds() {
        Exit::Done
    } else {
        Exit::Negative
    })
}

fn recheck(args: &Args, library: &Library, saved: &Report) -> anyhow::Result<Exit> {
    let class = args.class.as_ref().unwrap_or(&saved.class);
    let rechecks = in_parallel(
        Synthesizer::new(library)?,
        library,
        args.jobs,
        &saved.methods,
        |synthesizer, findings| {
            synthesizer.recheck(class, findings, args.seed_for(&findings.method))
        },
    )?
    .concat();
    if args.json {
        output::json(&serde_json::json!({"class": class, "equivalences": rechecks}))?;
    } else {
        output::print(&text::rechecks(&rechecks))?;
    }
    Ok(if rechecks.iter().any(|recheck| recheck.broken) {
        Exit::Negative
    } else {
        Exit::Done
    })
}

/// Does `work` on each item, with a JVM for each thread. After Ctrl-C, no further item is begun.
fn in_parallel<I: Sync, T: Send>(
    first: Synthesizer,
    library: &Library,
    jobs: usize,
    items: &[I],
    work: impl Fn(&Synthesizer, &I) -> Result<T, reprise_equiv::Error> + Sync,
) -> Result<Vec<T>, reprise_equiv::Error> {
    let next = AtomicUsize::new(0);
    let done = Mutex::new(Vec::new());
    let bar = indicatif::ProgressBar::new(items.len() as u64);
    let serve = |synthesizer: Synthesizer| {
        while !reprise_process::interrupted() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = work(&synthesizer, item)
                .inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?;
            done.lock()
                .expect("nothing panics under this lock")
                .push((index, result));
            bar.inc(1);
        }
        Ok(())
    };
    let result = std::thread::scope(|scope| {
        let others: Vec<_> = (1..jobs.min(items.len()))
            .map(|_| scope.spawn(|| serve(Synthesizer::new(library)?)))
            .collect();
        let ours = serve(first);
        others
            .into_iter()
            .map(|other| {
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .fold(ours, Result::and)
    });
    bar.finish_and_clear();
    let mut done = done.into_inner().expect("nothing panics under this lock");
    done.sort_by_key(|(index, _)| *index);
    result.map(|()| done.into_iter().map(|(_, result)| result).collect())
}

impl Args {
    fn library(&self) -> anyhow::Result<Library> {
        let mut library = Library::default();
        library.scenarios.clone_from(&self.scenarios);
        library.allow_io = self.allow_io;
        if let Some(coordinates) = &self.maven {
            library.class_path = reprise_subject::maven_class_path(coordinates)?;
        }
        for entry in self
            .classpath
            .iter()
            .flat_map(std::env::split_paths)
            .filter(|entry| !entry.as_os_str().is_empty())
        {
            library
                .class_path
                .extend(reprise_subject::expand_wildcard(&entry, "jar")?);
        }
        Ok(library)
    }

    /// A method's results do not depend on which other methods are asked for.
    fn seed_for(&self, method: &str) -> u64 {
        Seed::new(self.seed).for_trial(None, Some(method), 0).get()
    }
}
