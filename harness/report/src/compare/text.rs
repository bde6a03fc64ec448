//! The changes between two runs, for a terminal.

use reprise_document::one_line;
use reprise_frame::Cell;

use super::{Change, Changes, Verdict};
use crate::number::Format;
use crate::statistics::ALPHA;
use crate::table::{Entry, Heading, Table};

impl Changes {
    /// For a terminal. Findings come first, and what is identical is only counted.
    pub fn text(&self) -> String {
        let Self {
            matched,
            only_before,
            only_after,
            newly_failed,
            newly_ok,
            ..
        } = self;
        let mut text: String = self
            .setup
            .iter()
            .map(|change| format!("{}\n", one_line(change)))
            .collect();
        text += &format!(
            "{matched} trials in both, {only_before} only before, {only_after} only after; {newly_failed} newly fail, {newly_ok} no longer fail\n\n"
        );
        let mut changed: Vec<_> = self
            .metrics
            .iter()
            .filter(|change| change.verdict != Verdict::Identical)
            .collect();
        changed.sort_by_key(|change| change.p_holm >= ALPHA);
        let identical = self.metrics.len() - changed.len();
        if changed.is_empty() {
            return text
                + if identical == 0 {
                    "They have no metric of a configuration in common."
                } else {
                    "Every metric is identical."
                };
        }
        let names = [
            "Configuration",
            "Metric",
            "Before",
            "After",
            "Change",
            "Â12",
            "Test",
            "n",
            "p (Holm)",
            "Verdict",
        ];
        let skipped = usize::from(changed.iter().all(|change| change.configuration.is_empty()));
        let mut table = Table::new(
            "",
            "Means before and after",
            names[skipped..]
                .iter()
                .copied()
                .map(Heading::plain)
                .collect(),
        );
        table.rows = changed
            .iter()
            .map(|change| change.entries().split_off(skipped))
            .collect();
        table.notes.push(format!(
            "{identical} more are identical in every trial. --json has all."
        ));
        text + &table.text()
    }
}

impl Change {
    fn entries(&self) -> Vec<Entry> {
        let (means, word) = (
            Format::fitting([self.before, self.after].into_iter(), false),
            |text: &str| Entry::plain(&text.into()),
        );
        let change = (self.after - self.before) / self.before.abs();
        vec![
            word(&self.configuration),
            word(&self.metric),
            Entry::number(means, Some(self.before)),
            Entry::number(means, Some(self.after)),
            Entry::number(
                Format::fitting([0.0].into_iter(), true).with_digits(Some(1)),
                Some(change),
            ),
            Entry::number(Format::decimals(2), Some(self.a12)),
            word(self.test),
            Entry::plain(&Cell::Int(self.n as i64)),
            Entry::number(Format::P_VALUE, Some(self.p_holm)),
            Entry::plain(&Cell::from(&serde_json::json!(self.verdict))),
        ]
    }
}
