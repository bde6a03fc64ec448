//! How often each key occurs.

use std::hash::Hash;

use foldhash::HashMap;

pub(crate) fn counts<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> HashMap<K, usize> {
    let mut counts = HashMap::default();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}
