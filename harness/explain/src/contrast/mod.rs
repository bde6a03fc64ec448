//! Our ranking. It learns what all passing runs agree on, in ways that tolerate interleaving,
//! and reports where the failing run disagrees.
//!
//! | File | Job |
//! |---|---|
//! | `census` | which events exist, and how often: finds new events and values |
//! | `skeleton`, `matching`, `order`, `gap` | the events that every run has equally often, and their partial order |
//! | `grammar`, `follows`, `hunks` | what follows what in loops and optional parts, lane by lane |
//! | `balance` | events that come in equal numbers |
//! | `habits` | runs these checks |
//! | `noise` | discounts what they also find in passing runs |
//! | `compose` | joins single differences into the seven patterns |
//! | `repair`, `likelihood`, `bigrams` | finds the whole of a move or swap, by undoing it |
//! | `fold` | puts effects behind their cause |
//! | `delay` | steps that take too long |

mod balance;
mod bigrams;
mod census;
mod compose;
mod delay;
mod fold;
mod follows;
mod gap;
mod grammar;
mod habits;
mod hunks;
mod likelihood;
mod matching;
mod noise;
mod order;
mod repair;
mod skeleton;

use self::delay::Delays;
use self::habits::Habits;
use self::noise::Noise;
use self::repair::Repair;
use self::skeleton::Skeleton;
use crate::Options;
use crate::finding::{Evidence, Finding};
use crate::log::{Event, Run};
use crate::model::Alphabet;

pub(crate) struct Contrast<'a> {
    habits: Habits<'a>,
    noise: Noise,
    delays: Delays<'a>,
    repair: Option<Repair>,
    /// Of one or two runs, all that they share, although much of it may be chance.
    literal: Option<Skeleton<'a>>,
}

impl<'a> Contrast<'a> {
    pub fn learn(
        runs: &[&'a Run],
        values: bool,
        alphabet: &'a Alphabet,
        options: &'a Options,
    ) -> Self {
        let trust = 0.95 - 0.3 / runs.len() as f64;
        let learn = |runs: &[&'a Run]| Habits::learn(runs, trust, values, alphabet, options);
        let (noise, habits) = (Noise::measure(runs, learn), learn(runs));
        let literal =
            (runs.len() < 3).then(|| Skeleton::learn(runs, true, &habits.census, alphabet));
        Self {
            repair: Repair::learn(&habits),
            habits,
            noise,
            delays: Delays::new(runs, trust, alphabet),
            literal,
        }
    }

    pub fn interpret(&self, events: &[Event]) -> Vec<Finding> {
        let mut findings = self.changed_events(events);
        self.delays.add(&mut findings, events);
        findings
    }

    fn changed_events(&self, events: &[Event]) -> Vec<Finding> {
        let alphabet = self.habits.alphabet;
        let mut findings = self.habits.differences(events);
        for finding in &mut findings {
            self.noise.discount(finding, events, alphabet);
        }
        let mut findings = compose::compose(findings, events, alphabet);
        if let Some(repair) = &self.repair {
            repair.apply(&mut findings, events, &self.habits);
        }
        let ranked = fold::fold(findings, events, alphabet);
        if ranked.iter().any(|finding| finding.score > 0.5) {
            return ranked;
        }
        self.only_difference(events).unwrap_or(ranked)
    }

    /// With few passing runs little is certain. But if the run is just like them except in one
    /// place, that place is the best guess.
    fn only_difference(&self, events: &[Event]) -> Option<Vec<Finding>> {
        let Habits {
            census,
            alphabet,
            trust,
            ..
        } = &self.habits;
        let (mut findings, _) = self.literal.as_ref()?.check(events, census, *trust);
        findings.retain(|finding| finding.evidence != Evidence::Value);
        findings
            .iter_mut()
            .for_each(|finding| finding.score = finding.score.clamp(0.3, 0.45));
        let ranked = rank(findings, events, alphabet);
        let is_one = ranked
            .iter()
            .all(|finding| finding.anomaly == 0 && finding.repeats == 0);
        let is_known = events
            .iter()
            .all(|event| census.knows(alphabet.symbol(event)));
        (is_one && is_known && !ranked.is_empty()).then_some(ranked)
    }
}

/// From deletions, insertions and moves to scored interpretations.
pub(crate) fn rank(
    differences: Vec<Finding>,
    events: &[Event],
    alphabet: &Alphabet,
) -> Vec<Finding> {
    fold::fold(
        compose::compose(differences, events, alphabet),
        events,
        alphabet,
    )
}
