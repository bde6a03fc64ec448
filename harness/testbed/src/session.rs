//! The conversation with a warm worker, which is the same for Java and Python.
//!
//! | Request | Fields | Answer |
//! |---|---|---|
//! | check, load | path, text, removed statements | whether it compiles; if not, a line and a message |
//! | build | the arguments of javac | whether it succeeded, and what it said |
//! | run | group, names, whether the names are wanted or skipped, whether to stop at a failure, statements, step limit | *started* and an outcome for each test, then *done*, with whether the run left traces in the process and what the group's set-up reached |

use std::process::Command;
use std::time::{Duration, Instant};

use reprise_syntax::{Program, StatementId, Statements};
use reprise_workers::{Reply, Request, Worker};

use crate::run::Results;
use crate::{Error, Run, TestResult, Until, Verdict};

const CHECK: i32 = 0;
const LOAD: i32 = 1;
const RUN: i32 = 2;
const BUILD: i32 = 3;
const STARTED: i32 = 0;
const PASSED: i32 = 1;
const FAILED: i32 = 2;
const DONE: i32 = 4;
pub(crate) const EXITED: &str = "it ended its process";
pub(crate) const HUNG: &str = "it did not end within";
const COMPILE_LIMIT: Duration = Duration::from_secs(120);
const BUILD_LIMIT: Duration = Duration::from_secs(20 * 60);
/// Subject code leaks class loaders and threads, so a worker is replaced after this many runs.
const LIFETIME: usize = 4_000;

/// Which tests of a group to run, and their limits.
pub(crate) struct Order<'a> {
    pub group: &'a str,
    /// All of the group if there are none.
    pub names: Vec<String>,
    pub until: Until,
    pub steps: u64,
    pub time: Duration,
}

/// A worker that is started again whenever a variant kills it.
pub(crate) struct Session {
    command: Command,
    worker: Option<Worker>,
    runs: usize,
    /// The group that left threads or AWT's state behind in a run with no step limit. Such runs
    /// decide which tests count and whether a patch holds, so the next group gets a new process.
    spoilt_by: Option<String>,
    /// For each file, its part of the variant that the worker has, and the request that loaded it.
    loaded: Vec<Option<(Statements, Request)>>,
    /// The requests that loaded the unchanged files, by which a new worker learns how to compile them.
    first_loads: Vec<Request>,
    statements: usize,
    builds_under_way: usize,
    /// After this, no more tests start, other than those of a group that is under way.
    pub deadline: Option<Instant>,
}

impl Session {
    pub fn new(command: Command) -> Self {
        Self {
            command,
            worker: None,
            runs: 0,
            spoilt_by: None,
            loaded: Vec::new(),
            first_loads: Vec::new(),
            statements: 0,
            builds_under_way: 0,
            deadline: None,
        }
    }

    /// Makes the worker run this variant from now on, unless it does not compile.
    pub fn load(&mut self, program: &Program, removed: &Statements) -> Result<Option<Run>, Error> {
        if self.loaded.is_empty() {
            self.statements = program.ids().len();
            self.loaded.resize(program.files().len(), None);
            if let Some(failure) = self.load(program, &Statements::default())? {
                return Ok(Some(failure));
            }
            self.first_loads = self
                .loaded
                .iter()
                .flatten()
                .map(|(_, request)| request.clone())
                .collect();
        }
        for file in 0..self.loaded.len() {
            let part: Statements = removed
                .iter()
                .filter(|&id| program[id].file == file)
                .collect();
            if self.loaded[file]
                .as_ref()
                .is_none_or(|(loaded, _)| *loaded != part)
            {
                match self.compile(LOAD, program, file, &part, |_| true)? {
                    Ok(request) => self.loaded[file] = Some((part, request)),
                    Err(failure) => return Ok(Some(failure)),
                }
            }
        }
        Ok(None)
    }

