//! The reduction of any input. *Passes* propose edits, a *judge* says whether a candidate is still
//! wanted, and this scheduler runs several at once.
//!
//! It runs ahead as if each candidate will be rejected, and takes the verdicts in order. So the
//! result is that of judging one at a time.

mod agenda;
mod draft;
mod lanes;
mod memory;
mod passes;
mod source;
#[cfg(test)]
mod tests;

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use reprise_syntax::Edit;
use reprise_testbed::Error;

use agenda::{Agenda, Class, Record};
pub(crate) use draft::Draft;
use draft::Step;
pub(crate) use lanes::Judge;
use lanes::{Lanes, Ticket};
use memory::Memory;
use passes::PASSES;

use crate::search::{Deadline, Halt};

/// Each agenda lists steps this many times smaller than the one before.
const FINER: usize = 8;

/// A reduction under way. Whenever it halts, `draft` is wanted.
pub(crate) struct Shrinker {
    pub draft: Draft,
    /// The verdicts that were used.
    pub evaluations: usize,
    memory: Memory,
    record: Record,
    /// The hashes of the rejected texts.
    rejected: HashSet<u64>,
}

/// What has come of a step so far.
enum Trial {
    BreaksGrammar,
    /// Another step has had the same text.
    Repeats,
    Runs(u64, Ticket),
}

impl Trial {
    /// How much it counts against its pass. Parsing costs less than a run, but is not free.
    fn cost(&self) -> f64 {
        match self {
            Self::BreaksGrammar => 0.25,
            Self::Repeats => 0.0,
            Self::Runs(..) => 1.0,
        }
    }
}

/// Is told the draft after each verdict, the number of those, and whether it is new.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&Draft, usize, bool) -> Result<(), Error>;

impl Shrinker {
    pub fn new(draft: Draft) -> Self {
        Self {
            draft,
            evaluations: 0,
            memory: Memory::default(),
            record: Record::default(),
            rejected: HashSet::new(),
        }
    }

    /// Goes on until every step of every pass has been rejected for the draft as it stands.
    pub fn run<'a>(
        &mut self,
        jobs: usize,
        open: &(dyn Fn() -> Result<Judge<'a>, Error> + Sync),
        deadline: Deadline,
        observe: Observer,
    ) -> Result<(), Halt> {
        Lanes::with(jobs.max(1), open, |lanes| {
            // One more than can run, so that no lane waits for the next to be made.
            let ahead = if jobs > 1 { jobs + 1 } else { 1 };
            let mut least = self.draft.size();
            loop {
                least = (least / FINER).max(1);
                match self.first_accepted(least, &lanes, ahead, deadline, observe)? {
                    Some(step) => {
                        self.draft.take(step);
                        observe(&self.draft, self.evaluations, true)?;
                        least = self.draft.size();
                    }
                    None if least == 1 => return Ok(()),
                    None => {}
                }
            }
        })
    }

    fn first_accepted(
        &mut self,
        least: usize,
        lanes: &Lanes,
        ahead: usize,
        deadline: Deadline,
        observe: Observer,
    ) -> Result<Option<Step>, Halt> {
        let (mut agenda, size) = (
            Agenda::new(&self.draft, &self.memory, least),
            self.draft.size(),
        );
        let (mut expected, mut running) = (self.record.clone(), HashSet::new());
        let mut pending = VecDeque::<(Class, Step, Trial)>::new();
        loop {
            deadline.check()?;
            if running.len() < ahead
                && let Some((class, step)) = agenda.next(&expected)
            {
                let trial = self.start(class, &step, lanes, &mut running);
                expected.add(class, 0.0, trial.cost());
                pending.push_back((class, step, trial));
                continue;
            }
            let Some((class, step, trial)) = pending.pop_front() else {
                return Ok(None);
            };
            self.record.add(class, 0.0, trial.cost());
            let has_run = !matches!(trial, Trial::BreaksGrammar);
            if let Trial::Runs(hash, ticket) = trial {
                self.evaluations += 1;
                if ticket.wait()? {
                    self.record.add(class, 1.0, 0.0);
                    return Ok(Some(step));
                }
                running.remove(&hash);
                self.rejected.insert(hash);
                observe(&self.draft, self.evaluations, false)?;
            }
            self.memory
                .reject(&self.draft, size, class.0, &step, has_run);
        }
    }

    fn start(
        &self,
        (pass, _): Class,
        step: &Step,
        lanes: &Lanes,
        running: &mut HashSet<u64>,
    ) -> Trial {
        let text = self.draft.text_after(step);
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&text);
        if self.rejected.contains(&hash) || running.contains(&hash) {
            return Trial::Repeats;
        }
        if let (Step::Change(file, edits), true) = (step, PASSES[pass].keeps_grammar) {
            let file = &self.draft.files[*file];
            if file
                .shape()
                .is_some_and(|it| !it.is_no_worse(&Edit::apply(edits, &file.text)))
            {
                return Trial::BreaksGrammar;
            }
        }
        running.insert(hash);
        Trial::Runs(hash, lanes.submit(text))
    }
}
