//! How usual an order of events is, by what follows what in the whole log and in each lane, and by
//! what never precedes what. It weighs every event, floating ones too. Costs are in nats.

use std::ops::Range;

use foldhash::HashMap;

use super::bigrams::{Bigrams, Token};
use super::skeleton::{Key, Skeleton};
use crate::lanes::{Lanes, View};
use crate::log::Event;

/// The cost of one pair in an order that no passing run has. More pairs mostly have one cause, so
/// the cost grows with the root of their number.
const INVERSION: f64 = 4.0;

pub(super) struct Likelihood {
    view: View,
    whole: Bigrams,
    lanes: Bigrams,
    /// For each run, the first and last place of each token.
    spans: Vec<HashMap<Token, [usize; 2]>>,
}

fn tokens(events: &[Event], skeleton: &Skeleton) -> Vec<Token> {
    let token = |event| Some(Key::Symbol(skeleton.alphabet.symbol(event)));
    let mut tokens: Vec<_> = events.iter().map(token).collect();
    for (at, key) in skeleton.keyed(events) {
        tokens[at] = Some(key);
    }
    tokens
}

impl Likelihood {
    pub fn learn(skeleton: &Skeleton, view: View) -> Self {
        let (mut whole, mut lanes) = (Bigrams::default(), Bigrams::default());
        let mut spans = Vec::new();
        for events in skeleton.samples.iter().map(|sample| sample.events) {
            let tokens = tokens(events, skeleton);
            whole.add(tokens.iter().copied());
            for lane in Lanes::new(view, events, skeleton.alphabet, |_| true).iter() {
                lanes.add(lane.places().map(|at| tokens[at]));
            }
            let mut own = HashMap::default();
            for (at, &token) in tokens.iter().enumerate() {
                own.entry(token).or_insert([at; 2])[1] = at;
            }
            spans.push(own);
        }
        Self {
            view,
            whole,
            lanes,
            spans,
        }
    }

    /// From 0 to 1: how surely `earlier` does not precede `later` in a passing run.
    fn never_precedes(&self, earlier: Token, later: Token) -> f64 {
        let mut against = 0;
        for run in &self.spans {
            match (run.get(&earlier), run.get(&later)) {
                (Some([first, _]), Some([_, last])) if first <= last => return 0.0,
                (Some(_), Some(_)) => against += 1,
                _ => {}
            }
        }
        f64::from(against) / (self.spans.len() + 2) as f64
    }

    pub fn trace(&self, events: &[Event], skeleton: &Skeleton) -> Trace<'_> {
        let lane = |event| self.view.lane(event, skeleton.alphabet);
        Trace {
            model: self,
            tokens: tokens(events, skeleton),
            lanes: events.iter().map(lane).collect(),
        }
    }
}

/// The token and the lane of each event of the failing run.
pub(super) struct Trace<'a> {
    model: &'a Likelihood,
    tokens: Vec<Token>,
    lanes: Vec<u32>,
}

impl Trace<'_> {
    /// The known events that follow one which they follow in no passing run, most unusual first.
    pub fn oddities(&self) -> Vec<usize> {
        let Likelihood { whole, lanes, .. } = self.model;
        let (mut odd, mut lasts) = (Vec::new(), HashMap::default());
        for (at, (&token, lane)) in self.tokens.iter().zip(&self.lanes).enumerate() {
            let before = at.checked_sub(1).and_then(|before| self.tokens[before]);
            let links = [
                (whole, before),
                (lanes, lasts.insert(lane, token).flatten()),
            ];
            let unseen = links
                .iter()
                .filter(|(bigrams, last)| !bigrams.has(*last, token));
            let cost: f64 = unseen
                .map(|(bigrams, last)| bigrams.cost(*last, token))
                .sum();
            if cost > 0.0 && whole.knows(token) {
                odd.push((cost, at));
            }
        }
        odd.sort_by(|a, b| b.0.total_cmp(&a.0));
        odd.into_iter().map(|(_, at)| at).collect()
    }

    /// The cost of saying which events stand at these places.
    pub fn content(&self, places: &[usize]) -> f64 {
        let (whole, token) = (&self.model.whole, |i: usize| self.tokens[places[i]]);
        let links = (1..places.len()).map(|i| whole.cost(token(i - 1), token(i)));
        links.sum::<f64>() - whole.frequency(token(0)).ln()
    }

    pub fn stretch(&self, range: Range<usize>) -> Stretch {
        let chains = [
            self.chain(&self.model.whole, |_| 0, &range),
            self.chain(&self.model.lanes, |at| self.lanes[at], &range),
        ];
        Stretch {
            start: range.start,
            chains,
            inversions: self.pairs(&range, |a, b| self.model.never_precedes(a, b)),
        }
    }

    fn pairs(&self, range: &Range<usize>, cost: impl Fn(Token, Token) -> f64) -> Vec<Vec<f64>> {
        let tokens = &self.tokens[range.clone()];
        let row = |&a| tokens.iter().map(|&b| cost(a, b)).collect();
        tokens.iter().map(row).collect()
    }

    fn chain(&self, bigrams: &Bigrams, lane: impl Fn(usize) -> u32, range: &Range<usize>) -> Chain {
        let member = |at: usize| {
            let is_peer = |other: &usize| lane(*other) == lane(at);
            let before = (0..range.start).rfind(is_peer);
            let after = (range.end..self.tokens.len()).find(is_peer);
            let [before, after] = [before, after].map(|peer| self.tokens[peer?]);
            Member {
                lane: range.clone().find(is_peer).unwrap_or(at) - range.start,
                as_first: bigrams.cost(before, self.tokens[at]) - bigrams.cost(before, after),
                as_last: bigrams.cost(self.tokens[at], after),
            }
        };
        Chain {
            members: range.clone().map(member).collect(),
            links: self.pairs(range, |a, b| bigrams.cost(a, b)),
        }
    }
}

/// Some consecutive events, with all that it takes to cost them in any order.
pub(super) struct Stretch {
    start: usize,
    chains: [Chain; 2],
    inversions: Vec<Vec<f64>>,
}

/// The costs of a stretch by one kind of bigram.
struct Chain {
    members: Vec<Member>,
    links: Vec<Vec<f64>>,
}

struct Member {
    /// The first member of its lane.
    lane: usize,
    /// The costs of joining it to its lane before and after the stretch.
    as_first: f64,
    as_last: f64,
}

impl Stretch {
    /// The cost of the run, but for a constant, if the stretch held only these places in this order.
    pub fn cost(&self, places: impl Iterator<Item = usize>) -> f64 {
        let order: Vec<_> = places.map(|at| at - self.start).collect();
        let mut inversions = 0.0;
        for (i, &earlier) in order.iter().enumerate() {
            let row = &self.inversions[earlier];
            inversions += order[i + 1..].iter().map(|&later| row[later]).sum::<f64>();
        }
        let links = self.chains.iter().map(|chain| chain.cost(&order));
        links.sum::<f64>() + INVERSION * inversions.sqrt()
    }
}

impl Chain {
    fn cost(&self, order: &[usize]) -> f64 {
        let (mut cost, mut lasts) = (0.0, vec![None::<usize>; self.members.len()]);
        for &i in order {
            let member = &self.members[i];
            let last = lasts[member.lane].replace(i);
            cost += last.map_or(member.as_first, |last| self.links[last][i]);
        }
        let ends = lasts.into_iter().flatten();
        cost + ends.map(|last| self.members[last].as_last).sum::<f64>()
    }
}