    /// Makes the worker run this text for a file from now on, or says why it does not compile.
    pub fn load_text(&mut self, path: &str, text: &[u8]) -> Result<Result<(), String>, Error> {
        let mut request = Request::default();
        let text: String = text.iter().copied().map(char::from).collect();
        request.integer(LOAD).text(path).text(&text).index(0);
        let mut reply = self.ask(&request)?;
        if !reply.flag() {
            return Ok(Err(format!("{path}:{}: {}", reply.wide(), reply.text())));
        }
        self.first_loads.push(request);
        Ok(Ok(()))
    }

    /// As [`Self::load_text`], for another text of the one file that was loaded.
    pub fn swap_text(&mut self, path: &str, text: &[u8]) -> Result<Result<(), String>, Error> {
        self.first_loads.truncate(1);
        // A thread that an earlier text left running can end the worker at any time.
        self.load_text(path, text)
            .or_else(|_| self.load_text(path, text))
    }

    /// Runs javac inside a Java worker, which leaves it warm.
    pub fn build(&mut self, arguments: &[String]) -> Result<Result<(), String>, Error> {
        self.start_build(arguments)?;
        let mut frame = Vec::new();
        for _ in 0..std::mem::take(&mut self.builds_under_way) {
            frame = self.worker()?.receive(Some(BUILD_LIMIT))?;
        }
        let mut reply = Reply::from(frame);
        Ok(if reply.flag() {
            Ok(())
        } else {
            Err(reply.text())
        })
    }

    /// Starts a build whose outcome is of no interest. The next request must be a build too.
    pub fn start_build(&mut self, arguments: &[String]) -> Result<(), Error> {
        let mut request = Request::default();
        request
            .integer(BUILD)
            .list(arguments, |request, argument| request.text(argument));
        self.builds_under_way += 1;
        Ok(self.worker()?.send(request.bytes())?)
    }

