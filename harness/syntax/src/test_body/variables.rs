//! Which statement binds, reads and writes which variable.
//!
//! A use that is missed costs a test run, whereas one that is made up keeps a statement for ever.
//! So a name counts only where it surely is a variable.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::Program;
use crate::language::lists;
use crate::parse::Parsed;
use crate::roles::Role;

/// A local variable, or a name from outside the test, such as a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(usize);

impl Variable {
    /// Its number in its test.
    pub fn index(self) -> usize {
        self.0
    }
}

/// What one statement does with variables.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Variables {
    /// Those that it introduces. In Python every assignment does.
    pub binds: Vec<Variable>,
    /// Those that it gives a value which later statements can see.
    pub writes: Vec<Variable>,
    /// Those whose value it uses.
    pub reads: Vec<Variable>,
    /// Those for which it needs an earlier statement that binds them.
    pub needs: Vec<Variable>,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Bind,
    Write,
    Update,
}

struct Mention<'a> {
    name: &'a str,
    usage: Use,
    /// None for a member of `self` or `this`.
    scope: Option<usize>,
    /// Its statement, and the scope that this stands in.
    statement: Option<(usize, usize)>,
    is_called: bool,
}

/// The name of each variable, and whether a statement binds it.
type Names = Vec<(String, bool)>;

/// The variables of each statement below `root`, their names, and the string literals of several lines.
pub(super) fn analyse(
    program: &Program,
    root: Node,
    parsed: &Parsed,
) -> (Vec<Variables>, Names, Vec<Range<usize>>) {
    let (language, source, roles) = (parsed.language, &*parsed.source, parsed.dialect.roles());
    let numbers: HashMap<_, _> = program
        .ids()
        .map(|id| (program[id].bytes.clone(), id.index()))
        .collect();
    let (mut outer_scopes, mut mentions, mut long_strings) = (vec![None], Vec::new(), Vec::new());
    let mut pending = vec![(root, Use::Read, 0, None)];
    while let Some((node, usage, scope, around)) = pending.pop() {
        let (kind, bytes) = (node.kind(), node.byte_range());
        let statement = numbers
            .get(&bytes)
            .map(|&number| (number, scope))
            .or(around);
        if kind.contains("string") && node.start_position().row < node.end_position().row {
            long_strings.push(bytes.clone());
        }
        if roles.is(kind, Role::Variable) {
            let (name, before) = (&source[bytes.clone()], &source[..bytes.start]);
            let is_own = before.ends_with("self.") || before.ends_with("this.");
            let is_member = language
                .habits()
                .member_marks
                .iter()
                .any(|mark| before.ends_with(mark))
                && !before.ends_with("..");
            if is_own || !(is_member || lists("self _", name) || kind == "property_identifier") {
                mentions.push(Mention {
                    name,
                    usage,
                    scope: (!is_own).then_some(scope),
                    statement,
                    is_called: source[bytes.end..].starts_with('('),
                });
            }
            continue;
        }
        let opens_scope = roles.is(kind, Role::Scope);
        outer_scopes.extend(opens_scope.then_some(Some(scope)));
        let inner = if opens_scope {
            outer_scopes.len() - 1
        } else {
            scope
        };
        let (first, mut cursor) = (pending.len(), node.walk());
        let (mut more, mut is_first) = (cursor.goto_first_child(), true);
        while more {
            let (child, field) = (cursor.node(), cursor.field_name().unwrap_or_default());
            // In C#, a declarator's value has no field either.
            let is_value = (kind, field) == ("variable_declarator", "") && !is_first;
            let usage = if roles.holds(kind, field, Role::Bound) && !is_value {
                Use::Bind
            } else if roles.holds(kind, field, Role::Assigned) {
                let is_plain = source[child.end_byte()..].trim_start().starts_with('=');
                if is_plain { Use::Write } else { Use::Update }
            } else if (roles.is(kind, Role::Pattern) && field.is_empty())
                || (roles.is(kind, Role::Member) && is_own_member(node, source))
            {
                usage
            } else {
                Use::Read
            };
            if child.is_named() && !child.is_extra() && !roles.holds(kind, field, Role::Label) {
                let names_scope = field == "name" && kind != "enhanced_for_statement";
                pending.push((
                    child,
                    usage,
                    if names_scope { scope } else { inner },
                    statement,
                ));
                is_first = false;
            }
            more = cursor.goto_next_sibling();
        }
        pending[first..].reverse();
    }
    let (variables, names) = resolve(&mentions, &outer_scopes, numbers.len());
    (variables, names, long_strings)
}

fn is_own_member(node: Node, source: &str) -> bool {
    node.child(0).is_some_and(|object| {
        object.byte_range().len() == 4 && lists("self this", &source[object.byte_range()])
    })
}

fn resolve(
    mentions: &[Mention],
    outer_scopes: &[Option<usize>],
    statements: usize,
) -> (Vec<Variables>, Names) {
    // Each variable, with the first statement that binds it; none for the test's parameters.
    let mut known: HashMap<_, (Variable, Option<usize>)> = HashMap::new();
    for mention in mentions
        .iter()
        .filter(|mention| mention.usage == Use::Bind && mention.scope.is_some())
    {
        let new = (
            Variable(known.len()),
            mention.statement.map(|(number, _)| number),
        );
        known.entry((mention.scope, mention.name)).or_insert(new);
    }
    let mut all = vec![Variables::default(); statements];
    for mention in mentions {
        let Some((number, home)) = mention.statement else {
            continue;
        };
        let mut scopes = std::iter::successors(mention.scope, |&scope| outer_scopes[scope]);
        let local = scopes
            .find_map(|scope| known.get(&(Some(scope), mention.name)))
            .copied();
        if local.is_none() && mention.is_called {
            continue;
        }
        let new = (Variable(known.len()), None);
        let (variable, binder) =
            local.unwrap_or_else(|| *known.entry((None, mention.name)).or_insert(new));
        let own = &mut all[number];
        let binds = mention.usage == Use::Bind && local.is_some();
        if binds {
            own.binds.push(variable);
        } else if binder.is_some_and(|binder| binder < number) {
            own.needs.push(variable);
        }
        if matches!(mention.usage, Use::Read | Use::Update) {
            own.reads.push(variable);
        }
        if mention.usage != Use::Read && (!binds || mention.scope == Some(home)) {
            own.writes.push(variable);
        }
    }
    let mut names = vec![Default::default(); known.len()];
    for ((_, name), (variable, binder)) in known {
        names[variable.0] = (name.to_owned(), binder.is_some());
    }
    (all, names)
}
