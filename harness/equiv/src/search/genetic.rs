//! The paper's search: a genetic algorithm over call sequences. A sequence's fitness is the sum,
//! over the scenarios, of the distances between its result and state and the target's. After each
//! success the methods that it used are withdrawn, and the search starts again.

use std::rc::Rc;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use reprise_trial::Stopped;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Ruling;
use super::{Synthesis, Task};
use crate::error::Result;
use crate::language::{Distance, Tier, TypeId, Vocabulary, Word};
use crate::program::{OpId, Operand, Program, Step, follow};

// The paper runs EvoSuite, and these are that tool's defaults.
const POPULATION: usize = 50;
const ELITE: usize = 1;
const CROSSOVER: f64 = 0.75;
const RANK_BIAS: f64 = 1.7;

/// A population that has not improved for so long is replaced by a new one.
const PATIENCE: usize = 40;

pub(crate) struct Genetic<'a> {
    vocabulary: &'a dyn Vocabulary,
    rng: ChaCha8Rng,
    withdrawn: FxHashSet<OpId>,
    words: FxHashMap<OpId, Rc<Word>>,
    longest: usize,
}

impl Synthesis for Genetic<'_> {
    fn run(&mut self, task: &mut Task) -> Result<Stopped> {
        loop {
            if let Some(stopped) = task.should_stop() {
                return Ok(stopped);
            }
            let Some(candidate) = self.evolve(task)? else {
                continue;
            };
            if task.judge.consider(&candidate, 0)? == Ruling::Accepted {
                let steps = task
                    .judge
                    .results
                    .found()
                    .last()
                    .into_iter()
                    .flat_map(|found| &found.program.steps);
                self.withdrawn.extend(
                    steps
                        .map(|step| step.op)
                        .filter(|op| self.vocabulary.is_call(*op)),
                );
            }
        }
    }
}

impl<'a> Genetic<'a> {
    pub fn new(task: &Task<'a>, rng: ChaCha8Rng) -> Self {
        Self {
            vocabulary: task.vocabulary,
            rng,
            withdrawn: FxHashSet::default(),
            words: FxHashMap::default(),
            // Operators are steps too.
            longest: task.options.max_length + 2,
        }
    }

    /// A sequence at distance zero, unless the population stagnates or the budget ends.
    fn evolve(&mut self, task: &mut Task) -> Result<Option<Program>> {
        let mut offspring: Vec<_> = (0..POPULATION).map(|_| self.random()).collect();
        let (mut best, mut stagnant) = (u64::MAX, 0);
        while stagnant < PATIENCE && task.should_stop().is_none() {
            let ranked = self.rank(task, offspring)?;
            if ranked[0].0 == 0 {
                return Ok(ranked.into_iter().next().map(|(_, program)| program));
            }
            stagnant = if ranked[0].0 < best { 0 } else { stagnant + 1 };
            best = best.min(ranked[0].0);
            offspring = ranked[..ELITE]
                .iter()
                .map(|(_, program)| program.clone())
                .collect();
            while offspring.len() < POPULATION {
                let (mother, father) = (&ranked[self.select()].1, &ranked[self.select()].1);
                let child = if self.rng.random_bool(CROSSOVER) {
                    self.cross(mother, father)
                } else {
                    mother.clone()
                };
                offspring.push(self.mutate(child));
            }
        }
        Ok(None)
    }

    /// Best first; of equals, the shortest.
    fn rank(&mut self, task: &mut Task, programs: Vec<Program>) -> Result<Vec<(u64, Program)>> {
        let executor = task.executor;
        let distances = task.evaluate(programs.len(), |scenarios| {
            executor.distance(&programs, scenarios, true)
        })?;
        self.withdrawn.extend(executor.take_unruly());
        let fitness = |Distance { states, values }, program: &Program| {
            let returns_well = !task.signature().returns
                || self
                    .vocabulary
                    .can_return(self.type_of(program.result, program));
            states + values + u64::from(!returns_well)
        };
        let mut ranked: Vec<_> = distances
            .into_iter()
            .zip(programs)
            .map(|(d, program)| (fitness(d, &program), program))
            .collect();
        ranked.sort_by_key(|(fitness, program)| (*fitness, program.steps.len()));
        Ok(ranked)
    }

    /// Whitley's linear rank selection.
    fn select(&mut self) -> usize {
        let draw: f64 = self.rng.random();
        let share = (RANK_BIAS - (RANK_BIAS * RANK_BIAS - 4.0 * (RANK_BIAS - 1.0) * draw).sqrt())
            / 2.0
            / (RANK_BIAS - 1.0);
        ((share * POPULATION as f64) as usize).min(POPULATION - 1)
    }

    fn random(&mut self) -> Program {
        let mut program = Program::new(self.vocabulary.signature().inputs.len());
        for _ in 0..self.rng.random_range(1..=3) {
            self.append(&mut program);
        }
        self.choose_result(&mut program);
        program
    }

    /// The head of one parent and the tail of the other, cut at the same relative point.
    fn cross(&mut self, mother: &Program, father: &Program) -> Program {
        let point: f64 = self.rng.random();
        let cut = |parent: &Program| (point * (parent.steps.len() + 1) as f64) as usize;
        let mut child = mother.without(|step| step >= cut(mother)).0;
        self.graft(&mut child, father, cut(father), None);
        child
    }

