//! What a supervisor and its runner say to each other, a line of JSON at a time.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

use reprise_trial::{Outcome, Seed};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::plan::Configuration;
use crate::{Plan, Record, Status, Trial};

/// One trial, with all that is needed to run it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    pub trial: String,
    pub technique: String,
    pub params: Value,
    /// A bundled name or a path.
    pub subject: Option<String>,
    pub case: Option<String>,
    pub seed: Seed,
    pub folder: PathBuf,
    pub timeout: Option<Duration>,
    pub memory: Option<Memory>,
    pub jobs: usize,
    /// The files of its identity, each with its checksum.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watched: Vec<(PathBuf, String)>,
}

/// A limit on resident memory.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub bytes: u64,
    /// An outside tool does not pay for the runner.
    pub counts_runner: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply<'a> {
    /// The trial's clock has started.
    Started,
    SetupStarted,
    SetupEnded,
    Best(Cow<'a, Outcome>),
    /// The technique panicked, so the runner is not to be trusted with another trial.
    Panicked(Box<Record>),
    Ended(Box<Record>),
}

impl Request {
    pub(crate) fn new(plan: &Plan, trial: &Trial, jobs: usize) -> Self {
        let Configuration {
            watched, inputs, ..
        } = trial.configuration;
        Self {
            trial: trial.id.clone(),
            technique: trial.configuration.technique.clone(),
            params: trial.configuration.params.clone(),
            subject: trial.subject.map(|subject| subject.reference.clone()),
            case: trial.case.map(str::to_owned),
            seed: trial.seed,
            folder: plan.folder.clone(),
            timeout: plan.timeout(),
            memory: plan.memory_bytes.map(|bytes| Memory {
                bytes,
                counts_runner: !plan.techniques[&trial.configuration.technique].external,
            }),
            jobs,
            watched: watched.iter().cloned().zip(inputs.clone()).collect(),
        }
    }

    /// The record of this trial. Passing the time limit outweighs any other failure.
    pub(crate) fn record(
        &self,
        outcome: Outcome,
        failure: Option<String>,
        time: Duration,
        setup: Duration,
    ) -> Record {
        let passed = self.timeout.filter(|&limit| time >= limit);
        let late = passed.map(|limit| {
            format!(
                "passed the time limit of {}",
                humantime::format_duration(limit)
            )
        });
        let status = match (&late, &failure) {
            (Some(_), _) => Status::Timeout,
            (None, Some(_)) => Status::Failed,
            (None, None) => Status::Ok,
        };
        Record {
            trial: self.trial.clone(),
            status,
            reason: late.or(failure),
            seconds: seconds(time),
            setup_seconds: seconds(setup),
            cpu_seconds: None,
            peak_bytes: None,
            timeout_seconds: passed.map(|limit| limit.as_secs_f64()),
            memory_limit_bytes: None,
            outcome,
        }
    }

    /// Fails the trial if its peak is over the limit, and says whether it is.
    pub(crate) fn enforce_memory(&self, record: &mut Record) -> bool {
        let is_passed = |limit: &Memory| record.peak_bytes.is_some_and(|peak| peak > limit.bytes);
        let Some(Memory { bytes, .. }) = self.memory.filter(is_passed) else {
            return false;
        };
        let limit = bytesize::ByteSize(bytes).display().si();
        record.reason = Some(format!("passed the memory limit of {limit}"));
        (record.status, record.memory_limit_bytes) = (Status::Failed, Some(bytes));
        true
    }
}

/// To the microsecond.
pub(crate) fn seconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e6
}
