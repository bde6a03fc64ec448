//! Says a finding in one sentence.

use super::Describer;
use crate::Pattern;
use crate::finding::{Evidence, Expected, Finding};
use crate::log::Event;

impl Describer<'_> {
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

    pub(super) fn sentence(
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
}
