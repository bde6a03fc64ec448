//! Seeks a difference between the target and its rivals by coverage-guided differential fuzzing.
//!
//! One corpus serves all rivals. A scenario joins it if it takes new branches in the set-up, the
//! target or a rival, or brings the operands of a comparison nearer. New scenarios are changed
//! copies of those in the corpus, and every rival is compared with the target in each.

mod branches;
mod comparisons;
mod corpus;
mod dictionary;
mod doubt;
mod literals;
mod mutator;
mod place;
mod sweep;

use std::hash::BuildHasher;
use std::slice;

use indexmap::IndexSet;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub(crate) use branches::Coverage;
use corpus::{Corpus, Entry, Kind};
use dictionary::Dictionary;
use mutator::Mutator;
use sweep::sweep;

use crate::error::Result;
use crate::evidence::Evidence;
use crate::java::Literal;
use crate::java::bytecode::Callee;
use crate::jvm::{Quest, Rival, Sighting, StepEnd};
use crate::lab::{Lab, Stream};
use crate::language::{Comparison, ScenarioId};
use crate::program::{Fate, OpId, Program};
use crate::scenario::{Generator, Scenario};

const BATCH: usize = 128;

/// Making, sending and tracing a scenario takes about as long as this many calls.
const SCENARIO_COST: u64 = 120;

/// The work for the target alone; and that for an attack, with what each rival adds to it.
const SURVEY_WORK: u64 = 600_000;
const ATTACK_WORK: u64 = 1_500_000;
const RIVAL_WORK: u64 = 150_000;

/// While new branches or counterexamples still turn up, the work goes on, up to so many times as long.
const MOST_PATIENCE: u64 = 3;

/// Until the target has returned in so many scenarios, each further one is kept.
const ENOUGH_RETURNS: usize = 60;

/// It goes on, too, while a rival has agreed in fewer scenarios than this, and there are more to try.
const ENOUGH_AGREEMENT: usize = 1500;

/// One in so many batches is drawn from nothing, so that the corpus does not breed only with itself.
const DRAWN_EVERY: usize = 12;

pub(crate) struct Refuter<'a> {
    lab: &'a Lab<'a>,
    pub generator: Generator<'a>,
    /// Blindly drawn scenarios, and those in which the target or a rival did something new.
    pub evidence: Evidence,
    /// The first of the former in which the target returns.
    pub drawn: Vec<ScenarioId>,
    /// The latter.
    pub discoveries: IndexSet<ScenarioId>,
    /// Of those, the ones that took a branch of the target first, or that told a rival from it.
    pub landmarks: IndexSet<ScenarioId>,
    corpus: Corpus,
    dictionary: Dictionary,
    tried: FxHashSet<u64>,
    rng: ChaCha8Rng,
}

impl<'a> Refuter<'a> {
    /// Draws scenarios until the target has returned in about `drawn`, and then fuzzes the target
    /// alone. `hints` are constants that a claim names.
    pub fn new(
        lab: &'a Lab<'a>,
        stream: Stream,
        hints: Vec<Literal>,
        drawn: usize,
    ) -> Result<Self> {
        let mut dictionary = Dictionary::default();
        hints.iter().for_each(|hint| dictionary.add(hint));
        dictionary.read_member(lab.session, &lab.target.op);
        let mut generator = Generator::new(lab, stream, hints)?;
        generator
            .printed()?
            .iter()
            .for_each(|text| dictionary.add_printed(text));
        let evidence = Evidence::new(lab.jvm);
        let rng = ChaCha8Rng::from_rng(&mut lab.rng(stream));
        let mut refuter = Self {
            lab,
            generator,
            evidence,
            drawn: Vec::new(),
            discoveries: IndexSet::new(),
            landmarks: IndexSet::new(),
            corpus: Corpus::default(),
            dictionary,
            tried: FxHashSet::default(),
            rng,
        };
        refuter.survey(drawn, SURVEY_WORK)?;
        Ok(refuter)
    }

    fn survey(&mut self, drawn: usize, work: u64) -> Result<()> {
        let seeds = self.evidence.draw(self.lab, &mut self.generator, drawn)?;
        if self.drawn.is_empty() {
            self.drawn = self.evidence.returning();
        }
        self.run(&seeds, &[], &mut [])?;
        self.read_what_ran()?;
        self.fuzz(&[], &mut [], work)
    }

