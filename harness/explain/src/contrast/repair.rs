//! Looks for the one move or swap whose undoing leaves the most usual run. Where it takes events of
//! loops or of other threads along, the single checks see only a part of it, or nothing.

use std::cell::Cell;
use std::ops::Range;

use super::habits::Habits;
use super::likelihood::{Likelihood, Trace};
use crate::Pattern;
use crate::finding::{Evidence, Finding};
use crate::lanes::View;
use crate::log::Event;

/// Longer runs are left to the single checks.
const MOST_EVENTS: usize = 100_000;
/// The most events that have moved, and that stand from the first to the last place involved.
const LARGEST_BLOCK: usize = 6;
const LONGEST_SPAN: usize = 20;
/// So many places are looked at, and at each so many of the best exchanges are checked.
const MOST_PLACES: usize = 3;
const MOST_CHECKS: usize = 4;
/// Of a log with many runs, only the first so many that look odd are searched.
const MOST_SEARCHES: usize = 200;

/// What it takes to describe a change, in nats: for each event that has moved, for each that it
/// spans, and for any further choice, such as a second size.
const MOVED: f64 = 0.7;
const SPANNED: f64 = 0.15;
const CHOICE: f64 = 3.0;

/// Two blocks that stand in each other's place. If they are neighbours, the shorter has moved.
#[derive(Clone)]
struct Exchange {
    earlier: Range<usize>,
    later: Range<usize>,
}

impl Exchange {
    fn all(within: Range<usize>) -> impl Iterator<Item = Self> {
        let limit = within.end;
        let spans = within.flat_map(move |start| {
            (start + 2..=limit.min(start + LONGEST_SPAN)).map(move |end| (start, end))
        });
        let all = spans.flat_map(|(start, end)| {
            (start + 1..end).flat_map(move |a| {
                (a..end).map(move |b| Self {
                    earlier: start..a,
                    later: b..end,
                })
            })
        });
        all.filter(|exchange| exchange.size() <= LARGEST_BLOCK)
    }

    fn is_move(&self) -> bool {
        self.earlier.end == self.later.start
    }

    fn span(&self) -> Range<usize> {
        self.earlier.start..self.later.end
    }

    fn size(&self) -> usize {
        let (a, b) = (self.earlier.len(), self.later.len());
        if self.is_move() { a.min(b) } else { a.max(b) }
    }

    /// The places of `within`, in their order once it is undone.
    fn undone(&self, within: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let Self { earlier, later } = self.clone();
        let (middle, rest) = (earlier.end..later.start, later.end..within.end);
        [within.start..earlier.start, later, middle, earlier, rest]
            .into_iter()
            .flatten()
    }

    fn cost(&self) -> f64 {
        let is_uneven = !self.is_move() && self.earlier.len() != self.later.len();
        MOVED * self.size() as f64
            + SPANNED * self.span().len() as f64
            + CHOICE * f64::from(is_uneven)
    }

    fn finding(&self, score: f64) -> Finding {
        let (earlier, later): (Vec<_>, Vec<_>) =
            (self.earlier.clone().collect(), self.later.clone().collect());
        if !self.is_move() || self.span().len() == 2 {
            Finding::swap(Evidence::Order, score, earlier, later)
        } else if earlier.len() < later.len() {
            Finding::moved(Evidence::Order, score, earlier, self.later.end)
        } else {
            Finding::moved(Evidence::Order, score, later, self.earlier.start)
        }
    }
}

/// Whether another order of the same events could mend it.
fn is_about_order(finding: &Finding) -> bool {
    matches!(
        finding.evidence,
        Evidence::Order | Evidence::Sequence | Evidence::Balance
    )
}

fn touches(finding: &Finding, span: &Range<usize>) -> bool {
    finding.start() <= span.end && span.start <= finding.end()
}

pub(super) struct Repair {
    likelihood: Likelihood,
    searches: Cell<usize>,
}

