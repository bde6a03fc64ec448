//! What can keep the judge from ruling.

use std::io;

/// The result of judging.
pub type Result<T> = std::result::Result<T, Error>;

/// No ruling could be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Jazzer cannot read this JDK's classes.
    #[error(
        "the judge cannot instrument JDK {found}; put a JDK from 17 to {newest} first on the PATH"
    )]
    JdkTooNew {
        /// The JDK on the PATH.
        found: u32,
        /// The newest that works.
        newest: u32,
    },
    /// The call of the method itself, or the user's scenarios, did not compile.
    #[error("the judge could not compile a call of {method}:\n{messages}")]
    Compile {
        /// Its class and signature.
        method: String,
        /// What javac said.
        messages: String,
    },
    /// Jazzer ended without rulings. The text is the end of its output.
    #[error("Jazzer failed: {0}")]
    Jazzer(String),
    /// The judge for Python ended without rulings. The text is its error output.
    #[error("{0}")]
    Python(String),
    /// The user pressed Ctrl-C.
    #[error("interrupted")]
    Interrupted,
    /// There is no JDK, or the judge's own Java did not compile.
    #[error(transparent)]
    Java(#[from] reprise_workers::Error),
    /// A jar could not be fetched or read.
    #[error(transparent)]
    Fetch(#[from] reprise_subject::Error),
    /// A file or process could not be made.
    #[error("could not set up the judge: {0}")]
    Io(#[from] io::Error),
}
