//! The calls that can be formed from a world's bank.

use super::Enumerative;
use super::term::{Call, Facts, Term, TermId, Terms};
use crate::language::{Tier, Word};
use crate::search::Task;

/// The most calls of one word at one level, in the first world and in a later one.
const MOST_CALLS: [usize; 2] = [3000, 200];

impl Enumerative {
    /// The calls of a word in a world that cost `level`.
    pub(super) fn calls(
        &mut self,
        task: &Task,
        index: usize,
        word: &Word,
        level: usize,
        banks: bool,
    ) -> Vec<Call> {
        let world = &self.worlds[index];
        let epoch = self
            .paths
            .get_index(world.path)
            .map_or(0, |(effects, ())| effects.len()) as u8;
        let mut accepted = std::mem::take(&mut self.accepted);
        let terms = &self.terms;
        let accepts = |position, ty| {
            *accepted
                .entry((word.id, position, ty))
                .or_insert_with(|| task.vocabulary.accepts(word, position, ty))
        };
        let changes_state = word.is_void || self.changers.contains(&word.id);
        let gives_result = task.vocabulary.can_return(word.result);
        let first_is_fresh = |arguments: &[TermId]| {
            arguments
                .first()
                .is_some_and(|first| terms.facts(*first).is_fresh)
        };
        let wanted = |arguments: &[TermId]| {
            // In a later world, what depends on no object is the same as it was before.
            let is_new = |argument: &TermId| {
                !terms.facts(*argument).is_scalar || !is_from_before(terms.term(*argument), epoch)
            };
            let fills_helper = word.may_change && first_is_fresh(arguments);
            // A target with no effect gains from one only if it gives the result.
            let is_in_vain =
                epoch == 0 && !task.has_effect && changes_state && !fills_helper && !gives_result;
            !is_in_vain
                && makes_sense(
                    terms,
                    word,
                    arguments,
                    task.signature().inputs.len() + usize::from(word.has_receiver) * 2,
                )
                && (epoch == 0 || arguments.iter().any(is_new))
                && (banks || !fills_helper && self.uses_all_inputs(task, index, arguments))
        };
        let most = MOST_CALLS[usize::from(index != 0)];
        let most = match word.tier {
            Tier::Own if !banks && word.has_receiver => most * 4,
            Tier::Helper | Tier::Utility => most / 4,
            _ => most,
        };
        let (lists, whole) =
            world
                .bank
                .arguments(word.arity, level - word.cost, most, accepts, wanted);
        let mut calls = Vec::new();
        for arguments in lists {
            let call = Call {
                op: word.id,
                arguments,
                epoch,
                yields_operand: false,
            };
            if banks && word.may_change && first_is_fresh(&call.arguments) {
                calls.push(Call {
                    yields_operand: true,
                    ..call.clone()
                });
                if word.is_void {
                    continue;
                }
            }
            calls.push(call);
        }
        self.accepted = accepted;
        self.cut |= !whole;
        calls
    }

    /// A sequence that ignores an input is short, if it is right, and so is banked and not probed.
    pub(super) fn uses_all_inputs(&self, task: &Task, index: usize, arguments: &[TermId]) -> bool {
        let effects = self.effects(self.worlds[index].path);
        let used = effects
            .iter()
            .chain(arguments)
            .fold(0, |used, term| used | self.terms.facts(*term).inputs);
        used.count_ones() as usize >= task.signature().inputs.len().min(32)
    }

    pub(super) fn add_call(&mut self, task: &Task, call: &Call, word: &Word) -> TermId {
        let parts = || {
            call.arguments
                .iter()
                .map(|argument| self.terms.facts(*argument))
        };
        let (cost, inputs) = parts().fold((word.cost, 0), |(cost, inputs), part| {
            (cost + part.cost, inputs | part.inputs)
        });
        let facts = match parts().next().filter(|_| call.yields_operand) {
            Some(first) => Facts {
                cost,
                inputs,
                is_blank: false,
                ..first
            },
            None => {
                let traits = task.vocabulary.traits(word.result);
                Facts {
                    ty: word.result,
                    cost,
                    inputs,
                    is_scalar: traits.is_scalar,
                    is_container: traits.is_container,
                    is_fresh: word.makes_object,
                    is_wrapper: word.tier == Tier::Utility && inputs != 0,
                    is_blank: word.of_static_target && inputs == 0 && word.makes_object,
                }
            }
        };
        self.terms.add(Term::Call(call.clone()), facts)
    }
}

/// Rules out calls on wrappers or about no input, and calls that add a container to itself, which need not end.
fn makes_sense(terms: &Terms, word: &Word, arguments: &[TermId], inputs: usize) -> bool {
    let Some((first, others)) = arguments.split_first() else {
        return true;
    };
    let facts = terms.facts(*first);
    let grows = word.may_change && !word.shrinks && !facts.is_fresh || word.tier == Tier::Utility;
    let is_own = |other: &TermId| {
        let other_facts = terms.facts(*other);
        other_facts.is_container
            && (other == first || grows && other_facts.inputs & facts.inputs & 1 != 0)
    };
    let reads_constant = facts.inputs == 0
        && facts.is_fresh
        && !word.may_change
        && others.iter().all(|other| terms.facts(*other).inputs == 0);
    let passes_blank = arguments
        .iter()
        .skip(usize::from(word.may_change || word.has_receiver))
        .any(|argument| terms.facts(*argument).is_blank);
    let repeats = arguments
        .iter()
        .filter(|argument| terms.facts(**argument).cost == 0)
        .count()
        > 3.max(inputs);
    !repeats
        && !passes_blank
        && !(word.has_receiver && (facts.is_wrapper || reads_constant))
        && !others.iter().any(is_own)
}

/// Whether a term has its value before the effect that led to this epoch.
fn is_from_before(term: &Term, epoch: u8) -> bool {
    match term {
        Term::Leaf(_) => true,
        Term::Effect(position, _) => position + 1 < usize::from(epoch),
        Term::Call(call) => call.epoch < epoch,
    }
}
