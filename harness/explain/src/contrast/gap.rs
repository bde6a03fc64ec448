//! Finds where in the failing run the missing events belong.

use foldhash::HashMap;

use super::census::Census;
use super::skeleton::{Found, Sample, Skeleton};
use crate::finding::{Evidence, Expected, Finding};
use crate::log::Event;

const MOST_BLOCKS: usize = 200;
/// So many events on each side of a missing one are its surroundings.
const SURROUNDINGS: usize = 300;

/// An event that every passing run has and the failing run lacks.
pub(super) struct Lost {
    pub expected: Expected,
    /// Its place in each sample.
    pub places: Vec<usize>,
    pub score: f64,
    pub is_mobile: bool,
}

/// A deletion for each stretch of lost events. One at the end of the run is an early termination.
pub(super) fn deletions(
    mut lost: Vec<Lost>,
    found: &[Found],
    nearest: &Sample,
    events: &[Event],
    skeleton: &Skeleton,
    census: &Census,
) -> Vec<Finding> {
    let sample = skeleton
        .samples
        .iter()
        .position(|sample| std::ptr::eq(sample, nearest))
        .unwrap_or(0);
    lost.sort_by_key(|lost| lost.places[sample]);
    let mut present: Vec<_> = found
        .iter()
        .map(|found| nearest.places[found.step])
        .collect();
    present.sort_unstable();
    let stretch = |lost: &Lost| present.partition_point(|&place| place < lost.places[sample]);
    let deletion = |block: &[Lost]| {
        let firmest = block
            .iter()
            .rev()
            .max_by(|a, b| a.score.total_cmp(&b.score))
            .expect("a block is not empty");
        let first = block
            .iter()
            .find(|lost| lost.score > 0.8 * firmest.score)
            .unwrap_or(firmest);
        let gap = place(first, found, events, skeleton, census);
        Finding::deletion(
            Evidence::Count,
            firmest.score,
            block.iter().map(|lost| lost.expected).collect(),
            gap,
        )
    };
    lost.chunk_by(|a, b| stretch(a) == stretch(b))
        .take(MOST_BLOCKS)
        .map(deletion)
        .collect()
}

/// The place with most of what usually precedes the event before it, and most of what follows after.
fn place(
    lost: &Lost,
    found: &[Found],
    events: &[Event],
    skeleton: &Skeleton,
    census: &Census,
) -> usize {
    let (samples, alphabet) = (&skeleton.samples, skeleton.alphabet);
    let places = &lost.places;
    let writer = |event: &Event| (event.thread, alphabet.component(event));
    let own = writer(&samples[0].events[places[0]]);
    // A step of another thread may have been on one side in every passing run by chance.
    let is_bound = |found: &Found| {
        !lost.is_mobile
            || !skeleton.is_mobile(found.step)
            || writer(&samples[0].events[samples[0].places[found.step]]) == own
    };
    let precedes = |found: &Found| {
        samples
            .iter()
            .zip(places)
            .filter(|(sample, at)| sample.places[found.step] < **at)
            .count()
    };
    let leads: Vec<_> = found.iter().map(|found| (found, precedes(found))).collect();
    let before = leads
        .iter()
        .rev()
        .find(|(found, lead)| *lead == samples.len() && is_bound(found))
        .map(|(found, _)| *found);
    let from = before.map_or(0, |found| found.at + 1);
    let after = leads
        .iter()
        .find(|(found, lead)| *lead == 0 && found.at >= from && is_bound(found))
        .map(|(found, _)| *found);
    let to = after.map_or(events.len(), |found| found.at);

    let (mut sides, mut room) = (HashMap::<_, [f64; 2]>::default(), [0, 0]);
    for (sample, &at) in samples.iter().zip(places) {
        let start = before.map_or(0, |found| sample.places[found.step] + 1);
        let end = after
            .map_or(sample.events.len(), |found| sample.places[found.step])
            .max(at + 1);
        let around = [
            start.max(at.saturating_sub(SURROUNDINGS))..at,
            at + 1..end.min(at + SURROUNDINGS),
        ];
        for (side, range) in around.into_iter().enumerate() {
            room[side] += range.len();
            sample.events[range]
                .iter()
                .for_each(|event| sides.entry(alphabet.symbol(event)).or_default()[side] += 1.0);
        }
    }
    let steps: HashMap<_, _> = leads
        .iter()
        .map(|(found, lead)| (found.at, *lead as f64 / samples.len() as f64))
        .collect();
    let share_before = |at: usize| {
        steps.get(&at).copied().or_else(|| {
            sides
                .get(&alphabet.symbol(&events[at]))
                .map(|[before, after]| before / (before + after))
        })
    };

    // A run may simply have stopped: nothing that it has must come later.
    if after.is_none()
        && !(from..to).any(|at| share_before(at) == Some(0.0) && !steps.contains_key(&at))
    {
        return to;
    }
    let is_new = |at: usize| {
        events
            .get(at)
            .is_some_and(|event| !census.knows(alphabet.symbol(event)))
    };
    let usual = room[0] as f64 / (room[0] + room[1]).max(1) as f64;
    // A new event may have taken its place.
    let pull = if lost.is_mobile { 3.0 } else { 0.75 };
    let (mut best, mut sum) = ((f64::MIN, from), 0.0);
    for at in from..=to {
        let tie_break = -((at - from) as f64 / (to - from).max(1) as f64 - usual).abs();
        let merit = sum + 1e-3 * tie_break + if is_new(at) { pull } else { 0.0 };
        if merit > best.0 {
            best = (merit, at);
        }
        if at < to {
            let lean = share_before(at).map_or(0.0, |share| share - 0.5);
            sum += if steps.contains_key(&at) || lean.abs() > 0.35 {
                lean
            } else {
                0.0
            };
        }
    }
    best.1
}
