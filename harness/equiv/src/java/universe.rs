//! The classes that the worker has described so far, and the rules of subtyping among them.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::class::Variable;
use super::ty::Bindings;
use super::{Class, Name, Op, Ty};
use crate::jvm::Jvm;

/// Stands for a type variable that must be an enum, as `Integer` stands for the others.
const SOME_ENUM: &str = "java.time.DayOfWeek";

pub(crate) struct Universe {
    jvm: Rc<Jvm>,
    classes: RefCell<FxHashMap<Name, Result<Rc<Class>, String>>>,
    ancestries: RefCell<FxHashMap<Ty, Rc<[Ty]>>>,
    pub(super) members: RefCell<FxHashMap<Ty, Rc<[Rc<Op>]>>>,
}

impl Universe {
    pub fn new(jvm: Rc<Jvm>) -> Self {
        Self {
            jvm,
            classes: RefCell::default(),
            ancestries: RefCell::default(),
            members: RefCell::default(),
        }
    }

    /// A class, or why it cannot be loaded.
    pub fn load(&self, name: &str) -> Result<Rc<Class>, String> {
        if let Some(known) = self.classes.borrow().get(name) {
            return known.clone();
        }
        let name: Name = name.into();
        let class = self
            .jvm
            .describe(&name)
            .map(Rc::new)
            .map_err(|error| error.to_string());
        self.classes.borrow_mut().insert(name, class.clone());
        class
    }

    /// The class of a type; none for a primitive, an array or a class that cannot be loaded.
    pub fn class(&self, ty: &Ty) -> Option<Rc<Class>> {
        let is_class = !ty.name().is_empty() && !ty.is_primitive() && !ty.is_void();
        is_class.then(|| self.load(ty.name()).ok()).flatten()
    }

    /// A type and all its supertypes: the classes in order, then the interfaces.
    pub fn ancestry(&self, ty: &Ty) -> Rc<[Ty]> {
        if let Some(known) = self.ancestries.borrow().get(ty) {
            return known.clone();
        }
        let mut found = vec![ty.clone()];
        let mut next = 0;
        while let Some(child) = found.get(next).cloned() {
            next += 1;
            let Some(class) = self.class(&child) else {
                continue;
            };
            let raw = child.arguments().len() != class.variables.len();
            for parent in &class.parents {
                if !found.iter().any(|known| known.is(parent.name())) {
                    let bindings = bind(&class, &child);
                    found.push(if raw {
                        Ty::named(parent.name())
                    } else {
                        parent.substitute(&bindings)
                    });
                }
            }
        }
        found[1..].sort_by_key(|ty| {
            (
                ty.is_object(),
                self.class(ty).is_none_or(|class| class.is_interface),
            )
        });
        let found: Rc<[Ty]> = found.into();
        self.ancestries
            .borrow_mut()
            .insert(ty.clone(), found.clone());
        found
    }

    /// The supertype of `ty` whose class is `name`.
    pub fn seen_as(&self, ty: &Ty, name: &str) -> Option<Ty> {
        self.ancestry(ty)
            .iter()
            .find(|ancestor| ancestor.is(name))
            .cloned()
    }

    pub fn is_subtype(&self, from: &Ty, to: &Ty) -> bool {
        match (from, to) {
            _ if from == to => true,
            _ if from.is_primitive() || to.is_primitive() || from.is_void() => false,
            (Ty::Null, _) => true,
            (_, Ty::Class(..)) if to.is_object() => true,
            (Ty::Array(from), Ty::Array(to)) => self.is_subtype(from, to),
            (Ty::Class(..), Ty::Class(name, wanted)) => {
                self.seen_as(from, name).is_some_and(|seen| {
                    seen.arguments()
                        .iter()
                        .zip(wanted.iter())
                        .all(|(have, wanted)| self.contains(wanted, have))
                })
            }
            _ => false,
        }
    }

