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
//! let plan = Plan::new(&config, &[reprise_trial::erase(CommandTechnique::default())])?;
//! reprise_report::Layout::read(config.document())?.check(&plan)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aggregate;
mod claim;
mod compare;
mod defaults;
mod derive;
mod details;
mod figure;
mod filter;
mod finding;
mod formula;
mod headline;
mod layout;
mod measure;
mod names;
mod notes;
mod number;
mod outputs;
mod page;
mod report;
mod scorecard;
mod source;
mod statistics;
mod summary;
mod table;
mod verdict;

pub use compare::Changes;
pub use layout::{KEYS, Layout};
pub use outputs::file_stem;
pub use report::Report;
pub use scorecard::Scorecard;
