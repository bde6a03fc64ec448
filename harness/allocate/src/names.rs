//! Names and their numbers.

use string_interner::DefaultStringInterner;
use string_interner::symbol::{Symbol, SymbolU32};

/// Distinct names, numbered from 0 in the order that they were met.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names(DefaultStringInterner);

impl Names {
    pub fn add(&mut self, name: &str) -> usize {
        self.0.get_or_intern(name).to_usize()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.get(name).map(Symbol::to_usize)
    }

    pub fn get(&self, number: usize) -> &str {
        let name = SymbolU32::try_from_usize(number).and_then(|symbol| self.0.resolve(symbol));
        name.expect("numbers come from `add`")
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, name)| name)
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
