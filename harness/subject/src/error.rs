//! What can go wrong with a subject.

use std::io;
use std::path::{Path, PathBuf};

/// A subject could not be read or fetched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(transparent)]
    Manifest(#[from] reprise_document::Error),
    #[error("{0}")]
    Unknown(String),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("no home folder is known; set REPRISE_CACHE to a folder for the cache")]
    NoCache,
    #[error("`{0}` is not of the form GROUP:ARTIFACT:VERSION, such as joda-time:joda-time:2.12.7")]
    Coordinates(String),
    #[error(
        "fetching {0} needs Maven, and `mvn` is not on the PATH; install it (apt install maven)"
    )]
    NoMaven(String),
    #[error(
        "no working `java` is on the PATH; install a JDK, 17 or later (apt install default-jdk-headless)"
    )]
    NoJdk,
    #[error("could not fetch the subject: `{tool}` {reason}")]
    Tool { tool: String, reason: String },
    #[error("Maven could not fetch {coordinates}: {reason}")]
    Fetch { coordinates: String, reason: String },
    #[error(
        "{} has the SHA-256 {found}, but the manifest says {expected}; \
         correct the manifest, or delete the file's folder to fetch it again",
        path.display()
    )]
    Checksum {
        path: PathBuf,
        expected: String,
        found: String,
    },
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}
