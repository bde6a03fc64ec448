//! Checks events that come in equal numbers, such as the steps of a request. This still works where
//! requests interleave and nothing in a line tells which one it belongs to.

use foldhash::HashMap;

use super::census::Census;
use crate::automaton::Symbol;
use crate::counts::counts;
use crate::finding::{Evidence, Finding};
use crate::log::{Event, Run};
use crate::model::Alphabet;

/// Equal counts below this total may be chance.
const FEWEST: usize = 8;
const NEARBY: u32 = 20;

/// Chains of symbols. Every passing run has those of a chain equally often, and at no time has one
/// of them been ahead of the one before it.
pub(super) struct Balance {
    chains: Vec<Vec<Symbol>>,
}

/// The places of the events with each symbol.
fn places(
    events: &[Event],
    alphabet: &Alphabet,
    is_wanted: impl Fn(Symbol) -> bool,
) -> HashMap<Symbol, Vec<u32>> {
    let mut places: HashMap<_, Vec<_>> = HashMap::default();
    for (symbol, at) in events
        .iter()
        .map(|event| alphabet.symbol(event))
        .zip(0..)
        .filter(|(symbol, _)| is_wanted(*symbol))
    {
        places.entry(symbol).or_default().push(at);
    }
    places
}

impl Balance {
    pub fn learn(runs: &[&Run], census: &Census, alphabet: &Alphabet) -> Self {
        let is_wanted = |symbol: Symbol| {
            let tally = census.symbols[symbol as usize];
            tally.total >= FEWEST
                && tally.most > 2
                && (census.runs < 3 || !census.is_constant(symbol))
        };
        // For each symbol, its count in each run that has it, and where it first stands.
        let mut histories: HashMap<Symbol, (Vec<_>, (usize, u32))> = HashMap::default();
        for (number, run) in runs.iter().enumerate() {
            for (symbol, places) in places(&run.events, alphabet, is_wanted) {
                histories
                    .entry(symbol)
                    .or_insert((Vec::new(), (number, places[0])))
                    .0
                    .push((number, places.len()));
            }
        }
        let mut symbols: Vec<_> = histories
            .iter()
            .map(|(&symbol, history)| (history, symbol))
            .collect();
        symbols.sort_unstable();
        let pairs = symbols.windows(2).filter(|pair| pair[0].0.0 == pair[1].0.0);
        let mut leaders: HashMap<_, _> = pairs.map(|pair| (pair[1].1, pair[0].1)).collect();
        for run in runs {
            let places = places(&run.events, alphabet, is_wanted);
            for (symbol, own) in &places {
                if leaders
                    .get(symbol)
                    .is_some_and(|leader| overtaking(&places[leader], own).is_some())
                {
                    leaders.remove(symbol);
                }
            }
        }
        let chains = symbols
            .chunk_by(|_, next| leaders.contains_key(&next.1))
            .filter(|chain| chain.len() > 1);
        Self {
            chains: chains
                .map(|chain| chain.iter().map(|link| link.1).collect())
                .collect(),
        }
    }

    /// Whether a deletion or insertion of these symbols would upset a chain that is in balance.
    pub fn contradicts(&self, symbols: &[Symbol], counts: &HashMap<Symbol, usize>) -> bool {
        self.chains.iter().any(|chain| {
            let touched = chain
                .iter()
                .filter(|symbol| symbols.contains(symbol))
                .count();
            (1..chain.len()).contains(&touched)
                && chain
                    .iter()
                    .all(|symbol| counts.get(symbol) == counts.get(&chain[0]))
        })
    }

    /// What is wrong with the chains, except those of which `is_explained` holds for a symbol.
    pub fn check(
        &self,
        events: &[Event],
        alphabet: &Alphabet,
        census: &Census,
        score: f64,
        is_explained: impl Fn(Symbol) -> bool,
    ) -> Vec<Finding> {
        let places = places(events, alphabet, |_| !self.chains.is_empty());
        let mut findings = Vec::new();
        for chain in self
            .chains
            .iter()
            .filter(|chain| !chain.iter().any(|&symbol| is_explained(symbol)))
        {
            let links: Vec<_> = chain
                .iter()
                .map(|symbol| places.get(symbol).map_or(&[][..], Vec::as_slice))
                .collect();
            let usual = counts(links.iter().map(|link| link.len()))
                .into_iter()
                .max_by_key(|&(count, links)| (links, count))
                .map_or(0, |(count, _)| count);
            let mut first = 0;
            for block in links.chunk_by(|a, b| a.len() == b.len()) {
                let (range, count) = (first..first + block.len(), block[0].len());
                let (before, after) =
                    (first.checked_sub(1).map(|i| links[i]), links.get(range.end));
                first = range.end;
                if count < usual {
                    let overtaken = after.and_then(|after| {
                        overtaking(block[block.len() - 1], after).map(|i| after[i])
                    });
                    let gap = overtaken.or(before
                        .and_then(|before| unanswered(before, block[0]))
                        .map(|at| at + 1));
                    // A new event nearby may have taken its place.
                    let is_new = |at: &u32| {
                        events
                            .get(*at as usize)
                            .is_some_and(|event| !census.knows(alphabet.symbol(event)))
                    };
                    let gap = gap.map(|gap| {
                        (gap.saturating_sub(NEARBY)..gap + NEARBY)
                            .filter(is_new)
                            .min_by_key(|at| at.abs_diff(gap))
                            .unwrap_or(gap)
                    });
                    findings.extend(gap.map(|gap| {
                        Finding::deletion(
                            Evidence::Balance,
                            score,
                            chain[range].iter().map(|&symbol| symbol.into()).collect(),
                            gap as usize,
                        )
                    }));
                } else if count > usual {
                    let ahead =
                        before.and_then(|before| overtaking(before, block[0]).map(|i| block[0][i]));
                    let at =
                        ahead.or(after.and_then(|after| unanswered(block[block.len() - 1], after)));
                    findings.extend(
                        at.map(|at| {
                            Finding::insertion(Evidence::Balance, score, vec![at as usize])
                        }),
                    );
                }
            }
            if links.iter().all(|link| link.len() == usual) {
                findings.extend(disorder(&links, score));
            }
        }
        findings
    }
}

/// The first of `followers` that has no leader before it.
fn overtaking(leaders: &[u32], followers: &[u32]) -> Option<usize> {
    (0..followers.len()).find(|&i| leaders.get(i).is_none_or(|&leader| leader > followers[i]))
}

/// The first leader since the followers last caught up.
fn unanswered(leaders: &[u32], followers: &[u32]) -> Option<u32> {
    let is_level = |&i: &usize| {
        i == 0
            || followers
                .get(i - 1)
                .is_some_and(|&follower| follower < leaders[i])
    };
    (0..leaders.len()).rev().find(is_level).map(|i| leaders[i])
}

/// The move or swap that first lets an event overtake the one before it in the chain.
fn disorder(links: &[&[u32]], score: f64) -> Option<Finding> {
    let round = links
        .windows(2)
        .filter_map(|pair| overtaking(pair[0], pair[1]))
        .min()?;
    let places: Vec<_> = links.iter().map(|link| link[round] as usize).collect();
    let pairs = (0..places.len()).flat_map(|a| (a + 1..places.len()).map(move |b| (a, b)));
    let inversions: Vec<_> = pairs
        .filter(|&(a, b)| places[a] > places[b])
        .map(|(a, b)| (places[b], places[a]))
        .collect();
    Some(super::order::finding(&inversions, Evidence::Balance, score))
}
