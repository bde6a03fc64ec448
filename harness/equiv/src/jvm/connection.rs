//! One worker JVM, which is replaced and told everything again whenever subject code kills it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use reprise_workers::{Reply, Request};

use super::launch::Running;
use super::{Halt, Hazard, Launch};
use crate::error::{Error, Result};
use crate::java::Tables;
use crate::program::OpId;
use crate::scenario::Scenario;

/// The worker has a watchdog of its own; this is for a JVM that is stuck as a whole.
const ANSWER_LIMIT: Duration = Duration::from_secs(180);

pub(crate) struct Jvm {
    pub launch: Launch,
    worker: RefCell<Option<Running>>,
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

    /// Adds scenarios to a request.
    pub(super) fn scenarios<'a>(
        &self,
        asked: &'a mut Request,
        scenarios: &[Scenario],
    ) -> &'a mut Request {
        let tables = self.tables.borrow();
        asked.list(scenarios, |asked, scenario| {
            scenario.write(asked).flag(scenario.is_extreme(&tables))
        })
    }

    /// Notes a request that a new worker must be given too.
    pub(super) fn remember(&self, request: Request) {
        self.history.borrow_mut().push(request);
    }

    fn exchange<T>(&self, request: &Request, read: impl FnOnce(&mut Reply) -> T) -> Result<T> {
        let mut slot = self.worker.borrow_mut();
        let mut running = match slot.take() {
            Some(running) => running,
            None => {
                let mut running = self.launch.start()?;
                for earlier in self.history.borrow().iter() {
                    running.worker.ask(earlier.bytes(), Some(ANSWER_LIMIT))?;
                }
                running
            }
        };
        let mut reply = running.worker.ask(request.bytes(), Some(ANSWER_LIMIT))?;
        match reply.integer() {
            0 => {
                *slot = Some(running);
                let answer = read(&mut reply);
                let hazards =
                    reply.list(|reply| (OpId(reply.integer() as u32), Hazard::read(reply)));
                *self.hazards.borrow_mut() = hazards
                    .into_iter()
                    .filter_map(|(op, h)| Some((op, h?)))
                    .collect();
                self.work.set(self.work.get() + reply.wide() as u64);
                Ok(answer)
            }
            1 => {
                *slot = Some(running);
                Err(Error::Jvm(reply.text()))
            }
            _ => Err(Error::halted(Halt {
                hazard: Hazard::read(&mut reply).unwrap_or(Hazard::Hangs),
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

/// The value of an enum that the worker has named.
pub(super) fn named<T: serde::de::DeserializeOwned>(name: String) -> T {
    serde_json::from_value(name.into()).expect("the worker's enums are ours")
}