    /// How each program compares with the target, after `effort` times the usual work.
    pub fn attack(&mut self, programs: &[Program], effort: u64) -> Result<Vec<Comparison>> {
        let lab = self.lab;
        let mut results = lab.jvm.compare(programs, &self.evidence.usable)?;
        for step in programs.iter().flat_map(|program| &program.steps) {
            self.dictionary
                .read_member(lab.session, &lab.tables.op(step.op));
        }
        self.read_what_ran()?;
        lab.jvm.forget_rivals()?;
        let corpus = self.corpus.scenarios();
        // This shows which entries lead the rivals somewhere. Agreement in them is already counted.
        self.run(&corpus, programs, &mut results.clone())?;
        self.try_edges(programs, &mut results, &corpus)?;
        let standing = results
            .iter()
            .filter(|result| result.differs.is_none())
            .count();
        self.fuzz(
            programs,
            &mut results,
            effort * (ATTACK_WORK + RIVAL_WORK * standing as u64),
        )?;
        Ok(results)
    }

    /// Takes the constants of what a compiled body calls.
    pub fn read_calls(&mut self, calls: &[Callee]) {
        calls
            .iter()
            .for_each(|callee| self.dictionary.read(self.lab.session, callee.clone()));
    }

    /// A virtual call shows its code only when it runs.
    fn read_what_ran(&mut self) -> Result<()> {
        for site in self.lab.jvm.coverage()? {
            self.dictionary.read(
                self.lab.session,
                Callee {
                    class: site.class,
                    name: site.method,
                    descriptor: site.descriptor,
                },
            );
        }
        Ok(())
    }

    fn try_edges(
        &mut self,
        programs: &[Program],
        results: &mut [Comparison],
        corpus: &[Scenario],
    ) -> Result<()> {
        let returning = self.evidence.returning();
        let small_first = returning.iter().map(|id| self.evidence.pool.scenario(*id));
        let scenarios = sweep(self.lab, &mut self.generator, small_first.chain(corpus));
        let end = self.lab.jvm.work() + ATTACK_WORK;
        for batch in scenarios.chunks(BATCH) {
            if self.lab.jvm.work() > end || results.iter().all(|result| result.differs.is_some()) {
                break;
            }
            self.run(batch, programs, results)?;
        }
        Ok(())
    }

    fn fuzz(&mut self, programs: &[Program], results: &mut [Comparison], work: u64) -> Result<()> {
        let (mut spent, mut end) = (0, work);
        for batch in 1.. {
            let standing = |results: &[Comparison]| {
                results
                    .iter()
                    .filter(|result| result.differs.is_none())
                    .count()
            };
            let (before, known, stood) = (
                self.lab.jvm.work(),
                self.discoveries.len(),
                standing(results),
            );
            // No result goes without the usual attack, however late it is.
            let is_late = self.lab.clock.should_stop().is_some()
                && (programs.is_empty() || spent >= ATTACK_WORK);
            if spent >= end || is_late || !programs.is_empty() && stood == 0 {
                break;
            }
            let scenarios = self.breed(batch % DRAWN_EVERY == 0);
            self.run(&scenarios, programs, results)?;
            spent += self.lab.jvm.work() - before + SCENARIO_COST * BATCH as u64;
            let is_thin = results
                .iter()
                .any(|result| result.differs.is_none() && result.agreed() < ENOUGH_AGREEMENT)
                && scenarios.len() > BATCH / 2;
            let renewal = if standing(results) < stood {
                work
            } else if self.discoveries.len() > known || is_thin {
                work / 8
            } else {
                0
            };
            end = end.max(spent + renewal).min(MOST_PATIENCE * work);
        }
        Ok(())
    }

    /// A variation of a scenario, with no clue from a traced run.
    pub fn mutate_blindly(&mut self, scenario: &Scenario) -> Scenario {
        let mut mutator = Mutator {
            lab: self.lab,
            generator: &mut self.generator,
            dictionary: &self.dictionary,
            rng: &mut self.rng,
        };
        mutator.mutate(scenario, &[])
    }

