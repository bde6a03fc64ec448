//! A class as the worker describes it by reflection.

use serde::Deserialize;

use super::{Name, Ty};

#[derive(Debug, Deserialize)]
pub(crate) struct Class {
    pub name: Name,
    /// Its name in source code.
    pub canonical: String,
    /// Whether code in any package can name it.
    pub accessible: bool,
    pub is_interface: bool,
    pub is_abstract: bool,
    pub in_jdk: bool,
    pub variables: Vec<Variable>,
    /// The superclass first.
    pub parents: Vec<Ty>,
    /// The public members that it declares itself.
    pub members: Vec<Member>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Variable {
    pub name: Name,
    pub bounds: Vec<Ty>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum MemberKind {
    Method,
    Constructor,
    Field,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Member {
    pub kind: MemberKind,
    pub name: Name,
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    pub varargs: bool,
    pub variables: Vec<Variable>,
    pub parameters: Vec<Ty>,
    pub erased: Vec<Name>,
    pub result: Ty,
}

impl Class {
    /// The class with its own variables as arguments.
    pub fn generic(&self) -> Ty {
        Ty::Class(
            self.name.clone(),
            self.variables
                .iter()
                .map(|v| Ty::Variable(v.name.clone()))
                .collect(),
        )
    }

    pub fn package(&self) -> &str {
        self.name
            .rsplit_once('.')
            .map_or("", |(package, _)| package)
    }
}
