//! What can be wrong with a source file, or with the name of a test in it.

use crate::parse::MAX_DEPTH;

/// Why a file has no statement tree.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(
        "{0}: not a Java, Python, C, C++, C#, Rust, JavaScript, TypeScript or Go file, to judge by its extension"
    )]
    Language(String),
    #[error("{0}: the file is larger than the limit of 16 MiB")]
    TooLarge(String),
    #[error("{path}:{line}: statements are nested deeper than the limit of {MAX_DEPTH}")]
    TooDeep { path: String, line: usize },
    #[error("{0}: the file is UTF-16; save it as UTF-8")]
    Utf16(String),
    #[error("{0}: a carriage return alone ends its lines; save it with LF or CRLF")]
    LineEnds(String),
    #[error(
        "{path}:{line}: Reprise's parser cannot follow this line, and so may not see the test; if the compiler accepts it, move the test above it"
    )]
    Syntax { path: String, line: usize },
    #[error("{path} has no test named `{name}`{advice}")]
    NoTest {
        path: String,
        name: String,
        advice: String,
    },
    #[error("{path}: the name `{name}` is ambiguous; give one of: {choices}")]
    Ambiguous {
        path: String,
        name: String,
        choices: String,
    },
}
