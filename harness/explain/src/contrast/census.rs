//! Which events the passing runs have, and how often. Finds the events and values that are new.

use foldhash::{HashMap, HashSet};

use crate::automaton::Symbol;
use crate::counts::counts;
use crate::finding::{Evidence, Finding};
use crate::log::{Event, Run};
use crate::model::Alphabet;

/// Of each kind of finding, later ones are left out.
pub(super) const MOST_FINDINGS: usize = 2000;
/// A new event is reported so many times at most.
const MOST_REPEATS: usize = 100;

/// The counts of one symbol, over the runs that have it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub runs: usize,
    pub total: usize,
    pub most: usize,
    squares: f64,
    /// Its shapes that were seen only once.
    rare_shapes: usize,
}

impl Tally {
    /// The square of the mean count over its variance.
    pub fn steadiness(&self) -> f64 {
        let mean = self.total as f64 / self.runs as f64;
        mean * mean / (self.squares / self.runs as f64 - mean * mean).max(1e-9)
    }
}

pub(super) struct Census {
    pub runs: usize,
    pub symbols: Vec<Tally>,
    shapes: HashMap<u32, usize>,
}

/// From 0 to 1: how surprising something new is after `seen` observations, of which `rare` were
/// seen once, if there were `tried` chances for it. Things seen once tell how many are still
/// unseen (Good and Turing).
pub(super) fn surprise(rare: usize, seen: usize, tried: usize) -> f64 {
    let expected = (10.0 * rare as f64 + 0.4) * tried.max(1) as f64 + 1.5;
    1.0 / (1.0 + expected / seen.max(1) as f64)
}

impl Census {
    pub fn take(runs: &[&Run], alphabet: &Alphabet) -> Self {
        let mut symbols = vec![Tally::default(); alphabet.len()];
        for run in runs {
            for (symbol, count) in counts(run.events.iter().map(|event| alphabet.symbol(event))) {
                let tally = &mut symbols[symbol as usize];
                tally.runs += 1;
                tally.total += count;
                tally.most = tally.most.max(count);
                tally.squares += (count as f64).powi(2);
            }
        }
        let shapes = counts(
            runs.iter()
                .flat_map(|run| &run.events)
                .map(|event| event.shape),
        );
        for (&shape, &count) in &shapes {
            symbols[alphabet.symbol_of_shape(shape) as usize].rare_shapes +=
                usize::from(count == 1);
        }
        Self {
            runs: runs.len(),
            symbols,
            shapes,
        }
    }

    pub fn knows(&self, symbol: Symbol) -> bool {
        self.symbols[symbol as usize].total > 0
    }

    pub fn knows_shape(&self, shape: u32) -> bool {
        self.shapes.contains_key(&shape)
    }

    /// Whether every run has the symbol equally often.
    pub fn is_constant(&self, symbol: Symbol) -> bool {
        let tally = self.symbols[symbol as usize];
        tally.total > 0 && tally.total == tally.most * self.runs
    }

    pub fn check(
        &self,
        events: &[Event],
        misplaced: &HashSet<usize>,
        alphabet: &Alphabet,
        trust: f64,
    ) -> Vec<Finding> {
        let tried = counts(events.iter().map(|event| alphabet.symbol(event)));
        let (mut new, mut values, mut reported) =
            (Vec::<Finding>::new(), Vec::new(), HashMap::default());
        for (at, event) in events
            .iter()
            .enumerate()
            .filter(|(_, event)| !self.knows_shape(event.shape))
        {
            let symbol = alphabet.symbol(event);
            let times: &mut usize = reported.entry(symbol).or_default();
            *times += 1;
            if *times > MOST_REPEATS || *times > 1 && new.len() + values.len() > MOST_FINDINGS {
                continue;
            }
            if self.knows(symbol) {
                let tally = self.symbols[symbol as usize];
                let score = 0.7 * surprise(tally.rare_shapes, tally.total, tried[&symbol]);
                if score > 0.1 && !misplaced.contains(&at) {
                    values.push(Finding::edit(
                        Evidence::Value,
                        score,
                        vec![at],
                        vec![symbol.into()],
                        at,
                    ));
                }
            } else if let Some(last) = new.last_mut().filter(|last| last.end() == at) {
                last.extra.push(at);
            } else {
                new.push(Finding::insertion(Evidence::Novelty, 0.9 * trust, vec![at]));
            }
        }
        if new.len() > MOST_FINDINGS {
            new.sort_by_key(|finding| std::cmp::Reverse(finding.alarm(events, alphabet)));
            new.truncate(MOST_FINDINGS);
        }
        values.truncate(MOST_FINDINGS);
        new.extend(values);
        new
    }
}
