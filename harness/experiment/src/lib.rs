//! From a config to trials, and from their journal to tables of results. Internal to Reprise.
//!
//! A [`Config`] gives a [`Plan`]. A [`Run`] hands the plan's pending trials to runner processes
//! (see [`serve`]) and journals what they return. [`Results`] reads a journal back.
//!
//! ```
//! use reprise_experiment::{CommandTechnique, Config, Plan};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("levels.toml");
//! std::fs::write(&path, r#"
//!     name = "levels"
//!     technique = "command"
//!     repetitions = 2
//!     params.run = ["echo", "{level}"]
//!     sweep.level = [1, 6, 9]
//! "#)?;
//! let config = Config::load(&path, &[])?;
//! let plan = Plan::new(&config, &[reprise_trial::erase(CommandTechnique::default())])?;
//! assert_eq!(plan.trial_count(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bundle;
mod command;
mod config;
mod ended;
mod environment;
mod error;
mod fetching;
mod folder;
mod frames;
mod journal;
mod keys;
mod local;
mod overrides;
mod plan;
mod planner;
mod protocol;
mod results;
mod run;
mod runner;
mod schema;
pub mod slurm;
mod space;
mod supervisor;
mod sweep;
mod values;
mod watch;

pub use command::CommandTechnique;
pub use config::Config;
pub use ended::Ended;
pub use error::Error;
pub use folder::{Manifest, write_atomically};
pub use frames::{Frames, ObservationFrame};
pub use journal::{Record, Status};
pub use plan::{Plan, Trial};
pub use results::{Counts, Results};
pub use run::Run;
pub use runner::serve;
pub use schema::{keys_of, schema};
