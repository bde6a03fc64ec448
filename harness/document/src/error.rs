//! What is wrong with a file.

use std::fmt;

/// A fault in a file, with its place.
#[derive(Debug, Clone)]
pub struct Error {
    pub(crate) place: String,
    message: String,
}

impl Error {
    pub(crate) fn new(place: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self {
            place: place.to_string(),
            message: message.to_string(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

impl std::error::Error for Error {}
