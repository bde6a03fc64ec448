//! Names and their numbers.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Distinct names, numbered from 0 in the order that they were met. They lie side by side, since
/// reading a large table is mostly looking them up.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names {
    text: String,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl Names {
    pub fn add(&mut self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| {
            let (number, mut numbers) = (self.len(), std::mem::take(&mut self.numbers));
            self.text.push_str(name);
            self.ends.push(self.text.len());
            let hash = |&number: &u32| self.hasher.hash_one(self.get(number as usize));
            numbers.insert_unique(self.hasher.hash_one(name), number as u32, hash);
            self.numbers = numbers;
            number
        })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let number = self.numbers.find(self.hasher.hash_one(name), |&number| {
            self.get(number as usize) == name
        });
        number.map(|&number| number as usize)
    }

    pub fn get(&self, number: usize) -> &str {
        &self.text[number
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous])..self.ends[number]]
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|number| self.get(number))
    }

    /// Numbers the names alphabetically, so that the order of a table's rows has no effect.
    /// Returns the new number for each old one.
    pub fn sort(&mut self) -> Vec<usize> {
        let old = std::mem::take(self);
        let mut sorted: Vec<_> = old.iter().zip(0..).collect();
        sorted.sort_unstable();
        let mut new = vec![0; old.len()];
        sorted
            .into_iter()
            .for_each(|(name, number)| new[number] = self.add(name));
        new
    }
}
