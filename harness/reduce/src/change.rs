//! What a search has removed.

use reprise_syntax::Concern;
use serde::{Serialize, Serializer};

/// A statement that went.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Removed {
    /// Its file, relative to the project.
    pub file: String,
    /// Its first and last line before the patch.
    pub lines: [usize; 2],
    /// Its text.
    pub text: String,
    /// Why it could go. This needs coverage.
    pub reason: Option<Reason>,
    /// The duty that it served, if it is one that tests seldom check.
    pub concern: Option<Concern>,
}

/// Why the retained tests did not need a statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// Only sacrificed tests reach it.
    SacrificedOnly,
    /// Retained tests reach it, but none checks what it does.
    Unchecked,
    /// No test reaches it.
    NeverReached,
}

pub(crate) fn as_text<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_utf8_lossy(bytes))
}
