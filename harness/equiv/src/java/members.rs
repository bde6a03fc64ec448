//! The members of a type as ops, with inheritance and generics worked out.

use std::rc::Rc;

use super::class::{Member, MemberKind};
use super::ty::Bindings;
use super::universe::bind;
use super::{Class, Op, OpKind, Ty, Universe};

/// What `Object` declares for threads and reflection.
const NEVER: [&str; 4] = ["wait", "notify", "notifyAll", "getClass"];

impl Universe {
    /// The public instance methods and fields of a type.
    pub fn members(&self, ty: &Ty) -> Rc<[Rc<Op>]> {
        if let Some(known) = self.members.borrow().get(ty) {
            return known.clone();
        }
        let members: Rc<[_]> = self.members_giving(ty, None).into();
        self.members
            .borrow_mut()
            .insert(ty.clone(), members.clone());
        members
    }

    /// As [`Self::members`], with generic methods fitted to give `wanted` where they can.
    pub fn members_giving(&self, ty: &Ty, wanted: Option<&Ty>) -> Vec<Rc<Op>> {
        let mut found: Vec<Op> = Vec::new();
        for ancestor in self.ancestry(ty).iter() {
            let Some(class) = self.class(ancestor) else {
                continue;
            };
            for member in &class.members {
                if member.is_static
                    || member.kind == MemberKind::Constructor
                    || NEVER.contains(&&*member.name)
                {
                    continue;
                }
                let Some(op) = self.op(&class, member, Some((ty, ancestor)), wanted) else {
                    continue;
                };
                match found.iter_mut().find(|known| overrides(known, &op)) {
                    Some(known)
                        if known.result != op.result
                            && self.is_subtype(&op.result, &known.result) =>
                    {
                        known.result = op.result;
                    }
                    Some(_) => {}
                    None => {
                        if member.kind == MemberKind::Field && !member.is_final {
                            let operands = vec![ty.clone(), op.result.clone()];
                            found.push(Op {
                                kind: OpKind::SetField,
                                operands,
                                result: Ty::named("void"),
                                ..op.clone()
                            });
                        }
                        found.push(op);
                    }
                }
            }
        }
        found.into_iter().map(Rc::new).collect()
    }

    /// The constructors, static methods and constants that a class declares, fitted to give
    /// `wanted` where they can.
    pub fn statics(&self, class: &Class, wanted: Option<&Ty>) -> Vec<Rc<Op>> {
        let usable = |member: &&Member| match member.kind {
            MemberKind::Constructor => !class.is_abstract,
            MemberKind::Method => member.is_static,
            MemberKind::Field => member.is_static && member.is_final,
        };
        class
            .members
            .iter()
            .filter(usable)
            .filter_map(|member| self.op(class, member, None, wanted))
            .map(Rc::new)
            .collect()
    }

    /// The one abstract method of a functional interface.
    pub fn functional_method(&self, ty: &Ty) -> Option<Rc<Op>> {
        self.class(ty).filter(|class| class.is_interface)?;
        let ancestors: Vec<_> = self
            .ancestry(ty)
            .iter()
            .filter_map(|ancestor| self.class(ancestor))
            .collect();
        let is_abstract = |op: &&Rc<Op>| {
            let declares = |member: &&Member| member.name == op.name && member.erased == op.erased;
            let mut declarations = ancestors
                .iter()
                .flat_map(|class| class.members.iter().filter(declares));
            declarations
                .next()
                .is_some_and(|first| first.is_abstract && first.variables.is_empty())
                && declarations.all(|member| member.is_abstract)
        };
        let members = self.members(ty);
        let mut required = members.iter().filter(is_abstract);
        required
            .next()
            .filter(|_| required.next().is_none())
            .cloned()
    }

