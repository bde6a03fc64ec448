//! A walk over the code inside a file's functions, below the level of statements.

use std::collections::HashMap;

use tree_sitter::Node;

use crate::language::Dialect;
use crate::parse::{children, code_children, parse};
use crate::roles::Roles;
use crate::{Program, SourceFile, StatementId};

/// A node, and what lies around it.
#[derive(Clone, Copy)]
pub(crate) struct Visit<'t> {
    pub node: Node<'t>,
    pub roles: &'t Roles,
    /// The text of the whole file.
    pub source: &'t str,
    /// The innermost statement that it is, or is part of.
    pub statement: Option<StatementId>,
}

impl Program {
    /// Visits the named nodes of a file in the order of the text, except comments.
    pub(crate) fn walk(&self, file: usize, mut visit: impl FnMut(Visit)) {
        let own = self.ids().filter(|&id| self[id].file == file);
        let statements: HashMap<_, _> = own.map(|id| (self[id].bytes.clone(), id)).collect();
        let SourceFile { path, text, .. } = &self.files[file];
        let dialect = Dialect::of(path.as_ref()).expect("the file has been parsed before");
        let (source, tree) = parse(&dialect.grammar(), text);
        let mut pending = vec![(tree.root_node(), None)];
        while let Some((node, around)) = pending.pop() {
            let statement = statements.get(&node.byte_range()).copied().or(around);
            visit(Visit {
                node,
                roles: dialect.roles(),
                source: &source,
                statement,
            });
            let first = pending.len();
            pending.extend(code_children(node).map(|child| (child, statement)));
            pending[first..].reverse();
        }
    }
}

impl<'t> Visit<'t> {
    /// The condition of an `if`, a loop or a conditional expression, inside any parentheses that
    /// its statement requires.
    pub fn condition(self) -> Option<Node<'t>> {
        let mut code = code_children(self.node);
        let condition = match (self.node.kind(), self.node.child_by_field_name("condition")) {
            (kind, _) if kind.starts_with("switch") || kind.starts_with("preproc") => return None,
            (_, Some(condition)) => condition,
            // Python's grammar does not name the condition of these two.
            ("conditional_expression", None) => code.nth(1)?,
            ("if_clause", None) => code.next()?,
            _ => return None,
        };
        match condition.kind() {
            "parenthesized_expression"
                if self.node.kind().ends_with("_statement") && !self.is_python_block() =>
            {
                code_children(condition).next()
            }
            _ => Some(condition),
        }
    }

    fn is_python_block(self) -> bool {
        children(self.node).any(|child| child.kind() == ":")
    }

    pub fn text(self, node: Node) -> &'t str {
        &self.source[node.byte_range()]
    }
}
