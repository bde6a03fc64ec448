//! Aligns the events around an anomaly with all that an automaton expects there, at once: the
//! global alignment of Needleman and Wunsch with affine gaps, as a search for the cheapest path.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::HashSet;

use super::{Automaton, State, Symbol};
use crate::Options;

/// The work that one alignment may take.
const MOST_NODES: usize = 30_000;
/// A trace that just stops lacks many events for one reason, so each of them costs little.
const CHEAP: f64 = 0.02;

/// One stretch in which a trace and the expected events differ.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Hunk {
    /// The events that were not expected. If there are none, it still gives the place.
    pub extra: Range<usize>,
    pub missing: Vec<Symbol>,
}

pub(crate) struct Aligner<'a> {
    pub automaton: &'a Automaton,
    pub options: &'a Options,
    /// So many events must fit again for an alignment to end.
    pub fitting: usize,
    /// The events that are already known to be missing.
    pub is_free: &'a dyn Fn(Symbol) -> bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    at: usize,
    state: State,
    /// The events that have fitted since the last difference.
    fitted: usize,
}

#[derive(Clone, Copy)]
struct Node {
    place: Place,
    parent: usize,
    missing: Option<Symbol>,
}

impl Aligner<'_> {
    /// Aligns from event `from`, read in one of `states`, to past `anomaly`. Where nothing within
    /// the window fits again, the events from the anomaly on are extra.
    pub fn align(
        &self,
        trace: &[Symbol],
        from: usize,
        states: &[State],
        anomaly: usize,
    ) -> Vec<Hunk> {
        let (automaton, options) = (self.automaton, self.options);
        let end = trace.len().min(anomaly + options.window + self.fitting);
        let start = |&state| Node {
            place: Place {
                at: from,
                state,
                fitted: 1,
            },
            parent: usize::MAX,
            missing: None,
        };
        let mut nodes: Vec<_> = states.iter().map(start).collect();
        let mut queue: BinaryHeap<_> = (0..nodes.len()).map(|i| Reverse((0u64, i))).collect();
        let mut settled = HashSet::default();
        while let Some(Reverse((cost, index))) = queue.pop() {
            let place @ Place { at, state, fitted } = nodes[index].place;
            if !settled.insert(place) {
                continue;
            }
            let is_over = at == trace.len();
            let has_recovered = if is_over {
                automaton.accepting[state as usize]
            } else {
                at > anomaly && fitted >= self.fitting
            };
            if has_recovered {
                return hunks(&nodes, index);
            }
            if nodes.len() > MOST_NODES + automaton.accepting.len().min(MOST_NODES * 10) {
                break;
            }
            let mut go = |at, state, fitted, missing, step: f64| {
                let place = Place { at, state, fitted };
                if !settled.contains(&place) {
                    queue.push(Reverse((cost + (step * 1000.0) as u64, nodes.len())));
                    nodes.push(Node {
                        place,
                        parent: index,
                        missing,
                    });
                }
            };
            let opening = if fitted > 0 { options.gap_cost } else { 0.0 };
            if at < end {
                // What fits before the anomaly does not show that the trace has recovered.
                let fitted = if at < anomaly {
                    1
                } else {
                    self.fitting.min(fitted + 1)
                };
                automaton
                    .targets(state, trace[at])
                    .for_each(|to| go(at + 1, to, fitted, None, 0.0));
                go(at + 1, state, 0, None, opening + options.insertion_cost);
            }
            for edge in automaton.edges(state) {
                let (missing, rarity) = (Some(edge.symbol), f64::from(edge.rarity));
                let is_cheap = is_over || (self.is_free)(edge.symbol);
                go(
                    at,
                    edge.to,
                    0,
                    missing,
                    opening
                        + if is_cheap {
                            CHEAP
                        } else {
                            options.deletion_cost + rarity
                        },
                );
                if at < end && edge.symbol != trace[at] {
                    go(
                        at + 1,
                        edge.to,
                        0,
                        missing,
                        opening + options.replacement_cost + rarity,
                    );
                }
            }
        }
        let is_strange = |at: &usize| automaton.entries(&trace[*at..=*at]).next().is_none();
        let extra = anomaly..(anomaly + 1..end).find(|at| !is_strange(at)).unwrap_or(end);
        Vec::from_iter((!extra.is_empty()).then_some(Hunk {
            extra,
            missing: Vec::new(),
        }))
    }
}

fn hunks(nodes: &[Node], last: usize) -> Vec<Hunk> {
    let mut path: Vec<_> =
        std::iter::successors(Some(&nodes[last]), |node| nodes.get(node.parent)).collect();
    path.reverse();
    let mut hunks: Vec<Hunk> = Vec::new();
    for pair in path.windows(2).filter(|pair| pair[1].place.fitted == 0) {
        if pair[0].place.fitted > 0 {
            hunks.push(Hunk {
                extra: pair[0].place.at..pair[0].place.at,
                missing: Vec::new(),
            });
        }
        let hunk = hunks.last_mut().expect("a path starts with a fit");
        hunk.extra.end = pair[1].place.at;
        hunk.missing.extend(pair[1].missing);
    }
    hunks
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::automaton::{START, check::anomalies, infer::infer};

    #[test]
    fn undoing_the_differences_gives_an_accepted_trace() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
        let options = Options::default();
        for _ in 0..300 {
            let mut trace = || {
                (0..random.random_range(1..12))
                    .map(|_| random.random_range(0..6))
                    .collect::<Vec<Symbol>>()
            };
            let automaton = infer(&[trace(), trace()], &options).unwrap();
            let mut observed = trace();
            let aligner = Aligner {
                automaton: &automaton,
                options: &options,
                fitting: 20,
                is_free: &|_| false,
            };
            for hunk in aligner.align(&observed, 0, &[START], 0).into_iter().rev() {
                observed.splice(hunk.extra, hunk.missing);
            }
            assert!(anomalies(&automaton, &observed, 2, None).is_empty());
        }
    }
}