    /// Scenarios that have not been tried.
    fn breed(&mut self, from_nothing: bool) -> Vec<Scenario> {
        let mut mutator = Mutator {
            lab: self.lab,
            generator: &mut self.generator,
            dictionary: &self.dictionary,
            rng: &mut self.rng,
        };
        let mut scenarios = Vec::new();
        for parent in self.corpus.parents(BATCH, mutator.rng) {
            let drawn = from_nothing.then(|| mutator.generator.untried()).flatten();
            scenarios
                .push(mutator.mutate(drawn.as_ref().unwrap_or(&parent.scenario), &parent.compared));
        }
        scenarios.retain(|scenario| self.tried.insert(FxBuildHasher.hash_one(scenario)));
        scenarios
    }

    fn run(
        &mut self,
        scenarios: &[Scenario],
        programs: &[Program],
        results: &mut [Comparison],
    ) -> Result<()> {
        let standing: Vec<_> = (0..programs.len())
            .filter(|index| results[*index].differs.is_none())
            .collect();
        let rival = |index: &usize| Rival {
            program: &programs[*index],
            throws_alike: results[*index].throws_otherwise.is_none(),
        };
        let rivals: Vec<_> = standing.iter().map(rival).collect();
        let quest = Quest {
            has_receiver: self.lab.target.op.has_receiver,
            in_depth_every: self.in_depth_every(),
            wants_returns: self.evidence.returning().len() < ENOUGH_RETURNS,
        };
        let exploration = self.lab.jvm.explore(scenarios, &rivals, quest)?;
        standing
            .iter()
            .zip(exploration.agreed)
            .for_each(|(index, agreed)| results[*index].also_agreed += agreed);
        let mut telling = Vec::new();
        for sighting in exploration.sightings {
            let Some(scenario) = self.settle(&scenarios[sighting.index], &sighting.steps) else {
                continue;
            };
            let compared = sighting.compared();
            let Sighting {
                work,
                returns,
                is_new,
                takes_new_branch,
                differing,
                printed,
                ..
            } = sighting;
            printed
                .iter()
                .for_each(|text| self.dictionary.add_printed(text));
            let is_telling = is_new || !differing.is_empty();
            if is_telling {
                telling.push((scenario.clone(), (takes_new_branch, differing)));
            }
            let kind = match (is_telling, returns) {
                (false, _) => Kind::Object,
                (true, true) => Kind::Returns,
                (true, false) => Kind::Throws,
            };
            self.corpus.add(Entry {
                scenario,
                compared,
                work,
                kind,
            });
        }
        let (scenarios, suspects): (Vec<_>, Vec<_>) = telling.into_iter().unzip();
        for (id, (takes_new_branch, suspects)) in
            self.evidence.add(scenarios)?.into_iter().zip(suspects)
        {
            let Some(id) = id else { continue };
            self.discoveries.insert(id);
            if takes_new_branch || !suspects.is_empty() {
                self.landmarks.insert(id);
            }
            // The fuzzer only proposes: a difference counts if the usual comparison sees it too.
            for index in suspects.into_iter().map(|rival| standing[rival]) {
                let seen = self
                    .lab
                    .jvm
                    .compare(slice::from_ref(&programs[index]), &[id])?
                    .remove(0);
                let result = &mut results[index];
                result.differs = result.differs.or(seen.differs);
                result.throws_otherwise = result.throws_otherwise.or(seen.throws_otherwise);
            }
        }
        Ok(())
    }

    /// A rival may change what the target leaves alone, and only later calls tell a view from a copy.
    fn in_depth_every(&self) -> usize {
        match self.lab.target.op.result.is_scalar() {
            _ if self.evidence.has_effect() => 1,
            true => 16,
            false => 6,
        }
    }

    /// The scenario as code that runs through: a call that threw on an object stays, in a `try`.
    fn settle(&self, scenario: &Scenario, ends: &[StepEnd]) -> Option<Scenario> {
        let tables = &self.lab.tables;
        let attempt = |op: OpId| {
            Some(tables.op(op))
                .filter(|op| op.is_call() && op.has_receiver)
                .map(|op| tables.op_id(&op.attempted()))
        };
        let mut settled = scenario.clone();
        let mut stays = Vec::new();
        for (step, end) in settled.setup.steps.iter_mut().zip(ends) {
            let attempted = attempt(step.op)
                .filter(|_| *end == StepEnd::Threw && step.operands[0].slot().is_some());
            step.op = attempted.unwrap_or(step.op);
            stays.push(*end == StepEnd::Worked || attempted.is_some());
        }
        settled.edited(|step| Fate::dropped_if(!stays[step]))
    }
}
