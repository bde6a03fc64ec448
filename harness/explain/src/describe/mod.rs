//! Puts a finding into lines and words, and finds its counterpart in a passing log.

mod alignment;
mod counterpart;
mod sentence;
mod shorten;

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::automaton::Symbol;
use crate::finding::{Expected, Finding};
use crate::log::{Event, Run};
use crate::model::{Alphabet, PassingFile};
use crate::{Interpretation, Pattern};

/// The most events that a list names.
const MOST_NAMED: usize = 100;
/// So many occurrences of a symbol are tried as a finding's counterpart.
const MOST_OCCURRENCES: usize = 400;

pub(crate) struct Describer<'a> {
    alphabet: &'a Alphabet<'a>,
    runs: &'a [&'a Run],
    files: &'a [PassingFile],
    /// The run and the place of the first events with each symbol.
    occurrences: HashMap<Symbol, Vec<(usize, usize)>>,
    /// Messages of the passing runs, to see what sets a long one apart.
    usual_names: OnceCell<Vec<String>>,
}

impl<'a> Describer<'a> {
    pub fn new(alphabet: &'a Alphabet, runs: &'a [&'a Run], files: &'a [PassingFile]) -> Self {
        let mut occurrences: HashMap<_, Vec<_>> = HashMap::default();
        for (number, run) in runs.iter().enumerate() {
            for (at, event) in run.events.iter().enumerate() {
                let places = occurrences.entry(alphabet.symbol(event)).or_default();
                if places.len() < MOST_OCCURRENCES {
                    places.push((number, at));
                }
            }
        }
        Self {
            alphabet,
            runs,
            files,
            occurrences,
            usual_names: OnceCell::new(),
        }
    }

    pub fn describe(&self, finding: &Finding, events: &[Event]) -> Interpretation {
        let alphabet = self.alphabet;
        let observed = self.at(&finding.extra, events);
        // What a passing run has at the gap.
        let expected = match finding.pattern {
            Pattern::Swap => self.at(&finding.swapped, events),
            _ if finding.is_move() => observed.clone(),
            _ => finding.missing.clone(),
        };
        let last_line = events[events.len() - 1].last_line();
        let gap_line = events
            .get(finding.gap)
            .map_or(last_line, |event| event.line);
        let lines = match finding.observed().last() {
            Some(last) => [events[finding.extra[0]].line, events[last].last_line()],
            None => [gap_line; 2],
        };
        let component = observed
            .iter()
            .chain(&expected)
            .next()
            .map(|&event| alphabet.component_name(event));
        let (lists, none) = (
            (self.names(&expected), self.names(&observed)),
            (Vec::new(), Vec::new()),
        );
        let ((deleted, inserted), (replaced, replacing)) = match finding.pattern {
            Pattern::Replacement | Pattern::Swap => (none, lists),
            Pattern::Delay => (none.clone(), none),
            _ => (lists, none),
        };
        Interpretation {
            score: (finding.score * 1000.0).round() / 1000.0,
            pattern: finding.pattern,
            lines,
            component: component
                .filter(|name| !name.is_empty())
                .unwrap_or("ANY".to_owned()),
            deleted,
            inserted,
            replaced,
            replacing,
            sentence: self.sentence(finding, &expected, &observed, events),
            anomaly: finding.anomaly,
            effect_of: finding.cause,
            repeats: finding.repeats,
            passing: self.counterpart(finding, &expected, events),
            alignment: self.alignment(finding, &expected, events),
        }
    }

    fn names(&self, events: &[Expected]) -> Vec<String> {
        let named = events.iter().take(MOST_NAMED);
        named.map(|&event| self.alphabet.name(event)).collect()
    }

    fn at(&self, places: &[usize], events: &[Event]) -> Vec<Expected> {
        let event = |&at: &usize| self.alphabet.expected(&events[at]);
        places.iter().map(event).collect()
    }
}
