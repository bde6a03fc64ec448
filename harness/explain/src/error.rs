//! What can go wrong.

use std::fmt::Display;
use std::path::Path;

/// Bad input. The text names the place and says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn at(path: &Path, message: impl Display) -> Self {
        Self(format!("{}: {message}", path.display()))
    }

    pub(crate) fn if_interrupted() -> Result<()> {
        if reprise_process::interrupted() {
            return Err(Self("interrupted".to_owned()));
        }
        Ok(())
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;
