//! One worker JVM, which is replaced and told everything again whenever subject code kills it.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use reprise_workers::{JavaProgram, Jdk, Reply, Request, Worker};

use crate::error::{Error, Result};
use crate::java::{OpId, Tables};

pub(crate) static OBSERVE: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/observe");
static WORKER: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/worker");
static PROGRAM: JavaProgram = JavaProgram {
    name: "equiv",
    sources: &[&OBSERVE, &WORKER],
};

/// The worker has a watchdog of its own; this is for a JVM that is stuck as a whole.
const ANSWER_LIMIT: Duration = Duration::from_secs(180);

/// The last JDK that allows the security manager on which the worker's guard is built.
const LAST_GUARDED_JDK: u32 = 23;

/// What unruly code did, in the order of the worker's own list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hazard {
    Hangs,
    Exits,
    Memory,
    Stack,
    Threads,
    Outside,
    Blocks,
    Unstable,
    StaticState,
}

impl Hazard {
    pub fn from_ordinal(ordinal: i32) -> Option<Self> {
        use Hazard::*;
        let all = [
            Hangs,
            Exits,
            Memory,
            Stack,
            Threads,
            Outside,
            Blocks,
            Unstable,
            StaticState,
        ];
        all.get(usize::try_from(ordinal).ok()?).copied()
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Hangs => "hangs",
            Self::Exits => "ends the JVM",
            Self::Memory => "exhausts the memory",
            Self::Stack => "overflows the stack",
            Self::Threads => "starts threads",
            Self::Outside => "reaches files, processes or the network",
            Self::Blocks => "sleeps or waits",
            Self::Unstable => {
                "varies between runs (time, randomness, identity hashes or static state)"
            }
            Self::StaticState => "changes static state",
        }
    }
}

/// Why a worker had to end in the middle of a request.
#[derive(Debug)]
pub(crate) struct Halt {
    pub hazard: Hazard,
    /// Whether it happened in a whole scenario, whose arguments may be extreme.
    pub in_scenario: bool,
    pub op: Option<OpId>,
    /// The observer that was to blame, or empty.
    pub observer: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub class_path: Vec<PathBuf>,
    pub allow_io: bool,
    /// A plain JVM has real identity hashes and another time zone, to expose what depends on them.
    /// The other kind is for searching, where a seed must always give the same answer.
    pub plain: bool,
}

impl Launch {
    /// Whether subject code can be kept from files, processes and the network.
    pub fn is_guarded() -> Result<bool> {
        Ok(Jdk::find()?.feature() <= LAST_GUARDED_JDK)
    }

    fn start(&self) -> Result<Worker> {
        let class_path = [vec![PROGRAM.classes(&[])?], self.class_path.clone()].concat();
        let mut java = Jdk::find()?.java(&class_path)?;
        java.args([
            "-Xmx320m",
            "-Xms112m",
            "-Xmn32m",
            "-XX:+UseSerialGC",
            "-XX:-StackTraceInThrowable",
        ]);
        java.args([
            "-Djava.awt.headless=true",
            "-Djava.io.tmpdir=.",
            "-Duser.language=en",
            "-Duser.country=US",
        ]);
        // A search is over before the optimising compiler would have paid for itself.
        java.arg("-XX:TieredStopAtLevel=1");
        if self.plain {
            java.arg("-Duser.timezone=America/Sao_Paulo");
        } else {
            java.args([
                "-Duser.timezone=UTC",
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:hashCode=2",
            ]);
        }
        if Self::is_guarded()? {
            java.arg("-Djava.security.manager=allow");
        }
        Ok(Worker::start(
            java.arg("reprise.equiv.Worker")
                .arg(self.allow_io.to_string()),
        )?)
    }
}

pub(crate) struct Jvm {
    pub launch: Launch,
    worker: RefCell<Option<Worker>>,
    tables: RefCell<Rc<Tables>>,
    /// The sizes of the tables as far as the worker has them.
    defined: Cell<(usize, usize)>,
    /// The requests that have changed the worker's state since the present target began.
    history: RefCell<Vec<Request>>,
    work: Cell<u64>,
    hazards: RefCell<Vec<(OpId, Hazard)>>,
}

impl Jvm {
    /// The process starts with the first request.
    pub fn new(launch: Launch) -> Self {
        Self {
            launch,
            worker: RefCell::default(),
            tables: RefCell::default(),
            defined: Cell::default(),
            history: RefCell::default(),
            work: Cell::default(),
            hazards: RefCell::default(),
        }
    }

    /// Forgets the last target's ops and scenarios.
    pub fn begin(&self, class: &str, tables: Rc<Tables>) -> Result<()> {
        self.history.borrow_mut().clear();
        self.hazards.borrow_mut().clear();
        *self.tables.borrow_mut() = tables;
        let mut begin = request("begin");
        begin.text(class);
        self.exchange(&begin, |_| ())?;
        self.remember(begin);
        self.defined.set((0, 0));
        Ok(())
    }

    /// The calls and reads that the worker has done so far.
    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// The ops that were unruly during the last request.
    pub fn take_hazards(&self) -> Vec<(OpId, Hazard)> {
        self.hazards.take()
    }

    /// Sends a request, after any new ops and literals, and reads the answer.
    pub(super) fn ask<T>(&self, asked: &Request, read: impl FnOnce(&mut Reply) -> T) -> Result<T> {
        let tables = self.tables.borrow().clone();
        if tables.sizes() != self.defined.get() {
            let mut define = request("define");
            tables.write_since(self.defined.get(), &mut define);
            self.exchange(&define, |_| ())?;
            self.remember(define);
            self.defined.set(tables.sizes());
        }
        self.exchange(asked, read)
    }

    /// Notes a request that a new worker must be given too.
    pub(super) fn remember(&self, request: Request) {
        self.history.borrow_mut().push(request);
    }

    fn exchange<T>(&self, request: &Request, read: impl FnOnce(&mut Reply) -> T) -> Result<T> {
        let mut slot = self.worker.borrow_mut();
        let mut worker = match slot.take() {
            Some(worker) => worker,
            None => {
                let mut worker = self.launch.start()?;
                for earlier in self.history.borrow().iter() {
                    worker.ask(earlier.bytes(), Some(ANSWER_LIMIT))?;
                }
                worker
            }
        };
        let mut reply = worker.ask(request.bytes(), Some(ANSWER_LIMIT))?;
        match reply.integer() {
            0 => {
                *slot = Some(worker);
                let answer = read(&mut reply);
                let hazards = reply.list(|reply| {
                    (
                        OpId(reply.integer() as u32),
                        Hazard::from_ordinal(reply.integer()),
                    )
                });
                *self.hazards.borrow_mut() = hazards
                    .into_iter()
                    .filter_map(|(op, h)| Some((op, h?)))
                    .collect();
                self.work.set(self.work.get() + reply.wide() as u64);
                Ok(answer)
            }
            1 => {
                *slot = Some(worker);
                Err(Error::Jvm(reply.text()))
            }
            _ => Err(Error::halted(Halt {
                hazard: Hazard::from_ordinal(reply.integer()).unwrap_or(Hazard::Hangs),
                in_scenario: reply.flag(),
                op: u32::try_from(reply.integer()).ok().map(OpId),
                observer: reply.text(),
            })),
        }
    }
}

pub(super) fn request(verb: &str) -> Request {
    let mut request = Request::default();
    request.text(verb);
    request
}
