//! Infers an automaton from traces: kBehavior (Mariani, Pastore and Pezzè, "Dynamic Analysis for
//! Diagnosing Integration Faults", TSE 2011) and k-tails (Biermann and Feldman, 1972).

use foldhash::HashMap;

use super::{Automaton, START, State, Symbol};
use crate::error::{Error, Result};
use crate::{Inference, Options};

/// k-tails holds a state for each event before it merges them.
const MOST_EVENTS_FOR_K_TAILS: usize = 2_000_000;
const MOST_STATES: usize = 2_000_000;

pub(crate) fn infer(traces: &[Vec<Symbol>], options: &Options) -> Result<Automaton> {
    match options.inference {
        Inference::KBehavior => k_behavior(traces, options.k),
        Inference::KTails
            if traces.iter().map(Vec::len).sum::<usize>() > MOST_EVENTS_FOR_K_TAILS =>
        {
            Err(Error(
                "k-tails takes at most 2 million events; use k-behavior".to_owned(),
            ))
        }
        Inference::KTails => Ok(k_tails(traces, options.k)),
    }
}

/// Follows each trace as far as it is accepted. From there a new branch grows, until the next `k`
/// events are a behaviour that some state already has. That state may lie on the branch itself,
/// which is how loops arise.
fn k_behavior(traces: &[Vec<Symbol>], k: usize) -> Result<Automaton> {
    let mut automaton = Automaton::with_states(1);
    let mut behaviours: HashMap<&[Symbol], State> = HashMap::default();
    for trace in traces {
        let mut state = START;
        for (at, &symbol) in trace.iter().enumerate() {
            if let Some(next) = automaton.targets(state, symbol).next() {
                state = next;
                continue;
            }
            // The branch ends with the edge that leads to the known behaviour.
            let known = trace.get(at + 1..at + 1 + k).and_then(|next| {
                let entry = behaviours
                    .get(next)
                    .copied()
                    .or_else(|| automaton.entries(next).next())?;
                behaviours.insert(next, entry);
                Some(entry)
            });
            let rejoined = || {
                let entry = automaton.entries(trace.get(at..at + k)?).next()?;
                automaton.targets(entry, symbol).next()
            };
            let next = known
                .or_else(rejoined)
                .unwrap_or_else(|| automaton.add_state());
            automaton.add_edge(state, symbol, next, 0.0);
            state = next;
            if automaton.accepting.len() > MOST_STATES {
                return Err(Error(
                    "the automaton has more than 2 million states; lower k".to_owned(),
                ));
            }
        }
        automaton.accepting[state as usize] = true;
    }
    Ok(automaton)
}

fn k_tails(traces: &[Vec<Symbol>], k: usize) -> Automaton {
    let mut children: HashMap<(usize, Symbol), usize> = HashMap::default();
    let mut tails: Vec<Vec<&[Symbol]>> = vec![Vec::new()];
    let mut edges = Vec::new();
    for trace in traces {
        let mut node = 0;
        for at in 0..=trace.len() {
            // A tail shorter than `k` ends its trace.
            tails[node].push(&trace[at..trace.len().min(at + k)]);
            if let Some(&symbol) = trace.get(at) {
                node = *children.entry((node, symbol)).or_insert_with(|| {
                    edges.push((node, symbol, tails.len()));
                    tails.push(Vec::new());
                    tails.len() - 1
                });
            }
        }
    }
    let mut automaton = Automaton::with_states(0);
    let mut classes = HashMap::default();
    let class = |mut tails: Vec<_>| {
        tails.sort_unstable();
        tails.dedup();
        let ends = tails
            .first()
            .is_some_and(|tail: &&[Symbol]| tail.is_empty());
        let state = *classes
            .entry(tails)
            .or_insert_with(|| automaton.add_state());
        automaton.accepting[state as usize] = ends;
        state
    };
    let states: Vec<State> = tails.into_iter().map(class).collect();
    for (from, symbol, to) in edges {
        automaton.add_edge(states[from], symbol, states[to], 0.0);
    }
    automaton
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::automaton::check::anomalies;

    #[test]
    fn every_trace_that_was_learnt_is_accepted() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for round in 0..500 {
            let mut trace = || {
                (0..random.random_range(0..30))
                    .map(|_| random.random_range(0..5))
                    .collect()
            };
            let traces: Vec<Vec<Symbol>> = (0..4).map(|_| trace()).collect();
            let k = 1 + round % 3;
            for automaton in [k_behavior(&traces, k).unwrap(), k_tails(&traces, k)] {
                assert!(
                    traces
                        .iter()
                        .all(|trace| anomalies(&automaton, trace, k, None).is_empty()),
                    "{traces:?}"
                );
            }
        }
    }

    #[test]
    fn a_repeated_stretch_becomes_a_loop() {
        let traces = [vec![0, 1, 2, 1, 2, 1, 2, 3]];
        for automaton in [k_behavior(&traces, 2).unwrap(), k_tails(&traces, 2)] {
            assert!(
                anomalies(&automaton, &[0, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 3], 2, None).is_empty()
            );
            assert_eq!(
                anomalies(&automaton, &[0, 1, 2, 2, 1, 2, 3], 2, None)[0].at,
                3
            );
        }
    }
}
