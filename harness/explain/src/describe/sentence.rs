//! Says a finding in one sentence.

use super::Describer;
use super::shorten::{LONGEST_QUOTE, likeness, shortened};
use crate::Pattern;
use crate::finding::{Evidence, Expected, Finding};
use crate::log::Event;

/// A second event is named if it has at most so many bytes.
const LONGEST_SECOND: usize = 60;
/// So many usual messages are compared with a long one.
const MOST_COMPARED: usize = 5000;

fn duration(milliseconds: u32) -> String {
    let seconds = f64::from(milliseconds) / 1000.0;
    match milliseconds {
        0..1000 => format!("{milliseconds} ms"),
        1000..10_000 => format!("{seconds:.1} s"),
        10_000..600_000 => format!("{seconds:.0} s"),
        _ => format!("{:.0} min", seconds / 60.0),
    }
}

impl Describer<'_> {
    /// The other message of the passing runs that is most like this one.
    fn nearest(&self, name: &str) -> &str {
        let names = self.usual_names.get_or_init(|| {
            let mut firsts: Vec<_> = self.occurrences.values().map(|all| all[0]).collect();
            firsts.sort_unstable();
            let name = |&(run, at): &(usize, usize)| {
                self.alphabet
                    .name(self.alphabet.expected(&self.runs[run].events[at]))
            };
            firsts.iter().take(MOST_COMPARED).map(name).collect()
        });
        let others = names.iter().filter(|&other| other != name);
        others
            .max_by_key(|other| likeness(name, other))
            .map_or("", String::as_str)
    }

    /// Names the first of some events, with all that tells it from the first of their `rivals`.
    fn quote(&self, events: &[Expected], rivals: &[Expected]) -> String {
        let Some(&first) = events.first() else {
            return String::new();
        };
        let mut name = self.alphabet.name(first);
        if name.chars().count() > LONGEST_QUOTE {
            // Beside a template, all values would differ, the usual ones too.
            let rival = rivals
                .first()
                .filter(|rival| rival.shape.is_some() || rival.symbol != first.symbol);
            let rival = rival
                .map(|&rival| self.alphabet.name(rival))
                .filter(|rival| *rival != name);
            name = shortened(
                &name,
                rival.as_deref().unwrap_or_else(|| self.nearest(&name)),
            );
        }
        match events.len() {
            1 => format!("“{name}”"),
            2 if self.alphabet.name(events[1]).len() <= LONGEST_SECOND => {
                format!("“{name}” and {}", self.quote(&events[1..], &[]))
            }
            2 => format!("“{name}” and one more event"),
            count => format!("“{name}” and {} more events", count - 1),
        }
    }

    pub(super) fn sentence(
        &self,
        finding: &Finding,
        expected: &[Expected],
        observed: &[Expected],
        events: &[Event],
    ) -> String {
        let (usual, seen) = (
            self.quote(expected, observed),
            self.quote(observed, expected),
        );
        let neighbour = |at: usize| {
            events.get(at).map_or("the end".to_owned(), |event| {
                format!(
                    "{} (line {})",
                    self.quote(&[self.alphabet.expected(event)], observed),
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
            (Pattern::Delay, _) => format!(
                "{seen} came after a pause of {}, where passing runs take at most {}",
                duration(finding.pause.took),
                duration(finding.pause.usual)
            ),
        };
        match finding.repeats {
            0 => sentence + ".",
            repeats => format!("{sentence} ({} times).", repeats + 1),
        }
    }
}
