//! Changes to a scenario's calls, drawn as new set-up code is.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::aimed::{any_value, call_about, call_back};
use super::corpus::connected;
use super::draft::Draft;
use super::texts::pick;
use super::{Generator, Scenario};
use crate::java::{Op, OpKind};
use crate::program::{Operand, follow};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reshaping {
    /// One more call that is likely to change an object.
    Call,
    /// Any call that might, often with a bad argument. What it has done before it throws stays done.
    AnyCall,
    /// A call on the receiver with one of the target's arguments.
    About,
    /// A call on the receiver with a callback that misleads it.
    Callback,
    /// A root that another root gives, such as a live view of the receiver.
    Part,
    /// Another receiver or argument.
    Root,
    /// Another argument for a call of the set-up.
    Argument,
    /// An argument that is built just as another root is, and so is equal to it or nearly.
    Twin,
    /// A wrapper or a copy in the place of an object.
    Wrap,
    /// An array with one element more or less.
    Element,
    Afterwards,
}

impl Generator<'_> {
    /// None if the change does not apply.
    pub fn reshape(&mut self, scenario: &Scenario, how: Reshaping) -> Option<Scenario> {
        let lab = self.knowledge.lab;
        let mut roots = scenario.roots.clone();
        let mut draft = Draft::new(&self.knowledge, &mut self.rng, Vec::new());
        draft.splice(&scenario.setup);
        let type_of = |operand: Operand| lab.tables.type_of(operand, &scenario.setup, &[]);
        let root = draft.rng.random_range(0..roots.len().max(1));
        match how {
            Reshaping::Call | Reshaping::AnyCall => {
                let anywhere =
                    Operand::at(draft.rng.random_range(0..scenario.setup.slots().max(1)));
                let object = if draft.rng.random_bool(0.7) {
                    *roots.get(root)?
                } else {
                    anywhere
                };
                if object.slot()? >= scenario.setup.slots() || type_of(object).is_scalar() {
                    return None;
                }
                if how == Reshaping::AnyCall {
                    draft.palette.nulls = pick(draft.rng, &[0.0, 0.1, 0.5]);
                    draft.palette.for_target = true;
                    let op = self
                        .knowledge
                        .any_mutator(&type_of(object), |_| true, draft.rng)?;
                    let mut given = vec![(0, object)];
                    // A call that reads an object while it changes it often ends half done.
                    let position = draft.rng.random_range(0..op.operands.len());
                    if position > 0 && !op.operands[position].is_scalar() && draft.rng.random() {
                        let is_itself = lab
                            .universe
                            .is_subtype(&type_of(object), &op.operands[position])
                            && draft.rng.random();
                        let own = if is_itself {
                            Some(object)
                        } else {
                            draft.given_by(object, &op.operands[position])
                        };
                        given.extend(own.map(|own| (position, own)));
                    }
                    draft.call_with(&op, &given, 1)?;
                } else {
                    draft.mutate(object, 0);
                }
                if draft.program.slots() == scenario.setup.slots() {
                    // An immutable object is changed by taking one that it gives.
                    let root = roots.iter_mut().find(|root| **root == object)?;
                    *root = draft.given_by(object, &type_of(object))?;
                }
            }
            Reshaping::About | Reshaping::Callback => {
                let receiver = *roots.first().filter(|_| lab.target.op.has_receiver)?;
                let receiver = receiver.slot().and(Some((receiver, &lab.target.ty)))?;
                if how == Reshaping::About {
                    let argument = *roots[1..].choose(draft.rng)?;
                    let argument = (argument, &type_of(argument));
                    call_about(&self.knowledge, &mut draft, receiver, argument)?;
                } else {
                    call_back(&self.knowledge, &mut draft, receiver)?;
                }
            }
            Reshaping::Part => {
                let owner = *roots.choose(draft.rng)?;
                roots[root] = draft.given_by(owner, &lab.input_types()[root])?;
            }
            Reshaping::Root if root == 0 && lab.target.op.has_receiver => {
                roots[0] = draft.receiver(&lab.target.ty)?
            }
            Reshaping::Root => {
                draft.palette.for_target = true;
                roots[root] = any_value(lab, &mut draft, lab.input_types().get(root)?)?;
            }
            Reshaping::Twin => {
                let model = *roots.choose(draft.rng)?;
                if model.slot().is_none()
                    || model == roots[root]
                    || !lab
                        .universe
                        .is_subtype(&type_of(model), &lab.input_types()[root])
                {
                    return None;
                }
                let (mut code, moved) = connected(&lab.tables, &scenario.setup, &[model]);
                code.result = follow(model, &moved)?;
                roots[root] = draft.splice(&code);
            }
            Reshaping::Argument => return self.redraw_argument(scenario),
            Reshaping::Wrap => return self.wrap(scenario),
            Reshaping::Element => return self.resize_array(scenario),
            Reshaping::Afterwards => {}
        }
        let setup = draft.program;
        Some(self.finish(&setup, &roots))
    }

    fn redraw_argument(&mut self, scenario: &Scenario) -> Option<Scenario> {
        let lab = self.knowledge.lab;
        let step = self.rng.random_range(0..scenario.setup.steps.len().max(1));
        let op = lab.tables.op(scenario.setup.steps.get(step)?.op);
        let objects: Vec<_> = (usize::from(op.has_receiver)..op.operands.len())
            .filter(|at| op.is_call() && !op.operands[*at].is_scalar())
            .collect();
        let position = *objects.choose(&mut self.rng)?;
        let mut draft = Draft::new(&self.knowledge, &mut self.rng, Vec::new());
        let value = any_value(lab, &mut draft, &op.operands[position])?;
        let offset = draft.program.slots();
        draft.splice(&scenario.setup);
        let mut setup = draft.program;
        setup.steps[offset + step].operands[position] = value;
        let roots: Vec<_> = scenario
            .roots
            .iter()
            .map(|root| root.slot().map_or(*root, |slot| Operand::at(offset + slot)))
            .collect();
        Some(self.finish(&setup, &roots))
    }

    fn wrap(&mut self, scenario: &Scenario) -> Option<Scenario> {
        let lab = self.knowledge.lab;
        // The call of the target stands in as the last step, so that a root can be wrapped too.
        let mut whole = scenario.setup.clone();
        whole.push(lab.id(&lab.target.op), scenario.roots.iter().copied());
        let at = self.rng.random_range(0..whole.steps.len());
        let position = self
            .rng
            .random_range(0..whole.steps[at].operands.len().max(1));
        let object = *whole.steps[at].operands.get(position)?;
        let (have, wanted) = (
            lab.tables.type_of(object, &whole, &[]),
            lab.tables.op(whole.steps[at].op).operands[position].concrete(),
        );
        let takes_it = |op: &Op| {
            op.operands
                .iter()
                .position(|ty| !ty.is_object() && lab.universe.is_subtype(&have, ty))
        };
        let producers = self.knowledge.producers.of(&wanted);
        let wrappers: Vec<_> = producers
            .iter()
            .filter(|producer| {
                !producer.needs_cast && !producer.op.has_receiver && !lab.is_left_out(&producer.op)
            })
            .filter_map(|producer| Some((&producer.op, takes_it(&producer.op)?)))
            .collect();
        let (wrapper, inside) = *wrappers
            .choose(&mut self.rng)
            .filter(|_| object.slot().is_some())?;
        let mut draft = Draft::new(&self.knowledge, &mut self.rng, Vec::new());
        draft.splice(&whole.without(|step| step >= at).0);
        let wrapped = draft.call_with(wrapper, &[(inside, object)], 1)?;
        let mut setup = draft.program;
        let (first, added) = (setup.slots(), setup.slots() - at);
        let shift = |operand: &Operand| {
            operand
                .slot()
                .filter(|slot| *slot >= at)
                .map_or(*operand, |slot| Operand::at(slot + added))
        };
        for step in &whole.steps[at..] {
            setup.push(step.op, step.operands.iter().map(shift));
        }
        setup.steps[first].operands[position] = wrapped;
        let roots = setup.steps.pop()?.operands;
        Some(self.finish(&setup, &roots))
    }

    fn resize_array(&mut self, scenario: &Scenario) -> Option<Scenario> {
        let lab = self.knowledge.lab;
        let mut changed = scenario.clone();
        let arrays: Vec<_> = (0..changed.setup.steps.len())
            .filter(|index| lab.tables.op(changed.setup.steps[*index].op).kind == OpKind::Array)
            .collect();
        let step = &mut changed.setup.steps[*arrays.choose(&mut self.rng)?];
        let component = lab.tables.op(step.op).operands.first()?.clone();
        let at = self.rng.random_range(0..step.operands.len());
        if self.rng.random_bool(0.3) {
            step.operands.remove(at);
        } else {
            step.operands.insert(
                self.rng.random_range(0..=step.operands.len()),
                step.operands[at],
            );
        }
        step.op = lab.id(&Op::array(&component, step.operands.len()));
        Some(changed)
    }
}
