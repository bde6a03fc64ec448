//! The ranking of Pastore and Mariani, "AVA: Supporting Debugging With Failure Interpretations"
//! (ICST 2013). The paper gives no formula. Here a pattern scores the share of an anomaly's
//! differing events that it accounts for.

use crate::Pattern;
use crate::automaton::Symbol;
use crate::finding::{Evidence, Finding};

/// A move or a swap joins anomalies that are at most so many apart.
const REACH: usize = 10;

/// The best interpretation of each pattern for each anomaly. `anomalies` are deletions, insertions
/// and replacements in the order of the run; `symbol` tells the event at a place.
pub(crate) fn interpret(
    anomalies: &[Finding],
    length: usize,
    symbol: impl Fn(usize) -> Symbol,
) -> Vec<Finding> {
    let extra = |anomaly: &Finding| {
        anomaly
            .extra
            .iter()
            .map(|&at| symbol(at))
            .collect::<Vec<_>>()
    };
    let missing = |anomaly: &Finding| {
        anomaly
            .missing
            .iter()
            .map(|event| event.symbol)
            .collect::<Vec<_>>()
    };
    // The events of `to` that `from` lacks.
    let moved = |from: &Finding, to: &Finding| {
        let mut lacking = missing(from);
        let mut takes = |at: &usize| {
            lacking
                .iter()
                .position(|&s| s == symbol(*at))
                .map(|i| lacking.swap_remove(i))
                .is_some()
        };
        to.extra
            .iter()
            .copied()
            .filter(|at| takes(at))
            .collect::<Vec<_>>()
    };
    let mut all = Vec::new();
    for (i, this) in anomalies.iter().enumerate() {
        let mut readings = Vec::new();
        for (j, other) in anomalies
            .iter()
            .enumerate()
            .take(i + REACH + 1)
            .skip(i.saturating_sub(REACH))
            .filter(|(j, _)| *j != i)
        {
            let (here, there) = (moved(other, this), moved(this, other));
            let share = |events: usize| 2.0 * events as f64 / (this.size() + other.size()) as f64;
            if !here.is_empty() && !there.is_empty() && i < j {
                readings.push(Finding::swap(
                    Evidence::Sequence,
                    share(here.len() + there.len()),
                    here.clone(),
                    there,
                ));
            }
            if !here.is_empty() {
                readings.push(Finding::moved(
                    Evidence::Sequence,
                    share(here.len()),
                    here,
                    other.gap,
                ));
            }
        }
        let (inserted, deleted) = (extra(this).len(), this.missing.len());
        let share = |events: usize| events as f64 / this.size() as f64;
        if deleted > 0 {
            let deletion = Finding::deletion(
                Evidence::Sequence,
                share(deleted),
                this.missing.clone(),
                this.gap,
            );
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
                Evidence::Sequence,
                share(inserted),
                this.extra.clone(),
            ));
        }
        if inserted > 0 && deleted > 0 {
            readings.push(Finding {
                score: share(2 * inserted.min(deleted)),
                ..this.clone()
            });
        }
        readings.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut patterns = Vec::new();
        for reading in readings {
            if !patterns.contains(&reading.pattern) {
                patterns.push(reading.pattern);
                all.push(Finding {
                    anomaly: i,
                    ..reading
                });
            }
        }
    }
    // In a tie, a pattern that joins two anomalies says more than either of its halves.
    all.sort_by_key(|reading| !reading.is_move() && reading.pattern != Pattern::Swap);
    all
}