    fn is_late(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() > deadline)
    }

    /// Compiles only the bodies around the `changed` statements of a variant.
    pub fn check(
        &mut self,
        program: &Program,
        removed: &Statements,
        changed: &Statements,
    ) -> Result<Option<Run>, Error> {
        if self.loaded.is_empty() {
            self.load(program, &Statements::default())?;
        }
        let bodies: Vec<_> = changed.iter().map(|id| program[id].body).collect();
        for file in (0..program.files().len())
            .filter(|&file| changed.iter().any(|id| program[id].file == file))
        {
            if let Err(failure) = self.compile(CHECK, program, file, removed, |body| {
                bodies.binary_search(&body).is_ok()
            })? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn compile(
        &mut self,
        command: i32,
        program: &Program,
        file: usize,
        removed: &Statements,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Result<Request, Run>, Error> {
        let (path, probed) = (
            &program.files()[file].path,
            program.probed(file, removed, wanted),
        );
        // One character for each byte: the worker knows the file's encoding.
        let text: String = probed.text.iter().copied().map(char::from).collect();
        let mut request = Request::default();
        request.integer(command).text(path).text(&text);
        request.list(removed.iter().collect::<Vec<_>>(), |request, id| {
            request.index(id.index())
        });
        // A thread that an earlier variant left running can end the worker at any time.
        let mut reply = self.ask(&request).or_else(|_| self.ask(&request))?;
        if reply.flag() {
            return Ok(Ok(request));
        }
        let body = probed.body_at(reply.wide().max(0) as usize);
        Ok(Err(Run::Unbuildable {
            log: format!("{path}: {}", reply.text()),
            body,
        }))
    }

    fn ask(&mut self, request: &Request) -> Result<Reply, Error> {
        let reply = self.worker()?.ask(request.bytes(), Some(COMPILE_LIMIT));
        Ok(reply.inspect_err(|_| self.worker = None)?)
    }

    fn worker(&mut self) -> Result<&mut Worker, Error> {
        let worker = match self.worker.take() {
            Some(worker) => worker,
            None => {
                let mut worker = Worker::start(&mut self.command)?;
                let changed = self
                    .loaded
                    .iter()
                    .flatten()
                    .filter(|(part, _)| !part.is_empty() || self.first_loads.is_empty());
                for request in self
                    .first_loads
                    .iter()
                    .chain(changed.map(|(_, request)| request))
                {
                    worker.ask(request.bytes(), Some(COMPILE_LIMIT))?;
                }
                (self.runs, self.spoilt_by) = (0, None);
                worker
            }
        };
        Ok(self.worker.insert(worker))
    }

    /// Runs tests on the loaded variant. After one that hangs or exits, the rest run anew.
    pub fn run(&mut self, mut order: Order) -> Result<Results, Error> {
        let names_are_wanted = !order.names.is_empty();
        let mut results = Results::default();
        while !self.is_late()
            && let Some((culprit, cause)) = self.run_once(&order, names_are_wanted, &mut results)?
        {
            let was_in_a_test = culprit.is_some();
            results.add(
                culprit.unwrap_or_else(|| order.group.to_owned()),
                Verdict::Failed(cause),
            );
            if names_are_wanted {
                order.names.retain(|name| !results.0.contains_key(name));
            } else {
                order.names = results.0.keys().cloned().collect();
            }
            if !was_in_a_test || order.until == Until::FirstFailure || order.names.is_empty() {
                break;
            }
        }
        Ok(results)
    }

    /// If the run broke off, returns the test that was under way and the cause.
    fn run_once(
        &mut self,
        order: &Order,
        names_are_wanted: bool,
        results: &mut Results,
    ) -> Result<Option<(Option<String>, String)>, Error> {
        let mut request = Request::default();
        request
            .integer(RUN)
            .text(order.group)
            .list(&order.names, |request, name| request.text(name));
        request
            .flag(names_are_wanted)
            .flag(order.until == Until::FirstFailure);
        request
            .index(self.statements)
            .wide(order.steps.try_into().unwrap_or(i64::MAX));
        if self.runs >= LIFETIME
            || self
                .spoilt_by
                .as_ref()
                .is_some_and(|group| group != order.group)
        {
            self.worker = None;
        }
        // Nothing but its long time limit would end a hung run that counts no steps. One that starts
        // after Ctrl-C confirms the best result so far.
        let is_interruptible = order.steps == u64::MAX && !reprise_process::interrupted();
        let worker = self.worker()?;
        let (mut under_way, mut frame) = (None, worker.send(request.bytes()).map(|()| Vec::new()));
        let lost = loop {
            frame = frame.and_then(|_| match is_interruptible {
                true => worker.receive_unless_interrupted(order.time),
                false => worker.receive(Some(order.time)),
            });
            let mut reply = match &mut frame {
                Ok(frame) => Reply::from(std::mem::take(frame)),
                Err(reprise_workers::Error::TimedOut) => {
                    break format!("{HUNG} {:.0?}", order.time);
                }
                Err(reprise_workers::Error::Interrupted) => {
                    self.worker = None;
                    return Err(Error::Interrupted);
                }
                Err(_) => break EXITED.to_owned(),
            };
            match reply.integer() {
                STARTED => under_way = Some(reply.text()),
                DONE => {
                    let is_spoilt = reply.flag() && order.steps == u64::MAX;
                    self.spoilt_by = is_spoilt.then(|| order.group.to_owned());
                    let shared = measures(&mut reply, Verdict::Skipped);
                    for result in results.0.values_mut() {
                        result.reach.add_all(&shared.reach);
                        result.steps += shared.steps;
                    }
                    self.runs += 1;
                    return Ok(under_way.map(|test| (Some(test), EXITED.to_owned())));
                }
                outcome => {
                    let (name, message) = (reply.text(), reply.text());
                    let verdict = match outcome {
                        PASSED => Verdict::Passed,
                        FAILED => Verdict::Failed(message),
                        _ => Verdict::Skipped,
                    };
                    results.add(name, measures(&mut reply, verdict));
                    under_way = None;
                }
            }
        };
        self.worker = None;
        Ok(Some((under_way, lost)))
    }
}

fn measures(reply: &mut Reply, verdict: Verdict) -> TestResult {
    let steps = reply.wide() as u64;
    let reach = reply
        .list(|reply| StatementId::new(reply.index()))
        .into_iter()
        .collect();
    TestResult {
        verdict,
        reach,
        steps,
    }
}
