//! Checks loops and optional parts against an automaton whose state is the lane's last event, and
//! aligns the events around each step that no passing run takes.

use foldhash::{HashMap, HashSet};

use super::census::{Census, counts, surprise};
use super::follows::{END, Follows, after};
use crate::Options;
use crate::automaton::align::{Aligner, Hunk};
use crate::automaton::{Automaton, START, State, Symbol};
use crate::finding::{Evidence, Finding};
use crate::lanes::{Lane, Lanes, View};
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

pub(super) struct Grammar {
    follows: Follows,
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

    fn allows(&self, state: State, symbol: Symbol) -> bool {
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
        let mut tried = counts((0..events.len()).map(symbol));
        tried.insert(END, lanes.iter().count());

        // Each anomaly is its lane, its place in the lane, and its score.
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
                    anomalies.push((
                        number,
                        i,
                        0.95 * from.min(to).powf(0.7) * from.max(to).powf(0.3),
                    ));
                }
                last = next;
            }
        }
        anomalies.sort_by(|a, b| b.2.total_cmp(&a.2));
        anomalies.truncate(MOST_ANOMALIES);
        anomalies.sort_by_key(|&(lane, i, _)| (lane, i));

        let aligner = Aligner {
            automaton: &self.automaton,
            options,
            fitting: options.k + 1,
            is_free: &|symbol| known.owed.contains(&symbol),
        };
        let (mut findings, mut rest) = (Vec::new(), &anomalies[..]);
        for (number, lane) in lanes.iter().enumerate() {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|anomaly| anomaly.0 == number));
            let trace = if own.is_empty() {
                continue;
            } else {
                lane.symbols(events, alphabet)
            };
            let mut aligned = 0;
            for (index, &(_, i, _)) in own.iter().enumerate() {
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
                    .take_while(|anomaly| anomaly.1 < aligned)
                    .map(|anomaly| anomaly.2)
                    .fold(0.0, f64::max);
                let place = Place {
                    grammar: self,
                    lane,
                    trace: &trace,
                    events,
                    known,
                    alphabet,
                };
                hunks
                    .into_iter()
                    .for_each(|hunk| place.report(hunk, score, &mut findings));
            }
        }
        findings
    }
}

fn state_before(trace: &[Symbol], i: usize) -> State {
    i.checked_sub(1)
        .map_or(START, |before| after(trace[before]))
}

/// One lane of the failing run.
struct Place<'a> {
    grammar: &'a Grammar,
    lane: Lane<'a>,
    trace: &'a [Symbol],
    events: &'a [Event],
    known: &'a Known<'a>,
    alphabet: &'a Alphabet<'a>,
}

impl Place<'_> {
    /// The skeleton has counted its own steps, so one of them can have moved, but no more than that.
    fn report(&self, hunk: Hunk, score: f64, findings: &mut Vec<Finding>) {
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
                    self.grammar.allows(
                        std::mem::replace(&mut state, symbol.wrapping_add(1)),
                        symbol,
                    )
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
