//! Puts one of the library's wrappers in the place of an object.

use std::rc::Rc;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::draft::Draft;
use super::{Generator, Scenario};
use crate::java::{Op, Ty};
use crate::program::{OpId, Operand};

impl Generator<'_> {
    /// The wrapper stands in at one use of the object, or at all. What it then gives may be wrapped too.
    pub(super) fn wrap(&mut self, scenario: &Scenario) -> Option<Scenario> {
        let lab = self.knowledge.lab;
        // The call of the target stands in as the last step, so that a root can be wrapped too.
        let mut whole = scenario.setup.clone();
        whole.push(lab.id(&lab.target.op), scenario.roots.iter().copied());
        let last = whole.steps.len() - 1;
        let uses: Vec<_> = (0..=last)
            .flat_map(|at| (0..whole.steps[at].operands.len()).map(move |place| (at, place)))
            .filter(|(at, place)| whole.steps[*at].operands[*place].slot().is_some())
            .collect();
        let (at, place) = *uses.choose(&mut self.rng)?;
        let object = whole.steps[at].operands[place];
        let op = lab.tables.op(whole.steps[at].op);
        let mut wanted = vec![op.operands[place].concrete()];
        // A wrapper seldom has the class of what it wraps, but it has the same calls.
        if at < last && place == 0 {
            let ancestry = lab.universe.ancestry(&wanted[0]);
            let is_own = |ty: &&Ty| lab.universe.class(ty).is_some_and(|class| !class.in_jdk);
            let alike = ancestry.iter().filter(is_own);
            wanted.extend(
                alike
                    .filter(|ty| self.same_call(&op, ty).is_some())
                    .cloned(),
            );
        }
        let wrappers = self.wrappers(&lab.tables.type_of(object, &whole, &[]), &wanted);
        let (wrapper, inside) = wrappers.choose(&mut self.rng)?;

        let everywhere = self.rng.random();
        let mut replaced = uses;
        replaced.retain(|other| {
            *other == (at, place) || everywhere && whole.steps[other.0].operands[other.1] == object
        });
        let first = replaced[0].0;
        let mut draft = Draft::new(&self.knowledge, &mut self.rng, Vec::new());
        draft.splice(&whole.without(|step| step >= first).0);
        let wrapped = draft.call_with(wrapper, &[(*inside, object)], 1)?;
        let mut setup = draft.program;
        let added = setup.slots() - first;
        let shift = |operand: &Operand| {
            operand
                .slot()
                .filter(|slot| *slot >= first)
                .map_or(*operand, |slot| Operand::at(slot + added))
        };
        for step in &whole.steps[first..] {
            setup.push(step.op, step.operands.iter().map(shift));
        }
        for (at, place) in replaced {
            let step = &mut setup.steps[at + added];
            let op = lab.tables.op(step.op);
            let call = if lab
                .universe
                .is_subtype(&wrapper.result, &op.operands[place])
            {
                Some(step.op)
            } else {
                self.same_call(&op, &wrapper.result)
                    .filter(|_| at < last && place == 0)
            };
            if let Some(call) = call {
                (step.op, step.operands[place]) = (call, wrapped);
            }
        }
        let roots = setup.steps.pop()?.operands;
        Some(self.finish(&setup, &roots))
    }

    /// The ways to make one of `wanted` from a `have`, each with the place at which it takes it.
    fn wrappers(&self, have: &Ty, wanted: &[Ty]) -> Vec<(Rc<Op>, usize)> {
        let lab = self.knowledge.lab;
        let takes_it = |ty: &Ty| !ty.is_object() && lab.universe.is_subtype(have, ty);
        let mut wrappers = Vec::new();
        for ty in wanted {
            for producer in self.knowledge.producers.of(ty).iter() {
                let op = &producer.op;
                if !producer.needs_cast && !op.has_receiver && !lab.is_left_out(op) {
                    let inside = op.operands.iter().position(takes_it);
                    wrappers.extend(inside.map(|inside| (op.clone(), inside)));
                }
            }
        }
        wrappers
    }

    /// The member of `receiver` that can be called in the place of `op`.
    fn same_call(&self, op: &Op, receiver: &Ty) -> Option<OpId> {
        let universe = self.knowledge.lab.universe;
        let is_same = |other: &Op| {
            op.has_receiver
                && (&other.kind, &other.name) == (&op.kind, &op.name)
                && other.parameters() == op.parameters()
                && universe.is_subtype(&other.result, &op.result)
        };
        let members = self.knowledge.members(receiver);
        let (id, _) = members.iter().find(|(_, other)| is_same(other))?;
        Some(*id)
    }
}
