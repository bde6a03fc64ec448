//! From a syntax tree to its statements.

use std::collections::HashSet;

use tree_sitter::Node;

use crate::language::lists;
use crate::parse::{MAX_DEPTH, Parsed, code_children, lines_of};
use crate::program::{Body, Declaration, Slot};
use crate::roles::{Role, Roles};
use crate::{Concern, Error, Kind, Language, Program, SourceFile, Statement, StatementId};

impl Program {
    /// Parses a file and adds its statements. `path` gives its language. Only a compiler can say
    /// that it is wrong, so what the parser cannot follow is left out of the tree.
    pub fn add(&mut self, path: &str, text: Vec<u8>) -> Result<(), Error> {
        let parsed = Parsed::new(path, &text)?;
        self.add_below(parsed.tree.root_node(), &parsed, text)
    }

    /// Adds a file with only the statements below `root`.
    pub(crate) fn add_below(
        &mut self,
        root: Node,
        parsed: &Parsed,
        text: Vec<u8>,
    ) -> Result<(), Error> {
        let (path, language) = (parsed.path.clone(), parsed.language);
        let (statements, bodies) = (self.statements.len(), self.bodies.len());
        let mut walk = Walk {
            program: self,
            language,
            roles: parsed.dialect.roles(),
            source: &parsed.source,
            entries: Vec::new(),
            calls: HashSet::new(),
        };
        let walked = walk.all(root);
        let Walk { entries, calls, .. } = walk;
        if let Err(line) = walked {
            self.statements.truncate(statements);
            self.bodies.truncate(bodies);
            return Err(Error::TooDeep { path, line });
        }
        self.files.push(SourceFile {
            path,
            language,
            text,
            unparsed_line: parsed.unparsed_line,
            entries,
            calls,
        });
        Ok(())
    }
}

/// What lies around a node. Asking tree-sitter for parents and siblings takes linear time.
#[derive(Clone, Copy, Default)]
struct Place<'t> {
    parent: Option<Node<'t>>,
    field: Option<&'t str>,
    siblings: usize,
    /// Where the code before the last `else` ends, if the node follows that `else`.
    before_else: Option<usize>,
    /// Where its attributes start, in Rust.
    attributes: Option<usize>,
    statement: Option<StatementId>,
    body: Option<usize>,
    in_handler: bool,
    in_constructor: bool,
    /// Whether the nearest type around it is a Java class that declares no supertype.
    in_plain_class: bool,
}

struct Walk<'a> {
    program: &'a mut Program,
    language: Language,
    roles: &'a Roles,
    source: &'a str,
    entries: Vec<usize>,
    calls: HashSet<String>,
}

