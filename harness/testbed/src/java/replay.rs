//! One JUnit test, in a project that Maven builds or in plain sources.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use indexmap::IndexSet;
use reprise_process::End;
use reprise_syntax::TestBody;

use super::class_path::{Contents, libraries};
use super::javac::{Javac, encoding};
use super::jvm::Jvm;
use super::source::Source;
use super::{Maven, maven, trace};
use crate::replay::Player;
use crate::test_worker::{EXITED, HUNG, Order, TestWorker};
use crate::tool::{execute, time_limit};
use crate::workspace::Workspace;
use crate::{Ending, Error, Setup, Until, Verdict, junit_xml};

/// A trace that is cut short would lose the test's own frame.
const OPTIONS: [&str; 2] = ["-Dreprise.replays=true", "-XX:MaxJavaStackTraceDepth=0"];

pub(crate) struct JUnitPlayer {
    test: Chosen,
    original: Vec<u8>,
    build: Build,
    jvm: Jvm,
    worker: TestWorker,
    /// Whether the worker is known to compile the unchanged file.
    compiles: bool,
    /// The text whose classes the worker has.
    loaded: Option<Vec<u8>>,
    /// A JVM that has run no test, for the next fresh run.
    spare: Option<TestWorker>,
}

struct Chosen {
    file: String,
    class: String,
    method: String,
    /// The path of each source file, by its package and name.
    sources: HashMap<String, String>,
}

enum Build {
    Maven { time: Duration },
    Javac { options: Vec<String> },
}

impl JUnitPlayer {
    pub fn open(setup: &Setup, test: &TestBody, copy: &Workspace) -> Result<Self, Error> {
        let (file, sources) = (&test.file().path, Source::all(copy.root())?);
        let paths = sources
            .iter()
            .map(|source| (source.class.clone(), source.path.display().to_string()));
        let chosen = Chosen {
            file: file.clone(),
            class: test.name().class("$"),
            method: test.name().function.clone(),
            sources: paths.collect(),
        };
        let options = [&OPTIONS.map(str::to_owned), &setup.jvm_args[..]].concat();
        let (build, jvm, worker) = if Maven::builds(setup, copy) {
            let started = Instant::now();
            let mut mvn = maven::mvn_test(copy, "")?;
            let output = execute(
                maven::listing_class_path(mvn.arg("-DskipTests")),
                setup.timeout,
            )?;
            maven::results(copy, &output).map_err(Error::Build)?;
            let encoding = encoding([&test.file().text[..]].into_iter());
            let jvm = Jvm::new(maven::class_path(copy)?, &options, encoding)?;
            let mut command = jvm.warm_worker(copy)?;
            command.current_dir(copy.root().join(maven::module_of(copy, file)));
            (
                Build::Maven {
                    time: started.elapsed(),
                },
                jvm,
                TestWorker::new(command),
            )
        } else {
            build_sources(setup, &chosen, &sources, &options, copy)?
        };
        Ok(Self {
            test: chosen,
            original: test.file().text.clone(),
            build,
            jvm,
            worker,
            compiles: false,
            loaded: None,
            spare: None,
        })
    }

    fn plain_worker(&self, copy: &Workspace) -> Result<TestWorker, Error> {
        let classes = copy.empty_folder("classes")?;
        Ok(TestWorker::new(
            self.jvm.plain_worker(copy, Some(&classes))?,
        ))
    }

    fn run_maven(&self, copy: &Workspace, limit: Duration) -> Result<Ending, Error> {
        let selection = format!("{}#{}", self.test.class.replace('.', "/"), self.test.method);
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
        Ok(self.test.ending(verdicts))
    }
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
        let options = match &self.build {
            Build::Maven { time } => return self.run_maven(copy, time_limit(*time) + limit),
            Build::Javac { options } => options,
        };
        let mut worker = self
            .spare
            .take()
            .map_or_else(|| self.plain_worker(copy), Ok)?;
        match worker.build(&arguments(
            options,
            copy,
            "classes",
            [Path::new(&self.test.file)],
        ))? {
            Ok(()) => self.test.run(&mut worker, limit),
            Err(log) => Ok(Ending::Unbuildable(log)),
        }
    }

    fn anticipate(&mut self, copy: &Workspace) -> Result<(), Error> {
        if let Build::Javac { options } = &self.build {
            let mut worker = self.plain_worker(copy)?;
            // javac is slow the first time, so it gets the file as it stands, for nothing.
            copy.empty_folder("rehearsal")?;
            worker.start_build(&arguments(
                options,
                copy,
                "rehearsal",
                [Path::new(&self.test.file)],
            ))?;
            self.spare = Some(worker);
        }
        Ok(())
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

/// Compiles the test and what it refers to, inside the worker that will run it.
fn build_sources(
    setup: &Setup,
    test: &Chosen,
    sources: &[Source],
    jvm_options: &[String],
    copy: &Workspace,
) -> Result<(Build, Jvm, TestWorker), Error> {
    let is_the_test = |source: &&Source| source.path == Path::new(&test.file);
    let in_order = sources.iter().filter(is_the_test).chain(sources);
    let folders: IndexSet<_> = in_order
        .flat_map(|source| source.folders(copy.root()))
        .collect();
    let folders: Vec<_> = folders
        .iter()
        .map(|folder| copy.root().join(folder))
        .collect();
    let javac = Javac {
        libraries: libraries(setup, sources)?,
        encoding: encoding(sources.iter().map(|source| &source.text[..])),
    };
    let built = [&[copy.empty_folder("classes")?], &folders[..]].concat();
    let has_processors = Contents::of(&javac.libraries).has_processors();
    let mut options = javac.options(&built, &folders, has_processors)?;
    // A new JVM is slow to concatenate through `invokedynamic`.
    options.push("-XDstringConcat=inline".to_owned());
    let jvm = Jvm::new(
        [built, javac.libraries].concat(),
        jvm_options,
        javac.encoding,
    )?;
    let mut worker = TestWorker::new(jvm.warm_worker(copy)?);
    let mut build = |wanted: &dyn Fn(&&Source) -> bool| {
        let files = sources
            .iter()
            .filter(|source| is_the_test(source) || wanted(source));
        worker.build(&arguments(
            &options,
            copy,
            "classes",
            files.map(|source| &*source.path),
        ))
    };
    // javac finds a source only where its name and package say, and runs no processor on it then.
    if has_processors || build(&|_| false)?.is_err() {
        let is_main = |source: &&Source| !source.is_under_tests() && !source.uses_junit();
        if let Err(log) = build(&is_main)? {
            build(&|_| true)?.map_err(|_| Error::Build(copy.without_place(&log)))?;
        }
    }
    Ok((Build::Javac { options }, jvm, worker))
}

fn arguments<'a>(
    options: &[String],
    copy: &Workspace,
    output: &str,
    files: impl IntoIterator<Item = &'a Path>,
) -> Vec<String> {
    let files = files.into_iter().map(|file| copy.root().join(file));
    let paths = [copy.beside(output)].into_iter().chain(files);
    let paths = paths.map(|path| path.display().to_string());
    options
        .iter()
        .cloned()
        .chain(["-d".to_owned()])
        .chain(paths)
        .collect()
}
