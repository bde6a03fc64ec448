//! Finds the anomalies of a trace as KLFA does (Mariani and Pastore, "Automated Identification of
//! Failure Causes in System Logs", ISSRE 2008), and aligns the events around each.

use super::align::{Aligner, Hunk};
use super::{Automaton, START, State, Symbol};
use crate::Options;

/// Later anomalies of a trace are not interpreted.
pub(crate) const MOST_ANOMALIES: usize = 2000;

#[derive(Debug)]
pub(crate) struct Anomaly {
    /// The event that was not accepted, or the length of a trace that should have gone on.
    pub at: usize,
    /// Where the automaton stood before it.
    states: Vec<State>,
}

/// After an anomaly, the check goes on wherever the automaton next accepts `k` events. With
/// `chosen`, which is sorted, those places are returned instead of the anomalies.
pub(crate) fn anomalies(
    automaton: &Automaton,
    trace: &[Symbol],
    k: usize,
    chosen: Option<&[usize]>,
) -> Vec<Anomaly> {
    let (mut found, mut states, mut is_lost) = (Vec::new(), vec![START], false);
    for at in 0..=trace.len() {
        let mut next = trace
            .get(at)
            .map_or(Vec::new(), |&symbol| automaton.step(&states, symbol));
        let fits = !next.is_empty()
            || at == trace.len()
                && states
                    .iter()
                    .any(|&state| automaton.accepting[state as usize]);
        if chosen.map_or(!fits && !is_lost, |chosen| {
            chosen.binary_search(&at).is_ok()
        }) {
            found.push(Anomaly {
                at,
                states: states.clone(),
            });
        }
        if at == trace.len() || found.len() == MOST_ANOMALIES {
            break;
        }
        if is_lost || !fits {
            let entries: Vec<_> = automaton
                .entries(&trace[at..trace.len().min(at + k)])
                .collect();
            next = automaton.step(&entries, trace[at]);
        }
        is_lost = next.is_empty();
        if !is_lost {
            states = next;
        }
    }
    found
}

/// How the trace differs from what the automaton expects, around each anomaly.
pub(crate) fn differences(
    automaton: &Automaton,
    trace: &[Symbol],
    options: &Options,
    chosen: Option<&[usize]>,
) -> Vec<Hunk> {
    let aligner = Aligner {
        automaton,
        options,
        fitting: options.k,
        is_free: &|_| false,
    };
    let mut hunks: Vec<Hunk> = Vec::new();
    for Anomaly { at, states } in anomalies(automaton, trace, options.k, chosen) {
        if hunks.last().is_none_or(|last| at > last.extra.end) {
            hunks.extend(aligner.align(trace, at, &states, at));
        }
    }
    hunks
}
