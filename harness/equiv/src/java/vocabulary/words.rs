//! Which members, operators, helpers and constants candidates may use, and what each costs.

use std::rc::Rc;

use indexmap::IndexSet;

use super::JavaVocabulary;
use crate::java::{Literal, Op, OpKind, Operator, Ty, names};
use crate::jvm::Relation;
use crate::lab::Lab;
use crate::language::{CALL, Tier, Word, Words};
use crate::program::Operand;
use crate::scenario::Producers;

/// The JDK's ways to make and fill small helper objects.
const HELPERS: [(&str, &[&str]); 3] = [
    (
        "java.util.Collections",
        &[
            "singletonList",
            "singleton",
            "singletonMap",
            "emptyList",
            "emptySet",
            "emptyMap",
            "nCopies",
            "frequency",
            "addAll",
            "reverse",
        ],
    ),
    ("java.util.Arrays", &["asList"]),
    ("java.util.Objects", &["equals"]),
];

const ENTRY: &str = "java.util.AbstractMap$SimpleEntry";

/// How the names of methods begin that give a new object.
const COPIES: [&str; 6] = [
    "to",
    "copy",
    "clone",
    "iterator",
    "listIterator",
    "descendingIterator",
];

/// Their values say nothing that a reader would want, or are no business of a straight-line body.
const NOISE: [&str; 9] = [
    "hashCode",
    "toString",
    "stream",
    "parallelStream",
    "spliterator",
    "forEach",
    "forEachRemaining",
    "describeConstable",
    "readResolve",
];

