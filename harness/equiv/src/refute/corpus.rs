//! The scenarios that have shown something new, from which further ones are bred.

use rand::Rng;
use rand::distr::weighted::WeightedIndex;

use crate::jvm::Compared;
use crate::scenario::Scenario;

/// Below this much work, one scenario is as cheap as another.
const CHEAP_WORK: u64 = 100;

/// Why an entry is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// The target or a rival did something new, and the target returned.
    Returns,
    Throws,
    /// Only the set-up did something new.
    Object,
}

/// The share of children for each kind. A parser throws in far more ways than it returns.
const SHARES: [f64; 3] = [0.55, 0.15, 0.3];

pub(super) struct Entry {
    pub scenario: Scenario,
    pub compared: Vec<Compared>,
    pub work: u64,
    pub kind: Kind,
}

#[derive(Default)]
pub(super) struct Corpus {
    entries: Vec<Entry>,
}

impl Corpus {
    pub fn add(&mut self, entry: Entry) {
        match self
            .entries
            .iter_mut()
            .find(|known| known.scenario == entry.scenario)
        {
            Some(known) => {
                known.kind = known.kind.min(entry.kind);
                known.compared.splice(..0, entry.compared);
            }
            None => self.entries.push(entry),
        }
    }

    pub fn scenarios(&self) -> Vec<Scenario> {
        self.entries
            .iter()
            .map(|entry| entry.scenario.clone())
            .collect()
    }

    /// Parents for so many children; none if the corpus is empty. Each entry gets about the same
    /// time, and a late one more, since it has had fewer children.
    pub fn parents(&self, count: usize, rng: &mut impl Rng) -> Vec<&Entry> {
        let mut counts = [0.0; SHARES.len()];
        self.entries
            .iter()
            .for_each(|entry| counts[entry.kind as usize] += 1.0);
        let weight = |(index, entry): (usize, &Entry)| {
            let share = SHARES[entry.kind as usize] / counts[entry.kind as usize];
            share * (1.0 + 2.0 * index as f64 / self.entries.len() as f64)
                / entry.work.max(CHEAP_WORK) as f64
        };
        let Ok(weights) = WeightedIndex::new(self.entries.iter().enumerate().map(weight)) else {
            return Vec::new();
        };
        (0..count)
            .map(|_| &self.entries[rng.sample(&weights)])
            .collect()
    }
}
