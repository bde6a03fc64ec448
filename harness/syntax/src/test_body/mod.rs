//! One test in a source file: its statements, its variables, and the text of its variants.
//!
//! In a variant of a test, a statement may be removed while some of those nested in it stay. They
//! then take its place.

mod category;
mod classes;
mod comments;
mod find;
mod render;
mod tables;
mod variables;
mod watch;

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

pub use category::Category;
pub use classes::bases_of;
pub use find::{TestName, title_pattern};
pub use render::{Place, Rendered};
pub use tables::Table;
pub use variables::{Variable, Variables};

use crate::parse::{Parsed, first_error, lines_of};
use crate::{Error, Kind, Program, SourceFile, StatementId, Statements, Tree};

/// A file, with the statements of one of its tests.
#[derive(Debug)]
pub struct TestBody {
    program: Program,
    name: TestName,
    has_namesake: bool,
    lines: [usize; 2],
    /// The offsets at which the test starts and ends.
    start: usize,
    end: usize,
    variables: Vec<Variables>,
    /// The name of each variable, and whether a statement of the test binds it.
    names: Vec<(String, bool)>,
    comments: Vec<Range<usize>>,
    /// String literals of several lines, whose indentation is part of their value.
    long_strings: Vec<Range<usize>>,
}

impl TestBody {
    /// Finds the test that `name` stands for, such as `test_total` or `CartTest#total`.
    pub fn find(path: &str, text: Vec<u8>, name: &str) -> Result<Self, Error> {
        let parsed = Parsed::new(path, &text)?;
        let (name, node) = find::find(&parsed, name)?;
        Ok(Self {
            has_namesake: find::has_namesake(&parsed, node),
            ..Self::at(node, name, &parsed, text)?
        })
    }

    /// This test in the text of one of its variants, and the tables that it has there.
    pub fn tables_in(&self, text: Vec<u8>) -> Option<(Self, Vec<Table>)> {
        let parsed = Parsed::new(&self.file().path, &text).ok()?;
        let mut all = find::all(&parsed).into_iter();
        let (_, node) = all.find(|(_, node)| node.start_byte() == self.start)?;
        let test = Self::at(node, self.name.clone(), &parsed, text).ok()?;
        let tables = tables::find(&test, node, &parsed);
        Some((test, tables))
    }

    fn at(node: Node, name: TestName, parsed: &Parsed, text: Vec<u8>) -> Result<Self, Error> {
        let mut program = Program::default();
        program.add_below(node, parsed, text)?;
        program.files[0].unparsed_line = first_error(node);
        let (variables, names, long_strings) = variables::analyse(&program, node, parsed);
        Ok(Self {
            program,
            name,
            has_namesake: false,
            lines: lines_of(node),
            start: node.start_byte(),
            end: node.end_byte(),
            variables,
            names,
            comments: comments::on_lines(parsed.tree.root_node(), lines_of(node)),
            long_strings,
        })
    }

    /// Gives the file its path from the project's folder, which its test helps to find.
    pub fn set_path(&mut self, path: &str) {
        path.clone_into(&mut self.program.files[0].path);
    }

    /// The test's statements.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The whole file. Its warning is only about the test.
    pub fn file(&self) -> &SourceFile {
        &self.program.files[0]
    }

    /// The test's full name.
    pub fn name(&self) -> &TestName {
        &self.name
    }

    /// Whether another test of its file has the same name.
    pub fn has_namesake(&self) -> bool {
        self.has_namesake
    }

    /// The first and last line of the test.
    pub fn lines(&self) -> [usize; 2] {
        self.lines
    }

    /// What a statement does with variables, without the statements nested in it.
    pub fn variables(&self, id: StatementId) -> &Variables {
        &self.variables[id.index()]
    }

    /// A variable's name.
    pub fn name_of(&self, variable: Variable) -> &str {
        &self.names[variable.index()].0
    }

    /// Whether a statement of the test introduces it, unlike a parameter, a field or a class.
    pub fn is_local(&self, variable: Variable) -> bool {
        self.names[variable.index()].1
    }

    /// Has the test run through a class that inherits it.
    pub fn set_heir(&mut self, classes: Vec<String>) {
        self.name.classes = classes;
    }

    /// The statements directly inside one, or those of the test's own block.
    pub fn children(&self, parent: Option<StatementId>) -> impl Iterator<Item = StatementId> {
        let statements = &self.program.statements;
        let all = parent.map_or(0..statements.len(), |id| {
            id.index() + 1..self.program[id].end
        });
        let inside = move |number: usize| (number < all.end).then_some(number);
        std::iter::successors(inside(all.start), move |&number| {
            inside(statements[number].end)
        })
        .map(StatementId::new)
    }

    /// The statements around one, the innermost first.
    pub fn ancestors(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        std::iter::successors(self.program[id].parent, |&id| self.program[id].parent)
    }

    /// A statement's text up to the first statement nested in it.
    pub fn head(&self, id: StatementId) -> String {
        let Range { start, end } = self.program[id].bytes;
        let inner = self.children(Some(id)).next();
        let end = inner.map_or(end, |inner| self.program[inner].bytes.start);
        String::from_utf8_lossy(&self.file().text[start..end]).into_owned()
    }

    /// Go refuses a variable that is never read, so its declaration goes with its last reader.
    fn without_unread(&self, mut variant: Statements) -> Statements {
        // Whether each variable that a later statement reads still has a reader.
        let mut has_reader = HashMap::new();
        for id in self.program.ids().rev() {
            let Variables { writes, reads, .. } = self.variables(id);
            let mut read = writes
                .iter()
                .filter_map(|variable| has_reader.get(variable));
            if self.program[id].kind == Kind::Declaration
                && read.next() == Some(&false)
                && !read.any(|&has_reader| has_reader)
            {
                variant.extend(self.program.subtree(id));
            }
            for variable in reads {
                *has_reader.entry(variable).or_default() |= !variant.contains(id);
            }
        }
        variant
    }
}

impl Tree for TestBody {
    fn depth(&self, id: StatementId) -> usize {
        self.program[id].depth
    }

    fn removing(&self, removed: &Statements, more: &[StatementId]) -> Statements {
        let variant = self.program.removing(removed, more);
        match self.file().language.habits().forbids_unused_variables {
            true => self.without_unread(variant),
            false => variant,
        }
    }
}
