//! The states that effects lead to, and which of them are worth going on from.

use super::bank::Bank;
use super::term::{Facts, Term, TermId};
use super::{Enumerative, LATER_LEVELS, Share, World};
use crate::error::Result;
use crate::language::CALL;
use crate::language::{Bits, Observation};
use crate::program::{Operand, Program};
use crate::search::Task;

const MOST_EFFECTS: usize = 4;

/// One part of the state put right in three of the first scenarios, in thousandths.
const LEAST_PROGRESS: u64 = 3000;
const MOST_NEARER_WORLDS: usize = 6;

impl Enumerative {
    /// Begins a sweep with the first world, whose bank has the inputs and the constants.
    pub(super) fn start(&mut self, task: &mut Task) -> Result<()> {
        self.worlds.clear();
        self.world_of.clear();
        let inputs = (0..task.signature().inputs.len()).map(|slot| (Operand::at(slot), 0));
        let leaves: Vec<_> = inputs
            .chain(task.vocabulary.constants().iter().copied())
            .map(|(operand, cost)| {
                let ty = task.vocabulary.type_of(operand, &Program::new(0));
                let traits = task.vocabulary.traits(ty);
                let inputs = operand.slot().map_or(0, |slot| 1 << slot.min(31));
                let facts = Facts {
                    ty,
                    cost,
                    inputs,
                    is_scalar: traits.is_scalar,
                    is_container: traits.is_container,
                    is_fresh: false,
                    is_wrapper: false,
                    is_blank: false,
                };
                self.terms.add(Term::Leaf(operand), facts)
            })
            .collect();
        let observations = self.observe(task, 0, &leaves, Share::Bank)?;
        let distance = self.distance(task, &[0])?[0];
        let last = self.observe(task, 0, &leaves[leaves.len() - 1..], Share::Bank)?[0];
        let mut world = World {
            path: 0,
            parent: None,
            members: Vec::new(),
            last,
            distance,
            is_nearer: true,
            delay: 0,
            level: 1,
            bank: Bank::default(),
            results: Vec::new(),
        };
        for (leaf, observation) in leaves.into_iter().zip(observations) {
            world.bank.add(&self.terms, leaf, observation.values);
            world
                .results
                .extend(self.is_result(task, leaf, observation).then_some(leaf));
        }
        self.worlds.push(world);
        Ok(())
    }

