//! One run of an experiment in its results folder.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use reprise_trial::AnyTechnique;

use crate::command::LOST_TO_NAN;
use crate::environment::Environment;
use crate::fetching::fetch_subjects;
use crate::folder::{self, FORMAT};
use crate::protocol::Request;
use crate::{
    Config, Ended, Error, Manifest, Plan, Record, Results, Status, journal, local, slurm,
    write_atomically,
};

/// A results folder, taken for a plan. No other run can use it while this lives.
#[derive(Debug)]
pub struct Run<'a> {
    folder: PathBuf,
    manifest: Manifest,
    results: Results<'a>,
    pending: Vec<usize>,
    changes: Vec<String>,
    warnings: Vec<String>,
    _lock: File,
}

impl<'a> Run<'a> {
    /// Takes `folder`, reads what it already holds, and fetches what the pending trials need.
    pub fn open(
        config: &Config,
        plan: &'a Plan,
        techniques: &[Box<dyn AnyTechnique>],
        folder: &Path,
        retry_failed: bool,
    ) -> Result<Self, Error> {
        // Once before the lock, so that nothing is created in a folder that is not ours.
        folder::earlier_run(folder, &plan.name)?;
        let used = techniques.iter().map(Box::as_ref);
        let environment =
            Environment::probe(used.filter(|t| plan.techniques.contains_key(t.name())))?;
        let lock = folder::lock(folder)?;
        let earlier = folder::earlier_run(folder, &plan.name)?;
        if slurm::collect(folder)?.is_some() {
            return Err(Error::Queued(folder.to_owned()));
        }
        let results = Results::read(plan, folder)?;
        let mut pending = results.pending(retry_failed);
        let warnings = fetch_subjects(&results, &mut pending)?;
        if plan.fair_timing {
            pending.shuffle(&mut ChaCha8Rng::seed_from_u64(plan.seed.get()));
        }
        let mut reruns = Vec::new();
        if let Some(earlier) = earlier.as_ref().filter(|_| !pending.is_empty()) {
            reruns = plan.edits_since(&earlier.plan);
        }
        if results.ended().any(|(_, record)| is_spoilt(record)) {
            reruns.push(
                "NaN has become readable, so the trials whose last line was not JSON run again"
                    .to_owned(),
            );
        }
        let (environment, mut changes) = match earlier {
            // The manifest describes the environment that made results, not one that read them.
            Some(earlier) if pending.is_empty() => (earlier.environment, Vec::new()),
            Some(earlier) if pending.len() < results.trials.len() => {
                let changes = environment.changes_since(&earlier.environment);
                (environment, changes)
            }
            _ => (environment, Vec::new()),
        };
        changes.extend(reruns);
        let manifest = Manifest {
            format: FORMAT,
            environment,
            config: config.document.root().clone(),
            plan: plan.clone(),
        };
        write_atomically(&folder::journal_dir(folder).join("manifest.json"), |file| {
            manifest.write(file)?;
            std::io::Write::flush(file)?;
            file.get_ref().sync_data()
        })?;
        Ok(Self {
            folder: folder.to_owned(),
            manifest,
            results,
            pending,
            changes,
            warnings,
            _lock: lock,
        })
    }

    /// How many trials are to run.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// How the build, the tools, the machine and the watched files differ from those of the trials already done.
    pub fn changes(&self) -> &[String] {
        &self.changes
    }

    /// The subjects that could not be fetched, and that the other trials run without.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Runs the pending trials on this machine, until they end or Ctrl-C is pressed.
    ///
    /// `runner` gives the command of a process that calls [`crate::serve`]. `progress` sees each
    /// record once it is in the journal.
    pub fn execute(
        &mut self,
        jobs: usize,
        runner: &(dyn Fn() -> Command + Sync),
        mut progress: impl FnMut(&Record) + Send,
    ) -> Result<(), Error> {
        let pending = std::mem::take(&mut self.pending);
        if pending.is_empty() {
            return Ok(());
        }
        let path = journal::path(&self.folder, journal::next_number(&self.folder)?, "");
        let mut journal = journal::Writer::create(path, &self.manifest.environment)?;
        let Results {
            plan,
            trials,
            records,
            words,
            ..
        } = &mut self.results;
        let runners = if plan.fair_timing {
            1
        } else {
            jobs.min(pending.len())
        };
        let request =
            |position: usize| Request::new(plan, &trials[pending[position]], jobs / runners);
        local::execute(
            pending.len(),
            request,
            runners,
            runner,
            std::time::Duration::ZERO,
            |position, record| {
                journal.append(&record)?;
                progress(&record);
                records[pending[position]] = Some(words.compact(record));
                Ok(())
            },
        )?;
        journal.close()
    }

    /// Hands the pending trials to Slurm. `task` is the program and the first arguments of a
    /// process that calls [`crate::slurm::work`] with the rest. Returns the number of tasks.
    pub fn submit(&mut self, config: &Config, task: &[OsString]) -> Result<usize, Error> {
        let (plan, trials) = (self.results.plan, &self.results.trials);
        let settings = &config.keys.slurm;
        let requests = self
            .pending
            .iter()
            .map(|&i| Request::new(plan, &trials[i], settings.cpus()));
        slurm::submit(&self.folder, &self.manifest, settings, requests, task)
    }

    /// Reads the journal again, after others have written to it.
    pub fn refresh(&mut self) -> Result<(), Error> {
        self.results = Results::read(self.results.plan, &self.folder)?;
        Ok(())
    }

    /// What the folder holds.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The results so far.
    pub fn results(&self) -> &Results<'a> {
        &self.results
    }
}

fn is_spoilt(record: &Ended) -> bool {
    record
        .warnings
        .iter()
        .any(|warning| **warning == *LOST_TO_NAN)
}

impl Results<'_> {
    /// The positions of the trials that a run would start.
    pub fn pending(&self, retry_failed: bool) -> Vec<usize> {
        let is_due =
            |record: &Ended| (retry_failed && record.status != Status::Ok) || is_spoilt(record);
        (0..self.records.len())
            .filter(|&i| self.records[i].as_ref().is_none_or(is_due))
            .collect()
    }
}
