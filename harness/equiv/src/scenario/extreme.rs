//! Set-up code after which even a sound call may not end. Nothing is blamed for what it costs there.

use crate::java::Tables;
use crate::java::names::{self, Verb};
use crate::program::{Operand, Program};

/// Whether a set-up and its roots have a huge number, or put an object inside itself.
pub(super) fn is_extreme(tables: &Tables, setup: &Program, roots: &[Operand]) -> bool {
    let is_huge =
        |operand| matches!(operand, Operand::Literal(id) if tables.literal(id).is_extreme());
    setup.operands().chain(roots.iter().copied()).any(is_huge) || ties_a_knot(tables, setup)
}

fn ties_a_knot(tables: &Tables, setup: &Program) -> bool {
    // For each slot: the slot of the object that it stands for, and the objects that were put into it.
    let mut same: Vec<_> = (0..setup.slots()).collect();
    let mut holds = vec![Vec::new(); setup.slots()];
    for (slot, step) in setup.steps.iter().enumerate() {
        let op = tables.op(step.op);
        let given: Vec<_> = step.operands[usize::from(op.has_receiver)..]
            .iter()
            .filter_map(|operand| Some(same[operand.slot()?]))
            .collect();
        let Some(receiver) = step
            .operands
            .first()
            .and_then(|first| first.slot())
            .filter(|_| op.has_receiver)
        else {
            holds[slot] = given;
            continue;
        };
        let receiver = same[receiver];
        if op.result == op.operands[0] {
            same[slot] = receiver;
        }
        if op.result.is_void() || names::verb(&op.name) == Some(Verb::Grows) {
            if reaches(&holds, given.clone(), receiver) {
                return true;
            }
            holds[receiver].extend(given);
        }
    }
    false
}

fn reaches(holds: &[Vec<usize>], mut from: Vec<usize>, to: usize) -> bool {
    let mut seen = Vec::new();
    while let Some(slot) = from.pop() {
        if !seen.contains(&slot) {
            seen.push(slot);
            from.extend(&holds[slot]);
        }
    }
    seen.contains(&to)
}
