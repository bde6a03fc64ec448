//! Scores conditional equivalences. One is *correct* if it stands before the judge, and its condition
//! holds in 5% of the judge's inputs on which the method returns. A known one is *found* if a
//! correct one has its key.

use reprise_judge::{Claim, Ruling};
use reprise_trial::Outcome;
use serde_json::json;

use super::examiner::Examiner;
use super::known::Known;
use crate::error::Result;
use crate::findings::Conditional;

const LEAST_SHARE: f64 = 0.05;

pub(super) fn add_score(
    outcome: &mut Outcome,
    examiner: &Examiner,
    results: &[Conditional],
    known: &[Known],
    judged: bool,
) -> Result<()> {
    let claims = Vec::from_iter(results.iter().map(|it| Claim {
        body: it.body.clone(),
        condition: Some(it.condition.clone()),
        also_throws_alike: false,
    }));
    let rulings = if judged {
        examiner.rule(&claims)?
    } else {
        None
    };
    let share = |index: usize| match rulings.as_ref()?[index] {
        Ruling::Stands {
            exercised,
            returned,
        } => Some(exercised as f64 / returned?.max(1) as f64),
        _ => None,
    };
    let counts = |index: &usize| rulings.is_none() || share(*index) >= Some(LEAST_SHARE);
    let bodies = results
        .iter()
        .map(|it| &*it.body)
        .chain(known.iter().map(|it| &*it.body));
    let keys = examiner.keys(&Vec::from_iter(bodies))?;
    let (keys, wanted) = keys.split_at(results.len());
    let correct = Vec::from_iter((0..results.len()).filter(counts));
    let is_found = |key: &&_| correct.iter().any(|index| keys[*index] == **key);
    outcome
        .metric("conditional_reported", results.len())
        .metric("conditional_known", known.len())
        .metric("conditional_found", wanted.iter().filter(is_found).count());
    if rulings.is_some() {
        outcome.metric("conditional_correct", correct.len());
    }
    for (index, result) in results.iter().enumerate() {
        let objection = rulings.as_ref().and_then(|rulings| match &rulings[index] {
            Ruling::Refuted { input: why, .. } | Ruling::NotExercised { reason: why } => Some(why),
            Ruling::Stands { .. } => None,
        });
        let row = json!({
            "condition": result.condition, "body": result.body, "share": result.share,
            "judged_share": share(index), "objection": objection,
            "is_correct": rulings.as_ref().map(|_| counts(&index)), "is_known": wanted.contains(&keys[index]),
        });
        outcome.observe("conditional", row);
    }
    Ok(())
}
