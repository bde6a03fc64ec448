//! Finds the templates that are too general for a model. "Accepted request 7" and "Stored request 7"
//! look like one message with a parameter, but they come in equal numbers, as names do not.

use foldhash::{HashMap, HashSet};

use crate::counts::counts;
use crate::log::{Run, Shape};
use crate::template::Templates;

/// The templates most of whose wordings keep pace with another wording, run by run.
pub(super) fn templates_of_steps(
    runs: &[Run],
    shapes: &[Shape],
    templates: &Templates,
) -> HashSet<u32> {
    // A shape's count, and a checksum of its counts in each run.
    let mut tallies = vec![(0usize, 0u64); shapes.len()];
    let mut weight = 1u64;
    for run in runs {
        weight = weight.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        for event in &run.events {
            let tally = &mut tallies[event.shape as usize];
            *tally = (tally.0 + 1, tally.1.wrapping_add(weight));
        }
    }
    let mut wordings: HashMap<_, (usize, u64)> = HashMap::default();
    for (i, (count, checksum)) in tallies
        .into_iter()
        .enumerate()
        .filter(|(_, tally)| tally.0 > 0)
    {
        let tally = wordings
            .entry((
                templates.of_shape[i],
                templates.wording[i],
                &shapes[i].component,
            ))
            .or_default();
        *tally = (tally.0 + count, tally.1.wrapping_add(checksum));
    }
    let peers = counts(wordings.values());
    // In one or two runs, small counts are often equal by chance.
    let fewest = if runs.len() < 3 { 50 } else { 2 * runs.len() };
    let mut votes: HashMap<u32, [usize; 2]> = HashMap::default();
    for (wording, tally) in &wordings {
        votes.entry(wording.0).or_default()[usize::from(tally.0 > fewest && peers[tally] > 1)] += 1;
    }
    let steps = votes
        .into_iter()
        .filter(|(_, [against, pro])| *pro >= 2 && *pro > 3 * against && *pro <= 1000);
    steps.map(|(template, _)| template).collect()
}
