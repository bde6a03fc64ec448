//! The queue of a results folder, and the records of the tasks that Slurm ended early.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use reprise_trial::Outcome;
use serde::Serialize;

use super::client::{self, Job};
use super::submission::{Shape, Submission};
use crate::environment::Environment;
use crate::{Error, Record, journal, write_atomically};

/// This file of the journal sorts before the tasks' own, so that a real record wins over it, even
/// one that the network file system shows late.
const ENDED: &str = "-ended";
const CANCELLED: &str = "cancelled";

/// A submission that still has tasks in Slurm's queue.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Queue {
    /// The ids of its arrays.
    pub jobs: Vec<String>,
    /// Their cluster, if it was chosen by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// All its tasks.
    pub tasks: usize,
    /// How many are in each of Slurm's states, apart from those that have ended.
    pub states: BTreeMap<String, usize>,
    /// Why tasks wait, in Slurm's words.
    pub reasons: Vec<String>,
}

impl Queue {
    fn of(shape: &Shape, cluster: Option<String>, jobs: &[Job]) -> Option<Self> {
        let mut queue = Self {
            jobs: Vec::new(),
            cluster,
            tasks: shape.tasks,
            states: BTreeMap::new(),
            reasons: Vec::new(),
        };
        for job in jobs.iter().filter(|job| !job.has_ended()) {
            *queue.states.entry(job.state.clone()).or_default() += 1;
            queue.jobs.push(job.array.clone());
            queue
                .reasons
                .extend((job.reason != "None").then(|| job.reason.clone()));
        }
        for list in [&mut queue.jobs, &mut queue.reasons] {
            list.sort();
            list.dedup();
        }
        (!queue.states.is_empty()).then_some(queue)
    }
}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ended = self.tasks.saturating_sub(self.states.values().sum());
        write!(f, "Slurm job {}", self.jobs.join(", "))?;
        if let Some(cluster) = &self.cluster {
            write!(f, " on {cluster}")?;
        }
        write!(f, ": {} tasks, {ended} ended", self.tasks)?;
        for (state, count) in &self.states {
            write!(f, ", {count} {}", state.to_lowercase())?;
        }
        if !self.reasons.is_empty() {
            write!(f, " ({})", self.reasons.join(", "))?;
        }
        Ok(())
    }
}

/// The queue, if the folder's latest submission has one. Once it has none, each trial during which
/// Slurm ended a task is recorded as failed. The trials after it stay pending.
pub fn collect(folder: &Path) -> Result<Option<Queue>, Error> {
    let Some(submission) = Submission::latest(folder)? else {
        return Ok(None);
    };
    let ended = journal::path(folder, submission.number, ENDED);
    if ended.exists() {
        return Ok(None);
    }
    let shape = submission.shape()?;
    let cluster = submission.cluster(&shape);
    let jobs = match client::jobs(cluster.as_deref(), &shape.names()) {
        // The folder has been copied from the cluster.
        Err(Error::NoSlurm(_)) => return Ok(None),
        jobs => jobs?,
    };
    if let Some(queue) = Queue::of(&shape, cluster, &jobs) {
        return Ok(Some(queue));
    }
    // The submitter may be about to call sbatch.
    if submission
        .id(shape.names().len().saturating_sub(1))
        .is_none()
    {
        return Ok(None);
    }
    let path = submission.file("collect.lock");
    let _lock = File::create(&path)
        .and_then(|file| file.lock().map(|()| file))
        .map_err(Error::at(&path))?;
    if !ended.exists() {
        let was_asked = submission.file(CANCELLED).exists();
        let tasks = (0..shape.tasks).filter(|_| !was_asked);
        let records = tasks
            .map(|task| cut_off(&submission, &shape, &jobs, task))
            .collect::<Result<Vec<_>, _>>()?;
        write_atomically(&ended, |file| {
            journal::write_line(&mut *file, &journal::header(&Environment::of_node()))?;
            records
                .iter()
                .flatten()
                .try_for_each(|record| journal::write_line(&mut *file, record))
        })?;
    }
    Ok(None)
}

/// The record of the trial that a task was running when it ended, if there was one.
fn cut_off(
    submission: &Submission,
    shape: &Shape,
    jobs: &[Job],
    task: usize,
) -> Result<Option<Record>, Error> {
    let (unfinished, starts) = submission.unfinished(task)?;
    let Some(request) = unfinished.first() else {
        return Ok(None);
    };
    let (array, index) = shape.place(task);
    let name = &shape.names()[array];
    let listed = jobs
        .iter()
        .find(|job| job.name == *name && job.index == Some(index));
    let id = submission.id(array).unwrap_or_default();
    let (id, cluster) = client::split_id(&id);
    let log = format!("journal/slurm/{:06}/{array}-{index}.log", submission.number);
    let has_started = starts > 0 || submission.folder.join(&log).exists();
    let state = listed.map(|job| job.state.clone());
    if !has_started && state.as_deref().is_none_or(|state| state == "CANCELLED") {
        return Ok(None);
    }
    let state = state.or_else(|| client::accounted_state(cluster, &format!("{id}_{index}")));
    let state = state
        .map(|state| format!(" as {state}"))
        .unwrap_or_default();
    let reason = format!("Slurm task {id}_{index} ended{state} before this trial did; see {log}");
    Ok(Some(request.record(
        Outcome::default(),
        Some(reason),
        Duration::ZERO,
        Duration::ZERO,
    )))
}

/// Asks Slurm to end the folder's tasks, and returns the queue as it was. Their unfinished trials
/// stay pending.
pub fn cancel(folder: &Path) -> Result<Option<Queue>, Error> {
    let (Some(queue), Some(submission)) = (collect(folder)?, Submission::latest(folder)?) else {
        return Ok(None);
    };
    write_atomically(&submission.file(CANCELLED), |_| Ok(()))?;
    // The last first, or it would start when the one before it ends.
    client::scancel(queue.cluster.as_deref(), queue.jobs.iter().rev())?;
    Ok(Some(queue))
}
