//! The genetic algorithm, for whatever is bred: call sequences, or scenarios.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::Task;
use crate::error::Result;

// The SBES paper runs EvoSuite, and these are that tool's defaults.
const POPULATION: usize = 50;
const ELITE: usize = 1;
const CROSSOVER: f64 = 0.75;
const RANK_BIAS: f64 = 1.7;

/// A population that has not improved for so long is given up.
const PATIENCE: usize = 40;

pub(super) trait Species {
    type Individual: Clone;

    fn rng(&mut self) -> &mut ChaCha8Rng;
    fn random(&mut self) -> Self::Individual;
    fn cross(&mut self, mother: &Self::Individual, father: &Self::Individual) -> Self::Individual;
    fn mutate(&mut self, individual: Self::Individual) -> Self::Individual;
    fn length(individual: &Self::Individual) -> usize;

    /// Zero is the goal.
    fn fitness(&mut self, task: &mut Task, all: &[Self::Individual]) -> Result<Vec<u64>>;
}

/// An individual of fitness zero, unless the task ends first. A stagnant population is replaced.
pub(super) fn evolve<S: Species>(
    species: &mut S,
    task: &mut Task,
) -> Result<Option<S::Individual>> {
    let (mut offspring, mut best, mut stagnant) = (Vec::new(), u64::MAX, PATIENCE);
    while task.should_stop().is_none() {
        if stagnant == PATIENCE {
            offspring = (0..POPULATION).map(|_| species.random()).collect();
            (best, stagnant) = (u64::MAX, 0);
        }
        let fitness = species.fitness(task, &offspring)?;
        let mut ranked: Vec<_> = fitness.into_iter().zip(offspring).collect();
        ranked.sort_by_key(|(fitness, individual)| (*fitness, S::length(individual)));
        if ranked[0].0 == 0 {
            return Ok(Some(ranked.swap_remove(0).1));
        }
        stagnant = if ranked[0].0 < best { 0 } else { stagnant + 1 };
        best = best.min(ranked[0].0);
        offspring = Vec::from_iter(ranked[..ELITE].iter().map(|(_, elite)| elite.clone()));
        while offspring.len() < POPULATION {
            let [mother, father] = [(); 2].map(|()| &ranked[select(species.rng())].1);
            let child = match species.rng().random_bool(CROSSOVER) {
                true => species.cross(mother, father),
                false => mother.clone(),
            };
            offspring.push(species.mutate(child));
        }
    }
    Ok(None)
}

/// Whitley's linear rank selection.
fn select(rng: &mut ChaCha8Rng) -> usize {
    let draw: f64 = rng.random();
    let share = (RANK_BIAS - (RANK_BIAS * RANK_BIAS - 4.0 * (RANK_BIAS - 1.0) * draw).sqrt())
        / 2.0
        / (RANK_BIAS - 1.0);
    ((share * POPULATION as f64) as usize).min(POPULATION - 1)
}