    /// Deletes, changes and inserts a statement, each with a chance of a third.
    fn mutate(&mut self, mut program: Program) -> Program {
        for kind in 0..3 {
            if !self.rng.random_bool(1.0 / 3.0) {
                continue;
            }
            let at = self.rng.random_range(0..=program.steps.len());
            let mut child = program.without(|step| step >= at).0;
            let mut kept: Vec<_> = (0..child.slots())
                .map(|slot| Some(Operand::at(slot)))
                .collect();
            match (kind, program.steps.get(at)) {
                (0, Some(_)) => kept.push(None),
                (1, Some(step)) => kept.push(self.change(&mut child, step)),
                (2, _) => drop(self.append(&mut child)),
                _ => self.choose_result(&mut program),
            }
            self.graft(
                &mut child,
                &program,
                kept.len() - program.inputs,
                Some(kept),
            );
            program = child;
        }
        program
    }

    /// Appends the steps of `source` from `from` on, choosing anew any operand that has gone.
    fn graft(
        &mut self,
        child: &mut Program,
        source: &Program,
        from: usize,
        kept: Option<Vec<Option<Operand>>>,
    ) {
        let inputs = || {
            (0..source.inputs + from)
                .map(|slot| (slot < source.inputs).then(|| Operand::at(slot)))
                .collect()
        };
        let mut moved = kept.unwrap_or_else(inputs);
        for step in source.steps.iter().skip(from) {
            let word = self.words[&step.op].clone();
            let given = step
                .operands
                .iter()
                .map(|operand| follow(*operand, &moved))
                .collect();
            moved.push(self.place(child, &word, given, 0));
        }
        match follow(source.result, &moved) {
            Some(result) if self.rng.random_bool(0.9) => child.result = result,
            _ => self.choose_result(child),
        }
    }

    /// The step with one operand chosen anew, or another call in its place.
    fn change(&mut self, child: &mut Program, step: &Step) -> Option<Operand> {
        if step.operands.is_empty() || self.rng.random_bool(0.5) {
            return self.append(child);
        }
        let mut given: Vec<_> = step.operands.iter().copied().map(Some).collect();
        given[self.rng.random_range(0..step.operands.len())] = None;
        self.place(child, &self.words[&step.op].clone(), given, 1)
    }

    fn append(&mut self, program: &mut Program) -> Option<Operand> {
        let word = self.word(program, |_| true)?;
        self.place(program, &word, vec![None; word.arity], 1)
    }

    /// A random word that passes `test`, most often one of the class under study.
    fn word(&mut self, program: &Program, test: impl Fn(&Word) -> bool) -> Option<Rc<Word>> {
        let signature = self.vocabulary.signature();
        let words = match self.rng.random_range(0..10) {
            0..5 if signature.has_receiver => self.vocabulary.on(signature.inputs[0]),
            5..8 if program.slots() > 0 => {
                let slot = self.rng.random_range(0..program.slots());
                self.vocabulary.on(self.type_of(Operand::at(slot), program))
            }
            _ => self.vocabulary.free(),
        };
        let usable: Vec<_> = words
            .iter()
            .filter(|word| !self.withdrawn.contains(&word.id) && test(word))
            .collect();
        let weight = |word: &&Rc<Word>| if word.tier == Tier::Utility { 1 } else { 10 };
        usable
            .choose_weighted(&mut self.rng, weight)
            .ok()
            .map(|word| (*word).clone())
    }

    /// Appends a call. An operand that is not given, or does not fit, is an earlier value, a
    /// constant or, while `depth` lasts, a new call.
    fn place(
        &mut self,
        program: &mut Program,
        word: &Rc<Word>,
        given: Vec<Option<Operand>>,
        depth: usize,
    ) -> Option<Operand> {
        let vocabulary = self.vocabulary;
        let mut operands = Vec::new();
        for (position, given) in given.into_iter().enumerate() {
            let fits = |ty: TypeId| vocabulary.accepts(word, position, ty);
            if let Some(operand) = given.filter(|operand| fits(self.type_of(*operand, program))) {
                operands.push(operand);
                continue;
            }
            let existing = self.value(program, fits);
            let is_receiver = position == 0 && word.has_receiver;
            let wants_new =
                depth > 0 && (existing.is_none() || !is_receiver && self.rng.random_bool(0.3));
            let maker = wants_new
                .then(|| self.word(program, |maker| fits(maker.result)))
                .flatten();
            let made = maker
                .and_then(|maker| self.place(program, &maker, vec![None; maker.arity], depth - 1));
            operands.push(made.or(existing)?);
        }
        // Adding a container to itself need not end.
        let is_twice = |(index, operand): (usize, &Operand)| {
            operands[..index].contains(operand)
                && vocabulary
                    .traits(self.type_of(*operand, program))
                    .is_container
        };
        if operands.iter().enumerate().any(is_twice) {
            return None;
        }
        self.words.entry(word.id).or_insert_with(|| word.clone());
        (program.steps.len() < self.longest).then(|| program.push(word.id, operands))
    }

    fn choose_result(&mut self, program: &mut Program) {
        let (vocabulary, returns) = (self.vocabulary, self.vocabulary.signature().returns);
        program.result = self
            .value(program, |ty| returns && vocabulary.can_return(ty))
            .unwrap_or(Operand::NULL);
    }

    fn value(&mut self, program: &Program, fits: impl Fn(TypeId) -> bool) -> Option<Operand> {
        let slots = (0..program.slots()).map(Operand::at);
        let all = slots.chain(
            self.vocabulary
                .constants()
                .iter()
                .map(|(constant, _)| *constant),
        );
        let fitting: Vec<_> = all
            .filter(|operand| fits(self.type_of(*operand, program)))
            .collect();
        fitting
            .choose_weighted(
                &mut self.rng,
                |operand| if operand.slot().is_some() { 4 } else { 1 },
            )
            .ok()
            .copied()
    }

    fn type_of(&self, operand: Operand, program: &Program) -> TypeId {
        self.vocabulary.type_of(operand, program)
    }
}
