//! Source files and the tree of their statements.

use std::collections::HashSet;
use std::ops::{Index, Range};

use crate::{Concern, Kind, Language, StatementId, Statements, Tree};

/// One or more source files, with their statements numbered in the order of the text.
#[derive(Debug, Default)]
pub struct Program {
    pub(crate) files: Vec<SourceFile>,
    pub(crate) statements: Vec<Statement>,
    pub(crate) bodies: Vec<Body>,
}

/// A file of a [`Program`].
#[derive(Debug)]
#[non_exhaustive]
pub struct SourceFile {
    /// Its path from the project's folder, with `/` between the parts.
    pub path: String,
    /// Its language.
    pub language: Language,
    /// Its content, in whatever encoding it came.
    pub text: Vec<u8>,
    /// The first line that the parser could not follow.
    /// Statements with such a place in them are left out of the tree.
    pub(crate) unparsed_line: Option<usize>,
    /// The offsets just inside the braces of methods and loops.
    pub(crate) entries: Vec<usize>,
    /// The names of the Java methods that are mentioned outside the bodies of methods.
    pub(crate) calls: HashSet<String>,
}

impl SourceFile {
    /// What the user should know, if some of its statements were left out.
    pub fn warning(&self) -> Option<String> {
        let (path, line) = (&self.path, self.unparsed_line?);
        let cause = if self.language.habits().is_preprocessed {
            ", perhaps for a macro"
        } else {
            ""
        };
        Some(format!(
            "{path}:{line}: Reprise's parser cannot follow this{cause}; such statements are left as they are"
        ))
    }
}

/// A statement in the body of a function.
#[derive(Debug)]
#[non_exhaustive]
pub struct Statement {
    /// The number of its file.
    pub file: usize,
    /// The number of the outermost function around it. Whether one such body compiles does not
    /// depend on what is removed from another.
    pub body: usize,
    /// The statement that it is nested in.
    pub parent: Option<StatementId>,
    /// How many statements it is nested in.
    pub depth: usize,
    /// The levels of statements inside it; 0 for a leaf.
    pub height: usize,
    /// What sort it is.
    pub kind: Kind,
    /// The duty across features that it serves, if any.
    pub concern: Option<Concern>,
    /// Its first and last line.
    pub lines: [usize; 2],
    /// The local names that it introduces.
    pub defines: Vec<String>,
    /// The other names in it, without those of the statements nested in it.
    pub uses: Vec<String>,
    /// Whether it matters without being run, as Python's `yield` makes a generator.
    pub acts_unreached: bool,
    /// Whether it stands in a `catch` or an `except`.
    pub in_handler: bool,
    pub(crate) bytes: Range<usize>,
    pub(crate) slot: Slot,
    /// One past the number of the last statement nested in it.
    pub(crate) end: usize,
}

/// Where a statement stands, which decides what must be left in its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    /// In the block that starts at `block`, with `siblings` statements in all.
    Block { block: usize, siblings: usize },
    /// Alone as the body of a branch or loop.
    Branch,
    /// Alone after an `else`, which can go with it; what stays ends at `from`.
    Else { from: usize },
}

#[derive(Debug)]
pub(crate) struct Body {
    pub file: usize,
    pub bytes: Range<usize>,
    pub statements: Range<usize>,
    pub is_method: bool,
    /// The names of the Java methods that it mentions, if it is a method's.
    pub calls: Vec<String>,
    /// Its declaration, if only code that names it needs that to compile.
    pub optional: Option<Declaration>,
}

/// A Java method that implements and overrides nothing of a declared supertype.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub name: String,
    pub start: usize,
}

impl Program {
    /// The files, in the order in which they were added.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Every statement, in the order of the text.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = StatementId> + ExactSizeIterator + use<> {
        ids(0..self.statements.len())
    }

    /// A statement and all that is nested in it.
    pub fn subtree(&self, id: StatementId) -> impl Iterator<Item = StatementId> + use<> {
        ids(id.index()..self[id].end)
    }

    /// The statements of the body with this number.
    pub fn body(&self, body: usize) -> impl Iterator<Item = StatementId> + use<> {
        ids(self.bodies[body].statements.clone())
    }

    /// The variant that removes the statements `more` as well, with all that is nested in them.
    pub fn removing(&self, removed: &Statements, more: &[StatementId]) -> Statements {
        let mut variant = removed.clone();
        variant.extend(more.iter().flat_map(|&id| self.subtree(id)));
        variant
    }

    /// The removed statements that are not nested in another removed one.
    pub(crate) fn outermost(&self, removed: &Statements) -> impl Iterator<Item = StatementId> {
        let is_outermost = |id: &StatementId| {
            !self[*id]
                .parent
                .is_some_and(|parent| removed.contains(parent))
        };
        removed.iter().filter(is_outermost)
    }

    /// A statement's text. Bytes that are not UTF-8 become U+FFFD.
    pub fn text(&self, id: StatementId) -> String {
        let statement = &self[id];
        String::from_utf8_lossy(&self.files[statement.file].text[statement.bytes.clone()])
            .into_owned()
    }
}

impl Tree for Program {
    fn depth(&self, id: StatementId) -> usize {
        self[id].depth
    }

    fn removing(&self, removed: &Statements, more: &[StatementId]) -> Statements {
        Self::removing(self, removed, more)
    }
}

impl Index<StatementId> for Program {
    type Output = Statement;

    fn index(&self, id: StatementId) -> &Statement {
        &self.statements[id.index()]
    }
}

fn ids(range: Range<usize>) -> impl DoubleEndedIterator<Item = StatementId> + ExactSizeIterator {
    range.map(StatementId::new)
}
