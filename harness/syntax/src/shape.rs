//! The whole syntax tree of a file, in terms that are the same for every grammar.

use std::ops::{Index, Range};
use std::path::Path;

use crate::language::Dialect;
use crate::parse::parse;

/// A file's nodes, numbered in the order of the text, with a parent before its children.
#[derive(Debug)]
pub struct Shape {
    grammar: tree_sitter::Language,
    nodes: Vec<Node>,
    errors: usize,
}

/// A node of a syntax tree.
#[derive(Debug)]
#[non_exhaustive]
pub struct Node {
    /// Its text.
    pub bytes: Range<usize>,
    /// The grammar's name for it.
    pub kind: &'static str,
    /// The grammar's name for its place in its parent.
    pub field: Option<&'static str>,
    /// What it is to its parent.
    pub role: Role,
    /// Its parent's number. The root is its own.
    pub parent: usize,
    /// One past the number of the last node in it.
    pub end: usize,
}

/// What a node is to its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// One of any number, such as a statement or an argument.
    Element,
    /// It has a place of its own, such as a condition.
    Part,
    /// A keyword or punctuation.
    Mark,
    /// A comment.
    Comment,
}

impl Node {
    /// Whether it is neither a mark nor a comment.
    pub fn is_code(&self) -> bool {
        matches!(self.role, Role::Element | Role::Part)
    }

    /// Whether it is the name of a variable, a function, a type or a member.
    pub fn is_name(&self) -> bool {
        self.kind.ends_with("identifier")
    }

    /// Whether it stands by itself, unlike an expression or a type.
    pub fn is_statement(&self) -> bool {
        let endings = ["statement", "block", "declaration", "definition", "_item"];
        endings.iter().any(|ending| self.kind.ends_with(ending))
    }
}

impl Shape {
    /// The tree of a file, if its extension names a grammar. Broken syntax still has one.
    pub fn of(path: &Path, text: &[u8]) -> Option<Self> {
        let grammar = match path.extension()?.eq_ignore_ascii_case("json") {
            true => tree_sitter_json::LANGUAGE.into(),
            false => Dialect::of(path)?.grammar(),
        };
        let (_, tree) = parse(&grammar, text);
        let mut shape = Self {
            nodes: flattened(&tree),
            errors: errors(&tree),
            grammar,
        };
        (0..shape.nodes.len()).for_each(|parent| shape.find_repeated_fields(parent));
        Some(shape)
    }

    /// Whether another text breaks the grammar in no more places than this one.
    pub fn is_no_worse(&self, text: &[u8]) -> bool {
        errors(&parse(&self.grammar, text).1) <= self.errors
    }

    /// All nodes.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The numbers of the nodes that have at least `least` bytes.
    pub fn at_least(&self, least: usize) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(move |&node| self[node].bytes.len() >= least)
    }

    /// The numbers of a node's children.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let inside = move |node: usize| (node < self[parent].end).then_some(node);
        std::iter::successors(inside(parent + 1), move |&node| inside(self[node].end))
    }

    /// A node, and those around it, the innermost first.
    pub fn outwards(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node > 0).then(|| self[node].parent))
    }

    /// Children that share a field, such as the declarators of `int a, b;`, are a list too.
    fn find_repeated_fields(&mut self, parent: usize) {
        let parts = self.children(parent);
        let parts = Vec::from_iter(parts.filter(|&node| self[node].role == Role::Part));
        for pair in parts.windows(2) {
            if self[pair[0]].field == self[pair[1]].field {
                self.nodes[pair[0]].role = Role::Element;
                self.nodes[pair[1]].role = Role::Element;
            }
        }
    }
}

impl Index<usize> for Shape {
    type Output = Node;

    fn index(&self, node: usize) -> &Node {
        &self.nodes[node]
    }
}

fn flattened(tree: &tree_sitter::Tree) -> Vec<Node> {
    let (mut nodes, mut cursor, mut parent) = (Vec::<Node>::new(), tree.walk(), 0);
    loop {
        let (node, field) = (cursor.node(), cursor.field_name());
        let role = match field {
            _ if node.is_extra() && !node.is_error() => Role::Comment,
            _ if !node.is_named() => Role::Mark,
            Some(_) => Role::Part,
            None => Role::Element,
        };
        nodes.push(Node {
            bytes: node.byte_range(),
            kind: node.kind(),
            field,
            role,
            parent,
            end: nodes.len() + 1,
        });
        if role != Role::Comment && cursor.goto_first_child() {
            parent = nodes.len() - 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return nodes;
            }
            nodes[parent].end = nodes.len();
            parent = nodes[parent].parent;
        }
    }
}

fn errors(tree: &tree_sitter::Tree) -> usize {
    let (mut pending, mut count) = (vec![tree.root_node()], 0);
    while let Some(node) = pending.pop() {
        if node.has_error() {
            let before = pending.len();
            pending.extend(node.children(&mut node.walk()).filter(|it| it.has_error()));
            count += usize::from(node.is_error() || pending.len() == before);
        }
    }
    count
}
