//! What can go wrong.

/// Bad input, or a tool that failed. The text names the place and says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl From<reprise_frame::ReadError> for Error {
    fn from(error: reprise_frame::ReadError) -> Self {
        Self(error.to_string())
    }
}

impl From<reprise_testbed::Error> for Error {
    fn from(error: reprise_testbed::Error) -> Self {
        Self(error.to_string())
    }
}

impl Error {
    pub(crate) fn at(path: &std::path::Path, message: impl std::fmt::Display) -> Self {
        Self(format!("{}: {message}", path.display()))
    }
}