    /// A member as an op; none if it cannot be called through this receiver. A receiver comes with
    /// its supertype that declares the member.
    fn op(
        &self,
        class: &Class,
        member: &Member,
        receiver: Option<(&Ty, &Ty)>,
        wanted: Option<&Ty>,
    ) -> Option<Op> {
        let is_new = member.kind == MemberKind::Constructor;
        let declared = if is_new {
            class.generic()
        } else {
            member.result.clone()
        };
        let mut inherited =
            receiver.map_or_else(Bindings::new, |(_, declarer)| bind(class, declarer));
        inherited.retain(|(name, _)| member.variables.iter().all(|own| own.name != *name));
        // Nothing can be put into a `List<? extends T>`.
        let unknown = |(name, value): &(super::Name, Ty)| {
            matches!(value, Ty::Extends(_))
                && member
                    .parameters
                    .iter()
                    .any(|parameter| parameter.mentions(name))
        };
        if inherited.iter().any(unknown) {
            return None;
        }
        let free: Vec<_> = member
            .variables
            .iter()
            .chain(class.variables.iter().filter(|_| is_new))
            .collect();
        let inferred_from_context = |name: &str| {
            declared.mentions(name)
                && !member
                    .parameters
                    .iter()
                    .any(|parameter| parameter.mentions(name))
        };
        let solve = |wanted: Option<&Ty>| {
            let mut bindings = inherited.clone();
            if let Ty::Variable(name) = &declared
                && let Some(variable) = free
                    .iter()
                    .find(|v| v.name == *name && inferred_from_context(name))
            {
                // `<T> T get(String)` promises nothing beyond its bound.
                bindings.push((name.clone(), Ty::named(&variable.bounds[0].erased())));
            } else if let Some(wanted) = wanted {
                self.unify(&declared, &wanted.concrete(), &mut bindings);
            }
            let preferred = Ty::integer();
            let fits = (!is_new || self.complete(&class.variables, &mut bindings, &preferred))
                & self.complete(&member.variables, &mut bindings, &preferred);
            fits.then_some(bindings)
        };
        let bindings = solve(wanted).or_else(|| solve(None))?;
        let parameters =
            member
                .parameters
                .iter()
                .map(|parameter| match parameter.substitute(&bindings) {
                    Ty::Super(bound) => (*bound).clone(),
                    ty => ty,
                });
        let operands: Vec<_> = receiver
            .map(|(ty, _)| ty.clone())
            .into_iter()
            .chain(parameters)
            .collect();
        let result = declared.substitute(&bindings).upper();
        Some(Op {
            kind: match member.kind {
                MemberKind::Method => OpKind::Method,
                MemberKind::Constructor => OpKind::New,
                MemberKind::Field => OpKind::GetField,
            },
            // `Object`'s methods cannot be looked up through an interface.
            owner: receiver
                .filter(|_| &*class.name != "java.lang.Object")
                .map_or(class.name.clone(), |r| r.0.name().into()),
            name: member.name.clone(),
            erased: member.erased.clone(),
            operands,
            result,
            has_receiver: receiver.is_some(),
            varargs: member.varargs,
            may_throw: false,
            needs_context: free
                .iter()
                .any(|variable| inferred_from_context(&variable.name)),
        })
    }

    /// Binds the variables in `pattern` so that it becomes a subtype of `wanted`, as far as it can.
    fn unify(&self, pattern: &Ty, wanted: &Ty, bindings: &mut Bindings) {
        match (pattern, wanted) {
            (Ty::Variable(name), _)
                if !wanted.is_primitive() && bindings.iter().all(|(bound, _)| bound != name) =>
            {
                bindings.push((name.clone(), wanted.clone()));
            }
            (Ty::Array(pattern), Ty::Array(wanted)) => self.unify(pattern, wanted, bindings),
            (Ty::Class(..), Ty::Class(name, arguments)) if !arguments.is_empty() => {
                let seen = self.seen_as(pattern, name);
                for (pattern, wanted) in seen.iter().flat_map(Ty::arguments).zip(arguments.iter()) {
                    self.unify(pattern, wanted, bindings);
                }
            }
            _ => {}
        }
    }
}

fn overrides(known: &Op, inherited: &Op) -> bool {
    let same_parameters =
        || known.erased == inherited.erased || known.operands == inherited.operands;
    known.kind == inherited.kind && known.name == inherited.name && same_parameters()
}
