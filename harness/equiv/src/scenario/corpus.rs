//! Set-up code that has worked, kept to be built upon. Blind drawing seldom gets as far as a path
//! through a graph; extending what has worked does.

use std::rc::Rc;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::java::{Tables, Ty};
use crate::program::{OpId, Operand, Program, Step};

const MOST_FRAGMENTS: usize = 60;
const MOST_STEPS: usize = 24;

type Weighted = (Rc<Program>, f64);

#[derive(Default)]
pub(super) struct Corpus {
    /// Each program returns an object of the type. Those drawn from nothing are kept apart from
    /// their descendants, or one family would soon be all that is left.
    fragments: FxHashMap<(Ty, bool), Vec<Weighted>>,
}

impl Corpus {
    /// Keeps code that returns an object of a type. `rarity` weighs its ops, so that what was
    /// hard to come by is built upon most.
    pub fn add(
        &mut self,
        ty: &Ty,
        fragment: Program,
        is_descendant: bool,
        rarity: impl Fn(OpId) -> f64,
        rng: &mut ChaCha8Rng,
    ) {
        if fragment.steps.len() > MOST_STEPS {
            return;
        }
        // A call on the object itself counts for more than one on its surroundings.
        let direct = |step: &&Step| step.operands.first() == Some(&fragment.result);
        let weight = (0.05
            + fragment
                .steps
                .iter()
                .filter(direct)
                .map(|step| rarity(step.op).powi(4))
                .sum::<f64>())
            / fragment.steps.len() as f64;
        let kept = self
            .fragments
            .entry((ty.clone(), is_descendant))
            .or_default();
        if kept.len() < MOST_FRAGMENTS {
            kept.push((fragment.into(), weight));
        } else {
            let rival = &mut kept[rng.random_range(0..MOST_FRAGMENTS)];
            if rng.random::<f64>() * (weight + rival.1) < weight {
                *rival = (fragment.into(), weight);
            }
        }
    }

    pub fn choose(&self, ty: &Ty, rng: &mut ChaCha8Rng) -> Option<Rc<Program>> {
        let kept = |is_descendant| self.fragments.get(&(ty.clone(), is_descendant));
        kept(rng.random_bool(0.4))
            .or(kept(false))?
            .choose_weighted(rng, |(_, weight)| *weight)
            .ok()
            .map(|(program, _)| program.clone())
    }
}

/// The steps that share objects with some values, however indirectly, and those that they need, as
/// [`Program::without`] gives them.
pub(super) fn connected(
    tables: &Tables,
    program: &Program,
    values: &[Operand],
) -> (Program, Vec<Option<Operand>>) {
    let is_object: Vec<_> = program
        .steps
        .iter()
        .map(|step| !tables.op(step.op).result.is_scalar())
        .collect();
    let mut kept = vec![false; program.steps.len()];
    values
        .iter()
        .filter_map(|value| value.slot())
        .for_each(|slot| kept[slot] = true);
    let mut growing = true;
    while std::mem::take(&mut growing) {
        for (index, step) in program.steps.iter().enumerate() {
            let slots = || step.operands.iter().filter_map(|operand| operand.slot());
            if kept[index] || slots().any(|slot| kept[slot] && is_object[slot]) {
                for slot in slots().chain([index]) {
                    growing |= !std::mem::replace(&mut kept[slot], true);
                }
            }
        }
    }
    program.without(|step| !kept[step])
}
