//! What a technique offers to the harness: parameters in, an outcome out. Internal to Reprise.
//!
//! ```
//! use reprise_trial::{Context, Metric, Outcome, Result, Seed, Technique};
//!
//! #[derive(Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! #[serde(default, deny_unknown_fields)]
//! struct Params {
//!     /// Added to the seed.
//!     offset: u32,
//! }
//!
//! #[derive(Default)]
//! struct Add;
//!
//! impl Technique for Add {
//!     type Params = Params;
//!     const NAME: &'static str = "add";
//!     const REVISION: u32 = 1;
//!     const METRICS: &'static [Metric] = &[Metric::new("sum", "The seed plus the offset").higher()];
//!
//!     fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
//!         let mut outcome = Outcome::default();
//!         outcome.metric("sum", context.seed().get() + u64::from(params.offset));
//!         Ok(outcome)
//!     }
//! }
//!
//! let outcome = Add.run(&Params { offset: 2 }, &Context::new(Seed::new(1)))?;
//! assert_eq!(outcome.metrics["sum"], 3);
//! # Ok::<(), reprise_trial::Error>(())
//! ```

mod any;
mod context;
mod metric;
mod need;
mod outcome;
mod rival;
mod seed;
mod technique;

pub use any::{AnyTechnique, erase};
pub use context::{Context, Event};
pub use metric::{Better, Metric, Observations};
pub use need::Need;
pub use outcome::{Block, Outcome, Row, Stopped};
pub use reprise_document::Problem;
pub use rival::{Reply, Rival};
pub use seed::Seed;
pub use technique::{Error, Result, Technique};
