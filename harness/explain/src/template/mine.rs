//! Finds the words that are parameters: those in whose place other messages have many others.

use foldhash::{HashMap, HashMapExt, HashSet};

/// The words of a message as numbers, with `ANY` for each stretch of parameters.
pub(super) type Pattern = Vec<u32>;
pub(super) const ANY: u32 = 0;
/// Set in the number of a word that follows `=`.
pub(super) const SETTING: u32 = 1 << 31;

/// So many different words in one place make it a parameter. Fewer are often a verb and its
/// opposite, which are different events.
const MANY: usize = 4;
/// The first word mostly names the event, so it needs more.
const MANY_FIRST: usize = 8;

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
        let no_settings = |pattern: &Pattern| {
            Some(
                pattern
                    .iter()
                    .map(|&word| if word & SETTING == 0 { word } else { ANY })
                    .collect(),
            )
        };
        merge(&mut patterns, &members, no_settings, |group| {
            group.len() >= MANY
        });
        let mut changed = members.len() > 1;
        while std::mem::take(&mut changed) {
            for at in (0..length).rev() {
                let key = |pattern: &Pattern| Some(blank(pattern, at)).filter(|key| words(key) > 0);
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
    let mut frequency: HashMap<(usize, u32), usize> = HashMap::new();
    let distinct: HashSet<_> = members.iter().map(|&i| &patterns[i]).collect();
    for place in distinct
        .into_iter()
        .flat_map(|pattern| pattern.iter().copied().enumerate())
    {
        *frequency.entry(place).or_default() += usize::from(place.1 != ANY);
    }
    let key = |pattern: &Pattern| {
        let places = || pattern.iter().copied().enumerate();
        let most = places().map(|place| frequency[&place]).max()?;
        let key: Pattern = places()
            .map(|place| {
                if frequency[&place] * MANY >= most {
                    place.1
                } else {
                    ANY
                }
            })
            .collect();
        (key[0] != ANY && words(&key) >= 2 && words(&key) * 2 >= words(pattern)).then_some(key)
    };
    merge(patterns, members, key, |group| group.len() >= 3 * MANY);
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

/// Where patterns have the same key and their group is accepted, blanks what differs in it.
fn merge(
    patterns: &mut [Pattern],
    members: &[usize],
    key: impl Fn(&Pattern) -> Option<Pattern>,
    accepts: impl Fn(&[&Pattern]) -> bool,
) -> bool {
    let mut groups: HashMap<Pattern, Vec<usize>> = HashMap::new();
    for &i in members {
        if let Some(key) = key(&patterns[i]) {
            groups.entry(key).or_default().push(i);
        }
    }
    let mut changed = false;
    for group in groups.into_values().filter(|group| group.len() > 1) {
        let mut distinct: Vec<_> = group.iter().map(|&i| &patterns[i]).collect();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.len() > 1 && accepts(&distinct) {
            let shared = |(at, &word): (usize, &u32)| {
                if distinct.iter().all(|other| other[at] == word) {
                    word
                } else {
                    ANY
                }
            };
            let general: Pattern = distinct[0].iter().enumerate().map(shared).collect();
            group.iter().for_each(|&i| patterns[i].clone_from(&general));
            changed = true;
        }
    }
    changed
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
