//! Checks loops and optional parts against an automaton whose state is the lane's last event, and
//! aligns the events around each step that no passing run takes.

use foldhash::{HashMap, HashSet};

use super::census::{Census, surprise};
use super::follows::{END, Follows, after};
use super::hunks::{AlignedLane, state_before};
use crate::Options;
use crate::automaton::align::Aligner;
use crate::automaton::{Automaton, START, State, Symbol};
use crate::counts::counts;
use crate::finding::Finding;
use crate::lanes::{Lanes, View};
use crate::log::{Event, Run};
use crate::model::Alphabet;

/// The most surprising so many anomalies are aligned.
const MOST_ANOMALIES: usize = 300;
/// An alignment starts so many events before its anomaly.
const LOOK_BACK: usize = 4;

/// What the other checks know of the failing run.
pub(super) struct Known<'a> {
    pub census: &'a Census,
    /// The places of events that are extra or moved, and the symbols that are missing or moved.
    pub misplaced: &'a HashSet<usize>,
    pub owed: &'a HashSet<Symbol>,
    /// The places of the skeleton's steps.
    pub keyed: &'a HashSet<usize>,
    pub ends_early: bool,
}

/// How often something was seen, and how many of its links only once.
#[derive(Clone, Copy, Default)]
struct Experience {
    seen: usize,
    rare: usize,
}

/// The event `at` of a lane, or its end, follows one that it follows in no passing run.
struct Anomaly {
    lane: usize,
    at: usize,
    score: f64,
}

pub(super) struct Grammar {
    pub follows: Follows,
    automaton: Automaton,
    leaving: HashMap<State, Experience>,
    entering: HashMap<Symbol, Experience>,
}

impl Grammar {
    pub fn learn(runs: &[&Run], alphabet: &Alphabet, options: &Options) -> Self {
        let follows = Follows::learn(
            runs,
            alphabet,
            options.per_component.then_some(View::Component),
        );
        let (mut leaving, mut entering) = (
            HashMap::<_, Experience>::default(),
            HashMap::<_, Experience>::default(),
        );
        let mut links: Vec<_> = follows
            .links
            .iter()
            .map(|(&pair, link)| (pair, link.count))
            .collect();
        links.sort_unstable();
        for &((state, symbol), count) in &links {
            for experience in [
                leaving.entry(state).or_default(),
                entering.entry(symbol).or_default(),
            ] {
                experience.seen += count;
                experience.rare += usize::from(count == 1);
            }
        }
        let mut automaton = Automaton::with_states(alphabet.len() + 1);
        for ((state, symbol), count) in links {
            let rarity = 0.1 * (leaving[&state].seen as f32 / count as f32).ln();
            match symbol {
                END => automaton.accepting[state as usize] = true,
                _ => automaton.add_edge(state, symbol, after(symbol), rarity),
            }
        }
        Self {
            follows,
            automaton,
            leaving,
            entering,
        }
    }

    pub fn allows(&self, state: State, symbol: Symbol) -> bool {
        self.follows.links.contains_key(&(state, symbol))
    }

    /// Whether passing runs have these events between the same neighbours.
    pub fn tolerates(&self, places: &[usize], events: &[Event], alphabet: &Alphabet) -> bool {
        let (view, symbol) = (self.follows.view, |at: usize| alphabet.symbol(&events[at]));
        places.iter().all(|&at| {
            let is_neighbour = |&other: &usize| {
                view.lane(&events[other], alphabet) == view.lane(&events[at], alphabet)
                    && self.entering.contains_key(&symbol(other))
            };
            let before = (0..at)
                .rev()
                .take(1000)
                .find(is_neighbour)
                .map_or(START, |other| after(symbol(other)));
            let next = (at + 1..events.len())
                .take(1000)
                .find(is_neighbour)
                .map_or(END, symbol);
            self.allows(before, symbol(at)) && self.allows(after(symbol(at)), next)
        })
    }

    pub fn check(
        &self,
        events: &[Event],
        known: &Known,
        alphabet: &Alphabet,
        options: &Options,
    ) -> Vec<Finding> {
        let symbol = |at: usize| alphabet.symbol(&events[at]);
        let keeps = |at| self.entering.contains_key(&symbol(at)) && !known.misplaced.contains(&at);
        let lanes = Lanes::new(self.follows.view, events, alphabet, keeps);
        let anomalies = self.anomalies(&lanes, events, alphabet);
        let aligner = Aligner {
            automaton: &self.automaton,
            options,
            fitting: options.k + 1,
            is_free: &|symbol| known.owed.contains(&symbol),
        };
        let (mut findings, mut rest) = (Vec::new(), &anomalies[..]);
        for (number, lane) in lanes.iter().enumerate() {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|anomaly| anomaly.lane == number));
            if own.is_empty() {
                continue;
            }
            let trace = lane.symbols(events, alphabet);
            let lane = AlignedLane {
                grammar: self,
                lane,
                trace: &trace,
                events,
                known,
                alphabet,
            };
            let mut aligned = 0;
            for (index, &Anomaly { at: i, .. }) in own.iter().enumerate() {
                if i < aligned {
                    continue;
                }
                let from = i.saturating_sub(LOOK_BACK).max(aligned).min(i);
                let from = (from..i)
                    .rev()
                    .find(|&j| !self.allows(state_before(&trace, j), trace[j]))
                    .map_or(from, |j| j + 1);
                let hunks = aligner.align(&trace, from, &[state_before(&trace, from)], i);
                aligned = hunks.last().map_or(i, |last| last.extra.end.max(i)) + 1;
                let score = own[index..]
                    .iter()
                    .take_while(|anomaly| anomaly.at < aligned)
                    .map(|anomaly| anomaly.score)
                    .fold(0.0, f64::max);
                for hunk in hunks {
                    lane.report(hunk, score, &mut findings);
                }
            }
        }
        findings
    }

    /// The most surprising steps that no passing run takes, in their order.
    fn anomalies(&self, lanes: &Lanes, events: &[Event], alphabet: &Alphabet) -> Vec<Anomaly> {
        let symbol = |at: usize| alphabet.symbol(&events[at]);
        let mut tried = counts((0..events.len()).map(symbol));
        tried.insert(END, lanes.iter().count());

        let mut anomalies = Vec::new();
        for (number, lane) in lanes.iter().enumerate() {
            let mut last = END;
            for (i, next) in lane.places().map(symbol).chain([END]).enumerate() {
                let state = if i == 0 { START } else { after(last) };
                if !self.allows(state, next) {
                    let sides = [
                        (self.leaving[&state], tried[&last]),
                        (self.entering[&next], tried[&next]),
                    ];
                    let [from, to] = sides.map(|(experience, tried)| {
                        surprise(experience.rare, experience.seen, tried)
                    });
                    let score = 0.95 * from.min(to).powf(0.7) * from.max(to).powf(0.3);
                    anomalies.push(Anomaly {
                        lane: number,
                        at: i,
                        score,
                    });
                }
                last = next;
            }
        }
        anomalies.sort_by(|a, b| b.score.total_cmp(&a.score));
        anomalies.truncate(MOST_ANOMALIES);
        anomalies.sort_by_key(|anomaly| (anomaly.lane, anomaly.at));
        anomalies
    }
}
