//! One JUnit test, in a project that a tool builds or in plain sources.

mod partial;
mod start_up;
mod trace;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reprise_syntax::TestBody;

pub(super) use partial::PartialBuild;

use super::jvm::Jvm;
use super::source::Source;
use crate::run::Results;
use crate::test_worker::{EXITED, HUNG, Order, TestWorker};
use crate::toolchain::{Listing, Warm};
use crate::workspace::Workspace;
use crate::{Ending, Error, TestResult, Until, Verdict};

/// A trace that is cut short would lose the test's own frame.
const OPTIONS: [&str; 2] = ["-Dreprise.replays=true", "-XX:MaxJavaStackTraceDepth=0"];
/// The packages of the JDK whose objects `Watch.java` looks into.
const WATCHED: [&str; 6] = [
    "io",
    "lang",
    "nio",
    "util",
    "util.concurrent",
    "util.concurrent.atomic",
];

/// The user's options come last, so that they win.
pub(super) fn jvm(
    home: Option<&Path>,
    class_path: Vec<PathBuf>,
    options: &[String],
    encoding: &'static str,
    copy: &Workspace,
) -> Result<Jvm, Error> {
    let mut jvm = Jvm::new(home, class_path, &OPTIONS.map(str::to_owned), encoding)?;
    jvm.options.extend(start_up::options(&jvm, copy));
    jvm.options.extend_from_slice(options);
    jvm.opened = &WATCHED;
    Ok(jvm)
}

/// The test in a JVM that compiles each text of its file in memory.
pub(super) struct WarmTest {
    test: Chosen,
    original: Vec<u8>,
    worker: TestWorker,
    /// Whether the worker is known to compile the unchanged file.
    compiles: bool,
    /// The text whose classes the worker has.
    loaded: Option<Vec<u8>>,
}

impl WarmTest {
    pub fn new(test: Chosen, original: &[u8], worker: TestWorker) -> Self {
        Self {
            test,
            original: original.to_vec(),
            worker,
            compiles: false,
            loaded: None,
        }
    }
}

impl Warm for WarmTest {
    fn run(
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
        Ok(Ending::of(Ok(self.test.run(&mut self.worker, limit)?)))
    }
}

#[derive(Clone)]
pub(super) struct Chosen {
    pub class: String,
    pub method: String,
    /// The path of each source file, by its package and name.
    sources: HashMap<String, String>,
}

impl Chosen {
    pub fn new(test: &TestBody, sources: &[Source]) -> Self {
        let (name, mut class) = (test.name(), test.name().class("$"));
        // A subclass that inherits the test may stand in another package.
        let is_heir = |source: &&Source| {
            name.classes.len() == 1 && source.class.rsplit('.').next() == Some(&name.classes[0])
        };
        if !sources.iter().any(|source| source.class == class)
            && let Some(heir) = sources.iter().find(is_heir)
        {
            class.clone_from(&heir.class);
        }
        let paths = sources
            .iter()
            .map(|source| (source.class.clone(), source.path.display().to_string()));
        Self {
            class,
            method: name.function.clone(),
            sources: paths.collect(),
        }
    }

    pub fn name(&self) -> String {
        format!("{}#{}", self.class, self.method)
    }

    pub fn listing(&self) -> Listing {
        Listing::Named(vec![self.name()])
    }

    fn run(&self, worker: &mut TestWorker, time: Duration) -> Result<Results, Error> {
        let mut results = worker.run(Order {
            group: &self.class,
            names: vec![self.name()],
            until: Until::FirstFailure,
            steps: u64::MAX,
            time,
        })?;
        for result in results.0.values_mut() {
            if let Verdict::Failed(trace) = &result.verdict {
                *result = self.failed(trace);
            }
        }
        Ok(results)
    }

    /// A failure in full, from its stack trace or from what the worker says in place of one.
    pub fn failed(&self, trace: &str) -> TestResult {
        TestResult::from(match trace {
            _ if trace.starts_with(HUNG) => Ending::Hung,
            EXITED => Ending::exited(),
            _ => Ending::Failed(trace::parse(trace, &self.sources)),
        })
    }
}
