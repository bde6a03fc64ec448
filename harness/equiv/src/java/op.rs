//! What one step of a program can do.

use std::rc::Rc;

use serde::Serialize;

use super::{Name, Ty, names};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Element,
    SetElement,
    Length,
    PlusOne,
    MinusOne,
    Not,
    IsZero,
    IsPositive,
    IsNotNegative,
    IsNull,
    IsNotNull,
}

/// What a made-up lambda does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Behaviour {
    Constant,
    First,
    Last,
    /// True for about half of all first arguments.
    Even,
    /// Gives an iterator over the list that it has captured.
    Iterate,
    /// Returns nothing. Its calls count as output.
    Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OpKind {
    Method,
    New,
    GetField,
    SetField,
    /// An array of its operands.
    Array,
    Cast,
    /// A lambda with so many parameters.
    Lambda(Behaviour, usize),
    Operator(Operator),
    /// A body that javac has compiled: `owner` is its folder, and `name` its class.
    Compiled,
}

/// A member or an operator, with every type variable filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Op {
    pub kind: OpKind,
    /// The class through which it is reached.
    pub owner: Name,
    pub name: Name,
    /// The declared parameter types, erased.
    pub erased: Vec<Name>,
    /// The types of the operands, a receiver first.
    pub operands: Vec<Ty>,
    pub result: Ty,
    pub has_receiver: bool,
    pub varargs: bool,
    /// Whether javac needs a declared variable to infer the result's type.
    pub needs_context: bool,
    /// Whether it stands in a `try`, and is there only for what it does before it throws.
    pub may_throw: bool,
}

/// What the worker needs to run an op.
#[derive(Serialize)]
pub(crate) struct Definition {
    /// A constant of `Op.Kind`.
    kind: &'static str,
    owner: Name,
    name: Name,
    parameters: Vec<Name>,
    may_throw: bool,
}

impl Op {
    pub fn builtin(kind: OpKind, owner: &str, operands: Vec<Ty>, result: Ty) -> Rc<Self> {
        let name = match kind {
            OpKind::Operator(operator) => format!("{operator:?}"),
            OpKind::Lambda(behaviour, _) => format!("{behaviour:?}"),
            _ => String::new(),
        };
        Rc::new(Self {
            kind,
            owner: owner.into(),
            name: name.into(),
            erased: Vec::new(),
            operands,
            result,
            has_receiver: false,
            varargs: false,
            needs_context: matches!(kind, OpKind::Lambda(..)),
            may_throw: false,
        })
    }

    pub fn operator(operator: Operator, operands: &[&Ty], result: &Ty) -> Rc<Self> {
        Self::builtin(
            OpKind::Operator(operator),
            "",
            operands.iter().copied().cloned().collect(),
            result.clone(),
        )
    }

    pub fn array(component: &Ty, length: usize) -> Rc<Self> {
        let result = Ty::Array(component.clone().into());
        Self::builtin(
            OpKind::Array,
            &component.erased(),
            vec![component.clone(); length],
            result,
        )
    }

    /// The same call, in a `try`.
    pub fn attempted(&self) -> Rc<Self> {
        Rc::new(Self {
            may_throw: true,
            result: Ty::named("void"),
            ..self.clone()
        })
    }

    /// The operands without the receiver.
    pub fn parameters(&self) -> &[Ty] {
        &self.operands[usize::from(self.has_receiver)..]
    }

    pub fn is_call(&self) -> bool {
        matches!(self.kind, OpKind::Method | OpKind::New)
    }

    pub fn is_member(&self) -> bool {
        self.is_call() || matches!(self.kind, OpKind::GetField | OpKind::SetField)
    }

    /// As users write it: `add(int,Object)`, or the name of a field.
    pub fn signature(&self) -> String {
        let parameters: Vec<_> = self.erased.iter().map(|name| names::simple(name)).collect();
        match self.kind {
            OpKind::Method => format!("{}({})", self.name, parameters.join(",")),
            OpKind::New => format!("new({})", parameters.join(",")),
            _ => self.name.to_string(),
        }
    }

    /// Names the member, whatever its type arguments.
    pub fn key(&self) -> String {
        format!("{}.{}", self.owner, self.signature())
    }

    pub fn definition(&self) -> Definition {
        let kind = match self.kind {
            OpKind::Method => "METHOD",
            OpKind::New => "NEW",
            OpKind::GetField => "GET_FIELD",
            OpKind::SetField => "SET_FIELD",
            OpKind::Array => "ARRAY",
            OpKind::Cast => "CAST",
            OpKind::Lambda(..) => "LAMBDA",
            OpKind::Operator(_) => "OPERATOR",
            OpKind::Compiled => "COMPILED",
        };
        Definition {
            kind,
            owner: self.owner.clone(),
            name: self.name.clone(),
            parameters: self.erased.clone(),
            may_throw: self.may_throw,
        }
    }
}
