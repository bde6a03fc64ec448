//! `--executor slurm`, `reprise cancel`, and the command that a Slurm task runs.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use reprise_experiment::{Manifest, slurm};

use crate::execution::runners;
use crate::{Exit, output};

/// A controller that does not answer gets this long to come back.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
#[command(after_help = "Example:\n  reprise cancel out/stack")]
pub struct CancelArgs {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(clap::Args)]
pub struct TaskArgs {
    folder: PathBuf,
    submission: u64,
    /// The number of the array's first task
    first: usize,
}

pub fn cancel(args: CancelArgs) -> anyhow::Result<Exit> {
    Manifest::read(&args.folder)?;
    match slurm::cancel(&args.folder)? {
        None => output::message("Slurm has no task for this folder"),
        Some(queue) => {
            wait(&args.folder)?;
            output::message(&format!(
                "cancelled job {}; ended trials are kept, and the rest are pending",
                queue.jobs.join(", ")
            ));
        }
    }
    Ok(Exit::Done)
}

pub fn task(args: TaskArgs) -> anyhow::Result<Exit> {
    let index: usize = std::env::var("SLURM_ARRAY_TASK_ID")
        .context("this is not a task of a Slurm array")?
        .parse()?;
    slurm::work(
        &args.folder,
        args.submission,
        args.first + index,
        &runners()?,
    )?;
    Ok(if reprise_process::interrupted() {
        Exit::Interrupted
    } else {
        Exit::Done
    })
}

/// Waits until the folder has no task in the queue. Ctrl-C cancels them.
pub fn wait(folder: &Path) -> anyhow::Result<()> {
    let (started, mut answered) = (Instant::now(), Instant::now());
    let (mut shown, mut is_cancelled) = (String::new(), false);
    loop {
        let is_due = reprise_process::interrupted() && !is_cancelled;
        match if is_due {
            slurm::cancel(folder)
        } else {
            slurm::collect(folder)
        } {
            Ok(None) => return Ok(()),
            Ok(Some(queue)) => {
                (answered, is_cancelled) = (Instant::now(), is_cancelled || is_due);
                if std::mem::replace(&mut shown, queue.to_string()) != shown {
                    output::message(&shown);
                }
            }
            Err(error) if answered.elapsed() > PATIENCE => return Err(error.into()),
            Err(error) => output::warning(format!("{error}; asking again")),
        }
        // Ever more seldom, as the manual asks of programs that call squeue.
        let pause = (started.elapsed() / 20).clamp(Duration::from_secs(1), Duration::from_secs(60));
        let (until, was_interrupted) = (
            Instant::now()
                + if is_cancelled {
                    Duration::from_secs(1)
                } else {
                    pause
                },
            reprise_process::interrupted(),
        );
        while Instant::now() < until && reprise_process::interrupted() == was_interrupted {
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

/// The folder's queue. The trials so far can be read even if Slurm cannot be asked.
pub fn queue(folder: &Path) -> Option<slurm::Queue> {
    slurm::collect(folder).unwrap_or_else(|error| {
        output::warning(format!("the queue is unknown: {error}"));
        None
    })
}
