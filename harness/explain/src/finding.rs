//! An interpretation while it is being worked on: in places and symbols, not yet in lines and words.

use crate::Pattern;
use crate::automaton::Symbol;
use crate::log::{Event, Severity};
use crate::model::Alphabet;

/// What speaks for a finding. Each kind has its own level of noise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// No passing run has the event.
    Novelty,
    /// The event is known, and its values are not.
    Value,
    /// A value recurs, or is fresh, where it never is in a passing run.
    Recurrence,
    /// The event is there more or less often than in every passing run.
    Count,
    /// Events stand in another order than in every passing run.
    Order,
    /// Events that keep pace with each other in every passing run do not.
    Balance,
    /// An automaton does not accept the events.
    Sequence,
    /// A step takes longer than in every passing run.
    Time,
}

/// The milliseconds before an event that came late, and the most in a passing run.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pause {
    pub took: u32,
    pub usual: u32,
}

/// An event that should have been there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Expected {
    pub symbol: Symbol,
    /// Its shape, where that is known and says more.
    pub shape: Option<u32>,
}

impl From<Symbol> for Expected {
    fn from(symbol: Symbol) -> Self {
        Self {
            symbol,
            shape: None,
        }
    }
}

/// Places count the events of the failing run.
#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub pattern: Pattern,
    pub evidence: Evidence,
    pub score: f64,
    /// The events that are inserted, replacing or moved; of a swap, the earlier ones.
    pub extra: Vec<usize>,
    /// The events that are deleted or replaced.
    pub missing: Vec<Expected>,
    /// The event before which the missing or moved events belong.
    pub gap: usize,
    /// The later events of a swap.
    pub swapped: Vec<usize>,
    /// Interpretations of the same anomaly have the same number.
    pub anomaly: usize,
    /// The anomaly that this one seems to follow from.
    pub cause: Option<usize>,
    /// How many more times the same thing happens.
    pub repeats: usize,
    /// Whether it counts only as one half of a move.
    pub is_tentative: bool,
    /// That of a delay.
    pub pause: Pause,
}

impl Finding {
    /// A deletion, an insertion or a replacement, by what it is given.
    pub fn edit(
        evidence: Evidence,
        score: f64,
        extra: Vec<usize>,
        missing: Vec<Expected>,
        gap: usize,
    ) -> Self {
        let pattern = match (extra.is_empty(), missing.is_empty()) {
            (true, _) => Pattern::Deletion,
            (false, true) => Pattern::Insertion,
            (false, false) => Pattern::Replacement,
        };
        Self {
            pattern,
            evidence,
            score,
            extra,
            missing,
            gap,
            swapped: Vec::new(),
            anomaly: 0,
            cause: None,
            repeats: 0,
            is_tentative: false,
            pause: Pause::default(),
        }
    }

    pub fn insertion(evidence: Evidence, score: f64, extra: Vec<usize>) -> Self {
        let gap = extra[0];
        Self::edit(evidence, score, extra, Vec::new(), gap)
    }

    pub fn deletion(evidence: Evidence, score: f64, missing: Vec<Expected>, gap: usize) -> Self {
        Self::edit(evidence, score, Vec::new(), missing, gap)
    }

    /// The events `extra` belong before `gap`.
    pub fn moved(evidence: Evidence, score: f64, extra: Vec<usize>, gap: usize) -> Self {
        let pattern = if gap <= extra[0] {
            Pattern::Postponement
        } else {
            Pattern::Anticipation
        };
        Self {
            pattern,
            ..Self::edit(evidence, score, extra, Vec::new(), gap)
        }
    }

    pub fn swap(evidence: Evidence, score: f64, earlier: Vec<usize>, later: Vec<usize>) -> Self {
        Self {
            pattern: Pattern::Swap,
            swapped: later,
            ..Self::insertion(evidence, score, earlier)
        }
    }

    pub fn delay(score: f64, at: usize, late: Expected, pause: Pause) -> Self {
        Self {
            pattern: Pattern::Delay,
            pause,
            ..Self::edit(Evidence::Time, score, vec![at], vec![late], at)
        }
    }

    pub fn is_move(&self) -> bool {
        matches!(self.pattern, Pattern::Anticipation | Pattern::Postponement)
    }

    /// The first place at which the run shows it.
    pub fn start(&self) -> usize {
        self.extra
            .first()
            .map_or(self.gap, |&first| first.min(self.gap))
    }

    /// The place after the last at which the run shows it.
    pub fn end(&self) -> usize {
        self.observed()
            .last()
            .map_or(self.gap, |last| self.gap.max(last + 1))
    }

    pub fn observed(&self) -> impl Iterator<Item = usize> {
        self.extra.iter().chain(&self.swapped).copied()
    }

    /// The symbols of the events that it is about, the observed ones first.
    pub fn symbols(&self, events: &[Event], alphabet: &Alphabet) -> impl Iterator<Item = Symbol> {
        let observed = self.observed().map(|at| alphabet.symbol(&events[at]));
        observed.chain(self.missing.iter().map(|event| event.symbol))
    }

    /// The gravest of its new events.
    pub fn alarm(&self, events: &[Event], alphabet: &Alphabet) -> Severity {
        let new = self
            .extra
            .iter()
            .filter(|_| self.evidence == Evidence::Novelty);
        let alarms = new.map(|&at| alphabet.alarm(&events[at]));
        alarms.max().unwrap_or_default()
    }

    /// The number of events that it is about.
    pub fn size(&self) -> usize {
        self.extra.len() + self.missing.len() + self.swapped.len()
    }
}
