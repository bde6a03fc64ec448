//! Child processes that never outlive their owner, and what they cost. Internal to Reprise.
//!
//! [`run`] runs a command to its end, [`Child`] keeps one alive, and [`Meter`] measures both.
//!
//! ```
//! use std::{process::Command, time::Duration};
//!
//! let output = reprise_process::run(Command::new("echo").arg("hi"), Some(Duration::from_secs(60)))?;
//! assert!(output.success());
//! assert_eq!(output.stdout_text(), "hi\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod channel;
mod child;
mod dialogue;
mod interrupt;
mod locale;
mod procfs;
mod registry;
mod run;
mod scratch;
mod usage;
mod watchdog;

pub use channel::take_standard_streams;
pub use child::{Child, Killer};
pub use dialogue::Turn;
pub use interrupt::{catch_interrupts, interrupted};
pub use locale::command_with_locale;
pub use run::{End, Output, Run, run};
pub use scratch::own_scratch;
pub use usage::{Meter, Reading, Usage};
