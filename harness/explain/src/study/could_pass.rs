//! Tells whether an injection has left a run that is just like the passing ones.

use foldhash::{HashMap, HashSet};

use super::inject::Entry;
use crate::counts::counts;

/// Whether some log of `passing` has each two events that are neighbours in `changed`, in the whole
/// log or in a thread, and no event is rarer or more frequent than in all of them.
pub(super) fn could_pass(changed: &[Entry], passing: &[Vec<Entry>]) -> bool {
    let known: HashSet<_> = passing.iter().flat_map(|log| neighbours(log)).collect();
    let (own, others) = (
        names(changed),
        Vec::from_iter(passing.iter().map(|log| names(log))),
    );
    let is_usual = |name: &&str| {
        let count = |counts: &HashMap<&str, usize>| counts.get(name).copied().unwrap_or(0);
        others.iter().any(|other| count(other) <= count(&own))
            && others.iter().any(|other| count(other) >= count(&own))
    };
    neighbours(changed).is_subset(&known) && others.iter().flat_map(HashMap::keys).all(is_usual)
}

fn names(log: &[Entry]) -> HashMap<&str, usize> {
    counts(log.iter().map(|entry| entry.name.as_str()))
}

/// Each pair says whether it is of a thread. An empty name starts and ends a sequence.
fn neighbours(log: &[Entry]) -> HashSet<(bool, &str, &str)> {
    let (mut pairs, mut lasts) = (HashSet::default(), HashMap::default());
    for Entry { name, thread, .. } in log {
        for lane in [None, Some(thread)] {
            let last = lasts.insert(lane, name.as_str()).unwrap_or("");
            pairs.insert((lane.is_some(), last, name.as_str()));
        }
    }
    pairs.extend(
        lasts
            .into_iter()
            .map(|(lane, last)| (lane.is_some(), last, "")),
    );
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_could_pass_if_its_neighbours_and_counts_are_usual() {
        let entry = |name: char| Entry {
            name: name.into(),
            ..Entry::default()
        };
        let log = |names: &str| names.chars().map(entry).collect::<Vec<_>>();
        let passing = [log("sabe"), log("sabababe")];
        let verdicts = ["sababe", "sababababe", "saabbe", "sab"]
            .map(|names| could_pass(&log(names), &passing));
        assert_eq!(verdicts, [true, false, false, false]);
    }
}
