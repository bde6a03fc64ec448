//! The way from a value on the page down to its trials, and to what each found.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::{Value, context};
use reprise_experiment::Results;
use reprise_frame::{Cell, Frame};
use serde::Serialize;
use serde_json::json;

use crate::measure::Behind;

/// The page holds so many trials, and so many bytes of what they found. The files hold the rest.
const MAX_TRIALS: usize = 20_000;
const MAX_DETAIL_BYTES: usize = 8 << 20;
/// Once the page is full, a value still lists this many.
const FEW: usize = 3;

#[derive(Default)]
pub(super) struct Listing {
    links: Vec<Link>,
    /// Rows of the table of trials.
    trials: BTreeSet<usize>,
    /// The lists of trials, which the values of one row share.
    lists: indexmap::IndexSet<Vec<usize>>,
}

#[derive(Serialize)]
struct Link {
    title: String,
    column: Option<String>,
    trials: usize,
    failed: usize,
    list: usize,
}

impl Listing {
    /// What the template needs to link a value, if any trial stands behind it.
    pub(super) fn link(
        &mut self,
        title: String,
        column: Option<&str>,
        behind: &Behind,
    ) -> Option<Value> {
        behind.listed.first()?;
        let room = MAX_TRIALS.saturating_sub(self.trials.len()).max(FEW);
        let listed: Vec<_> = behind.listed.iter().copied().take(room).collect();
        self.trials.extend(&listed);
        let Behind { trials, failed, .. } = *behind;
        let list = self.lists.insert_full(listed).0;
        self.links.push(Link {
            title,
            column: column.map(str::to_owned),
            trials,
            failed,
            list,
        });
        Some(context! { number => self.links.len() - 1, trials, failed })
    }

    /// The details, and the data that the page's script reads.
    pub(super) fn finish(self, results: &Results, frame: &Frame) -> Value {
        let columns: BTreeSet<_> = self
            .links
            .iter()
            .filter_map(|link| link.column.as_deref())
            .chain(["seconds"])
            .collect();
        let columns: Vec<_> = columns
            .into_iter()
            .filter_map(|name| Some((name, frame.column(name)?.cells())))
            .collect();
        let shown = |cell: &Cell| {
            cell.number()
                .map_or_else(|| json!(cell.to_string()), |x| json!(x))
        };
        let (mut trials, mut details, mut bytes, mut more_details) =
            (BTreeMap::new(), Vec::new(), 0, 0);
        for (row, (trial, record)) in results.ended().enumerate() {
            let blocks = &record.details;
            if self.trials.contains(&row) {
                let values: BTreeMap<_, _> = columns
                    .iter()
                    .map(|(name, cells)| (name, shown(&cells[row])))
                    .collect();
                let reason = &record.reason;
                trials.insert(row, json!({"id": trial.id, "label": trial.label(), "reason": reason, "found": !blocks.is_empty(), "values": values}));
            }
            if !blocks.is_empty() && bytes < MAX_DETAIL_BYTES {
                bytes += 300 + json!(blocks).to_string().len();
                details.push(context! { label => trial.label(), id => trial.id, status => record.status, blocks });
            } else {
                more_details += usize::from(!blocks.is_empty());
            }
        }
        let data = json!({"links": self.links, "lists": self.lists, "trials": trials}).to_string();
        // With no `<`, nothing in it can end its element.
        context! { details, more_details, data => data.replace('<', "\\u003c") }
    }
}
