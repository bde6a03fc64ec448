//! Parsers and defaults that several commands share.

use serde::de::DeserializeOwned;
use std::time::Duration;

/// Reads `90s` or `20m`.
pub fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text).map_err(|_| "write a duration like 90s or 20m".to_owned())
}

/// The number of cores that this process may use.
pub fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

/// Reads a member of an enum by its name in configs.
pub fn named<T: DeserializeOwned>(name: &str) -> Result<T, String> {
    reprise_document::deserialize(&name.into()).map_err(|problem| problem.message)
}
