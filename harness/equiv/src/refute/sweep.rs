//! Puts `null`, a list of it and the limits of numbers into each kind of place, once. In a class with hundreds of
//! members, chance would reach few of them.

use rustc_hash::FxHashSet;

use super::place::Place;
use crate::java::Literal;
use crate::lab::Lab;
use crate::program::{OpId, Operand};
use crate::scenario::{Generator, Scenario};

const MOST_SCENARIOS: usize = 1_500;

/// Changed copies of `parents`. The first parent with a kind of place serves for it.
pub(super) fn sweep<'a>(
    lab: &Lab,
    generator: &mut Generator,
    parents: impl Iterator<Item = &'a Scenario>,
) -> Vec<Scenario> {
    let (mut seen, mut children) = (FxHashSet::default(), Vec::new());
    for parent in parents {
        let places = Place::of_arguments(lab, parent);
        for place in &places {
            // A key that is asked for often has to stay the one that was put in.
            let is_tied = |other: &&Place| place.step.is_none() && other.operand == place.operand;
            let tied: Vec<_> = places.iter().filter(is_tied).collect();
            let tie = tied.iter().rev().find_map(|other| kind(lab, parent, other));
            if !seen.insert((kind(lab, parent, place), place.position, tie)) {
                continue;
            }
            children.extend(
                place
                    .step
                    .and_then(|step| generator.with_null_inside(parent, (step, place.position))),
            );
            for edge in edges(lab, place) {
                let mut child = parent.clone();
                let fits = |place: &&&Place| edge != Literal::Null || !place.ty.is_primitive();
                for place in tied.iter().chain([&place]).filter(fits) {
                    place.set(&mut child, lab.tables.constant(edge.clone()));
                }
                children.push(child);
            }
        }
        if children.len() >= MOST_SCENARIOS {
            break;
        }
    }
    children
}

/// The place's call; and the call, if any, that is later given what this one fills.
fn kind(lab: &Lab, scenario: &Scenario, place: &Place) -> Option<(OpId, Option<OpId>)> {
    let (steps, at) = (&scenario.setup.steps, place.step?);
    let filled = [Operand::at(at), steps[at].operands[0]];
    let takes_it = |operand: &Operand| operand.slot().is_some() && filled.contains(operand);
    let consumer = steps[at + 1..].iter().find(|later| {
        let has_receiver = lab.tables.op(later.op).has_receiver;
        later.operands[usize::from(has_receiver)..]
            .iter()
            .any(takes_it)
    });
    Some((steps[at].op, consumer.map(|step| step.op)))
}

fn edges(lab: &Lab, place: &Place) -> Vec<Literal> {
    let literal = match place.operand {
        Operand::Literal(id) => Some(lab.tables.literal(id)),
        Operand::Slot(_) => None,
    };
    let mut edges = match literal {
        Some(Literal::Int(_)) => [i32::MIN, -1, i32::MAX].map(Literal::Int).into(),
        Some(Literal::Long(_)) => [i64::MIN, -1, i64::MAX].map(Literal::Long).into(),
        _ => Vec::new(),
    };
    edges.extend((!place.ty.is_primitive()).then_some(Literal::Null));
    edges
}
