//! The files that people write and that Reprise stores: TOML with errors that name the line, the
//! cause and the nearest valid name; versions of formats; and safe writing. Internal to Reprise.
//!
//! ```
//! #[derive(Debug, serde::Deserialize)]
//! #[serde(deny_unknown_fields)]
//! struct Config { repetitions: Option<u32> }
//!
//! let document = reprise_document::Document::parse("a.toml", "\nrepetitons = 3")?;
//! let error = document.get::<Config>(&[]).unwrap_err().to_string();
//! assert!(error.starts_with("a.toml:2: unknown key `repetitons`; did you mean `repetitions`?"));
//! # Ok::<(), reprise_document::Error>(())
//! ```

mod document;
mod error;
mod files;
mod format;
mod problem;

pub use document::{Document, to_toml};
pub use error::Error;
pub use files::{decode, read_text, replace_file, save_file};
pub use format::{check_format, read_stored};
pub use problem::{Problem, deserialize, unknown};

/// Somebody's text with no line breaks, and nothing that would steer a terminal.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
