//! Joins single differences into the seven patterns: what is missing here and extra there has
//! moved, two moves into each other's place are a swap, and so on.

use crate::Pattern;
use crate::automaton::Symbol;
use crate::finding::{Evidence, Finding};
use crate::log::Event;
use crate::model::Alphabet;

/// Events of other threads may stand between the parts of one difference.
const SLACK: usize = 2;
/// Each finding is tried with so many of the next ones.
const REACH: usize = 24;
/// An event of a loop that is missing here and extra farther away than this is two anomalies.
const LONGEST_MOVE: usize = 200;

struct Composer<'a> {
    events: &'a [Event],
    alphabet: &'a Alphabet<'a>,
}

pub(super) fn compose(
    mut findings: Vec<Finding>,
    events: &[Event],
    alphabet: &Alphabet,
) -> Vec<Finding> {
    let composer = Composer { events, alphabet };
    join(&mut findings, |a, b| {
        composer.moved(a, b).or_else(|| composer.moved(b, a))
    });
    findings.retain(|finding| !finding.is_tentative);
    join(&mut findings, |a, b| composer.same(a, b));
    join(&mut findings, |a, b| {
        composer.moved(a, b).or_else(|| composer.moved(b, a))
    });
    join(&mut findings, |a, b| {
        composer.swap(a, b).or_else(|| composer.swap(b, a))
    });
    join(&mut findings, |a, b| {
        composer
            .replacement(a, b)
            .or_else(|| composer.replacement(b, a))
    });
    findings
        .into_iter()
        .map(|finding| composer.simplest(finding))
        .collect()
}

/// Replaces two findings by what `rule` makes of them, wherever it makes anything.
fn join(findings: &mut Vec<Finding>, rule: impl Fn(&Finding, &Finding) -> Option<Finding>) {
    findings.sort_by_key(Finding::start);
    let mut i = 0;
    while i < findings.len() {
        let mut others = (i + 1..findings.len()).take(REACH);
        match others.find_map(|j| Some((j, rule(&findings[i], &findings[j])?))) {
            Some((j, joined)) => {
                findings[i] = joined;
                findings.remove(j);
            }
            None => i += 1,
        }
    }
}

/// Whether a gap touches some events.
fn touches(gap: usize, places: &[usize], slack: usize) -> bool {
    gap + slack >= places[0] && gap <= places[places.len() - 1] + 1 + slack
}

/// Whether neither is mere noise beside the other.
fn are_peers(a: &Finding, b: &Finding) -> bool {
    a.score.min(b.score) > 0.35 * a.score.max(b.score)
}

fn stronger<'a>(a: &'a Finding, b: &'a Finding) -> &'a Finding {
    if b.evidence == Evidence::Novelty || b.score > a.score && a.evidence != Evidence::Novelty {
        b
    } else {
        a
    }
}

impl Composer<'_> {
    /// Two parts of one deletion, insertion or move.
    fn same(&self, a: &Finding, b: &Finding) -> Option<Finding> {
        let is_joined = match a.pattern {
            _ if a.pattern != b.pattern => false,
            Pattern::Deletion if a.gap == self.events.len() => true,
            Pattern::Deletion => {
                a.gap.abs_diff(b.gap) <= SLACK && (a.gap == b.gap || are_peers(a, b))
            }
            Pattern::Insertion => {
                touches(b.extra[0], &a.extra, usize::from(a.evidence == b.evidence))
                    && are_peers(a, b)
            }
            _ => {
                a.is_move()
                    && (touches(b.extra[0], &a.extra, 0) || touches(a.extra[0], &b.extra, 0))
                    && are_peers(a, b)
            }
        };
        is_joined.then(|| {
            let mut extra = [&a.extra[..], &b.extra].concat();
            extra.sort_unstable();
            extra.dedup();
            let gap = if a.pattern == Pattern::Insertion {
                extra[0]
            } else if b.gap == self.events.len() || b.score > a.score {
                b.gap
            } else {
                a.gap
            };
            Finding {
                extra,
                missing: [&a.missing[..], &b.missing].concat(),
                gap,
                score: a.score.max(b.score),
                ..stronger(a, b).clone()
            }
        })
    }

    fn moved(&self, deletion: &Finding, insertion: &Finding) -> Option<Finding> {
        if deletion.pattern != Pattern::Deletion
            || insertion.pattern != Pattern::Insertion
            || deletion.size() != insertion.size()
        {
            return None;
        }
        let mut lost: Vec<Symbol> = deletion.missing.iter().map(|event| event.symbol).collect();
        let mut found: Vec<Symbol> = insertion
            .extra
            .iter()
            .map(|&at| self.alphabet.symbol(&self.events[at]))
            .collect();
        lost.sort_unstable();
        found.sort_unstable();
        // The skeleton tells events of one symbol apart, and has found its own moves.
        let is_counted =
            deletion.evidence == Evidence::Count && insertion.evidence == Evidence::Count;
        let is_move = lost == found
            && !is_counted
            && !touches(deletion.gap, &insertion.extra, 0)
            && deletion.gap.abs_diff(insertion.gap) <= LONGEST_MOVE;
        is_move.then(|| {
            Finding::moved(
                Evidence::Sequence,
                deletion.score.max(insertion.score),
                insertion.extra.clone(),
                deletion.gap,
            )
        })
    }

    fn swap(&self, early: &Finding, late: &Finding) -> Option<Finding> {
        let is_swap = early.pattern == Pattern::Anticipation
            && late.pattern == Pattern::Postponement
            && early.extra[0] < late.extra[0]
            && touches(early.gap, &late.extra, SLACK)
            && touches(late.gap, &early.extra, SLACK);
        is_swap.then(|| {
            Finding::swap(
                stronger(early, late).evidence,
                early.score.max(late.score),
                early.extra.clone(),
                late.extra.clone(),
            )
        })
    }

    fn replacement(&self, deletion: &Finding, insertion: &Finding) -> Option<Finding> {
        if deletion.pattern != Pattern::Deletion || insertion.pattern != Pattern::Insertion {
            return None;
        }
        let is_termination = deletion.gap == self.events.len() && deletion.size() > 3;
        let is_replacement = touches(deletion.gap, &insertion.extra, SLACK)
            && !is_termination
            && deletion.score > 0.25 * insertion.score;
        let (score, evidence) = (
            deletion.score.max(insertion.score),
            stronger(deletion, insertion).evidence,
        );
        is_replacement.then(|| {
            Finding::edit(
                evidence,
                score,
                insertion.extra.clone(),
                deletion.missing.clone(),
                insertion.gap,
            )
        })
    }

    /// Two neighbours that changed places are a swap, and a deletion at the end is an early termination.
    fn simplest(&self, finding: Finding) -> Finding {
        let (evidence, score, gap) = (finding.evidence, finding.score, finding.gap);
        match (finding.pattern, &finding.extra[..]) {
            (Pattern::Deletion, _) if gap == self.events.len() => Finding {
                pattern: Pattern::EarlyTermination,
                ..finding
            },
            (Pattern::Anticipation, &[at]) if gap == at + 2 => {
                Finding::swap(evidence, score, vec![at], vec![at + 1])
            }
            (Pattern::Postponement, &[at]) if gap + 1 == at => {
                Finding::swap(evidence, score, vec![gap], vec![at])
            }
            _ => finding,
        }
    }
}
