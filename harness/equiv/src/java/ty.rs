//! Java types, with their generic arguments.

use std::rc::Rc;

use serde::Deserialize;

/// The binary name of a class or of a primitive type.
pub(crate) type Name = Rc<str>;

/// The values of type variables.
pub(crate) type Bindings = Vec<(Name, Ty)>;

const BOXES: [(&str, &str); 8] = [
    ("boolean", "java.lang.Boolean"),
    ("byte", "java.lang.Byte"),
    ("char", "java.lang.Character"),
    ("short", "java.lang.Short"),
    ("int", "java.lang.Integer"),
    ("long", "java.lang.Long"),
    ("float", "java.lang.Float"),
    ("double", "java.lang.Double"),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "Reflected")]
pub(crate) enum Ty {
    /// A class, a primitive or `void`. A generic class with no arguments is raw.
    Class(Name, Rc<[Ty]>),
    Array(Rc<Ty>),
    Variable(Name),
    Extends(Rc<Ty>),
    Super(Rc<Ty>),
    Null,
}

/// A type as the worker describes it.
#[derive(Deserialize)]
enum Reflected {
    Named { name: Name, arguments: Rc<[Ty]> },
    Array { component: Rc<Ty> },
    Variable { name: Name },
    Extends { bound: Rc<Ty> },
    Super { bound: Rc<Ty> },
}

impl From<Reflected> for Ty {
    fn from(reflected: Reflected) -> Self {
        match reflected {
            Reflected::Named { name, arguments } => Self::Class(name, arguments),
            Reflected::Array { component } => Self::Array(component),
            Reflected::Variable { name } => Self::Variable(name),
            Reflected::Extends { bound } => Self::Extends(bound),
            Reflected::Super { bound } => Self::Super(bound),
        }
    }
}

impl Ty {
    pub fn named(name: &str) -> Self {
        Self::Class(name.into(), Rc::new([]))
    }

    pub fn object() -> Self {
        Self::named("java.lang.Object")
    }

    pub fn integer() -> Self {
        Self::named("java.lang.Integer")
    }

    /// The name of the class; empty for any other type.
    pub fn name(&self) -> &str {
        if let Self::Class(name, _) = self {
            name
        } else {
            ""
        }
    }

    pub fn arguments(&self) -> &[Ty] {
        if let Self::Class(_, arguments) = self {
            arguments
        } else {
            &[]
        }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name() == name
    }

    pub fn is_void(&self) -> bool {
        self.is("void")
    }

    pub fn is_object(&self) -> bool {
        self.is("java.lang.Object")
    }

    pub fn is_primitive(&self) -> bool {
        self.boxed().is_some()
    }

    /// Whether values of this type never change, and have no identity worth comparing.
    pub fn is_scalar(&self) -> bool {
        self.is_primitive()
            || self.unboxed().is_some()
            || self.is("java.lang.String")
            || self.is("java.lang.Class")
    }

    pub fn boxed(&self) -> Option<&'static str> {
        BOXES
            .iter()
            .find(|(primitive, _)| self.is(primitive))
            .map(|pair| pair.1)
    }

    pub fn unboxed(&self) -> Option<&'static str> {
        BOXES
            .iter()
            .find(|(_, boxed)| self.is(boxed))
            .map(|pair| pair.0)
    }

    /// A class without its type arguments; any other type as it is.
    pub fn raw(&self) -> Self {
        match self {
            Self::Class(name, _) => Self::named(name),
            ty => ty.clone(),
        }
    }

    /// The name of the erasure, as the worker loads it.
    pub fn erased(&self) -> String {
        match self {
            Self::Class(name, _) => name.to_string(),
            Self::Array(component) => component.erased() + "[]",
            Self::Extends(bound) => bound.erased(),
            _ => "java.lang.Object".to_owned(),
        }
    }

    /// Whether this type, or one inside it, passes `test`.
    pub fn any(&self, test: &mut impl FnMut(&Ty) -> bool) -> bool {
        test(self)
            || match self {
                Self::Class(_, arguments) => arguments.iter().any(|argument| argument.any(test)),
                Self::Array(inner) | Self::Extends(inner) | Self::Super(inner) => inner.any(test),
                _ => false,
            }
    }

    pub fn mentions(&self, variable: &str) -> bool {
        self.any(&mut |ty| matches!(ty, Self::Variable(name) if &**name == variable))
    }

    /// Replaces the bound variables, and leaves the others.
    pub fn substitute(&self, bindings: &[(Name, Ty)]) -> Self {
        match self {
            Self::Class(_, arguments) if arguments.is_empty() => self.clone(),
            Self::Class(name, arguments) => Self::Class(
                name.clone(),
                arguments.iter().map(|ty| ty.substitute(bindings)).collect(),
            ),
            Self::Array(component) => Self::Array(component.substitute(bindings).upper().into()),
            Self::Variable(name) => bindings
                .iter()
                .find(|(bound, _)| bound == name)
                .map_or(self, |(_, ty)| ty)
                .clone(),
            Self::Extends(bound) => Self::Extends(bound.substitute(bindings).upper().into()),
            Self::Super(bound) => match bound.substitute(bindings) {
                Self::Extends(_) => Self::Extends(Self::object().into()),
                Self::Super(inner) => Self::Super(inner),
                ty => Self::Super(ty.into()),
            },
            Self::Null => Self::Null,
        }
    }

    /// The type of a value that is read from a wildcard.
    pub fn upper(self) -> Self {
        match self {
            Self::Extends(bound) => (*bound).clone(),
            Self::Super(_) => Self::object(),
            ty => ty,
        }
    }

    /// A type without wildcards at its top, whose objects can be built and passed for this one.
    pub fn concrete(&self) -> Self {
        let pick = |argument: &Ty| match argument {
            Self::Extends(bound) if bound.is_object() => Self::integer(),
            Self::Extends(bound) | Self::Super(bound) => (**bound).clone(),
            ty => ty.clone(),
        };
        match self {
            Self::Class(name, arguments) => {
                Self::Class(name.clone(), arguments.iter().map(pick).collect())
            }
            ty => pick(ty),
        }
    }
}
