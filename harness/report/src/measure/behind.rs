//! The trials that a value rests on, for the notes and for the page.

use std::sync::Arc;

use crate::source::merge;

/// Rows of the table of trials, ascending.
pub(crate) type Trials = Arc<[usize]>;

#[derive(Debug, Clone, Default)]
pub(crate) struct Behind {
    pub used: Trials,
    /// Those that would count too, but failed or timed out.
    pub failed: Trials,
    /// Those that have a value, but no rival's to set it against.
    pub unpaired: Trials,
    /// The columns of the trials that the value is computed from.
    pub columns: Vec<String>,
    /// What each trial's observations add to it.
    pub observed: Vec<Arc<Observed>>,
}

#[derive(Debug)]
pub(crate) struct Observed {
    pub name: String,
    pub by_trial: Vec<(usize, f64)>,
}

pub(crate) fn trials(rows: impl IntoIterator<Item = usize>) -> Trials {
    let mut trials = Vec::from_iter(rows);
    merge(&mut trials, &[]);
    trials.into()
}

impl Behind {
    /// Behind a value that is computed from both.
    pub(crate) fn and(&self, other: &Self) -> Self {
        let both = |a: &Trials, b: &Trials| trials(a.iter().chain(&**b).copied());
        Self {
            used: both(&self.used, &other.used),
            failed: both(&self.failed, &other.failed),
            unpaired: both(&self.unpaired, &other.unpaired),
            columns: [&self.columns[..], &other.columns].concat(),
            observed: [&self.observed[..], &other.observed].concat(),
        }
    }
}
