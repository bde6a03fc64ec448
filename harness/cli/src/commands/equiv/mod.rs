//! `reprise equiv`: synthesis, the check of one claim, and the recheck of saved results.

mod text;

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::bail;
use reprise_equiv::{Language, Library, Options, Report, Search, Stopped, Synthesizer};
use reprise_trial::Seed;

use crate::{Exit, arguments, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  reprise equiv java.util.Stack --method 'pop()'
  reprise equiv java.util.Stack --method 'pop()' --check 'return self.remove(0);'
  reprise equiv com.example.Cart --classpath target/classes --emit-junit src/test/java
  reprise equiv --language python collections.deque --method 'rotate(p0)' --conditional")]
pub struct Args {
    /// The full name of a public class or interface; for Python, the import path of a class or module
    #[arg(required_unless_present = "recheck")]
    class: Option<String>,
    /// A target, such as 'add(int,Object)' or, for Python, 'insert(p0,p1)' [default: every public method]
    #[arg(long, value_name = "SIGNATURE")]
    method: Vec<String>,
    /// What the class is written in [default: java, or that of --python or --recheck]
    #[arg(long, value_parser = ["java", "python"])]
    language: Option<String>,
    /// The interpreter that has the class [default: that of $VIRTUAL_ENV or .venv, or else python3]
    #[arg(long, value_name = "PATH", conflicts_with_all = ["classpath", "maven"])]
    python: Option<PathBuf>,
    /// Jars and folders of classes, separated by ':'; DIR/* stands for the jars in DIR
    #[arg(long, value_name = "PATH", conflicts_with = "maven")]
    classpath: Option<std::ffi::OsString>,
    /// A Maven artifact, which is fetched with its dependencies
    #[arg(long, value_name = "G:A:V")]
    maven: Option<String>,
    /// A source file whose public static methods or functions return objects to start scenarios from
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
    /// Judge these statements, over self and p0, p1, ..., as an equivalent of the one method
    #[arg(long, value_name = "BODY", requires = "method", conflicts_with_all = ["emit_junit", "emit_pytest", "save", "recheck"])]
    check: Option<String>,
    /// Also report what holds under a short condition
    #[arg(long, conflicts_with_all = ["check", "recheck"])]
    conditional: bool,
    /// Also report likely faults: rare differences from a natural body, and broken laws
    #[arg(long, conflicts_with_all = ["check", "recheck"])]
    suspects: bool,
    /// Write JUnit 5 tests that cross-check each method with its equivalents
    #[arg(long, value_name = "DIR")]
    emit_junit: Option<PathBuf>,
    /// The same for Python, as pytest files
    #[arg(long, value_name = "DIR")]
    emit_pytest: Option<PathBuf>,
    /// Save the results, for --recheck
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Check saved results against this version of the library
    #[arg(long, value_name = "FILE", conflicts_with_all = ["emit_junit", "emit_pytest", "save", "method"])]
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
    let saved = args.recheck.as_deref().map(Report::load).transpose()?;
    let library = args.library(saved.as_ref())?;
    if let Some(what) = reprise_equiv::unconfined().filter(|_| !library.allow_io) {
        output::message(&format!(
            "This kernel's Landlock is missing or too old to keep the library from {what}. Calls through the language's usual libraries are still stopped, but native code is not."
        ));
    }
    let exit = match (&saved, &args.check, &args.class) {
        (Some(saved), ..) => recheck(&args, &library, saved)?,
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
            options.oracles = args.emit_junit.is_some() || args.emit_pytest.is_some();
            (options.conditional, options.suspects) = (args.conditional, args.suspects);
            options.seed = args.seed_for(method);
            synthesizer.synthesize(class, method, &options)
        },
    )?;
    let mut report = Report::new(class, findings);
    report.language = library.language;
    if args.suspects {
        report.rank_suspects();
    }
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
    if let Some(folder) = &args.emit_pytest {
        let tests = report.write_pytest(library, folder)?;
        output::message(&format!(
            "Wrote {tests} pytest tests to {}.",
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

/// Does `work` on each item, with a worker for each thread. After Ctrl-C, no further item is begun.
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
    fn library(&self, saved: Option<&Report>) -> anyhow::Result<Library> {
        let mut library = Library::default();
        library.language = match self.language.as_deref() {
            Some("java") => Language::Java,
            None if self.python.is_none() => saved.map(|it| it.language).unwrap_or_default(),
            _ => Language::Python,
        };
        if library.language == Language::Python {
            if self.classpath.is_some() || self.maven.is_some() || self.emit_junit.is_some() {
                bail!(
                    "--classpath, --maven and --emit-junit are for Java; Python has --python and --emit-pytest"
                );
            }
            let own = PathBuf::from(".venv/bin/python");
            let own = (own.exists() && std::env::var_os("VIRTUAL_ENV").is_none()).then_some(own);
            library.python = self.python.clone().or(own);
            // As `python -m` has it.
            library.class_path.push(".".into());
        } else if self.python.is_some() || self.emit_pytest.is_some() {
            bail!("--python and --emit-pytest need --language python");
        }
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
