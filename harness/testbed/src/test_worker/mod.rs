//! The conversation with a warm worker, which is the same for Java and Python.
//!
//! | Request | Fields | Answer |
//! |---|---|---|
//! | check, load | path, text, removed statements | whether it compiles; if not, a line and a message |
//! | check or load a body (Python) | as above for the lines of one function's body, then the first of them | the same |
//! | splice (Java) | path, the text with only some methods, the class path of the splicer | the same; line 0 if they cannot be put into the loaded classes |
//! | build | the arguments of javac | whether it succeeded, and what it said |
//! | run | group, names, whether the names are wanted or skipped, whether to stop at a failure, statements, step limit | *started* and an outcome for each test, then *done*, with whether the run left traces in the process and what the group's set-up reached |

mod compile;
mod run;
mod splice;

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use reprise_syntax::{Program, Statements};
use reprise_workers::{Reply, Request, Worker};

pub(crate) use run::{EXITED, HUNG, Order};

use crate::Error;

const CHECK: i32 = 0;
const LOAD: i32 = 1;
const RUN: i32 = 2;
const BUILD: i32 = 3;
const CHECK_BODY: i32 = 4;
const LOAD_BODY: i32 = 5;
const SPLICE: i32 = 6;
const COMPILE_LIMIT: Duration = Duration::from_secs(120);

/// A worker that is started again whenever a variant kills it.
pub(crate) struct TestWorker {
    command: Command,
    process: Option<Worker>,
    runs: usize,
    /// The group that left threads or AWT's state behind in a run with no step limit. Such runs
    /// decide which tests count and whether a patch holds, so the next group gets a new process.
    spoilt_by: Option<String>,
    /// The program, once the worker has it.
    program: Option<Arc<Program>>,
    /// The variant that the worker has.
    loaded: Statements,
    /// The first line of each body in the text with probes, which is the same in every Python variant.
    body_lines: HashMap<usize, usize>,
    /// The requests that loaded the unchanged files, by which a new worker learns how to compile them.
    first_loads: Vec<Request>,
    builds_under_way: usize,
    /// After this, no more tests start, other than those of a group that is under way.
    pub deadline: Option<Instant>,
}

impl TestWorker {
    pub fn new(command: Command) -> Self {
        Self {
            command,
            process: None,
            runs: 0,
            spoilt_by: None,
            program: None,
            loaded: Statements::default(),
            body_lines: HashMap::new(),
            first_loads: Vec::new(),
            builds_under_way: 0,
            deadline: None,
        }
    }

    /// Runs tests in this folder from now on, which takes a new process.
    pub fn move_to(&mut self, folder: &Path) {
        if self.command.get_current_dir() != Some(folder) {
            self.command.current_dir(folder);
            self.process = None;
        }
    }

    fn ask(&mut self, request: &Request) -> Result<Reply, Error> {
        let reply = self.process()?.ask(request.bytes(), Some(COMPILE_LIMIT));
        Ok(reply.inspect_err(|_| self.process = None)?)
    }

    fn process(&mut self) -> Result<&mut Worker, Error> {
        let worker = match self.process.take() {
            Some(worker) => worker,
            None => {
                let mut worker = Worker::start(&mut self.command)?;
                for request in self.first_loads.iter().chain(&self.changes()) {
                    worker.ask(request.bytes(), Some(COMPILE_LIMIT))?;
                }
                (self.runs, self.spoilt_by) = (0, None);
                worker
            }
        };
        Ok(self.process.insert(worker))
    }
}

/// A file for the wire, one character for each byte. The worker knows the encoding.
pub(crate) fn as_latin_1(text: &[u8]) -> String {
    text.iter().copied().map(char::from).collect()
}
