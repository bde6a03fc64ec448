//! What candidates are made of, and what each part costs. Cheap parts are tried first.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::java::{Literal, Op, OpId, OpKind, Operand, Operator, Program, Step, Ty, names};
use crate::lab::Lab;
use crate::scenario::{Generator, Producers};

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

pub(super) const CALL: usize = 2;

/// How close to the class under study a word is. Nearer ones get the budget first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    Own,
    Operator,
    Chain,
    Helper,
    Utility,
}

/// An op that candidates may use.
pub(super) struct Word {
    pub id: OpId,
    pub op: Rc<Op>,
    pub cost: usize,
    pub tier: Tier,
    /// Whether it may change its first operand.
    pub may_change: bool,
    /// Whether it is a static member of the class of a static target.
    pub of_static_target: bool,
}

pub(super) type Words = Rc<[Rc<Word>]>;

pub(crate) struct Vocabulary<'a> {
    lab: &'a Lab<'a>,
    /// What the survey saw of each member of the class.
    changes: FxHashMap<OpId, bool>,
    /// The words with no receiver.
    pub(super) free: Words,
    pub(super) constants: Vec<(Operand, usize)>,
    by_receiver: RefCell<FxHashMap<Ty, Words>>,
    /// Whether `Integer` stands for a type parameter, so that an element is no index.
    integer_is_element: bool,
}

impl<'a> Vocabulary<'a> {
    pub fn new(lab: &'a Lab<'a>, generator: &Generator) -> Self {
        let target = lab.target;
        let members = lab.universe.members(&target.ty);
        let ids = members.iter().map(|op| lab.id(op));
        let mentions_integer = |ty: &Ty| {
            ty.arguments()
                .iter()
                .any(|argument| argument.any(&mut |part| *part == Ty::integer()))
        };
        let mut vocabulary = Self {
            lab,
            changes: ids
                .filter_map(|id| Some((id, generator.changes(id)?)))
                .collect(),
            free: Rc::new([]),
            constants: Vec::new(),
            by_receiver: RefCell::default(),
            integer_is_element: target
                .op
                .operands
                .iter()
                .chain([&target.op.result])
                .any(mentions_integer),
        };
        let mut own = lab.universe.statics(&target.class, None);
        own.extend(lab.universe.statics(&target.class, Some(&target.op.result)));
        let nearby = if target.op.has_receiver {
            &members[..]
        } else {
            &own[..]
        };
        let parameters = nearby
            .iter()
            .filter(|op| lab.permits(op, false))
            .flat_map(|op| op.parameters());
        let wanted: IndexSet<_> = [&target.op.result]
            .into_iter()
            .chain(parameters)
            .map(Ty::concrete)
            .collect();
        vocabulary.constants = constants(lab, &wanted);
        vocabulary.free = vocabulary.free_words(own, &wanted);
        vocabulary
    }

    /// The words whose first operand has exactly this type.
    pub(super) fn on(&self, ty: &Ty) -> Words {
        self.by_receiver
            .borrow_mut()
            .entry(ty.clone())
            .or_insert_with(|| self.words_on(ty))
            .clone()
    }

