//! What a grammar's nodes are to us, as the captures of its `roles.scm` say.
//!
//! These files are tree-sitter queries, but compiling one takes longer than most reductions' parsing.
//! So they keep to three forms that can be looked up by a node's kind: `(kind) @role`,
//! `[(kind) (kind)] @role`, and `(kind field: (_) @role)`. With no field, the last one stands for the
//! children that have none.

use std::collections::HashMap;

use regex::regex;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Role {
    /// `@statement.if`, for one.
    #[serde(skip)]
    Statement(Kind),
    /// A statement only when it stands directly in a block, and not in a loop's header, say.
    OnlyInBlock,
    /// The outermost of these is a function's body.
    Body,
    /// It holds any number of statements.
    Block,
    /// Its direct child looks like a statement but cannot go alone.
    Wrapper,
    /// It catches an error.
    Handler,
    /// A name that its statement introduces, for `adapt`.
    Defined,
    /// A class or a module, which is part of a test's name.
    Class,
    /// The child of a class that names its bases.
    Bases,
    /// It may be a test, by its name.
    #[serde(rename = "test.function")]
    TestFunction,
    /// It may be a test, by the title that is the first argument beside it.
    #[serde(rename = "test.callback")]
    TestCallback,
    /// It may be a test, by the function or macro before it.
    #[serde(rename = "test.block")]
    TestBlock,
    /// It may be the name of a variable.
    Variable,
    /// Variables that are bound in it end with it.
    Scope,
    /// What stands here is bound.
    Bound,
    /// What stands here is given a new value.
    Assigned,
    /// Its children that have no field are bound or assigned if it is itself.
    Pattern,
    /// A name here is no variable, though no dot stands before it.
    Label,
    /// An object and one of its members.
    Member,
    /// Its operator can be mutated.
    Operation,
    Number,
    /// It changes its function even where it never runs.
    ActsUnreached,
}

/// For each kind of node its roles, each with the field if it is that of a child.
pub(crate) struct Roles(HashMap<&'static str, Vec<(Option<&'static str>, Role)>>);

fn named<T: Deserialize<'static>>(name: &'static str) -> T {
    T::deserialize(StrDeserializer::<Error>::new(name)).expect("a test reads every query")
}

impl Roles {
    pub fn read(queries: &'static str) -> Self {
        let mut roles = HashMap::<_, Vec<_>>::new();
        for found in regex!(r"(?m)^([\[(][^@]+)@([a-z.-]+)").captures_iter(queries) {
            let (_, [nodes, name]) = found.extract();
            let role = match name.strip_prefix("statement.") {
                Some(kind) => Role::Statement(named(kind)),
                None => named(name),
            };
            let words = nodes.split(['[', ']', '(', ')', ':', ' ', '\n']);
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            let (kinds, field) = match words[..] {
                [_, "_"] => (&words[..1], Some("")),
                [_, field, "_"] => (&words[..1], Some(field)),
                _ => (&words[..], None),
            };
            for kind in kinds {
                roles.entry(*kind).or_default().push((field, role));
            }
        }
        Self(roles)
    }

    fn of(&self, kind: &str) -> &[(Option<&'static str>, Role)] {
        self.0.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn is(&self, kind: &str, role: Role) -> bool {
        self.of(kind).contains(&(None, role))
    }

    /// Whether the child in a field of such a node has the role. The field may be empty.
    pub fn holds(&self, kind: &str, field: &str, role: Role) -> bool {
        self.of(kind).contains(&(Some(field), role))
    }

    /// Whether any node has the role.
    pub fn has(&self, role: Role) -> bool {
        self.0.values().flatten().any(|(_, own)| *own == role)
    }

    pub fn statement(&self, kind: &str) -> Option<Kind> {
        self.of(kind).iter().find_map(|(_, role)| match role {
            Role::Statement(kind) => Some(*kind),
            _ => None,
        })
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }
}
