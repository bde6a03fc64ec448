//! Turns the differences that an alignment finds in one lane into findings in the whole run.

use super::follows::{END, after};
use super::grammar::{Grammar, Known};
use crate::automaton::align::Hunk;
use crate::automaton::{START, State, Symbol};
use crate::finding::{Evidence, Finding};
use crate::lanes::Lane;
use crate::log::Event;
use crate::model::Alphabet;

pub(super) fn state_before(trace: &[Symbol], i: usize) -> State {
    i.checked_sub(1)
        .map_or(START, |before| after(trace[before]))
}

/// One lane of the failing run.
pub(super) struct AlignedLane<'a> {
    pub grammar: &'a Grammar,
    pub lane: Lane<'a>,
    pub trace: &'a [Symbol],
    pub events: &'a [Event],
    pub known: &'a Known<'a>,
    pub alphabet: &'a Alphabet<'a>,
}

impl AlignedLane<'_> {
    /// The skeleton has counted its own steps, so one of them can have moved, but no more than that.
    pub fn report(&self, hunk: Hunk, score: f64, findings: &mut Vec<Finding>) {
        let Known {
            census,
            owed,
            keyed,
            ..
        } = self.known;
        if let Some(late) = self.late_steps(&hunk) {
            return findings.push(Finding::moved(
                Evidence::Order,
                score.max(0.7),
                late,
                self.lane.place(hunk.extra.start),
            ));
        }
        let extra: Vec<_> = hunk.extra.clone().map(|i| self.lane.place(i)).collect();
        let missing: Vec<_> = hunk
            .missing
            .iter()
            .copied()
            .filter(|symbol| !owed.contains(symbol))
            .collect();
        if !missing.is_empty() {
            let gap = extra.first().copied().unwrap_or_else(|| self.gap(&hunk));
            let deletion = Finding::deletion(
                Evidence::Sequence,
                score,
                missing.iter().map(|&symbol| symbol.into()).collect(),
                gap,
            );
            findings.push(Finding {
                is_tentative: missing.iter().any(|&symbol| {
                    census.is_constant(symbol)
                        && census.symbols[symbol as usize].most <= census.runs
                }),
                ..deletion
            });
        }
        if !extra.is_empty() {
            let is_tentative = extra.iter().all(|at| keyed.contains(at));
            findings.push(Finding {
                is_tentative,
                ..Finding::insertion(Evidence::Sequence, score, extra)
            });
        }
    }

    /// Optional events that stand before the steps which they need look extra. It is the steps that are late.
    fn late_steps(&self, hunk: &Hunk) -> Option<Vec<usize>> {
        let (trace, extra) = (self.trace, &hunk.extra);
        let is_step = |i: usize| i < trace.len() && self.known.keyed.contains(&self.lane.place(i));
        if !hunk.missing.is_empty() || extra.len() < 2 || extra.clone().any(is_step) {
            return None;
        }
        let end = (extra.end + 1..=extra.end + extra.len())
            .take_while(|end| is_step(end - 1))
            .find(|&end| {
                let mut state = state_before(trace, extra.start);
                let mut symbols = trace[extra.end..end]
                    .iter()
                    .chain(&trace[extra.clone()])
                    .chain([trace.get(end).unwrap_or(&END)]);
                symbols.all(|&symbol| {
                    self.grammar
                        .allows(std::mem::replace(&mut state, after(symbol)), symbol)
                })
            })?;
        Some((extra.end..end).map(|i| self.lane.place(i)).collect())
    }

    /// Where missing events belong, among the events of other lanes that stand between their neighbours.
    fn gap(&self, hunk: &Hunk) -> usize {
        let i = hunk.extra.start;
        let from = i
            .checked_sub(1)
            .map_or(0, |before| self.lane.place(before) + 1);
        let to = if i < self.trace.len() {
            self.lane.place(i)
        } else {
            self.events.len()
        };
        let between = |state, symbol| {
            self.grammar
                .follows
                .links
                .get(&(state, symbol))
                .map_or(0, |link| 100 * link.between / link.count)
        };
        let lead = between(state_before(self.trace, i), hunk.missing[0]);
        let trail = between(
            after(hunk.missing[hunk.missing.len() - 1]),
            self.trace.get(i).copied().unwrap_or(END),
        );
        if i == self.trace.len() && (self.known.ends_early || 100 * (to - from) <= 4 * lead) {
            return to;
        }
        let likely = if lead <= trail {
            to.min(from + lead / 100)
        } else {
            from.max(to.saturating_sub(trail / 100))
        };
        // What was left out of the lane here may have taken their place.
        let is_odd = |at: &usize| {
            self.known.misplaced.contains(at)
                || !self
                    .known
                    .census
                    .knows(self.alphabet.symbol(&self.events[*at]))
        };
        let near = from.max(likely.saturating_sub(20))..to.min(likely + 20);
        near.filter(is_odd)
            .min_by_key(|at| at.abs_diff(likely))
            .unwrap_or(likely)
    }
}
