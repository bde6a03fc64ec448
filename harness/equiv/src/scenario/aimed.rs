//! Calls on the receiver that chance seldom makes, and on which many claims fail.

use std::rc::Rc;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::draft::Draft;
use super::knowledge::Knowledge;
use super::texts::pick;
use super::values::edge;
use crate::java::{Behaviour, Literal, Op, OpKind, Ty};
use crate::lab::Lab;
use crate::program::Operand;

/// A call that has the target's own argument beside odd ones, as when a key is given an empty value.
pub(super) fn call_about(
    knowledge: &Knowledge,
    draft: &mut Draft,
    (receiver, receiver_type): (Operand, &Ty),
    (argument, argument_type): (Operand, &Ty),
) -> Option<Operand> {
    let places = |op: &Op| -> Vec<usize> {
        (1..op.operands.len())
            .filter(|at| {
                knowledge
                    .lab
                    .universe
                    .fits_unwidened(argument_type, &op.operands[*at])
            })
            .collect()
    };
    let op = knowledge.any_mutator(receiver_type, |op| !places(op).is_empty(), draft.rng)?;
    let place = *places(&op).choose(draft.rng)?;
    let mut given = vec![(0, receiver), (place, argument)];
    for other in (1..op.operands.len()).filter(|at| *at != place) {
        let ty = &op.operands[other];
        let value = edge_value(knowledge.lab, draft, ty)
            .filter(|_| draft.rng.random())
            .or_else(|| any_value(knowledge.lab, draft, ty))?;
        given.push((other, value));
    }
    draft.call_with(&op, &given, 1)
}

/// A call whose callback gives an answer that the class does not expect, and so may end it half done.
pub(super) fn call_back(
    knowledge: &Knowledge,
    draft: &mut Draft,
    (receiver, receiver_type): (Operand, &Ty),
) -> Option<Operand> {
    let callback = |op: &Op| -> Option<(usize, Rc<Op>)> {
        (1..op.operands.len()).find_map(|at| {
            let producers = knowledge.producers.of(&op.operands[at].concrete());
            let mut ops = producers.iter().map(|producer| &producer.op);
            let lambda = ops.find(|op| matches!(op.kind, OpKind::Lambda(Behaviour::Constant, _)));
            Some((at, lambda?.clone()))
        })
    };
    let op = knowledge.any_mutator(receiver_type, |op| callback(op).is_some(), draft.rng)?;
    let (place, lambda) = callback(&op)?;
    let answer = edge_value(knowledge.lab, draft, &lambda.operands[0])?;
    let callback = draft.call_with(&lambda, &[(0, answer)], 1)?;
    draft.call_with(&op, &[(0, receiver), (place, callback)], 1)
}

fn edge_value(lab: &Lab, draft: &mut Draft, ty: &Ty) -> Option<Operand> {
    let fits = |literal: &Literal| lab.universe.fits_unwidened(&literal.ty(), ty);
    edge(draft.rng, fits).map(|literal| lab.tables.constant(literal))
}

/// Whatever takes any object may be given one of the class's own, a constant that the class has for
/// the purpose, or a container.
pub(super) fn any_value(lab: &Lab, draft: &mut Draft, ty: &Ty) -> Option<Operand> {
    if !ty.is_object() {
        return draft.value(ty, 0);
    }
    let mut constants = lab.universe.statics(&lab.target.class, None);
    constants.retain(|op| op.kind == OpKind::GetField && op.result.is_object());
    if let Some(constant) = constants
        .choose(draft.rng)
        .filter(|_| draft.rng.random_bool(0.3))
    {
        return draft.call(constant, None, 1);
    }
    let text = Ty::named("java.lang.String");
    let list = Ty::Class("java.util.List".into(), [Ty::integer()].into());
    let map = Ty::Class("java.util.Map".into(), [text, Ty::integer()].into());
    let array = Ty::Array(Ty::named("int").into());
    let kind = pick(
        draft.rng,
        &[ty, &lab.target.ty, &lab.target.ty, &list, &map, &array],
    );
    draft.value(kind, 1)
}
