//! TOML files that people write, with errors that name the line, the cause and the nearest valid
//! name. Internal to Reprise.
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
mod problem;

pub use document::{Document, Error, decode, to_toml};
pub use problem::{Problem, deserialize, unknown};