impl JavaVocabulary<'_> {
    fn word(&self, op: Rc<Op>, tier: Tier) -> Option<Rc<Word>> {
        let lab = self.lab;
        let is_noise = NOISE.contains(&&*op.name) && op.result != lab.target.op.result
            || &*op.name == "hashCode" && op.name != lab.target.op.name;
        let scope = if op.has_receiver {
            op.operands[0].clone()
        } else {
            Ty::named(&op.owner)
        };
        // With no object to change, a void method can only change the world outside.
        let is_global = op.is_call()
            && op.result.is_void()
            && !op.has_receiver
            && (tier != Tier::Own || op.operands.is_empty())
            && !op.operands.first().is_some_and(|ty| self.is_container(ty));
        // Their calls block, and nobody would reach for one as a helper.
        let is_concurrent = |ty: &Ty| ty.name().starts_with("java.util.concurrent.");
        let is_far_fetched = tier >= Tier::Helper
            && is_concurrent(&op.result)
            && !is_concurrent(&lab.target.op.result)
            || tier == Tier::Utility
                && op.operands.iter().all(Ty::is_primitive)
                && !self.fits_result(&op.result);
        // Putting another object into a field shares it, where a method would have copied it.
        let shares = op.kind == OpKind::SetField
            && !op.operands[1].is_scalar()
            && !lab.input_types().contains(&op.operands[1]);
        if is_noise
            || is_global
            || shares
            || is_far_fetched
            || self.is_target(&op, &scope)
            || !lab.permits(&op, false)
        {
            return None;
        }
        let id = lab.id(&op);
        let cost = match op.kind {
            OpKind::Operator(_) | OpKind::Array | OpKind::SetField => 1,
            OpKind::GetField if op.has_receiver => 1,
            _ if tier == Tier::Utility => CALL + 1,
            _ => CALL,
        };
        let seems_to_change =
            op.result.is_void() || names::verb(&op.name).is_some() && !op.name.starts_with("with");
        let seen = self.changes.get(&id).copied();
        let may_change = seen == Some(true)
            || seems_to_change && op.kind != OpKind::New
            || tier == Tier::Own && op.has_receiver && seen.is_none();
        let of_static_target = tier == Tier::Own && !op.has_receiver && !lab.target.op.has_receiver;
        let makes = op.is_call() && !op.has_receiver
            || COPIES
                .iter()
                .any(|word| names::starts_with_word(&op.name, word));
        Some(Rc::new(Word {
            id,
            arity: op.operands.len(),
            result: self.type_id(&op.result),
            has_receiver: op.has_receiver,
            is_void: op.result.is_void(),
            shrinks: op.name.starts_with("remove") || op.name.starts_with("retain"),
            makes_object: makes && !op.result.is_scalar(),
            cost,
            tier,
            may_change,
            of_static_target,
        }))
    }

    fn is_container(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Array(_))
            || ["java.lang.Iterable", "java.util.Map"]
                .iter()
                .any(|name| self.lab.universe.seen_as(ty, name).is_some())
    }

    pub(super) fn words_on(&self, ty: &Ty) -> Words {
        let lab = self.lab;
        let (int, boolean) = (Ty::named("int"), Ty::named("boolean"));
        let tests: &[_] = match ty {
            _ if !lab.target.op.result.is("boolean") => &[],
            _ if ty.is("int") => &[
                Operator::IsZero,
                Operator::IsPositive,
                Operator::IsNotNegative,
            ],
            _ if ty.is_object() || ty.is_scalar() && !ty.is_primitive() => {
                &[Operator::IsNull, Operator::IsNotNull]
            }
            _ => &[],
        };
        let mut operators: Vec<_> = tests
            .iter()
            .map(|test| Op::operator(*test, &[ty], &boolean))
            .collect();
        match ty {
            Ty::Array(component) => operators.extend([
                Op::operator(Operator::Length, &[ty], &int),
                Op::operator(Operator::Element, &[ty, &int], component),
                Op::operator(
                    Operator::SetElement,
                    &[ty, &int, component],
                    &Ty::named("void"),
                ),
            ]),
            _ if ty.is("boolean") => operators.push(Op::operator(Operator::Not, &[ty], ty)),
            _ if ty.is("int") || ty.is("long") => {
                operators.extend(
                    [Operator::MinusOne, Operator::PlusOne]
                        .map(|step| Op::operator(step, &[ty], ty)),
                );
            }
            _ => {}
        }
        let is_input = lab.input_types().contains(ty);
        let has_methods = !ty.is_object()
            && (!ty.is_scalar() || *ty == lab.target.ty || is_input && ty.is("java.lang.String"));
        let tier = if *ty == lab.target.ty {
            Tier::Own
        } else {
            Tier::Chain
        };
        let mut members = if has_methods {
            lab.universe.members(ty).to_vec()
        } else {
            Vec::new()
        };
        if tier == Tier::Own && has_methods {
            let fitted = lab.universe.members_giving(ty, Some(&lab.target.op.result));
            members = members
                .into_iter()
                .chain(fitted)
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect();
        }
        let operators = operators
            .into_iter()
            .filter_map(|op| self.word(op, Tier::Operator));
        members
            .into_iter()
            .filter_map(|op| self.word(op, tier))
            .chain(operators)
            .collect()
    }

    pub(super) fn free_words(&self, own: Vec<Rc<Op>>, wanted: &IndexSet<Ty>) -> Words {
        let lab = self.lab;
        let producers = Producers::new(lab);
        let mut helpers = Vec::new();
        for ty in wanted
            .iter()
            .filter(|ty| !ty.is_scalar() && !ty.is_object())
        {
            match ty {
                Ty::Array(component) if component.arguments().is_empty() => {
                    helpers.extend((0..3).map(|n| Op::array(component, n)))
                }
                _ => helpers.extend(producers.factories(ty)),
            }
        }
        let containers: Vec<_> = wanted.iter().filter(|ty| self.is_container(ty)).collect();
        if !containers.is_empty() || lab.input_types().iter().any(|ty| self.is_container(ty)) {
            let object_list = Ty::Class("java.util.List".into(), [Ty::object()].into());
            let takes_objects = lab
                .input_types()
                .iter()
                .any(Ty::is_object)
                .then_some(&object_list);
            for (class, names) in HELPERS {
                let Ok(class) = lab.universe.load(class) else {
                    continue;
                };
                let object_set = Ty::Class("java.util.Set".into(), [Ty::object()].into());
                let fits = containers
                    .iter()
                    .copied()
                    .chain(takes_objects)
                    .chain(takes_objects.map(|_| &object_set));
                let ops = fits
                    .map(Some)
                    .chain([None])
                    .flat_map(|ty| lab.universe.statics(&class, ty));
                // A count in a static factory is a capacity, and no number of elements.
                let suits = |op: &Op| &*op.name != "nCopies" || lab.target.op.has_receiver;
                helpers.extend(ops.filter(|op| names.contains(&&*op.name) && suits(op)));
            }
        }
        if let ([.., key, value], Ok(entry)) =
            (lab.target.op.parameters(), lab.universe.load(ENTRY))
            && !key.is_primitive()
            && !value.is_primitive()
            && lab.target.ty.arguments().len() > 1
        {
            let pair = Ty::Class(ENTRY.into(), [key.clone(), value.clone()].into());
            helpers.extend(
                lab.universe
                    .statics(&entry, Some(&pair))
                    .into_iter()
                    .filter(|op| op.operands.len() == 2),
            );
        }
        let studied = &lab.target.class.name;
        let utilities = lab.session.look_up(Relation::Utilities, studied, studied);
        let utilities = lab.session.harmless(utilities.iter());
        let utilities = utilities
            .flat_map(|class| {
                [None, Some(&lab.target.op.result)]
                    .map(|wanted| lab.universe.statics(&class, wanted))
            })
            .flatten()
            .filter(|op| op.kind == OpKind::Method);
        let tiers = own
            .into_iter()
            .map(|op| (op, Tier::Own))
            .chain(helpers.into_iter().map(|op| (op, Tier::Helper)));
        let mut seen = IndexSet::new();
        let distinct = tiers
            .chain(utilities.map(|op| (op, Tier::Utility)))
            .filter(|(op, _)| seen.insert(op.clone()));
        distinct
            .filter_map(|(op, tier)| self.word(op, tier))
            .collect()
    }
}

/// The constants, each with its cost.
pub(super) fn constants(lab: &Lab, wanted: &IndexSet<Ty>) -> Vec<(Operand, usize)> {
    let mut literals = vec![
        Literal::Boolean(true),
        Literal::Boolean(false),
        Literal::Int(0),
        Literal::Int(1),
    ];
    for ty in wanted {
        match ty.name() {
            "double" => literals.extend([0.0, 1.0].map(Literal::double)),
            "float" => literals.extend([0.0, 1.0].map(Literal::float)),
            "java.lang.String" => literals.push(Literal::text("")),
            _ => {}
        }
    }
    let takes_class = wanted.iter().any(|ty| ty.is("java.lang.Class"));
    let classes = wanted
        .iter()
        .filter(|ty| ty.is("java.lang.Class"))
        .flat_map(Ty::arguments);
    let result =
        Some(&lab.target.op.result).filter(|ty| takes_class && !ty.is_primitive() && !ty.is_void());
    literals.extend(
        classes
            .chain(result)
            .map(|class| Literal::Class(class.erased().into())),
    );
    let rarer = [Literal::Int(-1), Literal::Int(2), Literal::Null].map(|literal| (literal, 2));
    let costs = literals
        .into_iter()
        .map(|literal| (literal, 1))
        .chain(rarer);
    costs
        .map(|(literal, cost)| (lab.tables.constant(literal), cost))
        .collect::<IndexSet<_>>()
        .into_iter()
        .collect()
}
