//! Explains a failure by what its log does differently from the logs of passing runs.
//!
//! ```
//! use reprise_explain::{Model, Options, Pattern, Reading};
//!
//! let folder = tempfile::tempdir()?;
//! let (good, bad) = (folder.path().join("good.log"), folder.path().join("bad.log"));
//! std::fs::write(&good, "Starting\nLoading the keys\nListening on port 80\nStopped\n")?;
//! std::fs::write(&bad, "Starting\nListening on port 81\nStopped\n")?;
//!
//! let explanation = Model::learn(&[good], &Reading::default())?.explain(&bad, &Options::default())?;
//! let best = &explanation.interpretations[0];
//! assert_eq!((best.pattern, best.lines), (Pattern::Deletion, [2, 2]));
//! assert_eq!(best.sentence, "“Loading the keys” was skipped.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod automaton;
mod ava;
mod conformance;
mod contrast;
mod counts;
mod describe;
mod error;
mod events;
mod finding;
mod interpretation;
mod lanes;
mod log;
mod model;
mod options;
mod page;
#[cfg(test)]
mod properties;
mod recurrence;
mod scan;
mod study;
mod template;

pub use error::Error;
pub use events::{Events, LogEvent};
pub use interpretation::{Aligned, Explanation, Interpretation, PassingLines, Pattern};
pub use log::Reading;
pub use model::Model;
pub use options::{Inference, Options, Ranking};
#[doc(hidden)]
pub use study::ExplainTechnique;
