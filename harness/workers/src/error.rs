//! What can go wrong with a worker.

use std::io;

/// A worker could not be built, started or reached.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no usable JDK.
    #[error("{0}; install a JDK, version 17 or later, and put its `java` and `javac` on the PATH")]
    NoJdk(String),
    /// The worker's own sources did not compile.
    #[error("javac could not compile the worker:\n{0}")]
    Compile(String),
    /// The worker ended. The text gives its status and the end of its error output.
    #[error("the worker ended unexpectedly ({0})")]
    Died(String),
    /// The worker did not answer in time, and was killed.
    #[error("the worker did not answer in time")]
    TimedOut,
    /// The user pressed Ctrl-C, and the worker was killed.
    #[error("interrupted")]
    Interrupted,
    /// The cache could not be filled.
    #[error(transparent)]
    Cache(#[from] reprise_subject::Error),
    /// A scratch file, socket or process could not be made.
    #[error("could not set up a worker: {0}")]
    Io(#[from] io::Error),
}