impl Walk<'_> {
    /// Uses no recursion, as a long expression is a deep tree. An error is a line nested too deep.
    fn all(&mut self, root: Node) -> Result<(), usize> {
        let first = self.program.statements.len();
        let mut pending = vec![(root, Place::default())];
        while let Some((node, place)) = pending.pop() {
            let inside = self.visit(node, place);
            if inside
                .statement
                .is_some_and(|id| self.program[id].depth > MAX_DEPTH)
            {
                return Err(node.start_position().row + 1);
            }
            pending.extend(self.places(node, inside).into_iter().rev());
        }
        for child in (first..self.program.statements.len()).rev() {
            let Statement {
                parent,
                end,
                height,
                ..
            } = self.program.statements[child];
            if let Some(parent) = parent {
                let parent = &mut self.program.statements[parent.index()];
                parent.end = parent.end.max(end);
                parent.height = parent.height.max(height + 1);
            }
        }
        Ok(())
    }

    /// The children of `node` that are worth a visit, each with its place.
    fn places<'t>(&self, node: Node<'t>, inside: Place<'t>) -> Vec<(Node<'t>, Place<'t>)> {
        let siblings = code_children(node).count();
        let mut places = Vec::new();
        let mut place = Place {
            parent: Some(node),
            siblings,
            attributes: None,
            ..inside
        };
        place.before_else = inside.before_else.filter(|_| node.kind() == "else_clause");
        let mut previous_end = node.start_byte();
        let mut cursor = node.walk();
        let mut more = cursor.goto_first_child();
        while more {
            let child = cursor.node();
            place.field = cursor.field_name();
            if matches!(child.kind(), "else" | "else_clause") && node.kind() == "if_statement" {
                // After a comment, the line's end must stay.
                let after_comment = places
                    .last()
                    .is_some_and(|(last, _): &(Node, _)| last.is_extra());
                place.before_else = Some(if after_comment {
                    child.start_byte()
                } else {
                    previous_end
                });
            }
            if child.kind() == "attribute_item" {
                place.attributes.get_or_insert(child.start_byte());
            } else if child.is_extra() {
                places.push((child, place));
            } else {
                let attributes = place
                    .attributes
                    .map_or("", |start| &self.source[start..child.start_byte()]);
                let is_test = ["cfg(test)", "test]", "test("]
                    .iter()
                    .any(|mark| attributes.contains(mark));
                if child.is_named() && !is_test {
                    places.push((child, place));
                }
                place.attributes = None;
            }
            previous_end = child.end_byte();
            more = cursor.goto_next_sibling();
        }
        places
    }

    /// Records what `node` is, and returns the place that its children share.
    fn visit<'t>(&mut self, node: Node<'t>, place: Place<'t>) -> Place<'t> {
        let mut inside = place;
        let roles = self.roles;
        let (kind, parent) = (node.kind(), place.parent.map_or("", |parent| parent.kind()));
        inside.in_handler |= roles.is(kind, Role::Handler);
        if lists(
            "constructor_declaration method_declaration function_definition",
            kind,
        ) {
            let name = node
                .child_by_field_name("name")
                .map(|name| &self.source[name.byte_range()]);
            inside.in_constructor = kind == "constructor_declaration" || name == Some("__init__");
        }
        if self.language == Language::Java {
            self.note_java_names(node, place, &mut inside);
        }
        let is_method = lists("method_declaration function_definition", parent);
        if roles.is(kind, Role::Body) {
            if place.body.is_none() && (is_method || !self.language.habits().is_indented) {
                let first = self.program.statements.len();
                inside.body = Some(self.program.bodies.len());
                let (file, bytes) = (self.program.files.len(), node.byte_range());
                let optional = self.optional_declaration(place);
                self.program.bodies.push(Body {
                    file,
                    bytes,
                    statements: first..first,
                    is_method,
                    calls: Vec::new(),
                    optional,
                });
            }
            if is_method || roles.statement(parent) == Some(Kind::Loop) {
                self.entries.push(node.start_byte() + 1);
            }
        }
        if let Some(statement) = self.statement(node, place) {
            inside.statement = Some(StatementId::new(self.program.statements.len()));
            self.program.bodies[statement.body].statements.end = statement.end;
            self.program.statements.push(statement);
        } else if let Some(owner) = place.statement {
            let owner = &mut self.program.statements[owner.index()];
            owner.acts_unreached |= roles.is(kind, Role::ActsUnreached);
            if kind == "identifier" {
                let binds = roles.holds(parent, place.field.unwrap_or_default(), Role::Defined);
                let names = if binds {
                    &mut owner.defines
                } else {
                    &mut owner.uses
                };
                names.push(self.source[node.byte_range()].to_owned());
            }
        }
        inside
    }

    fn note_java_names(&mut self, node: Node, place: Place, inside: &mut Place) {
        let Some(parent) = place.parent else { return };
        match (node.kind(), parent.kind(), place.field) {
            ("class_body" | "enum_body" | "interface_body", kind, _) => {
                let lacks = |field| parent.child_by_field_name(field).is_none();
                inside.in_plain_class =
                    kind == "class_declaration" && lacks("superclass") && lacks("interfaces");
            }
            ("identifier", "method_invocation" | "method_declaration", Some("name"))
            | ("identifier", "method_reference" | "scoped_identifier", _) => {
                // A method that stays may override one of its name in this file.
                if parent.kind() == "method_declaration" && self.is_optional(place) {
                    return;
                }
                let name = self.source[node.byte_range()].to_owned();
                match place.body.map(|body| &mut self.program.bodies[body]) {
                    Some(body) if body.is_method => body.calls.push(name),
                    _ => drop(self.calls.insert(name)),
                }
            }
            _ => {}
        }
    }

    /// Whether this place is a part of a Java method that no supertype can ask for.
    fn is_optional(&self, place: Place) -> bool {
        let Some(method) = place.parent.filter(|it| it.kind() == "method_declaration") else {
            return false;
        };
        let modifiers = method.child(0).filter(|first| first.kind() == "modifiers");
        let is_own = |modifiers: Node| {
            let mut words = self.source[modifiers.byte_range()].split_whitespace();
            words.any(|word| lists("static private", word))
        };
        place.in_plain_class || modifiers.is_some_and(is_own)
    }

    fn optional_declaration(&self, place: Place) -> Option<Declaration> {
        let is_java = self.language == Language::Java;
        let method = place
            .parent
            .filter(|_| is_java && self.is_optional(place))?;
        Some(Declaration {
            name: self.source[method.child_by_field_name("name")?.byte_range()].to_owned(),
            start: method.start_byte(),
        })
    }

    fn statement(&self, node: Node, place: Place) -> Option<Statement> {
        let roles = self.roles;
        let (body, parent) = (place.body?, place.parent?);
        let mut kind = roles.statement(node.kind())?;
        let in_block = roles.is(parent.kind(), Role::Block);
        let stands_alone = in_block || !roles.is(node.kind(), Role::OnlyInBlock);
        if !stands_alone || roles.is(parent.kind(), Role::Wrapper) || node.has_error() {
            return None;
        }
        let mut inner = "";
        if node.kind() == "expression_statement" {
            inner = node.named_child(0)?.kind();
            // Docstrings and `...` are not code.
            if lists("string concatenated_string ellipsis", inner) {
                return None;
            }
            // Rust's control flow is expressions.
            kind = roles
                .statement(inner)
                .filter(|_| roles.is(inner, Role::OnlyInBlock))
                .unwrap_or(kind);
        }
        // Without its own `else`, an inner `if` would take the next one.
        let else_follows = || {
            self.source[node.end_byte()..]
                .trim_start()
                .starts_with(['e', '/'])
        };
        let slot = match place.before_else {
            _ if in_block => Slot::Block {
                block: parent.start_byte(),
                siblings: place.siblings,
            },
            Some(from) if !self.ends_a_branch(place) || !else_follows() => Slot::Else { from },
            _ => Slot::Branch,
        };
        let named =
            (kind == Kind::Expression).then(|| Concern::of_call(&self.source[node.byte_range()]));
        let concern = named
            .flatten()
            .or(if kind == Kind::Throw || place.in_handler {
                Some(Concern::ExceptionHandling)
            } else {
                (place.in_constructor && inner.contains("assignment"))
                    .then_some(Concern::Initialisation)
            });
        let bytes = place.attributes.unwrap_or(node.start_byte())..node.end_byte();
        Some(Statement {
            file: self.program.files.len(),
            body,
            parent: place.statement,
            depth: place
                .statement
                .map_or(0, |parent| self.program[parent].depth + 1),
            height: 0,
            kind,
            concern,
            in_handler: place.in_handler,
            lines: lines_of(node),
            defines: Vec::new(),
            uses: Vec::new(),
            acts_unreached: false,
            bytes,
            slot,
            end: self.program.statements.len() + 1,
        })
    }

    /// Whether the `if` around this place hangs, by a chain of `else`, on one that has no braces.
    fn ends_a_branch(&self, place: Place) -> bool {
        let chain = std::iter::successors(place.statement, |&id| self.program[id].parent);
        let mut slots = chain.map(|id| self.program[id].slot);
        slots.find(|slot| !matches!(slot, Slot::Else { .. })) == Some(Slot::Branch)
    }
}
