//! The ways to get an object of a type: constructors, factories, builders, other objects, lambdas.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::java::{Behaviour, Class, Op, OpKind, Ty, names};
use crate::jvm::Relation;
use crate::lab::Lab;

/// The JDK's own classes for its interfaces, most usual first.
const STANDARD: [&str; 16] = [
    "java.util.ArrayList",
    "java.util.LinkedHashSet",
    "java.util.HashMap",
    "java.util.HashSet",
    "java.util.LinkedHashMap",
    "java.util.LinkedList",
    "java.util.TreeSet",
    "java.util.TreeMap",
    "java.util.ArrayDeque",
    "java.util.AbstractMap$SimpleEntry",
    "java.util.concurrent.ConcurrentHashMap",
    "java.util.concurrent.LinkedBlockingQueue",
    "java.lang.StringBuilder",
    "java.io.StringWriter",
    "java.io.StringReader",
    "java.io.ByteArrayInputStream",
];

/// The methods of JDK classes that give the interfaces which no class there implements.
const STANDARD_MAKERS: [(&str, &str); 7] = [
    ("java.util.ArrayList", "iterator"),
    ("java.util.ArrayList", "listIterator"),
    ("java.util.ArrayList", "stream"),
    ("java.util.Collections", "enumeration"),
    ("java.util.Comparator", "naturalOrder"),
    ("java.util.Comparator", "reverseOrder"),
    ("java.util.Comparator", "nullsFirst"),
];

const MOST_CLASSES: usize = 12;

/// It has the chance of so many constructors of collections.
const ITERABLE_WEIGHT: usize = 2;

#[derive(Clone)]
pub(crate) struct Producer {
    pub op: Rc<Op>,
    /// Whether it declares a supertype, so that its value has to be cast.
    pub needs_cast: bool,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The class's own ways, or the nearest if it has none.
    Usual,
    /// A subclass, or a wrapper from elsewhere in the library. It may do what the class does not.
    Unusual,
    /// The user wrote it.
    Given,
}

pub(crate) struct Producers<'a> {
    lab: &'a Lab<'a>,
    known: RefCell<FxHashMap<Ty, Rc<[Producer]>>>,
}

impl<'a> Producers<'a> {
    pub fn new(lab: &'a Lab<'a>) -> Self {
        Self {
            lab,
            known: RefCell::default(),
        }
    }

    pub fn of(&self, ty: &Ty) -> Rc<[Producer]> {
        self.known
            .borrow_mut()
            .entry(ty.clone())
            .or_insert_with(|| self.find(ty).into())
            .clone()
    }

    /// The constructors, factories and constants of a type, or else those of its implementations.
    pub fn factories(&self, ty: &Ty) -> Vec<Rc<Op>> {
        let Some(class) = self.lab.universe.class(ty) else {
            return Vec::new();
        };
        let mut found = self.statics(&class, ty);
        if class.in_jdk && class.is_abstract {
            // Most static methods of JDK interfaces take many elements, or functions.
            found.retain(|op| {
                !class.is_interface
                    || op.operands.len() <= 2 && op.operands.iter().all(Ty::is_scalar)
            });
            let standard = STANDARD
                .iter()
                .filter_map(|name| self.lab.universe.load(name).ok());
            let fitting = standard
                .map(|class| self.statics(&class, ty))
                .filter(|ops| !ops.is_empty())
                .take(4);
            found.extend(
                fitting
                    .flatten()
                    .filter(|op| !op.operands.iter().any(Ty::is_primitive)),
            );
        } else if class.is_abstract && found.is_empty() {
            found.extend(
                self.related(Relation::Subtypes, &class)
                    .iter()
                    .flat_map(|class| self.statics(class, ty)),
            );
        }
        found
    }

    fn find(&self, ty: &Ty) -> Vec<Producer> {
        let universe = self.lab.universe;
        let Some(class) = universe.class(ty) else {
            return Vec::new();
        };
        let mut ops = self.factories(ty);
        // An object that is made from its surroundings is usually made by them.
        let is_standard = |ty: &Ty| universe.class(ty).is_none_or(|class| class.in_jdk);
        let has_own = ops
            .iter()
            .any(|op| op.owner == class.name && op.operands.iter().all(is_standard));
        // A builder is a nested class, and other makers are only sought where they are needed.
        let results = class.members.iter().map(|member| &member.result);
        let nested = results.filter(|ty| {
            ty.name()
                .strip_prefix(&*class.name)
                .is_some_and(|rest| rest.starts_with('$'))
        });
        let mut makers: Vec<_> = nested.filter_map(|ty| universe.class(ty)).collect();
        makers.dedup_by_key(|class| class.name.clone());
        if !has_own && !class.in_jdk {
            makers.extend(self.related(Relation::Makers, &class));
        }
        if !class.in_jdk || !class.is_abstract && !class.name.starts_with("java.util.") {
            makers.push(class.clone());
        }
        for maker in &makers {
            ops.extend(universe.members_giving(&self.fit(maker, ty), Some(ty)));
            ops.extend(
                universe
                    .statics(maker, Some(ty))
                    .into_iter()
                    .filter(|op| maker.name != class.name && op.kind != OpKind::GetField),
            );
        }
        if class.in_jdk && class.is_interface {
            for (owner, name) in STANDARD_MAKERS {
                let Ok(owner) = universe.load(owner) else {
                    continue;
                };
                let all = universe
                    .members_giving(&self.fit(&owner, ty), None)
                    .into_iter()
                    .chain(universe.statics(&owner, Some(ty)));
                ops.extend(all.filter(|op| &*op.name == name));
            }
        }
        ops.extend(self.lambdas(ty));
        let given = self
            .lab
            .session
            .provider
            .iter()
            .flat_map(|provider| universe.statics(provider, Some(ty)));
        let given = given
            .filter(|op| op.kind != OpKind::New)
            .map(|op| (op, Origin::Given));
        let producer = |(op, origin): (Rc<Op>, Origin)| {
            let needs_cast = !universe.is_subtype(&op.result, ty);
            let castable = !has_own
                && universe.class(&op.result).is_some_and(|made| !made.in_jdk)
                && universe.is_subtype(ty, &op.result);
            (self.lab.permits(&op, true) && (!needs_cast || castable)).then_some(Producer {
                op,
                needs_cast,
                origin,
            })
        };
        let mut unusual = self.unusual(&class, ty);
        unusual.retain(|op| !ops.contains(op));
        ops.into_iter()
            .map(|op| (op, Origin::Usual))
            .chain(unusual.into_iter().map(|op| (op, Origin::Unusual)))
            .chain(given)
            .filter_map(producer)
            .collect()
    }

