//! The Slurm executor: job arrays whose tasks each run a pack of trials, over a shared folder.
//!
//! Every task writes a journal file of its own, so nothing needs an atomic append. A submission
//! is known to Slurm by its name, so it is found again even if its submitter died half way.

mod client;
mod collect;
mod settings;
mod submission;
mod task;

pub use collect::{Queue, cancel, collect};
pub(crate) use settings::Settings;
pub(crate) use submission::submit;
pub use task::work;
