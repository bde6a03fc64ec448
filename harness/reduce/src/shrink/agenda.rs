//! The order of the candidates: by the bytes that each would save, times its chance. A chance is
//! the share of its pass's candidates of the same standing that have been accepted so far.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::draft::{Draft, Step};
use super::memory::{Memory, Standing};
use super::passes::{FILES, PASSES, halves};

/// A pass, and the standing of some of its steps.
pub(super) type Class = (usize, Standing);

/// The accepted and all candidates of each class.
#[derive(Debug, Clone, Default)]
pub(super) struct Record(HashMap<Class, (f64, f64)>);

impl Record {
    /// A pass's first guess weighs as much as this many candidates.
    const GUESSED: f64 = 2.0;

    pub fn add(&mut self, class: Class, accepted: f64, tried: f64) {
        let counts = self.0.entry(class).or_default();
        *counts = (counts.0 + accepted, counts.1 + tried);
    }

    fn chance(&self, class @ (pass, standing): Class) -> f64 {
        let guess = PASSES[pass].chance
            * match standing {
                Standing::Untried => 1.0,
                Standing::Rejected => 0.3,
                Standing::Doubtful => 0.03,
            };
        let (accepted, tried) = self.0.get(&class).copied().unwrap_or_default();
        (accepted + guess * Self::GUESSED) / (tried + Self::GUESSED)
    }
}

/// The steps that save at least some number of bytes. Smaller ones are too many to list early.
pub(super) struct Agenda {
    /// Each class's steps with their worth, the best last.
    queues: IndexMap<Class, Vec<(f64, Step)>>,
    /// A step that promises less must wait for an agenda that has the smaller ones too.
    least_promise: f64,
}

impl Agenda {
    pub fn new(draft: &Draft, memory: &Memory, least: usize) -> Self {
        let (mut queues, size) = (IndexMap::<_, Vec<_>>::new(), draft.size());
        let mut offer = |pass: usize, step: Step, worth: f64| {
            if let Some((standing, factor)) = memory.recall(draft, size, pass, &step) {
                queues
                    .entry((pass, standing))
                    .or_default()
                    .push((worth * factor, step));
            }
        };
        if draft.is_folder {
            let sizes = Vec::from_iter(draft.files.iter().map(|file| file.text.len() + 1));
            for files in halves(&sizes, least) {
                let saved: usize = sizes[files.clone()].iter().sum();
                offer(FILES, Step::Drop(files), saved as f64);
            }
        }
        let files = draft.files.iter().enumerate();
        for (number, file) in files.filter(|(_, file)| file.text.len() >= least) {
            for (pass, definition) in PASSES.iter().enumerate() {
                for proposal in (definition.propose)(file, least) {
                    let saved = proposal.saved();
                    if saved >= least {
                        let step = Step::Change(number, proposal.edits);
                        offer(pass, step, saved as f64 * proposal.odds);
                    }
                }
            }
        }
        for queue in queues.values_mut() {
            queue.sort_by(|one, other| one.0.total_cmp(&other.0));
        }
        Self {
            queues,
            least_promise: if least > 1 { least as f64 / 4.0 } else { 0.0 },
        }
    }

    pub fn next(&mut self, record: &Record) -> Option<(Class, Step)> {
        let promises = self
            .queues
            .iter()
            .filter_map(|(&class, queue)| Some((queue.last()?.0 * record.chance(class), class)));
        let (promise, class) = promises.max_by(|one, other| one.0.total_cmp(&other.0))?;
        let queue = self
            .queues
            .get_mut(&class)
            .filter(|_| promise >= self.least_promise)?;
        Some((class, queue.pop()?.1))
    }
}
