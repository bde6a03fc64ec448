//! Statements by number, and sets of them.

use std::hash::{Hash, Hasher};

use fixedbitset::FixedBitSet;

/// A statement's place in its program, in the order of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatementId(usize);

impl StatementId {
    /// The statement with this number, counted from 0.
    pub fn new(index: usize) -> Self {
        Self(index)
    }

    /// Its number.
    pub fn index(self) -> usize {
        self.0
    }
}

/// What delta debugging needs to know of the thing that it reduces.
pub trait Tree {
    /// How many statements this one is nested in.
    fn depth(&self, id: StatementId) -> usize;

    /// The variant that removes `more` as well, with all that cannot stay without them.
    fn removing(&self, removed: &Statements, more: &[StatementId]) -> Statements;
}

/// A set of statements: those that a variant removes, or those that a test reaches.
#[derive(Debug, Clone, Default)]
pub struct Statements(FixedBitSet);

impl Statements {
    /// Whether `id` is a member.
    pub fn contains(&self, id: StatementId) -> bool {
        self.0.contains(id.0)
    }

    /// Adds a member.
    pub fn insert(&mut self, id: StatementId) {
        self.0.grow_and_insert(id.0);
    }

    /// Adds the members of `other`.
    pub fn add_all(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    /// Whether a statement is in both sets.
    pub fn meets(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    /// The members that `other` lacks.
    pub fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.0.difference_with(&other.0);
        rest
    }

    /// The statements that are in exactly one of the sets.
    pub fn differences(&self, other: &Self) -> Self {
        let mut differences = self.clone();
        differences.0.symmetric_difference_with(&other.0);
        differences
    }

    /// The members, in the order of the text.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = StatementId> {
        self.0.ones().map(StatementId)
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    /// Whether it has no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }
}

// The bit set's own comparison would also look at its capacity.
impl PartialEq for Statements {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Statements {}

impl Hash for Statements {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().for_each(|id| id.hash(state));
    }
}

impl Extend<StatementId> for Statements {
    fn extend<I: IntoIterator<Item = StatementId>>(&mut self, ids: I) {
        ids.into_iter().for_each(|id| self.insert(id));
    }
}

impl FromIterator<StatementId> for Statements {
    fn from_iter<I: IntoIterator<Item = StatementId>>(ids: I) -> Self {
        let mut set = Self::default();
        set.extend(ids);
        set
    }
}
