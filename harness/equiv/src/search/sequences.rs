//! Call sequences as the individuals of a genetic search. Their fitness is a distance from the target.

use std::rc::Rc;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Task;
use super::evolution::Species;
use crate::error::Result;
use crate::language::{Language, ScenarioId, Tier, TypeId, Vocabulary, Word};
use crate::program::{OpId, Operand, Program, Step, follow};

/// How far each program is from the target, summed over the scenarios.
type Distances = fn(Language, &[Program], &[ScenarioId]) -> Result<Vec<u64>>;

pub(super) struct Sequences<'a> {
    vocabulary: &'a dyn Vocabulary,
    distances: Distances,
    rng: ChaCha8Rng,
    withdrawn: FxHashSet<OpId>,
    words: FxHashMap<OpId, Rc<Word>>,
    longest: usize,
}

impl Species for Sequences<'_> {
    type Individual = Program;

    fn rng(&mut self) -> &mut ChaCha8Rng {
        &mut self.rng
    }

    fn length(program: &Program) -> usize {
        program.steps.len()
    }

    fn fitness(&mut self, task: &mut Task, programs: &[Program]) -> Result<Vec<u64>> {
        let language = task.language;
        let distances = task.evaluate(programs.len(), |scenarios| {
            (self.distances)(language, programs, scenarios)
        })?;
        self.withdrawn.extend(task.executor.take_unruly());
        let fitness = |(distance, program): (u64, &Program)| {
            let returns_well = !task.signature().returns
                || self
                    .vocabulary
                    .can_return(self.type_of(program.result, program));
            distance + u64::from(!returns_well)
        };
        Ok(distances.into_iter().zip(programs).map(fitness).collect())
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
}

impl<'a> Sequences<'a> {
    pub fn new(task: &Task<'a>, rng: ChaCha8Rng, distances: Distances) -> Self {
        Self {
            vocabulary: task.vocabulary,
            distances,
            rng,
            withdrawn: FxHashSet::default(),
            words: FxHashMap::default(),
            // Operators are steps too.
            longest: task.options.max_length + 2,
        }
    }

    /// Takes those of a program's ops that pass `test` out of all later sequences.
    pub fn withdraw(&mut self, program: &Program, test: impl Fn(OpId) -> bool) {
        let ops = program.steps.iter().map(|step| step.op);
        self.withdrawn.extend(ops.filter(|op| test(*op)));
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