    /// Whether a value can be passed with no boxing or unboxing.
    pub fn converts_strictly(&self, from: &Ty, to: &Ty) -> bool {
        const WIDENING: [&str; 6] = ["byte", "short", "int", "long", "float", "double"];
        let rank = |ty: &Ty| WIDENING.iter().position(|name| ty.is(name));
        match (rank(from), rank(to)) {
            (Some(from), Some(to)) => from <= to,
            (None, Some(to)) if from.is("char") => to >= 2,
            _ => self.is_subtype(from, to),
        }
    }

    pub fn is_assignable(&self, from: &Ty, to: &Ty) -> bool {
        self.converts_strictly(from, to)
            || from
                .boxed()
                .is_some_and(|boxed| self.is_subtype(&Ty::named(boxed), to))
            || to.is_primitive()
                && from
                    .unboxed()
                    .is_some_and(|plain| self.converts_strictly(&Ty::named(plain), to))
    }

    /// Whether a value can be passed with no conversion but boxing.
    pub fn fits_unwidened(&self, from: &Ty, to: &Ty) -> bool {
        from == to || !to.is_primitive() && self.is_assignable(from, to)
    }

    /// Whether source code in any package can write this type.
    pub fn is_nameable(&self, ty: &Ty) -> bool {
        !ty.any(&mut |part| match part {
            Ty::Variable(_) => true,
            Ty::Class(..) if !part.is_primitive() && !part.is_void() => {
                self.class(part).is_none_or(|class| !class.accessible)
            }
            _ => false,
        })
    }

    /// A class with its type parameters read as `Integer` where their bounds allow.
    pub fn instantiate(&self, class: &Class) -> Ty {
        let mut bindings = Bindings::new();
        self.complete(&class.variables, &mut bindings, &Ty::integer());
        class.generic().substitute(&bindings)
    }

    /// Binds each unbound variable to `preferred` if its bounds allow, and otherwise to its bound.
    /// Returns whether every variable is within its bounds.
    pub(super) fn complete(
        &self,
        variables: &[Variable],
        bindings: &mut Bindings,
        preferred: &Ty,
    ) -> bool {
        let within = |variable: &Variable, bindings: &Bindings| {
            let value = Ty::Variable(variable.name.clone()).substitute(bindings);
            let unknown: Bindings = variables
                .iter()
                .map(|v| (v.name.clone(), Ty::Extends(Ty::object().into())))
                .collect();
            let bound = |bound: &Ty| bound.substitute(bindings).substitute(&unknown).upper();
            variable
                .bounds
                .iter()
                .all(|ty| self.is_subtype(&value, &bound(ty)))
        };
        for variable in variables {
            if bindings.iter().any(|(name, _)| *name == variable.name) {
                continue;
            }
            let bound = variable.bounds[0].substitute(bindings).upper();
            let bound = if self.is_nameable(&bound) {
                bound
            } else {
                Ty::named(&bound.erased())
            };
            bindings.push((variable.name.clone(), Ty::Null));
            for choice in [
                preferred.clone(),
                Ty::integer(),
                Ty::named(SOME_ENUM),
                bound,
            ] {
                *bindings.last_mut().expect("just pushed") = (variable.name.clone(), choice);
                if within(variable, bindings) {
                    break;
                }
            }
        }
        variables.iter().all(|variable| within(variable, bindings))
    }

    fn contains(&self, wanted: &Ty, have: &Ty) -> bool {
        match (wanted, have) {
            (Ty::Extends(bound), _) => self.is_subtype(&have.clone().upper(), bound),
            (Ty::Super(_), Ty::Extends(_)) => false,
            (Ty::Super(bound), Ty::Super(have)) => self.is_subtype(bound, have),
            (Ty::Super(bound), _) => self.is_subtype(bound, have),
            _ => wanted == have,
        }
    }
}

/// The values of a class's variables in `ty`. In a raw type they are their erased bounds.
pub(super) fn bind(class: &Class, ty: &Ty) -> Bindings {
    let value = |index: usize, variable: &Variable| {
        ty.arguments()
            .get(index)
            .cloned()
            .unwrap_or_else(|| Ty::named(&variable.bounds[0].erased()))
    };
    class
        .variables
        .iter()
        .enumerate()
        .map(|(index, v)| (v.name.clone(), value(index, v)))
        .collect()
}
