//! One JUnit test, in a project that Maven builds or in plain sources.

mod partial;
mod start_up;
mod trace;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use reprise_process::End;
use reprise_syntax::TestBody;

use super::javac::encoding;
use super::jvm::Jvm;
use super::source::Source;
use super::{Maven, maven};
use crate::replay::Player;
use crate::test_worker::{EXITED, HUNG, Order, TestWorker};
use crate::tool::{execute, time_limit};
use crate::workspace::Workspace;
use crate::{Ending, Error, Setup, Until, Verdict, junit_xml};
use partial::PartialBuild;

/// A trace that is cut short would lose the test's own frame.
const OPTIONS: [&str; 2] = ["-Dreprise.replays=true", "-XX:MaxJavaStackTraceDepth=0"];

pub(crate) struct JUnitPlayer {
    test: Chosen,
    original: Vec<u8>,
    build: Build,
    worker: TestWorker,
    /// Whether the worker is known to compile the unchanged file.
    compiles: bool,
    /// The text whose classes the worker has.
    loaded: Option<Vec<u8>>,
}

struct Chosen {
    class: String,
    method: String,
    /// The path of each source file, by its package and name.
    sources: HashMap<String, String>,
}

enum Build {
    Maven { time: Duration },
    Javac(Box<PartialBuild>),
}

impl JUnitPlayer {
    /// Builds the project in `copy`. The first fresh run will be in `spare`, if there is one.
    pub fn open(
        setup: &Setup,
        test: &TestBody,
        copy: &Workspace,
        spare: Option<&Workspace>,
    ) -> Result<Self, Error> {
        let (file, sources) = (test.file(), Source::all(copy.root())?);
        let paths = sources
            .iter()
            .map(|source| (source.class.clone(), source.path.display().to_string()));
        let chosen = Chosen {
            class: test.name().class("$"),
            method: test.name().function.clone(),
            sources: paths.collect(),
        };
        let (build, worker) = if Maven::builds(setup, copy) {
            let started = Instant::now();
            let mut mvn = maven::mvn_test(copy, "")?;
            let output = execute(
                maven::listing_class_path(mvn.arg("-DskipTests")),
                setup.timeout,
            )?;
            maven::results(copy, &output).map_err(Error::Build)?;
            let time = started.elapsed();
            let encoding = encoding([&file.text[..]].into_iter());
            let jvm = jvm(maven::class_path(copy)?, setup, encoding, copy)?;
            let mut command = jvm.warm_worker(copy)?;
            command.current_dir(copy.root().join(maven::module_of(copy, &file.path)));
            (Build::Maven { time }, TestWorker::new(command))
        } else {
            let (build, worker) = PartialBuild::open(setup, &file.path, &sources, copy, spare)?;
            (Build::Javac(Box::new(build)), worker)
        };
        Ok(Self {
            test: chosen,
            original: file.text.clone(),
            build,
            worker,
            compiles: false,
            loaded: None,
        })
    }
}

/// The user's options come last, so that they win.
fn jvm(
    class_path: Vec<PathBuf>,
    setup: &Setup,
    encoding: &'static str,
    copy: &Workspace,
) -> Result<Jvm, Error> {
    let mut jvm = Jvm::new(class_path, &OPTIONS.map(str::to_owned), encoding)?;
    jvm.options.extend(start_up::options(&jvm, copy));
    jvm.options.extend_from_slice(&setup.jvm_args);
    Ok(jvm)
}

impl Player for JUnitPlayer {
    fn fast(
        &mut self,
        _: &Workspace,
        file: &str,
        text: &[u8],
        limit: Duration,
    ) -> Result<Ending, Error> {
        if self.loaded.is_none() {
            self.worker
                .load_text(file, &self.original)?
                .map_err(Error::Build)?;
        }
        let loaded = self.loaded.get_or_insert_with(|| self.original.clone());
        if loaded != text {
            loaded.clear();
            if let Err(log) = self.worker.swap_text(file, text)? {
                // If the unchanged file does not compile here either, the error says nothing.
                self.compiles =
                    self.compiles || self.worker.swap_text(file, &self.original)?.is_ok();
                return Ok(if self.compiles {
                    Ending::Unbuildable(log)
                } else {
                    Ending::NotRun(log)
                });
            }
            loaded.extend(text);
        }
        self.test.run(&mut self.worker, limit)
    }

    fn fresh(&mut self, copy: &Workspace, limit: Duration) -> Result<Ending, Error> {
        match &mut self.build {
            Build::Maven { time } => self.test.run_with_maven(copy, time_limit(*time) + limit),
            Build::Javac(build) => match build.fresh_worker(copy)? {
                Ok(mut worker) => self.test.run(&mut worker, limit),
                Err(log) => Ok(Ending::Unbuildable(log)),
            },
        }
    }
}

impl Chosen {
    fn run(&self, worker: &mut TestWorker, time: Duration) -> Result<Ending, Error> {
        let results = worker.run(Order {
            group: &self.class,
            names: vec![format!("{}#{}", self.class, self.method)],
            until: Until::FirstFailure,
            steps: u64::MAX,
            time,
        })?;
        Ok(self.ending(results.0.into_values().map(|result| result.verdict)))
    }

    fn run_with_maven(&self, copy: &Workspace, limit: Duration) -> Result<Ending, Error> {
        let selection = format!("{}#{}", self.class.replace('.', "/"), self.method);
        // JUnit 4 names the cases of a parameterised test like `method[0]`.
        let mut mvn = maven::mvn_test(copy, &format!("{selection},{selection}[*]"))?;
        let output = execute(mvn.arg("-DtrimStackTrace=false"), limit)?;
        if output.end == End::TimedOut {
            return Ok(Ending::Hung);
        }
        if let Err(log) = maven::results(copy, &output) {
            let has_exited = output
                .stdout_text()
                .contains("terminated without properly saying goodbye");
            return Ok(if has_exited {
                Ending::exited()
            } else {
                Ending::Unbuildable(log)
            });
        }
        let cases =
            maven::reports(copy).flat_map(|report| junit_xml::read(&report).unwrap_or_default());
        let verdicts = cases.map(|case| match (case.verdict, case.details) {
            (Verdict::Failed(_), [_, trace]) => Verdict::Failed(trace),
            (verdict, _) => verdict,
        });
        Ok(self.ending(verdicts))
    }

    fn ending(&self, verdicts: impl Iterator<Item = Verdict>) -> Ending {
        let why = "JUnit skips it, or finds no such test; for a test of an abstract class, name a subclass";
        let mut ending = Ending::NotRun(why.to_owned());
        for verdict in verdicts {
            match verdict {
                Verdict::Failed(cause) if cause.starts_with(HUNG) => return Ending::Hung,
                Verdict::Failed(cause) if cause == EXITED => return Ending::exited(),
                Verdict::Failed(trace) => {
                    return Ending::Failed(trace::parse(&trace, &self.sources));
                }
                Verdict::Passed => ending = Ending::Passed,
                Verdict::Skipped => {}
            }
        }
        ending
    }
}
