//! The text of a Java or Python file with counters for its functions, statements and branches.
//!
//! A statement's counter has the statement's number. A function, and a branch that has no
//! condition, run as often as their first statement. A condition has two counters of its own.

use std::sync::Arc;

use tree_sitter::Node;

use crate::language::lists;
use crate::parse::children;
use crate::program::Slot;
use crate::visit::Visit;
use crate::{Language, Program, StatementId};

const FUNCTIONS: &str = "function_definition method_declaration constructor_declaration compact_constructor_declaration";
/// The branches that no condition guards.
const ARMS: &str = "for_statement enhanced_for_statement catch_clause except_clause case_clause switch_block_statement_group switch_rule";

/// What sort of thing an entity is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are the sorts' names")]
pub enum Level {
    Function,
    Statement,
    Branch,
}

/// Something whose executions are counted.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Entity {
    /// Its sort.
    pub level: Level,
    /// The number of its file.
    pub file: usize,
    /// Its first line.
    pub line: usize,
    /// Unique within its level: the file, the place in it, and a function's name or a branch's outcome.
    pub name: Arc<str>,
}

/// At one offset, what closes comes before what opens.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Close,
    Open,
}

struct Counting<'a> {
    program: &'a Program,
    file: usize,
    is_python: bool,
    insertions: Vec<(usize, Side, String)>,
    counters: &'a mut Vec<Vec<Entity>>,
}

impl Program {
    /// The text of each file with counters in it, and the entities that each counter stands for.
    pub fn counted(&self) -> (Vec<Vec<u8>>, Vec<Vec<Entity>>) {
        let mut counters = vec![Vec::new(); self.statements.len()];
        let texts = (0..self.files.len()).map(|file| {
            let is_python = self.files[file].language == Language::Python;
            let mut counting = Counting {
                program: self,
                file,
                is_python,
                insertions: Vec::new(),
                counters: &mut counters,
            };
            self.walk(file, |visit| counting.visit(visit));
            counting.text()
        });
        (texts.collect(), counters)
    }
}

impl Counting<'_> {
    fn visit(&mut self, visit: Visit) {
        let node = visit.node;
        let is_whole = |&id: &StatementId| {
            self.program[id].bytes == node.byte_range()
                && self.counters[id.index()]
                    .iter()
                    .all(|entity| entity.level != Level::Statement)
        };
        if let Some(id) = visit.statement.filter(is_whole) {
            self.count_statement(id, visit);
        }
        let condition = visit.statement.and(visit.condition());
        if let Some(condition) =
            condition.filter(|&condition| self.is_python || can_wrap_in_java(visit, condition))
        {
            self.count_outcomes(condition);
        } else if condition.is_some() && node.kind() == "if_statement" {
            self.count_arm(node.child_by_field_name("consequence"));
            self.count_arm(node.child_by_field_name("alternative"));
        } else if lists(ARMS, node.kind()) && visit.statement.is_some() {
            self.count_arm(node.child_by_field_name("body").or(Some(node)));
        } else if lists(FUNCTIONS, node.kind()) {
            let name = node
                .child_by_field_name("name")
                .map_or("", |name| visit.text(name));
            let entity = self.entity(Level::Function, node, &format!(" {name}"));
            self.count_with_first(node.child_by_field_name("body"), entity);
        }
    }

    fn entity(&self, level: Level, node: Node, suffix: &str) -> Entity {
        let (line, column) = (
            node.start_position().row + 1,
            node.start_position().column + 1,
        );
        let name = format!(
            "{}:{line}:{column}{suffix}",
            self.program.files[self.file].path
        )
        .into();
        Entity {
            level,
            file: self.file,
            line,
            name,
        }
    }

    fn count_statement(&mut self, id: StatementId, Visit { node, source, .. }: Visit) {
        let entity = self.entity(Level::Statement, node, "");
        self.counters[id.index()].push(entity);
        let (start, number) = (node.start_byte(), id.index());
        let probe = if self.is_python {
            let before = &source[start - node.start_position().column..start];
            let separator = if before.trim().is_empty() {
                format!("\n{before}")
            } else {
                "; ".to_owned()
            };
            format!("_reprise_counts[{number}] += 1{separator}")
        } else if matches!(self.program[id].slot, Slot::Block { .. }) {
            format!("reprise.tests.Counter.add({number});")
        } else {
            self.insertions
                .push((node.end_byte(), Side::Close, "}".to_owned()));
            format!("{{reprise.tests.Counter.add({number});")
        };
        self.insertions.push((start, Side::Open, probe));
    }

    fn count_outcomes(&mut self, condition: Node) {
        let (yes, no) = (self.counters.len(), self.counters.len() + 1);
        // In `if a if b else c:` two conditions start at one place, so the end is part of the name.
        let end = format!(
            "-{}:{}",
            condition.end_position().row + 1,
            condition.end_position().column
        );
        for outcome in [true, false] {
            self.counters.push(vec![self.entity(
                Level::Branch,
                condition,
                &format!("{end} {outcome}"),
            )]);
        }
        let (open, close) = if self.is_python {
            (format!(" _reprise_decide({yes}, ("), "))".to_owned())
        } else {
            // The constants keep javac's knowledge of what is assigned when the condition holds.
            (
                "((".to_owned(),
                format!(
                    ") ? reprise.tests.Counter.add({yes}) || true : reprise.tests.Counter.add({no}) && false)"
                ),
            )
        };
        self.insertions.extend([
            (condition.start_byte(), Side::Open, open),
            (condition.end_byte(), Side::Close, close),
        ]);
    }

    fn count_arm(&mut self, arm: Option<Node>) {
        if let Some(node) = arm {
            self.count_with_first(arm, self.entity(Level::Branch, node, " taken"));
        }
    }

    /// Lets the first statement inside `body` count for `entity` too, if there is one.
    fn count_with_first(&mut self, body: Option<Node>, entity: Entity) {
        let Some(body) = body else { return };
        let statements = &self.program.statements;
        let first = statements.partition_point(|statement| {
            (statement.file, statement.bytes.start) < (self.file, body.start_byte())
        });
        if statements.get(first).is_some_and(|statement| {
            statement.file == self.file && statement.bytes.end <= body.end_byte()
        }) {
            self.counters[first].push(entity);
        }
    }

    fn text(mut self) -> Vec<u8> {
        // What was opened last closes first.
        let (mut closing, opening): (Vec<_>, Vec<_>) = self
            .insertions
            .into_iter()
            .partition(|(_, side, _)| *side == Side::Close);
        closing.reverse();
        self.insertions = closing.into_iter().chain(opening).collect();
        self.insertions.sort_by_key(|(at, ..)| *at);
        let (source, mut text, mut copied) = (&self.program.files[self.file].text, Vec::new(), 0);
        for (at, _, insertion) in self.insertions {
            text.extend([&source[copied..at], insertion.as_bytes()].concat());
            copied = at;
        }
        text.extend(&source[copied..]);
        text
    }
}

/// A wrapper would hide a constant from javac's flow analysis, and a pattern's variable from its scope.
fn can_wrap_in_java(visit: Visit, condition: Node) -> bool {
    let mut pending = vec![condition];
    while let Some(node) = pending.pop() {
        if node.kind() == "instanceof_expression"
            && ["name", "pattern"]
                .iter()
                .any(|field| node.child_by_field_name(field).is_some())
        {
            return false;
        }
        pending.extend(children(node));
    }
    let text = visit.text(condition);
    !matches!(text, "true" | "false") && text.contains(char::is_lowercase)
}
