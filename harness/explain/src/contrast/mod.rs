//! Our ranking. It learns what all passing runs agree on, in ways that tolerate interleaving,
//! and reports where the failing run disagrees.
//!
//! | File | Job |
//! |---|---|
//! | `census` | which events exist, and how often: finds new events and values |
//! | `skeleton`, `order`, `gap` | the events that every run has equally often, and their partial order |
//! | `grammar`, `follows` | what follows what in loops and optional parts, lane by lane |
//! | `balance` | events that come in equal numbers |
//! | `compose` | joins single differences into the seven patterns |
//! | `fold` | puts effects behind their cause |

mod balance;
mod census;
mod compose;
mod fold;
mod follows;
mod gap;
mod grammar;
mod order;
mod skeleton;

use foldhash::HashSet;

use self::balance::Balance;
use self::census::Census;
use self::grammar::Grammar;
use self::skeleton::Skeleton;
use crate::finding::{Evidence, Finding};
use crate::log::{Event, Run, Severity};
use crate::model::Alphabet;
use crate::recurrence::Recurrence;
use crate::{Options, Pattern};

/// How many passing runs are tried against the others, and the events that this may read in all.
const MOST_TRIALS: usize = 12;
const TRIAL_EVENTS: usize = 3_000_000;

/// What some passing runs agree on.
struct Habits<'a> {
    alphabet: &'a Alphabet<'a>,
    options: &'a Options,
    census: Census,
    skeleton: Skeleton<'a>,
    grammar: Grammar,
    balance: Balance,
    recurrence: Option<Recurrence>,
    /// How far that many passing runs can be trusted.
    trust: f64,
}

impl<'a> Habits<'a> {
    fn learn(
        runs: &[&'a Run],
        trust: f64,
        values: bool,
        alphabet: &'a Alphabet,
        options: &'a Options,
    ) -> Self {
        let census = Census::take(runs, alphabet);
        Self {
            skeleton: Skeleton::learn(runs, false, &census, alphabet),
            grammar: Grammar::learn(runs, alphabet, options),
            balance: Balance::learn(runs, &census, alphabet),
            recurrence: values.then(|| Recurrence::learn(runs)),
            alphabet,
            options,
            census,
            trust,
        }
    }

    fn differences(&self, events: &[Event]) -> Vec<Finding> {
        let (mut findings, keyed) = self.skeleton.check(events, &self.census, self.trust);
        for finding in &mut findings {
            // One more turn of what looks like a loop.
            if finding.pattern == Pattern::Insertion
                && self
                    .grammar
                    .tolerates(&finding.extra, events, self.alphabet)
            {
                finding.score *= 0.55;
            }
        }
        let ends_early = findings.iter().any(|finding| {
            finding.gap == events.len() && finding.extra.is_empty() && finding.score > 0.5
        });
        let is_misplaced = |finding: &&Finding| finding.evidence != Evidence::Value;
        let misplaced: HashSet<_> = findings
            .iter()
            .filter(is_misplaced)
            .flat_map(Finding::observed)
            .collect();
        let lost = findings
            .iter()
            .filter(is_misplaced)
            .flat_map(|finding| &finding.missing)
            .map(|event| event.symbol);
        let moved = findings
            .iter()
            .filter(|finding| finding.evidence == Evidence::Order)
            .flat_map(Finding::observed);
        let owed = lost
            .chain(moved.map(|at| self.alphabet.symbol(&events[at])))
            .collect();
        let known = grammar::Known {
            census: &self.census,
            misplaced: &misplaced,
            owed: &owed,
            keyed: &keyed,
            ends_early,
        };
        let counts = census::counts(events.iter().map(|event| self.alphabet.symbol(event)));
        for mut finding in self
            .grammar
            .check(events, &known, self.alphabet, self.options)
        {
            let symbols: Vec<_> = finding.symbols(events, self.alphabet).collect();
            finding.is_tentative |=
                !finding.is_move() && self.balance.contradicts(&symbols, &counts);
            findings.push(finding);
        }
        if !ends_early {
            let firm = findings
                .iter()
                .filter(|finding| finding.score > 0.6 * self.trust);
            let explained: HashSet<_> = firm
                .flat_map(|finding| finding.symbols(events, self.alphabet))
                .collect();
            findings.extend(self.balance.check(
                events,
                self.alphabet,
                &self.census,
                0.9 * self.trust,
                |symbol| explained.contains(&symbol),
            ));
        }
        findings.extend(
            self.census
                .check(events, &misplaced, self.alphabet, self.trust),
        );
        findings.extend(
            self.recurrence
                .iter()
                .flat_map(|habits| habits.check(events, |event| self.alphabet.symbol(event))),
        );
        findings
    }
}

/// What a finding is compared by, with those in passing runs.
#[derive(Clone, Copy)]
struct Strength {
    evidence: Evidence,
    alarm: Severity,
    score: f64,
    size: usize,
}

impl Strength {
    fn of(finding: &Finding, events: &[Event], alphabet: &Alphabet) -> Self {
        let size = if finding.evidence == Evidence::Order {
            finding.end() - finding.start()
        } else {
            finding.size()
        };
        Self {
            evidence: finding.evidence,
            alarm: alarm(finding, events, alphabet),
            score: finding.score,
            size,
        }
    }

    fn rivals(self, other: Self) -> bool {
        self.evidence == other.evidence
            && self.alarm >= other.alarm
            && self.score >= 0.9 * other.score
            && self.size * 2 > other.size
    }
}

/// The gravest of a finding's new events.
fn alarm(finding: &Finding, events: &[Event], alphabet: &Alphabet) -> Severity {
    let new = finding
        .extra
        .iter()
        .filter(|_| finding.evidence == Evidence::Novelty);
    new.map(|&at| alphabet.alarm(&events[at]))
        .max()
        .unwrap_or_default()
}

pub(crate) struct Contrast<'a> {
    habits: Habits<'a>,
    /// For some passing runs, what the others would have found in each.
    noise: Vec<Vec<Strength>>,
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
        let events: usize = runs.iter().map(|run| run.events.len()).sum();
        let trials = runs
            .len()
            .min(MOST_TRIALS)
            .min(TRIAL_EVENTS / events.max(1));
        let trial = |trial: usize| {
            let mut others = runs.to_vec();
            let events = &others.remove(trial * runs.len() / trials).events;
            let findings =
                Habits::learn(&others, trust, values, alphabet, options).differences(events);
            let firm = findings
                .iter()
                .filter(|finding| !finding.is_tentative || finding.score > 0.3);
            firm.map(|finding| Strength::of(finding, events, alphabet))
                .collect()
        };
        // One run cannot speak for another: all that the two do not share would be noise.
        let noise = if trials >= 3 {
            (0..trials).map(trial).collect()
        } else {
            Vec::new()
        };
        let habits = Habits::learn(runs, trust, values, alphabet, options);
        let literal =
            (runs.len() < 3).then(|| Skeleton::learn(runs, true, &habits.census, alphabet));
        Self {
            habits,
            noise,
            literal,
        }
    }

    pub fn interpret(&self, events: &[Event]) -> Vec<Finding> {
        let alphabet = self.habits.alphabet;
        let mut findings = self.habits.differences(events);
        for finding in &mut findings {
            let strength = Strength::of(finding, events, alphabet);
            let noisy = self
                .noise
                .iter()
                .filter(|run| run.iter().any(|other| other.rivals(strength)))
                .count();
            finding.score /= 1.0 + 4.0 * noisy as f64 / self.noise.len().max(5) as f64;
        }
        let ranked = rank(findings, events, alphabet);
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
