//! Finds the words that are parameters: those in whose place other messages have many others.

use foldhash::{HashMap, HashMapExt, HashSet};

/// The words of a message as numbers, with `ANY` for each stretch of parameters.
pub(super) type Pattern = Vec<u32>;
pub(super) const ANY: u32 = 0;
/// Set in the number of a word that follows `=`.
pub(super) const SETTING: u32 = 1 << 31;
/// Set in the number of a word that looks like a state, and of one such as "not" or "from".
pub(super) const STATE: u32 = 1 << 30;
pub(super) const GRAMMAR: u32 = 1 << 29;

/// So many different words in one place make it a parameter. Fewer are often a verb and its
/// opposite, which are different events.
pub(super) const MANY: usize = 4;
/// The first word mostly names the event, so it needs more.
const MANY_FIRST: usize = 8;
/// So many messages are needed where several words vary at once.
const MANY_AT_ONCE: usize = 12;

pub(super) fn words(pattern: &[u32]) -> usize {
    pattern.iter().filter(|&&word| word != ANY).count()
}

pub(super) fn blank(pattern: &[u32], at: usize) -> Pattern {
    let mut blanked = pattern.to_vec();
    blanked[at] = ANY;
    blanked
}

/// The general form of each of these distinct patterns.
pub(super) fn generalise(mut patterns: Vec<Pattern>) -> Vec<Pattern> {
    let mut by_length: HashMap<usize, Vec<usize>> = HashMap::new();
    for (i, pattern) in patterns.iter().enumerate() {
        by_length.entry(pattern.len()).or_default().push(i);
    }
    for (length, members) in by_length {
        if length == 0 || members.len() == 1 {
            continue;
        }
        let no_settings = |key: &mut [u32]| {
            key.iter_mut()
                .filter(|word| **word & SETTING != 0)
                .for_each(|word| *word = ANY);
            true
        };
        merge(&mut patterns, &members, no_settings, |group| {
            group.len() >= MANY
        });
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for at in (0..length).rev() {
                let key = |key: &mut [u32]| {
                    key[at] = ANY;
                    key.iter().any(|&word| word != ANY)
                };
                changed |= merge(&mut patterns, &members, key, |group| {
                    is_parameter(group, at)
                });
            }
        }
        merge_by_frequency(&mut patterns, &members);
    }
    patterns
}

/// Where several words vary at once, no two messages differ in only one. Their fixed words still
/// stand out, by being far more frequent.
fn merge_by_frequency(patterns: &mut [Pattern], members: &[usize]) {
    let distinct: HashSet<_> = members.iter().map(|&i| &patterns[i]).collect();
    if distinct.len() < MANY_AT_ONCE {
        return;
    }
    let mut frequency: HashMap<(usize, u32), usize> = HashMap::new();
    for place in distinct
        .into_iter()
        .flat_map(|pattern| pattern.iter().copied().enumerate())
    {
        *frequency.entry(place).or_default() += usize::from(place.1 != ANY);
    }
    let key = |key: &mut [u32]| {
        let before = words(key);
        let most = key
            .iter()
            .copied()
            .enumerate()
            .map(|place| frequency[&place])
            .max();
        for (at, word) in key.iter_mut().enumerate() {
            if Some(frequency[&(at, *word)] * MANY) < most {
                *word = ANY;
            }
        }
        key[0] != ANY && words(key) >= 2 && words(key) * 2 >= before
    };
    merge(patterns, members, key, |group| group.len() >= MANY_AT_ONCE);
}

fn is_parameter(group: &[&Pattern], at: usize) -> bool {
    let others = words(&blank(group[0], at));
    let has_value = group.iter().any(|pattern| pattern[at] == ANY);
    if at == 0 || others < 2 {
        group.len()
            >= if others < 2 {
                MANY_FIRST
            } else {
                MANY_FIRST - 2
            }
    } else {
        has_value || group.len() >= MANY
    }
}

/// Where patterns have the same key and their group is accepted, blanks what differs in it but
/// states.
/// `to_key` turns a copy of a pattern into its key, and tells whether it has one.
fn merge(
    patterns: &mut [Pattern],
    members: &[usize],
    to_key: impl Fn(&mut [u32]) -> bool,
    accepts: impl Fn(&[&Pattern]) -> bool,
) -> bool {
    let length = patterns[members[0]].len();
    let mut keys = Vec::with_capacity(members.len() * length);
    members.iter().for_each(|&i| keys.extend(&patterns[i]));
    // Most keys are alone, and get no group.
    let mut firsts = HashMap::with_capacity(members.len());
    let mut groups: HashMap<usize, Vec<usize>> = HashMap::new();
    for (key, &i) in keys.chunks_mut(length).zip(members) {
        if to_key(key) {
            let first = *firsts.entry(&*key).or_insert(i);
            if first != i {
                groups.entry(first).or_insert_with(|| vec![first]).push(i);
            }
        }
    }
    let mut changed = false;
    for group in groups.into_values() {
        let mut distinct: Vec<_> = group.iter().map(|&i| &patterns[i]).collect();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.len() == 1 || !accepts(&distinct) {
            continue;
        }
        let varies = |&at: &usize| distinct.iter().any(|other| other[at] != distinct[0][at]);
        let parameters: Vec<_> = (0..length)
            .filter(varies)
            .filter(|&at| !holds_states(&distinct, at))
            .collect();
        changed |= !parameters.is_empty();
        for &i in &group {
            parameters.iter().for_each(|&at| patterns[i][at] = ANY);
        }
    }
    changed
}

/// Whether most words in a place name states. Each is then an event of its own, however many.
fn holds_states(group: &[&Pattern], at: usize) -> bool {
    let words: HashSet<_> = group.iter().map(|pattern| pattern[at]).collect();
    words.iter().filter(|&word| word & STATE != 0).count() * 2 > words.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_words_make_a_parameter_and_two_do_not() {
        let general = |patterns: Vec<Pattern>| {
            generalise(patterns)
                .into_iter()
                .collect::<HashSet<_>>()
                .len()
        };
        assert_eq!(general((10..12).map(|word| vec![1, 2, word]).collect()), 2);
        assert_eq!(general((10..14).map(|word| vec![1, 2, word]).collect()), 1);
        assert_eq!(
            general((10..30).map(|word| vec![1, word, 2, word + 100]).collect()),
            1
        );
    }
}
