//! The request that runs tests, and the events that answer it.

use std::time::{Duration, Instant};

use reprise_syntax::StatementId;
use reprise_workers::{Reply, Request};

use super::{RUN, TestWorker};
use crate::run::Results;
use crate::{Error, TestResult, Until, Verdict};

const STARTED: i32 = 0;
const PASSED: i32 = 1;
const FAILED: i32 = 2;
const DONE: i32 = 4;
pub(crate) const EXITED: &str = "it ended its process";
pub(crate) const HUNG: &str = "it did not end within";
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

impl<'a> Order<'a> {
    /// Runs to the end, and counts no steps.
    pub fn unbounded(group: &'a str, names: Vec<String>, time: Duration) -> Self {
        Self {
            group,
            names,
            until: Until::End,
            steps: u64::MAX,
            time,
        }
    }
}

impl TestWorker {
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

    fn is_late(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() > deadline)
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
            .index(self.program.as_ref().map_or(0, |all| all.ids().len()))
            .wide(order.steps.try_into().unwrap_or(i64::MAX));
        if self.runs >= LIFETIME
            || self
                .spoilt_by
                .as_ref()
                .is_some_and(|group| group != order.group)
        {
            self.process = None;
        }
        // Nothing but its long time limit would end a hung run that counts no steps. One that starts
        // after Ctrl-C confirms the best result so far.
        let is_interruptible = order.steps == u64::MAX && !reprise_process::interrupted();
        let worker = self.process()?;
        let (mut under_way, mut frame) = (None, worker.send(request.bytes()).map(|()| Vec::new()));
        let mut started = Instant::now();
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
                    self.process = None;
                    return Err(Error::Interrupted);
                }
                Err(_) => break EXITED.to_owned(),
            };
            match reply.integer() {
                STARTED => (under_way, started) = (Some(reply.text()), Instant::now()),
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
                    let time = started.elapsed();
                    results.add(
                        name,
                        TestResult {
                            time,
                            ..measures(&mut reply, verdict)
                        },
                    );
                    under_way = None;
                }
            }
        };
        self.process = None;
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
        ..TestResult::default()
    }
}
