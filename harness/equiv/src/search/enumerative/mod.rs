//! Our search: typed, shortest first, and never building twice on things that behave alike.
//!
//! A candidate is a few *effects*, which change the state, and an expression for the result. The
//! states that effects lead to are *worlds*. Each world has a [`Bank`] of the values that can be
//! had in it, which grows level by level of cost. Calls that are too many to bank are only
//! *probed*: run until the first scenario shows that they miss the goal.
//!
//! A counterexample starts the sweep over. What is known of each call is kept, so only the new
//! scenario is run, and the groups that it tells apart split.

mod bank;
mod calls;
mod evaluate;
mod recipes;
mod term;
mod worlds;

use std::rc::Rc;

use indexmap::IndexMap;
use reprise_trial::Stopped;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Synthesis, Task};
use crate::error::Result;
use crate::language::{Bits, Observation};
use crate::language::{CALL, Tier, TypeId, Word};
use crate::program::OpId;
use bank::Bank;
use term::{Call, Term, TermId, Terms};

const BATCH: usize = 2000;

/// Up to this cost a later world banks values; a world that is nearer to the goal also has effects.
const LATER_BANK: usize = 3;
const LATER_LEVELS: usize = 6;

/// The kinds of work, each with its own share of the budget, so that none starves the others.
#[derive(Clone, Copy, PartialEq)]
enum Share {
    Bank,
    Probe,
    Later,
    Nearer,
}

/// A sequence of effects, by its index among those met so far.
type PathId = usize;

struct World {
    path: PathId,
    parent: Option<usize>,
    /// The effects that lead here from the parent and give the same value. The path has the first.
    members: Vec<TermId>,
    last: Observation,
    distance: u64,
    is_nearer: bool,
    /// The round of the sweep before its first level.
    delay: usize,
    /// The next level to try.
    level: usize,
    bank: Bank,
    /// The terms of this world that have the target's result.
    results: Vec<TermId>,
}

pub(crate) struct Enumerative {
    terms: Terms,
    paths: IndexMap<Vec<TermId>, (), FxBuildHasher>,
    /// With the number of scenarios that each covers.
    observed: FxHashMap<(PathId, TermId), (Observation, usize)>,
    probed: FxHashMap<(PathId, Call), bool>,
    /// The levels that have been banked, which stay so when the budget for new ones is spent.
    visited: FxHashSet<(PathId, usize)>,
    distances: FxHashMap<PathId, u64>,
    accepted: FxHashMap<(OpId, usize, TypeId), bool>,
    changers: FxHashSet<OpId>,
    /// The ops that have brought the state nearer to the goal. Only they are repeated to go further.
    advancing: FxHashSet<OpId>,
    banned: FxHashSet<OpId>,
    spent: [u64; 4],
    /// Whether anything was passed over for want of budget.
    cut: bool,
    worlds: Vec<World>,
    world_of: FxHashMap<(usize, TypeId, i64, i64), usize>,
    proposed: FxHashMap<(Vec<TermId>, Option<TermId>), bool>,
}

impl Synthesis for Enumerative {
    fn run(&mut self, task: &mut Task) -> Result<Stopped> {
        self.proposed.clear();
        'sweep: loop {
            let scenarios = task.judge.scenarios.len();
            self.start(task)?;
            for round in 1..=CALL * task.options.max_length + 2 {
                let mut next = 0;
                while next < self.worlds.len() {
                    while self.worlds[next].delay + self.worlds[next].level <= round
                        && task.should_stop().is_none()
                    {
                        self.expand(task, next)?;
                    }
                    next += 1;
                }
                self.propose(task)?;
                if let Some(stopped) = task.should_stop() {
                    return Ok(stopped);
                }
                if task.judge.scenarios.len() > scenarios {
                    continue 'sweep;
                }
            }
            return Ok(if self.cut {
                Stopped::Budget
            } else {
                Stopped::Complete
            });
        }
    }
}

impl Enumerative {
    pub fn new() -> Self {
        Self {
            terms: Terms::default(),
            paths: [(Vec::new(), ())].into_iter().collect(),
            observed: FxHashMap::default(),
            probed: FxHashMap::default(),
            visited: FxHashSet::default(),
            distances: FxHashMap::default(),
            accepted: FxHashMap::default(),
            changers: FxHashSet::default(),
            advancing: FxHashSet::default(),
            banned: FxHashSet::default(),
            spent: [0; 4],
            cut: false,
            worlds: Vec::new(),
            world_of: FxHashMap::default(),
            proposed: FxHashMap::default(),
        }
    }

