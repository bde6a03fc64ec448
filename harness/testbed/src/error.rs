//! What can keep a project's tests from running.

use std::io;
use std::path::{Path, PathBuf};

/// A project could not be set up or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    /// The request does not suit the project. The text says what to do.
    #[error("{0}")]
    Setup(String),
    #[error("the project does not build, before any change:\n{0}")]
    Build(String),
    #[error("no test ran, before any change; {0}")]
    NoTests(String),
    #[error("could not run `{program}`: {cause}")]
    Tool { program: String, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Syntax(#[from] reprise_syntax::Error),
    #[error(transparent)]
    Worker(#[from] reprise_workers::Error),
    #[error(transparent)]
    Fetch(#[from] reprise_subject::Error),
}

impl Error {
    /// Names the file that an error is about.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}
