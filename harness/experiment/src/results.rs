//! A plan's trials beside the latest record of each.

use std::fmt;
use std::path::Path;

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Serialize;

use crate::ended::{Ended, Words};
use crate::{Error, Plan, Status, Trial, folder, journal};

/// What a folder knows of a plan. Records of trials outside the plan are left out.
#[derive(Debug)]
pub struct Results<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) trials: Vec<Trial<'a>>,
    pub(crate) records: Vec<Option<Ended>>,
    pub(crate) words: Words,
    damaged: Vec<String>,
    running: bool,
}

/// How far an experiment has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// All trials.
    pub total: usize,
    /// Those with the status `ok`.
    pub done: usize,
    /// Those that failed or timed out.
    pub failed: usize,
    /// Those yet to run.
    pub pending: usize,
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            total,
            done,
            failed,
            pending,
        } = self;
        let trials = if *total == 1 { "trial" } else { "trials" };
        write!(
            f,
            "{total} {trials}: {done} done, {failed} failed, {pending} pending"
        )
    }
}

impl<'a> Results<'a> {
    /// Results with no trials, whose tables have only the columns that the plan declares.
    pub fn empty(plan: &'a Plan) -> Self {
        Self {
            plan,
            trials: Vec::new(),
            records: Vec::new(),
            words: Words::default(),
            damaged: Vec::new(),
            running: false,
        }
    }

    /// Reads the journal in `folder`, which need not exist yet, but must be fit for `plan`.
    pub fn read(plan: &'a Plan, folder: &Path) -> Result<Self, Error> {
        let mut results = Self::empty(plan);
        results.trials = plan.trials();
        results.records = vec![None; results.trials.len()];
        if folder::earlier_run(folder, &plan.name)?.is_none() {
            return Ok(results);
        }
        let ids = results.trials.iter().map(|trial| trial.id.as_str());
        let positions: HashMap<_, _> = ids.zip(0_usize..).collect();
        let limit = plan.timeout_seconds.unwrap_or(f64::INFINITY);
        let memory = plan.memory_bytes.unwrap_or(u64::MAX);
        results.running = folder::is_running(folder);
        results.damaged = journal::read(folder, |record| {
            if let Some(&position) = positions.get(record.trial.as_str()) {
                // A trial that passed a limit gets another chance when the limit is raised.
                let outdated = record.timeout_seconds.is_some_and(|passed| passed < limit)
                    || record
                        .memory_limit_bytes
                        .is_some_and(|passed| passed < memory);
                results.records[position] = (!outdated).then(|| results.words.compact(record));
            }
        })?;
        Ok(results)
    }

    /// The plan.
    pub fn plan(&self) -> &'a Plan {
        self.plan
    }

    /// The trials that have ended, in the plan's order.
    pub fn ended(&self) -> impl Iterator<Item = (&Trial<'a>, &Ended)> {
        let pairs = self.trials.iter().zip(&self.records);
        pairs.filter_map(|(trial, record)| Some((trial, record.as_ref()?)))
    }

    /// How many trials are done, failed and pending.
    pub fn counts(&self) -> Counts {
        let total = self.trials.len();
        let ended = self.ended().count();
        let done = self
            .ended()
            .filter(|(_, record)| record.status == Status::Ok)
            .count();
        Counts {
            total,
            done,
            failed: ended - done,
            pending: total - ended,
        }
    }

    /// The failed trials by their reason, commonest first.
    pub fn failures(&self) -> IndexMap<(&str, Status), Vec<&Trial<'a>>> {
        let mut failures = IndexMap::<_, Vec<_>>::new();
        for (trial, record) in self
            .ended()
            .filter(|(_, record)| record.status != Status::Ok)
        {
            let reason = record.reason.as_deref().unwrap_or_default();
            failures
                .entry((reason, record.status))
                .or_default()
                .push(trial);
        }
        failures.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
        failures
    }

    /// What makes the results doubtful, apart from failed and pending trials.
    pub fn warnings(&self) -> Vec<String> {
        let mut counts = IndexMap::<&str, usize>::new();
        for (_, record) in self
            .ended()
            .filter(|(_, record)| record.status == Status::Ok)
        {
            let cut_short = record.stopped == Some(reprise_trial::Stopped::Time);
            let own = cut_short.then_some(
                "a time limit cut the search short, so another machine may give other results",
            );
            for warning in record.warnings.iter().map(|warning| &**warning).chain(own) {
                *counts.entry(warning).or_default() += 1;
            }
        }
        let total = self.trials.len();
        let of_trials = counts
            .iter()
            .map(|(warning, n)| format!("in {n} of {total} trials, {warning}"));
        let damaged = self
            .damaged
            .iter()
            .map(|place| format!("{place}: a damaged record is ignored"));
        damaged.take(10).chain(of_trials.take(10)).collect()
    }

    /// Whether a run was writing to the folder when it was read.
    pub fn is_running(&self) -> bool {
        self.running
    }
}
