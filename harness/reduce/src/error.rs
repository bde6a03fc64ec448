//! Why no result could be given.

/// The input was bad, or a tool is missing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The labels or options do not suit the project. The text says what to do.
    #[error("{0}")]
    Input(String),
    /// The project could not be read, built or tested.
    #[error(transparent)]
    Project(#[from] reprise_testbed::Error),
}

impl From<reprise_frame::ReadError> for Error {
    fn from(error: reprise_frame::ReadError) -> Self {
        Self::Input(error.to_string())
    }
}
