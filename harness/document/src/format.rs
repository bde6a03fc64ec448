//! The versions of stored formats.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, read_text};

/// Refuses a `what`, such as a suite, that a later release wrote.
pub fn check_format(what: &str, found: u64, known: u32) -> Result<(), String> {
    if found > known.into() {
        return Err(format!(
            "this {what} has format {found}; it needs a newer Reprise"
        ));
    }
    Ok(())
}

/// Reads a JSON file with a `format` of at most `known`. That is looked at first, since the rest
/// of a newer file may be anything.
pub fn read_stored<T: DeserializeOwned>(path: &Path, what: &str, known: u32) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let text = read_text(path)?;
    let malformed = |error: serde_json::Error| {
        let place = format!("{}:{}", path.display(), error.line());
        Error::new(
            place,
            format!("this is not a {what} as Reprise writes it ({error})"),
        )
    };
    let Version { format } = serde_json::from_str(&text).map_err(malformed)?;
    check_format(what, format, known).map_err(|message| Error::new(path.display(), message))?;
    serde_json::from_str(&text).map_err(malformed)
}
