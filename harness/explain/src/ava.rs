//! The ranking of Pastore and Mariani, "AVA: Supporting Debugging With Failure Interpretations"
//! (ICST 2013). The paper gives no formula. Here a pattern scores the share of an anomaly's
//! differing events that it accounts for.

use std::collections::HashSet;

use crate::Pattern;
use crate::automaton::Symbol;
use crate::finding::Evidence::Sequence;
use crate::finding::Finding;

/// A move or a swap joins anomalies that are at most so many apart.
const REACH: usize = 10;

/// The best interpretation of each pattern for each anomaly. `anomalies` are deletions, insertions
/// and replacements in the order of the run; `symbol` tells the event at a place.
pub(crate) fn interpret(
    anomalies: &[Finding],
    length: usize,
    symbol: impl Fn(usize) -> Symbol,
) -> Vec<Finding> {
    let mut all = Vec::new();
    for (anomaly, this) in anomalies.iter().enumerate() {
        let mut readings = Vec::new();
        let near = anomalies.iter().enumerate().take(anomaly + REACH + 1);
        for (i, other) in near.skip(anomaly.saturating_sub(REACH)) {
            if i != anomaly {
                readings.extend(joint_readings(this, other, anomaly < i, &symbol));
            }
        }
        readings.extend(own_readings(this, length));
        readings.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut patterns = HashSet::new();
        readings.retain(|reading| patterns.insert(reading.pattern));
        all.extend(
            readings
                .into_iter()
                .map(|reading| Finding { anomaly, ..reading }),
        );
    }
    // In a tie, a pattern that joins two anomalies says more than either of its halves.
    all.sort_by_key(|reading| !reading.is_move() && reading.pattern != Pattern::Swap);
    all
}

/// The extra events of `this` as a swap with those of `other`, and as a move from there.
fn joint_readings(
    this: &Finding,
    other: &Finding,
    is_earlier: bool,
    symbol: &impl Fn(usize) -> Symbol,
) -> Vec<Finding> {
    let (here, there) = (moved(other, this, symbol), moved(this, other, symbol));
    let share = |events: usize| 2.0 * events as f64 / (this.size() + other.size()) as f64;
    let mut readings = Vec::new();
    if !here.is_empty() {
        if !there.is_empty() && is_earlier {
            let score = share(here.len() + there.len());
            readings.push(Finding::swap(Sequence, score, here.clone(), there));
        }
        readings.push(Finding::moved(Sequence, share(here.len()), here, other.gap));
    }
    readings
}

/// The extra events of `to` that `from` lacks.
fn moved(from: &Finding, to: &Finding, symbol: &impl Fn(usize) -> Symbol) -> Vec<usize> {
    let mut lacking: Vec<_> = from.missing.iter().map(|event| event.symbol).collect();
    let takes = |&at: &usize| {
        let found = lacking.iter().position(|&lacked| lacked == symbol(at));
        found.map(|i| lacking.swap_remove(i)).is_some()
    };
    to.extra.iter().copied().filter(takes).collect()
}

/// An anomaly as an early termination, a deletion, an insertion and a replacement.
fn own_readings(this: &Finding, length: usize) -> Vec<Finding> {
    let (inserted, deleted) = (this.extra.len(), this.missing.len());
    let share = |events: usize| events as f64 / this.size() as f64;
    let mut readings = Vec::new();
    if deleted > 0 {
        let deletion = Finding::deletion(Sequence, share(deleted), this.missing.clone(), this.gap);
        if this.end() >= length {
            readings.push(Finding {
                pattern: Pattern::EarlyTermination,
                gap: length,
                ..deletion.clone()
            });
        }
        readings.push(deletion);
    }
    if inserted > 0 {
        readings.push(Finding::insertion(
            Sequence,
            share(inserted),
            this.extra.clone(),
        ));
    }
    if inserted > 0 && deleted > 0 {
        let score = share(2 * inserted.min(deleted));
        readings.push(Finding {
            score,
            ..this.clone()
        });
    }
    readings
}
