//! What can stop an experiment. A trial that fails is a row, not an error.

use std::io;
use std::path::{Path, PathBuf};

/// An experiment could not be planned, run or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(transparent)]
    Document(#[from] reprise_document::Error),
    #[error(transparent)]
    Subject(#[from] reprise_subject::Error),
    #[error("{0} (or give the path of a file)")]
    UnknownConfig(String),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("cannot write to {}: {cause}; the trials so far are kept, so make room and run again", path.display())]
    Journal { path: PathBuf, cause: io::Error },
    #[error("{} is not a results folder: it has no journal/manifest.json", .0.display())]
    NotResults(PathBuf),
    #[error("{} holds files that are not results; choose an empty or new folder with --out", .0.display())]
    Occupied(PathBuf),
    #[error("{} holds the experiment `{found}`, not `{name}`; choose another folder with --out", folder.display())]
    OtherExperiment {
        folder: PathBuf,
        found: String,
        name: String,
    },
    #[error("another run is writing to {}; wait for it, or choose another folder with --out", .0.display())]
    Locked(PathBuf),

    #[error("the technique `{technique}` needs `{tool}`, which is not on the PATH; install it")]
    MissingTool { technique: String, tool: String },
    #[error(
        "Slurm still has tasks for {0}; wait for them with `--executor slurm`, or end them with `reprise cancel {0}`"
    )]
    Queued(PathBuf),
    #[error("`{0}` is not on the PATH; run this on a login node of a Slurm cluster")]
    NoSlurm(&'static str),
    #[error("`{tool}` failed: {message}")]
    Slurm { tool: &'static str, message: String },
    #[error("cannot bundle this experiment: {0}")]
    Bundle(String),
    #[error(
        "{} changed during the run, which stops so that two versions do not mix; run again for the new one, or restore it to resume. Outputs must go outside what is watched",
        .0.display()
    )]
    Edited(PathBuf),
    #[error("cannot start a runner process: {0}")]
    Runner(io::Error),
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}