    /// Whether a value of type `ty` makes sense as the operand at `position`.
    pub(super) fn accepts(&self, word: &Word, position: usize, ty: &Ty) -> bool {
        let op = &word.op;
        let wanted = &op.operands[position];
        if position == 0 && (op.has_receiver || matches!(op.kind, OpKind::Operator(_))) {
            return ty == wanted;
        }
        if *ty == Ty::Null {
            // Elsewhere `null` only makes sense as a default for the result.
            return (word.tier == Tier::Own || *wanted == op.result && self.can_return(wanted))
                && op.is_call()
                && !wanted.is_primitive();
        }
        if wanted.is_object() && !ty.is_object() {
            // Anything would compile, but only elements and kindred objects can matter.
            let receiver = op.operands.first().filter(|_| op.has_receiver);
            let is_element = receiver.is_some_and(|receiver| {
                receiver.arguments().iter().any(|part| {
                    self.lab
                        .universe
                        .seen_as(ty, part.clone().upper().name())
                        .is_some()
                        && !part.clone().upper().is_object()
                })
            });
            let is_kin = &*op.name == "equals" && receiver == Some(ty);
            let is_input =
                self.lab.input_types()[usize::from(self.lab.target.op.has_receiver)..].contains(ty);
            let is_peer =
                word.tier == Tier::Own && op.kind == OpKind::New && *ty == self.lab.target.ty;
            return is_element
                || is_kin
                || is_peer
                || ty.is_scalar()
                    && (is_input && !self.mixes_up(ty, wanted) || *ty == Ty::integer());
        }
        if let (Some(receiver), [Ty::Extends(any)], [element]) = (
            op.operands.first().filter(|_| op.has_receiver),
            wanted.arguments(),
            ty.arguments(),
        ) {
            // Nor does a `Collection<?>` of things that the receiver cannot hold.
            let element = element.clone().upper();
            if any.is_object() && !element.is_object() && !receiver.arguments().contains(&element) {
                return false;
            }
        }
        // An index is no real number.
        let widens = ty.is_primitive()
            && wanted.is_primitive()
            && ty != wanted
            && !(ty.is("int") && wanted.is("long") || ty.is("float"));
        !widens && !self.mixes_up(ty, wanted) && self.lab.universe.is_assignable(ty, wanted)
    }

    /// Whether a value of this type can be the result.
    pub(super) fn can_return(&self, ty: &Ty) -> bool {
        let result = &self.lab.target.op.result;
        // Widening would change the class of the value that the worker sees.
        let same_number =
            !result.is_primitive() || ty == result || ty.unboxed() == Some(result.name());
        same_number && self.lab.universe.is_assignable(ty, result)
    }

    /// Whether a program calls the target: through any of its supertypes, or on a copy of `self`.
    pub(super) fn calls_target(&self, program: &Program) -> bool {
        program.steps.iter().any(|step| {
            let op = self.lab.tables.op(step.op);
            let receiver = || {
                self.lab
                    .tables
                    .type_of(step.operands[0], program, self.lab.input_types())
            };
            let maker = step.operands.first().and_then(|first| {
                program
                    .steps
                    .get(first.slot()?.checked_sub(program.inputs)?)
            });
            let is_copy = |maker: &Step| {
                !self.lab.tables.op(maker.op).has_receiver
                    && maker.operands.contains(&Operand::at(0))
            };
            let scope = match op.has_receiver {
                true if self.lab.target.op.has_receiver && maker.is_some_and(is_copy) => {
                    self.lab.target.ty.clone()
                }
                true => receiver(),
                false => Ty::named(&op.owner),
            };
            self.is_target(&op, &scope)
        })
    }

    fn is_target(&self, op: &Op, scope: &Ty) -> bool {
        let target = self.lab.target;
        let same_parameters =
            op.erased == target.op.erased || op.parameters() == target.op.parameters();
        op.kind == OpKind::Method
            && op.name == target.op.name
            && same_parameters
            && self
                .lab
                .universe
                .seen_as(scope, &target.class.name)
                .is_some()
    }

    fn mixes_up(&self, ty: &Ty, wanted: &Ty) -> bool {
        self.integer_is_element
            && ty.is_primitive() != wanted.is_primitive()
            && (ty.is_scalar() && !ty.is("java.lang.String"))
    }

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
                && !self.can_return(&op.result);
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
        Some(Rc::new(Word {
            id,
            op,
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

    fn words_on(&self, ty: &Ty) -> Words {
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

    fn free_words(&self, own: Vec<Rc<Op>>, wanted: &IndexSet<Ty>) -> Words {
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
        let utilities = lab.session.look_up("utilities", &[&lab.target.class.name]);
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
fn constants(lab: &Lab, wanted: &IndexSet<Ty>) -> Vec<(Operand, usize)> {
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
            "java.lang.String" => literals.push(Literal::Text("".into())),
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
