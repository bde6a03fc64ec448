//! One worker JVM, which is replaced and told everything again whenever subject code kills it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Launch;
use super::launch::Running;
use super::messages::{Plan, Request};
use crate::error::{Error, Result};
use crate::hazard::{Halt, Hazard};
use crate::java::Tables;
use crate::program::OpId;
use crate::scenario::Scenario;

/// The worker has a watchdog of its own; this is for a JVM that is stuck as a whole.
const ANSWER_LIMIT: Duration = Duration::from_secs(180);

/// `Reply.java` has the same types.
#[derive(Deserialize)]
enum Reply<T> {
    Done {
        answer: T,
        unruly: Vec<Unruly>,
        work: u64,
    },
    Failed {
        message: String,
    },
    Halted(Halt),
}

#[derive(Deserialize)]
struct Unruly {
    op: OpId,
    hazard: Hazard,
}

pub(crate) struct Jvm {
    pub launch: Launch,
    worker: RefCell<Option<Running>>,
    tables: RefCell<Rc<Tables>>,
    /// The sizes of the tables as far as the worker has them.
    defined: Cell<(usize, usize)>,
    /// The requests that have changed the worker's state since the present target began.
    history: RefCell<Vec<Vec<u8>>>,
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
        self.exchange_and_remember::<()>(&Request::Begin { studied: class })?;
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
    pub(super) fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        self.define()?;
        self.exchange(&encode(request))
    }

    /// As [`Self::ask`], for a request that a new worker must be given too.
    pub(super) fn tell<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        self.define()?;
        self.exchange_and_remember(request)
    }

    pub(super) fn plans<'a>(&self, scenarios: &'a [Scenario]) -> Vec<Plan<'a>> {
        let tables = self.tables.borrow();
        let plan = |scenario: &'a Scenario| Plan {
            scenario,
            is_extreme: scenario.is_extreme(&tables),
        };
        scenarios.iter().map(plan).collect()
    }

    fn define(&self) -> Result<()> {
        let tables = self.tables.borrow().clone();
        if tables.sizes() != self.defined.get() {
            let (ops, constants) = tables.since(self.defined.get());
            self.exchange_and_remember::<()>(&Request::Define { ops, constants })?;
            self.defined.set(tables.sizes());
        }
        Ok(())
    }

    fn exchange_and_remember<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        let message = encode(request);
        let answer = self.exchange(&message)?;
        self.history.borrow_mut().push(message);
        Ok(answer)
    }

    fn exchange<T: DeserializeOwned>(&self, message: &[u8]) -> Result<T> {
        let mut slot = self.worker.borrow_mut();
        let mut running = match slot.take() {
            Some(running) => running,
            None => {
                let mut running = self.launch.start()?;
                for earlier in self.history.borrow().iter() {
                    running.worker.ask(earlier, Some(ANSWER_LIMIT))?;
                }
                running
            }
        };
        running.worker.send(message)?;
        let reply = serde_json::from_slice(&running.worker.receive(Some(ANSWER_LIMIT))?)
            .map_err(|error| Error::Jvm(format!("the worker's reply is malformed: {error}")))?;
        match reply {
            Reply::Done {
                answer,
                unruly,
                work,
            } => {
                *slot = Some(running);
                self.hazards
                    .replace(unruly.iter().map(|one| (one.op, one.hazard)).collect());
                self.work.set(self.work.get() + work);
                Ok(answer)
            }
            Reply::Failed { message } => {
                *slot = Some(running);
                Err(Error::Jvm(message))
            }
            Reply::Halted(halt) => Err(Error::halted(halt)),
        }
    }
}

fn encode(request: &Request) -> Vec<u8> {
    serde_json::to_vec(request).expect("a request has only texts, numbers and lists")
}