    /// Tries the calls of one world at its next level.
    fn expand(&mut self, task: &mut Task, index: usize) -> Result<()> {
        let level = self.worlds[index].level;
        self.worlds[index].level += 1;
        let world = &self.worlds[index];
        let (path, is_first, is_nearer) = (world.path, index == 0, world.is_nearer);
        let at_goal = world.last.bits.has(Bits::GOAL_STATE) && !is_first;
        let wants_value =
            task.signature().returns && !(at_goal && world.last.bits.has(Bits::GOAL_VALUE));
        if !is_first
            && (level > LATER_LEVELS || at_goal && (!wants_value || level > LATER_BANK + 1))
        {
            return Ok(());
        }
        let share = self.share_of(index, Share::Bank);
        if !is_first && !self.affords(task, share) && !self.has_been_visited(path, level) {
            return Ok(());
        }
        if !is_first && level == 1 {
            self.inherit(index);
        }
        let is_pure = !task.has_effect;
        // The class's own mutators are the first steps of longer sequences, and so are worth more.
        let is_step = |word: &Word| {
            !is_pure && word.may_change && word.tier < Tier::Chain && level < LATER_LEVELS
        };
        let (mut to_bank, mut to_probe) = (Vec::new(), Vec::new());
        for word in self.worlds[index].bank.words(task.vocabulary) {
            if word.cost > level
                || self.banned.contains(&word.id)
                || !is_first && word.tier > Tier::Helper
            {
                continue;
            }
            let changes = word.may_change || self.changers.contains(&word.id);
            if changes
                && self.effects(path).len() > 1
                && !at_goal
                && !self.advancing.contains(&word.id)
            {
                continue;
            }
            let can_finish = if is_first && is_pure {
                task.vocabulary.can_return(word.result)
            } else {
                changes && !at_goal
            };
            let banks = match is_first {
                true => {
                    level <= CALL
                        || is_step(&word)
                        || self.affords(task, Share::Bank)
                        || self.has_been_visited(path, level)
                }
                false if changes && word.tier <= Tier::Chain => {
                    is_nearer && !at_goal && self.advancing.contains(&word.id)
                }
                false => level <= LATER_BANK + usize::from(at_goal),
            };
            if banks || can_finish {
                for call in self.calls(task, index, &word, level, banks) {
                    if banks { &mut to_bank } else { &mut to_probe }.push((
                        call,
                        word.clone(),
                        can_finish,
                    ));
                }
            }
        }
        take_turns(&mut to_bank, 30);
        let mut effects = Vec::new();
        if !to_bank.is_empty() || !is_first {
            self.visited.insert((path, level));
        }
        for batch in to_bank.chunks(BATCH / 4) {
            let affordable = level <= CALL && is_first || self.affords(task, share);
            let steps_affordable =
                is_first && self.spent[Share::Bank as usize] < task.budget.total / 100 * 30;
            let mut chosen = Vec::new();
            for (call, word, can_finish) in batch {
                let term = self.add_call(task, call, word);
                if affordable
                    || steps_affordable && is_step(word)
                    || self.observed.contains_key(&(path, term))
                {
                    chosen.push(term);
                } else if *can_finish
                    && !call.yields_operand
                    && self.uses_all_inputs(task, index, &call.arguments)
                {
                    to_probe.push((call.clone(), word.clone(), true));
                }
            }
            let observations = self.observe(task, path, &chosen, share)?;
            effects.extend(self.file(task, index, &chosen, &observations));
            if task.should_stop().is_some() {
                return Ok(());
            }
        }
        let hits = self.probe(task, index, to_probe, is_first && is_pure)?;
        let observations = self.observe(task, path, &hits, Share::Probe)?;
        effects.extend(self.file(task, index, &hits, &observations));
        self.add_worlds(task, index, effects)
    }

    /// Banks the terms that keep the state, and returns the others, which are effects.
    fn file(
        &mut self,
        task: &Task,
        index: usize,
        terms: &[TermId],
        observations: &[Observation],
    ) -> Vec<(TermId, Observation)> {
        let mut effects = Vec::new();
        for (&term, &observation) in terms
            .iter()
            .zip(observations)
            .filter(|(_, seen)| seen.bits.has(Bits::RETURNS))
        {
            let facts = self.terms.facts(term);
            let Term::Call(call) = self.terms.term(term) else {
                continue;
            };
            if observation.states != self.worlds[index].last.states {
                self.changers.insert(call.op);
                // Filling a helper from an iterator uses the iterator up.
                let counts = !call.yields_operand || observation.bits.has(Bits::GOAL_STATE);
                effects.extend(counts.then_some((term, observation)));
                continue;
            }
            let is_result = self.is_result(task, term, observation);
            let world = &mut self.worlds[index];
            world.results.extend(is_result.then_some(term));
            // Whatever is built on a finished answer is a long way round to it.
            let is_answer = is_result && facts.is_scalar && observation.bits.has(Bits::GOAL_STATE);
            // So is an elaborate object that depends on no input.
            let is_contrived = facts.inputs == 0 && !facts.is_scalar && facts.cost > CALL + 1;
            if !is_answer && !is_contrived && !observation.bits.has(Bits::IS_ROOT_OR_NULL) {
                world.bank.add(&self.terms, term, observation.values);
            }
        }
        effects
    }

    fn is_result(&self, task: &Task, term: TermId, observation: Observation) -> bool {
        let facts = self.terms.facts(term);
        let is_contrived = facts.inputs == 0 && facts.cost > 2 * CALL;
        task.signature().returns
            && observation.bits.has(Bits::GOAL_VALUE)
            && !is_contrived
            && task.vocabulary.can_return(facts.ty)
    }

    fn has_been_visited(&self, path: PathId, level: usize) -> bool {
        self.visited.contains(&(path, level))
    }

    fn effects(&self, path: PathId) -> &[TermId] {
        self.paths
            .get_index(path)
            .map_or(&[], |(effects, ())| effects)
    }
}

/// Orders calls so that each word has `turn` of them before any has more. Should the budget end, a
/// word with countless arguments has then not starved the others.
fn take_turns(calls: &mut [(Call, Rc<Word>, bool)], turn: usize) {
    let mut taken = FxHashMap::<OpId, usize>::default();
    calls.sort_by_cached_key(|(_, word, _)| {
        let count = taken.entry(word.id).or_default();
        *count += 1;
        // The class's own methods have longer turns.
        (
            *count
                / if word.tier == Tier::Own && word.has_receiver {
                    10 * turn
                } else {
                    turn
                },
            word.tier,
        )
    });
}
