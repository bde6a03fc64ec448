//! Finds the lines of a passing log that match a finding.

use super::{Describer, MOST_NAMED};
use crate::PassingLines;
use crate::finding::{Expected, Finding};
use crate::log::Event;

impl Describer<'_> {
    /// The place in a passing run that has the expected events, amid the most similar others.
    pub(super) fn counterpart(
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
}
