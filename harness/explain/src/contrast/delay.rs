//! Finds the steps that take far longer than in any passing run.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::automaton::Symbol;
use crate::finding::{Finding, Pause};
use crate::lanes::View;
use crate::log::{Event, Run};
use crate::model::Alphabet;

/// A delay is so many times the longest usual pause, and so many milliseconds more. The margin
/// covers clocks that show whole seconds, and the hiccups of a busy machine.
const FACTOR: u32 = 5;
const MARGIN: u32 = 2000;
/// The scores of a pause just at that limit, and of an endless one, if the runs can be trusted.
const LEAST_SCORE: f64 = 0.6;
const MOST_SCORE: f64 = 0.85;
/// Another anomaly so many events before a delay is taken for its cause, if it scores above `ALARM`.
const REACH: usize = 30;
const ALARM: f64 = 0.5;
/// One thread may stall while the others go on writing.
const VIEWS: [View; 2] = [View::Whole, View::Thread];

/// Two events that follow each other in a lane, by their places, and the milliseconds between.
struct Step {
    from: usize,
    to: usize,
    took: u32,
}

fn steps(view: View, events: &[Event], alphabet: &Alphabet) -> impl Iterator<Item = Step> {
    let mut latest = HashMap::default();
    let timed = (0..events.len()).filter(|&at| events[at].clock.is_known());
    timed.filter_map(move |to| {
        let from = latest.entry(view.lane(&events[to], alphabet)).or_insert(to);
        // A line that was written out of turn does not set the clock back.
        let took = events[to].clock.since(events[*from].clock)?;
        let from = std::mem::replace(from, to);
        (from < to).then_some(Step { from, to, took })
    })
}

/// The longest pause of the passing runs after each symbol, and before it.
struct Longest {
    after: Vec<Option<u32>>,
    before: Vec<Option<u32>>,
}

impl Longest {
    fn learn(view: View, runs: &[&Run], alphabet: &Alphabet) -> Self {
        let (mut after, mut before) = (vec![None; alphabet.len()], vec![None; alphabet.len()]);
        for Run { events, .. } in runs {
            for step in steps(view, events, alphabet) {
                let [from, to] = [step.from, step.to].map(|at| alphabet.symbol(&events[at]));
                for longest in [&mut after[from as usize], &mut before[to as usize]] {
                    *longest = Some(step.took).max(*longest);
                }
            }
        }
        Self { after, before }
    }

    /// A program may idle after one event whatever comes next, or wait for one whatever came last.
    fn between(&self, from: Symbol, to: Symbol) -> Option<u32> {
        Some(self.after[from as usize]?.max(self.before[to as usize]?))
    }
}

pub(super) struct Delays<'a> {
    runs: Vec<&'a Run>,
    alphabet: &'a Alphabet<'a>,
    trust: f64,
    /// For each view, learnt when a run first has a long pause in it.
    longest: [OnceCell<Longest>; VIEWS.len()],
}

impl<'a> Delays<'a> {
    pub fn new(runs: &[&'a Run], trust: f64, alphabet: &'a Alphabet) -> Self {
        Self {
            runs: runs.to_vec(),
            alphabet,
            trust,
            longest: Default::default(),
        }
    }

    /// Adds the delays of a run to its other findings, whose ranks they leave alone.
    pub fn add(&self, findings: &mut Vec<Finding>, events: &[Event]) {
        let others = findings.len();
        let first_anomaly = findings.iter().map(|other| other.anomaly + 1).max();
        let mut firsts: HashMap<Symbol, usize> = HashMap::default();
        for mut delay in self.find(events) {
            let at = delay.gap;
            let symbol = self.alphabet.symbol(&events[at]);
            let first = *firsts.entry(symbol).or_insert(findings.len());
            if let Some(first) = findings.get_mut(first) {
                first.repeats += 1;
                continue;
            }
            delay.anomaly = first_anomaly.unwrap_or(0) + findings.len() - others;
            let explains = |other: &&Finding| {
                other.score > ALARM && other.start() <= at && at <= other.end() + REACH
            };
            if let Some(cause) = findings[..others].iter().find(explains) {
                delay.cause = Some(cause.anomaly);
                delay.score = 0.5 * delay.score.min(cause.score);
            }
            findings.push(delay);
        }
    }

    /// In the order of the run. A stall that holds up several threads counts once.
    fn find(&self, events: &[Event]) -> Vec<Finding> {
        let alphabet = self.alphabet;
        // Each by the place of its late event.
        let mut delays = std::collections::BTreeMap::new();
        for (view, longest) in VIEWS.into_iter().zip(&self.longest) {
            for Step { from, to, took } in steps(view, events, alphabet) {
                if took <= MARGIN || delays.range(from + 1..=to).next().is_some() {
                    continue;
                }
                let longest = longest.get_or_init(|| Longest::learn(view, &self.runs, alphabet));
                let symbol = |at: usize| alphabet.symbol(&events[at]);
                let Some(usual) = longest.between(symbol(from), symbol(to)) else {
                    continue;
                };
                let share = f64::from(FACTOR * usual + MARGIN) / f64::from(took);
                if share < 1.0 {
                    let score = self.trust * (MOST_SCORE - (MOST_SCORE - LEAST_SCORE) * share);
                    let (late, pause) = (alphabet.expected(&events[to]), Pause { took, usual });
                    delays.insert(to, Finding::delay(score, to, late, pause));
                }
            }
        }
        delays.into_values().collect()
    }
}
