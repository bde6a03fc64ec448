//! The order of the tests that run a change: the nearest first, and among those the ones that
//! differ most from what has run, for their time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::reach::Nearness;
use crate::Suite;
use crate::suite::TestId;

/// A choice looks again at no more than this many tests, so that time grows with their number.
const MOST_LOOKS: usize = 64;
/// A partition that has not run yet counts as much as this many statements of the changed file.
const PARTITION_WORTH: f64 = 3.0;

/// What it is worth to be the first test that runs a statement.
fn worth(nearness: Nearness) -> f64 {
    match nearness {
        Nearness::Changed | Nearness::SameFunction => 10.0,
        Nearness::Suspected | Nearness::SameFile => 1.0,
        Nearness::Elsewhere => 0.1,
    }
}

/// `suite` has the spectra of statements, and `nearness` a value for each.
pub(super) fn affected(suite: &Suite, nearness: &[Nearness]) -> Vec<TestId> {
    let (mut runs, mut partition_runs) =
        (vec![1.0; nearness.len()], vec![1.0; suite.members.len()]);
    let priority = |test, runs: &[f64], partition_runs: &[f64]| {
        let entities = suite.spectra.of(test).iter().map(|it| it.entity as usize);
        let gain: f64 = entities
            .map(|it| worth(nearness[it]) / (runs[it] * runs[it]))
            .sum();
        let gain = gain + PARTITION_WORTH / partition_runs[suite.partition(test)];
        (gain / suite.cost(test)).to_bits()
    };
    let mut heap = BinaryHeap::new();
    for test in suite.ids() {
        let nearest = suite
            .spectra
            .of(test)
            .iter()
            .map(|it| nearness[it.entity as usize])
            .min();
        if let Some(nearest) = nearest.filter(|it| *it <= Nearness::Suspected) {
            heap.push((
                Reverse(nearest),
                priority(test, &runs, &partition_runs),
                Reverse(test),
            ));
        }
    }
    let (mut order, mut looks) = (Vec::new(), 0);
    while let Some((nearest, _, Reverse(test))) = heap.pop() {
        // Priorities only fall, so one that leads when it is fresh leads them all.
        let fresh = (
            nearest,
            priority(test, &runs, &partition_runs),
            Reverse(test),
        );
        looks += 1;
        if looks < MOST_LOOKS && heap.peek().is_some_and(|next| *next > fresh) {
            heap.push(fresh);
            continue;
        }
        suite
            .spectra
            .of(test)
            .iter()
            .for_each(|it| runs[it.entity as usize] += 1.0);
        partition_runs[suite.partition(test)] += 1.0;
        order.push(test);
        looks = 0;
    }
    order
}
