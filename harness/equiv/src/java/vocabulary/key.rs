//! Which results count as the same, and which are easiest to read.

use std::collections::BTreeSet;

use crate::java::{Op, OpKind};
use crate::lab::Lab;
use crate::program::{Operand, Program};

/// What a result is known by: the members that it uses on `self` or passes `self` to; for a static
/// target, those of its class; with none of these, all that it uses. Which class a helper object
/// has makes no difference.
pub(super) fn key(lab: &Lab, program: &Program) -> BTreeSet<String> {
    let has_self = lab.target.op.has_receiver;
    let mut depends = vec![true; program.inputs];
    let (mut own, mut others) = (BTreeSet::new(), BTreeSet::new());
    for step in &program.steps {
        let op = lab.tables.op(step.op);
        let is_result = program.result == Operand::at(depends.len());
        let mut slots = step.operands.iter().filter_map(|operand| operand.slot());
        let on_inputs = slots.clone().any(|slot| depends[slot]);
        // A helper that has been given an input depends on it from then on.
        slots
            .next()
            .into_iter()
            .for_each(|first| depends[first] |= on_inputs);
        depends.push(on_inputs);
        let is_own_static = !has_self && !op.has_receiver && op.owner == lab.target.class.name;
        if !op.is_member() || !on_inputs && !is_result && !is_own_static {
            continue;
        }
        let takes_self = has_self && step.operands.contains(&Operand::at(0));
        let name = match op.kind {
            OpKind::SetField => op.signature() + "=",
            _ if takes_self
                && !op.has_receiver
                && !is_result
                && !op.result.is_scalar()
                && !op.result.is_void() =>
            {
                "a copy".to_owned()
            }
            _ if op.has_receiver && (!takes_self || step.operands[0] == Operand::at(0)) => {
                op.signature()
            }
            _ if op.has_receiver => format!("passed to {}", op.signature()),
            _ => op.key(),
        };
        let is_own = takes_self || is_own_static;
        if is_own { &mut own } else { &mut others }.insert(name);
    }
    if own.is_empty() { others } else { own }
}

/// The name of the last member that is given an input; for a static target, of the first.
pub(super) fn idea(lab: &Lab, program: &Program) -> Option<String> {
    let is_array =
        |slot: usize| lab.tables.op(program.steps[slot - program.inputs].op).kind == OpKind::Array;
    let is_input = |operand: &Operand| operand.slot().is_some_and(|slot| slot < program.inputs);
    // An input in the array of a varargs call is given to that call.
    let is_given = |operand: &Operand| {
        is_input(operand)
            || operand.slot().is_some_and(|slot| {
                is_array(slot)
                    && program.steps[slot - program.inputs]
                        .operands
                        .iter()
                        .any(is_input)
            })
    };
    let direct = program
        .steps
        .iter()
        .filter(|step| step.operands.iter().any(is_given));
    let mut members = direct
        .map(|step| lab.tables.op(step.op))
        .filter(|op| op.is_member());
    let member = if lab.target.op.has_receiver {
        members.next_back()
    } else {
        members.next()
    };
    member.map(|op| op.name.to_string())
}

/// How much a reader has to take in. Other classes' code weighs most, and `null` is a puzzle.
pub(super) fn weight(lab: &Lab, program: &Program) -> usize {
    let of_step = |op: &Op| match op {
        _ if !op.is_call() => 1,
        _ if op.has_receiver || op.owner == lab.target.class.name => 2,
        _ => 5,
    };
    program
        .steps
        .iter()
        .map(|step| {
            of_step(&lab.tables.op(step.op)) + usize::from(step.operands.contains(&Operand::NULL))
        })
        .sum()
}
