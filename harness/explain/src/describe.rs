//! Puts a finding into lines and words, and finds its counterpart in a passing log.

use foldhash::HashMap;

use crate::automaton::Symbol;
use crate::finding::{Evidence, Expected, Finding};
use crate::log::{Event, Run};
use crate::model::{Alphabet, PassingFile};
use crate::{Aligned, Interpretation, PassingLines, Pattern};

/// The most events that a list names.
const MOST_NAMED: usize = 100;
/// The events around a difference that an alignment shows.
const CONTEXT: usize = 2;
/// So many occurrences of a symbol are tried as a finding's counterpart.
const MOST_OCCURRENCES: usize = 400;

pub(crate) struct Describer<'a> {
    alphabet: &'a Alphabet<'a>,
    runs: &'a [&'a Run],
    files: &'a [PassingFile],
    occurrences: HashMap<Symbol, Vec<(usize, usize)>>,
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
        }
    }

    pub fn describe(&self, finding: &Finding, events: &[Event]) -> Interpretation {
        let alphabet = self.alphabet;
        let at = |places: &[usize]| {
            places
                .iter()
                .map(|&at| alphabet.expected(&events[at]))
                .collect::<Vec<_>>()
        };
        let names = |list: &[Expected]| {
            list.iter()
                .take(MOST_NAMED)
                .map(|&event| alphabet.name(event))
                .collect::<Vec<_>>()
        };
        let observed = at(&finding.extra);
        // What a passing run has at the gap.
        let expected = match finding.pattern {
            Pattern::Swap => at(&finding.swapped),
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
            (names(&expected), names(&observed)),
            (Vec::new(), Vec::new()),
        );
        let is_exchange = matches!(finding.pattern, Pattern::Replacement | Pattern::Swap);
        let ((deleted, inserted), (replaced, replacing)) = if is_exchange {
            (none, lists)
        } else {
            (lists, none)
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

    fn quote(&self, events: &[Expected]) -> String {
        let Some(&first) = events.first() else {
            return String::new();
        };
        let name = self.alphabet.name(first);
        let name = if name.chars().count() > 100 {
            name.chars().take(99).chain(['…']).collect()
        } else {
            name
        };
        match events.len() {
            1 => format!("“{name}”"),
            2 if self.alphabet.name(events[1]).len() <= 60 => {
                format!("“{name}” and {}", self.quote(&events[1..]))
            }
            2 => format!("“{name}” and one more event"),
            count => format!("“{name}” and {} more events", count - 1),
        }
    }

    fn sentence(
        &self,
        finding: &Finding,
        expected: &[Expected],
        observed: &[Expected],
        events: &[Event],
    ) -> String {
        let (usual, seen) = (self.quote(expected), self.quote(observed));
        let neighbour = |at: usize| {
            events.get(at).map_or("the end".to_owned(), |event| {
                format!(
                    "{} (line {})",
                    self.quote(&[self.alphabet.expected(event)]),
                    event.line
                )
            })
        };
        let sentence = match (finding.pattern, finding.evidence) {
            (Pattern::Deletion, _) => format!(
                "{usual} {} skipped",
                if expected.len() == 1 { "was" } else { "were" }
            ),
            (Pattern::Insertion, Evidence::Novelty) if !self.runs.is_empty() => {
                format!("{seen} happened, which no passing run has")
            }
            (Pattern::Insertion, _) => format!("{seen} should not have happened here"),
            (Pattern::Replacement, Evidence::Value) => {
                format!("{seen} has other values than in the passing runs")
            }
            (Pattern::Replacement, Evidence::Recurrence) => {
                format!("{seen} has a value that does not recur as in the passing runs")
            }
            (Pattern::Replacement, _) => format!("{seen} happened instead of {usual}"),
            (Pattern::EarlyTermination, _) => format!("The run ended before {usual}"),
            (Pattern::Anticipation, _) => format!(
                "{seen} came too early, before {}",
                neighbour(finding.gap - 1)
            ),
            (Pattern::Postponement, _) => {
                format!("{seen} came too late, after {}", neighbour(finding.gap))
            }
            (Pattern::Swap, _) => format!("{seen} changed places with {usual}"),
        };
        match finding.repeats {
            0 => sentence + ".",
            repeats => format!("{sentence} ({} times).", repeats + 1),
        }
    }

    /// The place in a passing run that has the expected events, amid the most similar others.
    fn counterpart(
        &self,
        finding: &Finding,
        expected: &[Expected],
        events: &[Event],
    ) -> Option<PassingLines> {
        let symbol = |event: &Event| self.alphabet.symbol(event);
        let is_usual = |at: &usize| {
            !finding.extra.contains(at) && self.occurrences.contains_key(&symbol(&events[*at]))
        };
        let before = (finding.gap.saturating_sub(50)..finding.gap)
            .rev()
            .filter(is_usual)
            .take(5);
        let after = (finding.gap..events.len())
            .take(50)
            .filter(is_usual)
            .take(5);
        let around = |at: usize| self.alphabet.expected(&events[at]);
        let mut wanted: Vec<_> = before.map(around).collect();
        wanted.reverse();
        let (first, count) = (wanted.len(), expected.len().min(MOST_NAMED));
        wanted.extend(expected[..count].iter().copied().chain(after.map(around)));
        let anchor = if count > 0 {
            first
        } else {
            first.saturating_sub(1)
        };
        let likeness = |&&(run, at): &&(usize, usize)| {
            let pairs = wanted.iter().enumerate().filter_map(|(i, wanted)| {
                Some((
                    i,
                    wanted,
                    self.runs[run].events.get((at + i).checked_sub(anchor)?)?,
                ))
            });
            let points = pairs.map(|(i, wanted, event)| {
                (usize::from(wanted.symbol == symbol(event))
                    + usize::from(wanted.shape == Some(event.shape)))
                    * if i == anchor { 20 } else { 1 }
            });
            points.sum::<usize>()
        };
        let &(run, at) = self
            .occurrences
            .get(&wanted.get(anchor)?.symbol)?
            .iter()
            .rev()
            .max_by_key(likeness)?;
        let (run, length) = (self.runs[run], if count > 0 { count } else { 2 });
        let file = &self.files[run.file];
        Some(PassingLines {
            file: file.path.display().to_string(),
            lines: [
                run.events[at].line,
                run.events[run.events.len().min(at + length) - 1].last_line(),
            ],
            source: file.source.clone(),
        })
    }

    fn alignment(
        &self,
        finding: &Finding,
        expected: &[Expected],
        events: &[Event],
    ) -> Vec<Aligned> {
        let name = |at: usize| self.alphabet.name(self.alphabet.expected(&events[at]));
        let names = |list: &[Expected]| {
            list.iter()
                .take(MOST_NAMED)
                .map(|&event| self.alphabet.name(event))
                .collect::<Vec<_>>()
        };
        let mut gaps = vec![(finding.gap, names(expected))];
        gaps.extend(finding.swapped.first().map(|&at| {
            (
                at,
                finding
                    .extra
                    .iter()
                    .take(MOST_NAMED)
                    .map(|&at| name(at))
                    .collect(),
            )
        }));
        let marks = finding
            .observed()
            .take(MOST_NAMED)
            .map(|at| (at, 1))
            .chain(gaps.iter().map(|gap| (gap.0, 0)));
        let mut shown: Vec<_> = marks
            .flat_map(|(at, own)| {
                at.saturating_sub(CONTEXT)..(at + CONTEXT + own).min(events.len() + 1)
            })
            .collect();
        shown.sort_unstable();
        shown.dedup();
        let (mut rows, mut waiting) = (Vec::new(), Vec::new().into_iter());
        for (i, &at) in shown.iter().enumerate() {
            let differs = finding.observed().any(|other| other == at);
            if i > 0 && shown[i - 1] + 1 < at {
                rows.push(Aligned::default());
            }
            if let Some(gap) = gaps.iter_mut().find(|gap| gap.0 == at) {
                waiting = waiting
                    .chain(std::mem::take(&mut gap.1))
                    .collect::<Vec<_>>()
                    .into_iter();
            }
            if !differs {
                rows.extend(waiting.by_ref().map(|name| Aligned {
                    expected: Some(name),
                    differs: true,
                    ..Aligned::default()
                }));
            }
            if let Some(event) = events.get(at) {
                let expected = if differs {
                    waiting.next()
                } else {
                    Some(name(at))
                };
                rows.push(Aligned {
                    expected,
                    observed: Some(name(at)),
                    line: Some(event.line),
                    differs,
                });
            }
        }
        rows
    }
}
