//! Sets the expected events beside the observed ones.

use std::collections::VecDeque;

use super::{Describer, MOST_NAMED};
use crate::Aligned;
use crate::finding::{Expected, Finding};
use crate::log::Event;

/// The events around a difference that an alignment shows.
const CONTEXT: usize = 2;

impl Describer<'_> {
    pub(super) fn alignment(
        &self,
        finding: &Finding,
        expected: &[Expected],
        events: &[Event],
    ) -> Vec<Aligned> {
        let name = |at: usize| self.alphabet.name(self.alphabet.expected(&events[at]));
        let mut gaps = vec![(finding.gap, self.names(expected))];
        if let Some(&later) = finding.swapped.first() {
            gaps.push((later, self.names(&self.at(&finding.extra, events))));
        }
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
        let (mut rows, mut waiting) = (Vec::new(), VecDeque::new());
        for (i, &at) in shown.iter().enumerate() {
            let differs = finding.observed().any(|other| other == at);
            if i > 0 && shown[i - 1] + 1 < at {
                rows.push(Aligned::default());
            }
            if let Some(gap) = gaps.iter_mut().find(|gap| gap.0 == at) {
                waiting.extend(gap.1.drain(..));
            }
            if !differs {
                rows.extend(waiting.drain(..).map(|name| Aligned {
                    expected: Some(name),
                    differs: true,
                    ..Aligned::default()
                }));
            }
            if let Some(event) = events.get(at) {
                let expected = if differs {
                    waiting.pop_front()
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
