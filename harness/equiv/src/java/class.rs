//! A class as the worker describes it by reflection.

use reprise_workers::Reply;

use super::{Name, Ty};

#[derive(Debug)]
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

#[derive(Debug)]
pub(crate) struct Variable {
    pub name: Name,
    pub bounds: Vec<Ty>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemberKind {
    Method,
    Constructor,
    Field,
}

#[derive(Debug)]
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
    pub fn read(name: Name, reply: &mut Reply) -> Self {
        Self {
            name,
            canonical: reply.text(),
            accessible: reply.flag(),
            is_interface: reply.flag(),
            is_abstract: reply.flag(),
            in_jdk: reply.flag(),
            variables: reply.list(Variable::read),
            parents: reply.list(Ty::read),
            members: reply.list(Member::read),
        }
    }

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

impl Variable {
    fn read(reply: &mut Reply) -> Self {
        Self {
            name: reply.text().into(),
            bounds: reply.list(Ty::read),
        }
    }
}

impl Member {
    fn read(reply: &mut Reply) -> Self {
        Self {
            kind: [
                MemberKind::Method,
                MemberKind::Constructor,
                MemberKind::Field,
            ][reply.index()],
            name: reply.text().into(),
            is_static: reply.flag(),
            is_abstract: reply.flag(),
            is_final: reply.flag(),
            varargs: reply.flag(),
            variables: reply.list(Variable::read),
            parameters: reply.list(Ty::read),
            erased: reply.list(|reply| reply.text().into()),
            result: Ty::read(reply),
        }
    }
}