    pub(super) fn add_worlds(
        &mut self,
        task: &mut Task,
        parent: usize,
        effects: Vec<(TermId, Observation)>,
    ) -> Result<()> {
        let is_pure = !task.has_effect;
        let before = self.effects(self.worlds[parent].path).to_vec();
        let first_new = self.worlds.len();
        for (effect, last) in effects {
            let at_goal = last.bits.has(Bits::GOAL_STATE);
            // A target with no effect gains from one only if it gives the result, and is then undone.
            let pointless =
                is_pure && !self.is_result(task, effect, last) || before.len() + 1 >= MOST_EFFECTS;
            if !at_goal && pointless {
                continue;
            }
            let facts = self.terms.facts(effect);
            let index = *self
                .world_of
                .entry((parent, facts.ty, last.states, last.values))
                .or_insert(self.worlds.len());
            if index == self.worlds.len() {
                let path = self
                    .paths
                    .insert_full([&before[..], &[effect]].concat(), ())
                    .0;
                let delay = self.worlds[parent].delay + facts.cost;
                let (bank, results) = (Bank::default(), Vec::new());
                self.worlds.push(World {
                    path,
                    parent: Some(parent),
                    members: Vec::new(),
                    last,
                    distance: 0,
                    is_nearer: false,
                    delay,
                    level: 1,
                    bank,
                    results,
                });
            }
            self.worlds[index].members.push(effect);
        }
        let open: Vec<_> = (first_new..self.worlds.len())
            .filter(|index| !self.worlds[*index].last.bits.has(Bits::GOAL_STATE))
            .collect();
        // Only an effect that sets a part from an argument is measured, and only if more than one step is left.
        let is_promising = |index: &usize| {
            let effect = self.worlds[*index].members[0];
            let inputs = self.terms.facts(effect).inputs;
            let is_plain = |argument: &TermId| {
                let facts = self.terms.facts(*argument);
                facts.is_scalar && (facts.inputs > 1 || task.vocabulary.traits(facts.ty).is_index)
            };
            let sets_a_part = matches!(self.terms.term(effect), Term::Call(call) if call.arguments.iter().skip(1).all(is_plain));
            !is_pure
                && sets_a_part
                && self.worlds[parent].distance > 2 * LEAST_PROGRESS
                && (inputs > 1 || task.signature().inputs.len() == 1)
        };
        let (open, others): (Vec<_>, Vec<_>) = open.into_iter().partition(is_promising);
        for index in others.into_iter().filter(|_| parent != 0) {
            self.worlds[index].level = LATER_LEVELS + 1;
        }
        let distances = self.distance(
            task,
            &open
                .iter()
                .map(|index| self.worlds[*index].path)
                .collect::<Vec<_>>(),
        )?;
        let mut ranked: Vec<_> = distances.into_iter().zip(open).collect();
        ranked.sort_unstable();
        let (delay, distance) = (self.worlds[parent].delay, self.worlds[parent].distance);
        for (rank, (reached, index)) in ranked.into_iter().enumerate() {
            let states = self.worlds[index].last.states;
            // The same calls in another order lead nowhere new.
            let ops = |world: &World| {
                self.effects(world.path)
                    .iter()
                    .map(|effect| self.terms.op(*effect))
                    .collect::<Vec<_>>()
            };
            let is_twin = |other: &World| {
                other.is_nearer
                    && other.last.states == states
                    && ops(other) == ops(&self.worlds[index])
            };
            let is_twin = self.worlds[..index].iter().any(is_twin);
            let world = &mut self.worlds[index];
            world.distance = reached;
            world.is_nearer =
                !is_twin && rank < MOST_NEARER_WORLDS && reached + LEAST_PROGRESS <= distance;
            if world.is_nearer {
                world.delay = delay;
                self.advancing.extend(
                    world
                        .members
                        .iter()
                        .filter_map(|effect| self.terms.op(*effect)),
                );
            } else if parent != 0 {
                world.level = LATER_LEVELS + 1;
            }
        }
        for world in self.worlds[first_new..]
            .iter_mut()
            .filter(|world| world.last.bits.has(Bits::GOAL_STATE))
        {
            world.delay = delay;
        }
        Ok(())
    }

    /// Starts a later world's bank with the inputs, the last effect's value, and the cheap numbers
    /// and texts that could be read before that effect.
    pub(super) fn inherit(&mut self, index: usize) {
        let world = &self.worlds[index];
        let (effect, last) = (world.members[0], world.last);
        let position = self.effects(world.path).len() - 1;
        let mut bank = Bank::default();
        let mut inherited: Vec<_> = self.worlds[world.parent.unwrap_or(0)]
            .bank
            .leaders()
            .collect();
        inherited.retain(|(term, _)| {
            let facts = self.terms.facts(*term);
            !matches!(self.terms.term(*term), Term::Call(_))
                || facts.is_scalar && facts.cost <= CALL
        });
        let facts = Facts {
            cost: 0,
            is_fresh: false,
            ..self.terms.facts(effect)
        };
        if !last.bits.has(Bits::IS_ROOT_OR_NULL) {
            inherited.push((
                self.terms.add(Term::Effect(position, facts.ty), facts),
                last.values,
            ));
        }
        inherited.sort_by_key(|(term, _)| self.terms.facts(*term).cost);
        inherited
            .into_iter()
            .for_each(|(term, values)| bank.add(&self.terms, term, values));
        self.worlds[index].bank = bank;
    }
}
