//! Checks a run against automata: those inferred from the passing runs, or a specification.

use std::collections::BTreeMap;

use crate::automaton::Automaton;
use crate::automaton::align::Hunk;
use crate::automaton::check::{MOST_ANOMALIES, differences};
use crate::error::Result;
use crate::finding::{Evidence, Finding};
use crate::lanes::{Lane, Lanes};
use crate::log::{Event, Run};
use crate::model::{Alphabet, Specification};
use crate::recurrence::Recurrence;
use crate::{Model, Options, Ranking, ava, contrast};

pub(crate) struct Conformance<'a> {
    model: &'a Model,
    alphabet: &'a Alphabet<'a>,
    options: &'a Options,
    /// The automaton of each lane.
    automata: BTreeMap<u32, Automaton>,
    recurrence: Option<Recurrence>,
}

impl<'a> Conformance<'a> {
    pub fn learn(
        model: &'a Model,
        passing: &[&Run],
        alphabet: &'a Alphabet,
        options: &'a Options,
    ) -> Result<Self> {
        Ok(Self {
            model,
            alphabet,
            options,
            automata: model.automata(passing, alphabet, options)?,
            recurrence: model.reading.values.then(|| Recurrence::learn(passing)),
        })
    }

    /// `chosen` are the lines that another detector has flagged.
    pub fn interpret(
        &self,
        events: &[Event],
        chosen: Option<&[u32]>,
        warnings: &mut Vec<String>,
    ) -> Vec<Finding> {
        let anomalies = self.anomalies(events, chosen);
        if anomalies.len() >= MOST_ANOMALIES / 2 {
            warnings.push(format!("the automaton rejects the log in very many places, and only the first {MOST_ANOMALIES} are looked at"));
        }
        if let (Ranking::Contrast, Some(specification)) =
            (self.options.ranking, &self.model.specification)
        {
            let halves = anomalies
                .into_iter()
                .flat_map(|anomaly| self.halves(anomaly, specification, events));
            let halves = halves.filter(|half| half.size() > 0).collect();
            return contrast::rank(halves, events, self.alphabet);
        }
        let mut findings = ava::interpret(&anomalies, events.len(), |at| {
            self.alphabet.symbol(&events[at])
        });
        if let (Some(recurrence), None) = (&self.recurrence, chosen) {
            let values = recurrence.check(events, self.alphabet).into_iter();
            let numbered = values.zip(anomalies.len()..);
            findings.extend(numbered.map(|(finding, anomaly)| Finding { anomaly, ..finding }));
        }
        findings
    }

    /// An anomaly as a deletion and an insertion, which `contrast` joins in its own way.
    fn halves(
        &self,
        anomaly: Finding,
        specification: &Specification,
        events: &[Event],
    ) -> [Finding; 2] {
        let is_new = |&at: &usize| !specification.has(self.alphabet.symbol(&events[at]));
        let (evidence, score) = if anomaly.extra.iter().any(is_new) {
            (Evidence::Novelty, 0.8)
        } else {
            (Evidence::Sequence, 0.9)
        };
        [
            Finding::deletion(Evidence::Sequence, 0.9, anomaly.missing, anomaly.gap),
            Finding::edit(evidence, score, anomaly.extra, Vec::new(), anomaly.gap),
        ]
    }

    /// The stretches in which the run differs from what the automata expect, in its order.
    fn anomalies(&self, events: &[Event], chosen: Option<&[u32]>) -> Vec<Finding> {
        let specification = self.model.specification.as_ref();
        let counts = |at: usize| {
            specification.is_none_or(|known| !known.ignores(self.alphabet.symbol(&events[at])))
        };
        let lanes = Lanes::new(self.model.view(self.options), events, self.alphabet, counts);
        let anomaly = |hunk: Hunk, extra, gap| {
            let missing = hunk.missing.into_iter().map(Into::into).collect();
            Finding::edit(Evidence::Sequence, 1.0, extra, missing, gap)
        };
        let mut only_empty = Automaton::with_states(1);
        only_empty.accepting[0] = true;
        let mut anomalies = Vec::new();
        let mut silent: BTreeMap<_, _> = self.automata.iter().collect();
        for lane in lanes.iter() {
            let automaton = silent.remove(&lane.id()).unwrap_or(&only_empty);
            let trace = lane.symbols(events, self.alphabet);
            let chosen = chosen.map(|lines| places_of_lines(lines, lane, events));
            for hunk in differences(automaton, &trace, self.options, chosen.as_deref()) {
                let extra = hunk.extra.clone().map(|i| lane.place(i)).collect();
                let gap = lane.place(hunk.extra.start);
                anomalies.push(anomaly(hunk, extra, gap));
            }
        }
        for automaton in silent.into_values().filter(|_| chosen.is_none()) {
            let hunks = differences(automaton, &[], self.options, None).into_iter();
            anomalies.extend(hunks.map(|hunk| anomaly(hunk, Vec::new(), events.len())));
        }
        anomalies.sort_by_key(Finding::start);
        anomalies
    }
}

/// Which of a lane's events have these lines. A line past the run's last event is the lane's end.
fn places_of_lines(lines: &[u32], lane: Lane, events: &[Event]) -> Vec<usize> {
    let last_line = events[events.len() - 1].last_line();
    let ranges = lane
        .places()
        .map(|at| events[at].line..=events[at].last_line());
    let ranges = ranges.chain([last_line + 1..=u32::MAX]).enumerate();
    let chosen = ranges.filter(|(_, range)| lines.iter().any(|line| range.contains(line)));
    chosen.map(|(i, _)| i).collect()
}