impl Repair {
    /// Fewer than three runs say too little about what is usual.
    pub fn learn(habits: &Habits) -> Option<Self> {
        let samples = &habits.skeleton.samples;
        let events: usize = samples.iter().map(|sample| sample.events.len()).sum();
        let view = match habits.grammar.follows.view {
            View::Whole => View::Thread,
            view => view,
        };
        (samples.len() >= 3 && events <= MOST_EVENTS).then(|| Self {
            likelihood: Likelihood::learn(&habits.skeleton, view),
            searches: Cell::new(0),
        })
    }

    /// Replaces the findings that one exchange accounts for. Where none is strong, it may add a
    /// weak one.
    pub fn apply(&self, findings: &mut Vec<Finding>, events: &[Event], habits: &Habits) {
        let best = findings.iter().max_by(|a, b| a.score.total_cmp(&b.score));
        let rival = best.filter(|best| best.score > 0.5);
        for (gain, exchange) in self.search(rival, events, habits) {
            let span = exchange.span();
            let is_mended = |finding: &Finding| is_about_order(finding) && touches(finding, &span);
            let mended = findings.iter().filter(|finding| is_mended(finding));
            let weak = 0.5 * gain / (gain + 10.0);
            let score = mended.map(|finding| finding.score).fold(weak, f64::max);
            // The likelihood only proposes. The single checks must agree.
            let undone: Vec<_> = exchange
                .undone(0..events.len())
                .map(|at| events[at])
                .collect();
            let objects = |finding: &Finding| {
                (is_mended(finding) || finding.evidence == Evidence::Balance)
                    && !finding.is_tentative
                    && finding.score >= 0.9 * score
            };
            if !habits.differences(&undone).iter().any(objects) {
                findings.retain(|finding| !is_mended(finding));
                return findings.push(exchange.finding(score));
            }
        }
    }

    /// The best exchanges at `rival`, or else at the oddest places, with their gains.
    fn search(
        &self,
        rival: Option<&Finding>,
        events: &[Event],
        habits: &Habits,
    ) -> Vec<(f64, Exchange)> {
        let is_beyond =
            |rival: &Finding| !is_about_order(rival) || rival.end() - rival.start() > LONGEST_SPAN;
        if events.len() > MOST_EVENTS
            || self.searches.get() == MOST_SEARCHES
            || rival.is_some_and(is_beyond)
        {
            return Vec::new();
        }
        let trace = self.likelihood.trace(events, &habits.skeleton);
        let mut places = Vec::from_iter(rival.map(|rival| rival.start()..rival.end()));
        if places.is_empty() {
            places.extend(
                trace
                    .oddities()
                    .iter()
                    .take(MOST_PLACES)
                    .map(|&at| at..at + 1),
            );
        }
        self.searches
            .update(|count| count + usize::from(!places.is_empty()));
        let at_place = |place| exchanges(&trace, place, rival, events.len());
        let mut all: Vec<_> = places.into_iter().flat_map(at_place).collect();
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all.truncate(MOST_CHECKS);
        all
    }
}

/// The exchanges at a place that explain the run better than `rival`, or than chance.
fn exchanges(
    trace: &Trace,
    place: Range<usize>,
    rival: Option<&Finding>,
    length: usize,
) -> Vec<(f64, Exchange)> {
    let within =
        place.end.saturating_sub(LONGEST_SPAN + 1)..length.min(place.start + LONGEST_SPAN + 1);
    let stretch = trace.stretch(within.clone());
    let as_it_is = stretch.cost(within.clone());
    let least = match rival {
        Some(rival) if rival.pattern == Pattern::Insertion => {
            let without = stretch.cost(within.clone().filter(|at| !rival.extra.contains(at)));
            (as_it_is - without - trace.content(&rival.extra) - CHOICE).max(0.0)
        }
        Some(_) => 0.0,
        None => CHOICE,
    };
    let is_near = |exchange: &Exchange| {
        exchange.earlier.start <= place.end && place.start <= exchange.later.end
    };
    let gains = Exchange::all(within.clone())
        .filter(is_near)
        .map(|exchange| {
            let undone = stretch.cost(exchange.undone(within.clone()));
            (as_it_is - undone - exchange.cost(), exchange)
        });
    gains.filter(|(gain, _)| *gain > least).collect()
}
