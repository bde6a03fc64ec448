//! What can go wrong.

use crate::hazard::Halt;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a class or a method could not be studied. The text says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The class cannot be loaded, or may not be used.
    #[error("{0}")]
    Class(String),
    /// The class has no such method.
    #[error("{0}")]
    Method(String),
    /// The user's code does not compile.
    #[error("{0}")]
    Compile(String),
    /// A file cannot be read or written.
    #[error("{0}")]
    File(String),
    /// The JVM is missing, or failed.
    #[error("{0}")]
    Jvm(String),
    /// Python is missing, or failed.
    #[error("{0}")]
    Python(String),
    #[doc(hidden)]
    #[error("the code under study {}", .0.0.hazard.describe())]
    Halted(Halted),
    #[doc(hidden)]
    #[error("{0}")]
    LeftOut(String),
}

#[derive(Debug)]
pub struct Halted(pub(crate) Halt);

impl Error {
    pub(crate) fn halted(halt: Halt) -> Self {
        Self::Halted(Halted(halt))
    }

    pub(crate) fn file(path: &std::path::Path) -> impl FnOnce(std::io::Error) -> Self {
        move |error| Self::File(format!("{}: {error}", path.display()))
    }
}

impl From<reprise_document::Error> for Error {
    fn from(error: reprise_document::Error) -> Self {
        Self::File(error.to_string())
    }
}

impl From<reprise_workers::Error> for Error {
    fn from(error: reprise_workers::Error) -> Self {
        Self::Jvm(error.to_string())
    }
}
