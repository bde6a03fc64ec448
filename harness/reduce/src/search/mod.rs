//! Delta debugging. It sees a tree and an oracle, and nothing of languages or tests.

mod halt;
mod hdd;

use std::time::Instant;

use reprise_syntax::{Program, StatementId, Statements, Tree};

pub(crate) use halt::{Deadline, Halt, despite_interrupt, unless_interrupted};
pub(crate) use hdd::levels;

/// Decides which variants are acceptable.
pub(crate) trait Oracle {
    /// The number of the first candidate that can be removed from the acceptable variant `base`.
    /// It may look at several at once, but answers as if it had taken them in order.
    fn first_accepted(
        &mut self,
        base: &Statements,
        candidates: &[&[StatementId]],
    ) -> Result<Option<usize>, Halt>;
}

/// The oracle that asks a function about each variant of a [`Flat`] list in turn.
pub(crate) struct OneByOne<F>(pub F);

impl<F: FnMut(&Statements) -> Result<bool, Halt>> Oracle for OneByOne<F> {
    fn first_accepted(
        &mut self,
        base: &Statements,
        candidates: &[&[StatementId]],
    ) -> Result<Option<usize>, Halt> {
        for (number, more) in candidates.iter().enumerate() {
            if self.0(&Flat.removing(base, more))? {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }
}

/// Things of which none holds another, such as rows or tests.
pub(crate) struct Flat;

impl Tree for Flat {
    fn depth(&self, _: StatementId) -> usize {
        0
    }

    fn removing(&self, removed: &Statements, more: &[StatementId]) -> Statements {
        removed.iter().chain(more.iter().copied()).collect()
    }
}

/// What an accepted candidate added to the removals, and when.
pub(crate) type Step = (Vec<StatementId>, Instant);

/// A search under way. Whenever it halts, `removed` is acceptable.
pub(crate) struct Search<'a, O, T = Program> {
    pub tree: &'a T,
    pub oracle: &'a mut O,
    pub removed: Statements,

    pub steps: Vec<Step>,
}

impl<'a, O: Oracle, T: Tree> Search<'a, O, T> {
    pub fn new(tree: &'a T, oracle: &'a mut O) -> Self {
        Self {
            tree,
            oracle,
            removed: Statements::default(),
            steps: Vec::new(),
        }
    }

    /// Tries to remove each run of `size` statements in turn, and says whether any went.
    pub fn sweep(&mut self, statements: &[StatementId], size: usize) -> Result<bool, Halt> {
        let left = self.left(statements);
        let mut chunks: Vec<_> = left.chunks(size).collect();
        let mut changed = false;
        while let Some(accepted) = self.oracle.first_accepted(&self.removed, &chunks)? {
            self.accept(chunks[accepted]);
            chunks.drain(..=accepted);
            chunks.retain(|chunk| chunk.iter().any(|&id| !self.removed.contains(id)));
            changed = true;
        }
        Ok(changed)
    }

    /// Tries to remove all of these at once, and says whether any went.
    pub fn attempt(&mut self, statements: &[StatementId]) -> Result<bool, Halt> {
        self.sweep(statements, statements.len().max(1))
    }

    /// Removes statements that the oracle has accepted.
    fn accept(&mut self, statements: &[StatementId]) {
        let variant = self.tree.removing(&self.removed, statements);
        self.steps.push((
            variant.without(&self.removed).iter().collect(),
            Instant::now(),
        ));
        self.removed = variant;
    }

    /// Those of `statements` that are still there.
    fn left(&self, statements: &[StatementId]) -> Vec<StatementId> {
        statements
            .iter()
            .copied()
            .filter(|&id| !self.removed.contains(id))
            .collect()
    }
}
