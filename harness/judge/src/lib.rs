//! Judges claimed equivalences by differential fuzzing with Jazzer, or for Python with Hypothesis.
//! It shares no generator and no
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
//! let claim = Claim { body: "return self.remove(0);".into(), condition: None, also_throws_alike: false };
//! assert!(matches!(judge(&pop, &[claim])?[..], [Ruling::Refuted { .. }]));
//! # Ok::<(), reprise_judge::Error>(())
//! ```

mod bodies;
mod cache;
mod claim;
mod error;
mod fuzzing;
mod python;
mod tools;

pub use claim::{Claim, Method, Ruling};
pub use error::{Error, Result};
pub use python::PythonMethod;

use cache::Cache;
use tools::Tools;

/// A ruling for each claim, in their order. Those that the cache lacks share one run of Jazzer.
pub fn judge(method: &Method, claims: &[Claim]) -> Result<Vec<Ruling>> {
    if claims.is_empty() {
        return Ok(Vec::new());
    }
    let cache = Cache::of(method)?;
    let mut rulings: Vec<_> = claims.iter().map(|claim| cache.get(claim)).collect();
    // The method agrees with itself wherever it returns, which gives a condition's share.
    let itself = Claim {
        body: bodies::call(method),
        condition: None,
        also_throws_alike: false,
    };
    let mut open: Vec<_> = (0..claims.len())
        .filter(|&index| rulings[index].is_none())
        .map(|index| (index, &claims[index]))
        .collect();
    if open.iter().any(|(_, claim)| claim.condition.is_some()) {
        open.push((claims.len(), &itself));
    }
    if !open.is_empty() {
        let tools = Tools::fetch()?;
        let scratch = tempfile::tempdir()?;
        let compiled = bodies::compile(method, open, scratch.path())?;
        let mut fuzzed = fuzzing::run(&tools, method, &compiled.accepted, scratch.path())?;
        let all = match fuzzed.rulings.pop_if(|(index, _)| *index == claims.len()) {
            Some((_, Ruling::Stands { exercised, .. })) => Some(exercised),
            _ => None,
        };
        for (index, mut ruling) in compiled.rejected.into_iter().chain(fuzzed.rulings) {
            if let (Ruling::Stands { returned, .. }, Some(_)) =
                (&mut ruling, &claims[index].condition)
            {
                *returned = all;
            }
            if fuzzed.is_complete {
                cache.put(&claims[index], &ruling)?;
            }
            rulings[index] = Some(ruling);
        }
    }
    let rulings: Option<_> = rulings.into_iter().collect();
    rulings.ok_or_else(|| Error::Jazzer("a claim got no ruling".to_owned()))
}
