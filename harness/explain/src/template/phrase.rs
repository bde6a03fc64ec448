//! Finds the parameters whose values have one word here and several there, such as names.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::mine::{ANY, GRAMMAR, MANY, Pattern, SETTING, STATE, words};

/// The most words of a value.
const LONGEST: usize = 4;
/// The fewest other words of its message.
const FEWEST_FIXED: usize = 2;
/// Among more patterns than this, the search would take longer than reading the log.
const MOST_PATTERNS: usize = 20_000;

/// Whether these words may be one value.
fn is_value(words: &[u32]) -> bool {
    let is_name = |&word: &u32| word != ANY && word & (STATE | GRAMMAR) == 0;
    let is_run_on = words.iter().skip(1).any(|word| word & SETTING != 0);
    words.len() <= LONGEST && words.iter().all(is_name) && !is_run_on
}

/// `pattern` with one parameter for some words, if those may be a value.
pub(super) fn collapsed(pattern: &[u32], value: Range<usize>) -> Option<Pattern> {
    is_value(pattern.get(value.clone())?).then(|| with_parameter(pattern, value))
}

fn with_parameter(pattern: &[u32], value: Range<usize>) -> Pattern {
    [&pattern[..value.start], &[ANY], &pattern[value.end..]].concat()
}

/// A pattern, and where a value may stand in it.
struct Candidate<'a> {
    pattern: &'a Pattern,
    value: Range<usize>,
}

impl Candidate<'_> {
    fn words(&self) -> &[u32] {
        &self.pattern[self.value.clone()]
    }
}

/// For each of the `general` patterns that has such a value, its form with one parameter in that
/// place, and the place. They stem from the `original` ones, one by one.
pub(super) fn find<'a>(
    original: &[Pattern],
    general: &'a [Pattern],
) -> HashMap<&'a Pattern, (Pattern, usize)> {
    // The places at which a pattern has taken in words, one bit each.
    let mut named: HashMap<&Pattern, u64> = HashMap::default();
    for (original, general) in original.iter().zip(general) {
        let places = (0..general.len()).filter(|&at| original[at] != general[at]);
        *named.entry(general).or_default() |= places.map(|at| 1 << at).sum::<u64>();
    }
    let mut found = HashMap::default();
    if named.len() > MOST_PATTERNS {
        return found;
    }
    let is_named = |one: &Candidate| named[one.pattern] >> one.value.start & 1 == 1;
    let mut groups = groups(&named.keys().copied().collect::<Vec<_>>());
    // A pattern joins the group with which it shares most.
    groups.sort_by_cached_key(|group| {
        let Candidate { pattern, value } = &group[0];
        let form = with_parameter(pattern, value.clone());
        (Reverse(words(&form)), form, value.start)
    });
    for mut group in groups {
        group.retain(|one| {
            !found.contains_key(one.pattern) && (one.words() != [ANY] || is_named(one))
        });
        if is_parameter(&group) {
            for Candidate { pattern, value } in group {
                found.insert(
                    pattern,
                    (with_parameter(pattern, value.clone()), value.start),
                );
            }
        }
    }
    found
}

/// For each sequence, the most words with which another starts alike.
fn shared_starts<I: Iterator<Item = u32>>(count: usize, words: impl Fn(usize) -> I) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| words(a).cmp(words(b)));
    let mut shared = vec![0; count];
    for pair in order.windows(2) {
        let both = words(pair[0]).zip(words(pair[1]));
        let length = both.take_while(|(a, b)| a == b).count();
        pair.iter().for_each(|&i| shared[i] = shared[i].max(length));
    }
    shared
}

/// The candidates that have the same words before and after their values.
fn groups<'a>(patterns: &[&'a Pattern]) -> Vec<Vec<Candidate<'a>>> {
    let starts = shared_starts(patterns.len(), |i| patterns[i].iter().copied());
    let ends = shared_starts(patterns.len(), |i| patterns[i].iter().rev().copied());
    let mut groups: HashMap<_, Vec<Candidate>> = HashMap::default();
    for (i, &pattern) in patterns.iter().enumerate() {
        // What no other pattern shares must be within the value.
        let first_end = pattern.len() - ends[i];
        let firsts = first_end.saturating_sub(LONGEST).max(1)..pattern.len().min(starts[i] + 1);
        for start in firsts.filter(|&start| pattern[start - 1] != ANY) {
            let ends = (first_end.max(start + 1)..=pattern.len())
                .take_while(|&end| pattern[start..end] == [ANY] || is_value(&pattern[start..end]));
            for end in ends.filter(|&end| pattern.get(end) != Some(&ANY)) {
                let value = start..end;
                let group = groups.entry((&pattern[..start], &pattern[end..]));
                group.or_default().push(Candidate { pattern, value });
            }
        }
    }
    groups.into_values().filter(|all| all.len() > 1).collect()
}

fn is_parameter(group: &[Candidate]) -> bool {
    let Some(Candidate { pattern, value }) = group.first() else {
        return false;
    };
    let differ = |part: fn(&[u32]) -> u32| {
        let parts = group.iter().map(|one| part(one.words()));
        parts.collect::<HashSet<_>>().len() > 1
    };
    let fixed = words(&with_parameter(pattern, value.clone()));
    let takes_names = group.iter().any(|one| one.words() == [ANY]);
    // With no word after it, a value is hard to tell from a message that goes on.
    let is_proven = if value.end < pattern.len() {
        takes_names || group.len() >= MANY && fixed > FEWEST_FIXED
    } else {
        takes_names && group.len() > 2
    };
    is_proven
        && fixed >= FEWEST_FIXED
        && differ(|words| words.len() as u32)
        && differ(|words| words[0])
        && differ(|words| words[words.len() - 1])
}
