//! Judges claimed equivalences by differential fuzzing with Jazzer. It shares no generator and no
//! comparison with the search that it scores. Internal to Reprise.
//!
//! ```
//! use reprise_judge::{Claim, Method, Ruling, judge};
//!
//! let pop = Method {
//!     class_path: Vec::new(),
//!     class: "java.util.Stack".into(),
//!     signature: "pop()".into(),
//!     name: "pop".into(),
//!     self_type: Some("java.util.Stack<Integer>".into()),
//!     parameter_types: Vec::new(),
//!     return_type: "Integer".into(),
//!     scenarios: None,
//! };
//! let claim = Claim { body: "return self.remove(0);".into(), also_throws_alike: false };
//! assert!(matches!(judge(&pop, &[claim])?[..], [Ruling::Refuted { .. }]));
//! # Ok::<(), reprise_judge::Error>(())
//! ```

mod bodies;
mod cache;
mod claim;
mod error;
mod fuzzing;
mod tools;

pub use claim::{Claim, Method, Ruling};
pub use error::{Error, Result};

use cache::Cache;
use tools::Tools;

/// A ruling for each claim, in their order. Those that the cache lacks share one run of Jazzer.
pub fn judge(method: &Method, claims: &[Claim]) -> Result<Vec<Ruling>> {
    if claims.is_empty() {
        return Ok(Vec::new());
    }
    let cache = Cache::of(method)?;
    let mut rulings: Vec<_> = claims.iter().map(|claim| cache.get(claim)).collect();
    let open: Vec<_> = (0..claims.len())
        .filter(|&index| rulings[index].is_none())
        .map(|index| (index, &claims[index]))
        .collect();
    if !open.is_empty() {
        let tools = Tools::fetch()?;
        let scratch = tempfile::tempdir()?;
        let compiled = bodies::compile(method, open, scratch.path())?;
        let fuzzed = fuzzing::run(&tools, method, &compiled.accepted, scratch.path())?;
        for (index, ruling) in compiled.rejected.into_iter().chain(fuzzed.rulings) {
            if fuzzed.is_complete {
                cache.put(&claims[index], &ruling)?;
            }
            rulings[index] = Some(ruling);
        }
    }
    let rulings: Option<_> = rulings.into_iter().collect();
    rulings.ok_or_else(|| Error::Jazzer("a claim got no ruling".to_owned()))
}
