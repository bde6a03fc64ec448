//! Tables, figures and a page from an experiment's results. It knows no technique. Internal to
//! Reprise.
//!
//! ```
//! use reprise_experiment::{CommandTechnique, Config, Plan};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("a.toml");
//! std::fs::write(&path, "name = 'a'\ntechnique = 'command'\nparams.run = ['true']\n\
//!                        [[table]]\nname = 'times'\nby = ['repetition']")?;
//! let config = Config::load(&path, &[])?;
//! let plan = Plan::new(&config, &[reprise_trial::erase(CommandTechnique)])?;
//! reprise_report::Layout::read(config.document())?.check(&plan)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aggregate;
mod defaults;
mod details;
mod figure;
mod filter;
mod layout;
mod number;
mod outputs;
mod page;
mod report;
mod source;
mod statistics;
mod table;

pub use layout::Layout;
pub use outputs::file_stem;
pub use report::Report;