    /// The constructors of subclasses, and the static methods of other classes that give the type.
    fn unusual(&self, class: &Class, ty: &Ty) -> Vec<Rc<Op>> {
        if class.in_jdk {
            return Vec::new();
        }
        let of_relation = |relation| {
            let classes = self.related(relation, class).into_iter();
            classes
                .map(|other| self.statics(&other, ty))
                .filter(|ops| !ops.is_empty())
                .take(MOST_CLASSES)
                .flatten()
        };
        of_relation(Relation::Subtypes)
            .chain(of_relation(Relation::Factories))
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect()
    }

    fn statics(&self, class: &Class, ty: &Ty) -> Vec<Rc<Op>> {
        let mut ops = self.lab.universe.statics(class, Some(ty));
        // A scenario that changed a shared constant would spoil all the others.
        let is_mutable = class.members.iter().any(|member| {
            !member.is_static && member.result.is_void() && names::verb(&member.name).is_some()
        });
        ops.retain(|op| !(is_mutable && op.kind == OpKind::GetField));
        ops.retain(|op| self.lab.universe.is_subtype(&op.result, ty) && self.lab.permits(op, true));
        ops
    }

    /// A maker with the type arguments of what it is to make, if it has as many.
    fn fit(&self, maker: &Class, ty: &Ty) -> Ty {
        if maker.variables.len() == ty.arguments().len() {
            return Ty::Class(maker.name.clone(), ty.arguments().into());
        }
        self.lab.universe.instantiate(maker)
    }

    /// The nearest classes that the worker relates to a class. Those of another part of the
    /// library only count if its own part has none.
    fn related(&self, relation: Relation, class: &Class) -> Vec<Rc<Class>> {
        let names = self
            .lab
            .session
            .look_up(relation, &class.name, &self.lab.target.class.name);
        let is_near = |name: &&String| name.starts_with(class.package());
        let any_near = names.iter().any(|name| is_near(&name));
        let chosen = names.iter().filter(|name| !any_near || is_near(name));
        let useful = |class: &Rc<Class>| {
            relation == Relation::Makers
                || class.members.iter().any(|member| member.is_static)
                || !class.is_abstract
        };
        self.lab
            .session
            .harmless(chosen)
            .filter(useful)
            .take(MOST_CLASSES)
            .collect()
    }

    fn lambdas(&self, ty: &Ty) -> Vec<Rc<Op>> {
        let universe = self.lab.universe;
        // Code often has a path of its own for an `Iterable` that is no collection.
        if let (true, [element]) = (ty.is("java.lang.Iterable"), ty.arguments()) {
            let list = Ty::Class("java.util.List".into(), [element.clone()].into());
            return vec![
                Op::builtin(
                    OpKind::Lambda(Behaviour::Iterate, 0),
                    ty.name(),
                    vec![list],
                    ty.clone()
                );
                ITERABLE_WEIGHT
            ];
        }
        let is_data = [
            "java.lang.Iterable",
            "java.lang.Comparable",
            "java.util.Comparator",
        ]
        .iter()
        .any(|name| ty.is(name));
        let Some(method) = universe.functional_method(ty).filter(|_| !is_data) else {
            return Vec::new();
        };
        let (parameters, result) = (method.parameters(), &method.result);
        let gives = |parameter: Option<&Ty>| parameter.is_some_and(|parameter| parameter == result);
        let behaviours = [
            (Behaviour::Record, result.is_void()),
            (
                Behaviour::Constant,
                result.is_scalar() || result.is_object(),
            ),
            (Behaviour::First, gives(parameters.first())),
            (
                Behaviour::Last,
                parameters.len() > 1 && gives(parameters.last()),
            ),
            (
                Behaviour::Even,
                result.is("boolean") && !parameters.is_empty(),
            ),
        ];
        let lambda = |(behaviour, _)| {
            let captured = if behaviour == Behaviour::Constant {
                vec![result.clone()]
            } else {
                Vec::new()
            };
            Op::builtin(
                OpKind::Lambda(behaviour, parameters.len()),
                ty.name(),
                captured,
                ty.clone(),
            )
        };
        behaviours
            .into_iter()
            .filter(|(_, fits)| *fits)
            .map(lambda)
            .collect()
    }
}
