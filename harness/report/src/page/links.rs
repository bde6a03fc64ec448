//! The way from a value on the page down to its trials.

use indexmap::IndexSet;
use minijinja::{Value, context};
use serde::Serialize;

use crate::measure::Behind;

#[derive(Serialize)]
pub(super) struct Links<'a> {
    /// The rows of the trials that the page holds. The script knows a trial by its position here.
    #[serde(skip)]
    held: &'a [usize],
    links: Vec<Link>,
    /// Each has runs of positions, as `[first, count]`. The values of one row often share theirs.
    lists: IndexSet<Vec<[usize; 2]>>,
}

#[derive(Serialize)]
struct Link {
    title: String,
    columns: IndexSet<String>,
    observed: Vec<(String, Vec<(usize, f64)>)>,
    /// How many trials are used, have failed and have no partner.
    counts: [usize; 3],
    /// Of the used ones, and of the failed ones.
    lists: [usize; 2],
}

impl<'a> Links<'a> {
    pub(super) fn new(held: &'a [usize]) -> Self {
        Self {
            held,
            links: Vec::new(),
            lists: IndexSet::new(),
        }
    }

    fn list(&mut self, rows: &[usize]) -> usize {
        let mut runs = Vec::<[usize; 2]>::new();
        for position in rows
            .iter()
            .filter_map(|row| self.held.binary_search(row).ok())
        {
            match runs.last_mut() {
                Some([first, count]) if *first + *count == position => *count += 1,
                _ => runs.push([position, 1]),
            }
        }
        self.lists.insert_full(runs).0
    }

    /// What the template needs to link a value, if any trial stands behind it.
    pub(super) fn add(&mut self, title: String, behind: &Behind) -> Option<Value> {
        behind.used.first().or(behind.failed.first())?;
        let observed = behind.observed.iter().map(|observed| {
            let held =
                |(row, value): &(usize, f64)| Some((self.held.binary_search(row).ok()?, *value));
            (
                observed.name.clone(),
                observed.by_trial.iter().filter_map(held).collect(),
            )
        });
        let counts = [&behind.used, &behind.failed, &behind.unpaired].map(|rows| rows.len());
        let link = Link {
            title,
            columns: behind.columns.iter().cloned().collect(),
            observed: observed.collect(),
            counts,
            lists: [&behind.used, &behind.failed].map(|rows| self.list(rows)),
        };
        self.links.push(link);
        Some(context! { number => self.links.len() - 1, trials => counts[0], failed => counts[1] })
    }
}
