//! Runs calls in the worker: each at most once in each scenario, and within its share of the budget.

use std::rc::Rc;

use indexmap::IndexMap;

use super::term::{Call, Term, TermId};
use super::{BATCH, Enumerative, PathId, Share, take_turns};
use crate::error::Result;
use crate::language::ScenarioId;
use crate::language::Word;
use crate::language::{Bits, Observation};
use crate::program::{Operand, Program};
use crate::search::FIRST_SCENARIOS;
use crate::search::Task;

impl Enumerative {
    /// What terms do after a path, in all the scenarios so far.
    pub(super) fn observe(
        &mut self,
        task: &mut Task,
        path: PathId,
        terms: &[TermId],
        share: Share,
    ) -> Result<Vec<Observation>> {
        let executor = task.executor;
        let total = task.judge.scenarios.len();
        let mut pending = IndexMap::<usize, Vec<TermId>>::new();
        for term in terms {
            let (known, covered) = *self
                .observed
                .entry((path, *term))
                .or_insert((Observation::VACUOUS, 0));
            if covered < total && known.bits.has(Bits::RETURNS) {
                pending.entry(covered).or_default().push(*term);
            }
        }
        for (covered, batch) in pending {
            let programs: Vec<_> = batch
                .iter()
                .map(|term| self.program(task, path, self.terms.term(*term)))
                .collect();
            let is_new = covered == 0;
            let answers =
                self.spend(task, is_new.then_some(share), programs.len(), |scenarios| {
                    executor.observe(&programs, &scenarios[covered..], is_new && path == 0)
                })?;
            for (term, answer) in batch.into_iter().zip(answers) {
                if let (true, Term::Call(call)) =
                    (answer.bits.has(Bits::UNSTABLE), self.terms.term(term))
                {
                    executor.distrust(call.op);
                    self.banned.insert(call.op);
                }
                self.observed
                    .entry((path, term))
                    .and_modify(|known| *known = (known.0.and(answer), total));
            }
        }
        Ok(terms
            .iter()
            .map(|term| self.observed[&(path, *term)].0)
            .collect())
    }

    /// The calls that reach the goal.
    pub(super) fn probe(
        &mut self,
        task: &mut Task,
        index: usize,
        mut calls: Vec<(Call, Rc<Word>, bool)>,
        needs_value: bool,
    ) -> Result<Vec<TermId>> {
        let executor = task.executor;
        let path = self.worlds[index].path;
        let share = self.share_of(index, Share::Probe);
        let mut hits = Vec::new();
        if task.has_effect {
            // What is put into an object comes from the arguments more often than from the object.
            let reads_receiver = |argument: &&TermId| self.terms.facts(**argument).inputs & 1 != 0;
            calls.sort_by_cached_key(|(call, ..)| {
                call.arguments.iter().filter(reads_receiver).count()
            });
        }
        take_turns(&mut calls, 200);
        calls.retain(
            |(call, word, _)| match self.probed.get(&(path, call.clone())) {
                Some(true) => {
                    hits.push((call.clone(), word.clone()));
                    false
                }
                known => known.is_none(),
            },
        );
        // An effect with several arguments is dear, so each level leaves half of the share to the next.
        let (spent, allowance) = (self.spent[share as usize], Self::allowance(task, share));
        let enough = if index == 0 && task.has_effect {
            spent.midpoint(allowance)
        } else {
            allowance
        };
        for batch in calls.chunks(BATCH) {
            let has_had_enough = self.spent[share as usize] > enough;
            self.cut |= has_had_enough;
            if has_had_enough || !self.affords(task, share) || task.should_stop().is_some() {
                break;
            }
            let programs: Vec<_> = batch
                .iter()
                .map(|(call, ..)| self.program(task, path, &Term::Call(call.clone())))
                .collect();
            let answers = self.spend(task, Some(share), programs.len(), |scenarios| {
                executor.probe(&programs, scenarios, needs_value)
            })?;
            for ((call, word, _), reaches) in batch.iter().zip(answers) {
                self.probed.insert((path, call.clone()), reaches);
                hits.extend(reaches.then(|| (call.clone(), word.clone())));
            }
        }
        Ok(hits
            .iter()
            .map(|(call, word)| self.add_call(task, call, word))
            .collect())
    }

    pub(super) fn distance(&mut self, task: &mut Task, paths: &[PathId]) -> Result<Vec<u64>> {
        let executor = task.executor;
        let new: Vec<_> = paths
            .iter()
            .copied()
            .filter(|path| !self.distances.contains_key(path))
            .collect();
        if !new.is_empty() {
            let programs: Vec<_> = new
                .iter()
                .map(|path| self.program(task, *path, &Term::Leaf(Operand::NULL)))
                .collect();
            // The first scenarios never change, so neither do the distances.
            let answers = self.spend(task, Some(Share::Later), programs.len(), |scenarios| {
                executor.distance(
                    &programs,
                    &scenarios[..scenarios.len().min(FIRST_SCENARIOS)],
                    false,
                )
            })?;
            self.distances.extend(
                new.into_iter()
                    .zip(answers.into_iter().map(|distance| distance.states)),
            );
        }
        Ok(paths.iter().map(|path| self.distances[path]).collect())
    }

    pub(super) fn spend<T>(
        &mut self,
        task: &mut Task,
        share: Option<Share>,
        programs: usize,
        request: impl FnOnce(&[ScenarioId]) -> Result<T>,
    ) -> Result<T> {
        let before = task.budget.work;
        let answer = task.evaluate(programs, request)?;
        self.banned.extend(task.executor.take_unruly());
        if let Some(share) = share {
            self.spent[share as usize] += task.budget.work - before;
        }
        Ok(answer)
    }

    /// The share that pays for work in a world.
    pub(super) fn share_of(&self, index: usize, in_first: Share) -> Share {
        match &self.worlds[index] {
            _ if index == 0 => in_first,
            world if world.is_nearer || world.last.bits.has(Bits::GOAL_STATE) => Share::Nearer,
            _ => Share::Later,
        }
    }

    pub(super) fn affords(&mut self, task: &Task, share: Share) -> bool {
        let affords = self.spent[share as usize] < Self::allowance(task, share);
        self.cut |= !affords;
        affords
    }

    fn allowance(task: &Task, share: Share) -> u64 {
        let percent = match share {
            // A target with no effect has little use for later worlds.
            Share::Probe if !task.has_effect => 45,
            Share::Bank => 20,
            Share::Probe => 20,
            Share::Later => 15,
            Share::Nearer => 15,
        };
        task.budget.total / 100 * percent
    }

    pub(super) fn program(&self, task: &Task, path: PathId, last: &Term) -> Program {
        self.terms.program(
            task.signature().inputs.len(),
            self.effects(path),
            Some(last),
        )
    }
}
