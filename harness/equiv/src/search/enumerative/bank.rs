//! The values that can be had in one state without changing it, grouped by how they behave.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::term::{Arguments, TermId, Terms};
use crate::language::{TypeId, Vocabulary, Word};

/// Terms of one type with the same value in every scenario form a group. Only its first member is
/// built upon; the others are kept, to stand in for it in a result or to split off from it later.
#[derive(Clone, Default)]
pub(super) struct Bank {
    groups: FxHashMap<(TypeId, i64), Vec<TermId>>,
    /// The first members, by type and cost.
    leaders: IndexMap<TypeId, Vec<Vec<TermId>>, FxBuildHasher>,
    group_of: FxHashMap<TermId, (TypeId, i64)>,
}

impl Bank {
    /// Adds a term with this digest of its values. Terms must come cheapest first.
    pub fn add(&mut self, terms: &Terms, term: TermId, values: i64) {
        let facts = terms.facts(term);
        let members = self.groups.entry((facts.ty, values)).or_default();
        if members.is_empty() {
            let by_cost = self.leaders.entry(facts.ty).or_default();
            by_cost.resize(by_cost.len().max(facts.cost + 1), Vec::new());
            by_cost[facts.cost].push(term);
            self.group_of.insert(term, (facts.ty, values));
        }
        members.push(term);
    }

    /// The members of a leader's group that are no longer than it: no value is computed the long way.
    pub fn peers(&self, terms: &Terms, leader: TermId) -> Vec<TermId> {
        let members = self
            .group_of
            .get(&leader)
            .map(|key| &self.groups[key][..])
            .unwrap_or_default();
        // A factory that takes a size is another method, and no detour.
        let most = terms.facts(leader).cost + usize::from(terms.facts(leader).is_fresh);
        members
            .iter()
            .copied()
            .filter(|member| terms.facts(*member).cost <= most)
            .collect()
    }

    /// Each leader with its digest.
    pub fn leaders(&self) -> impl Iterator<Item = (TermId, i64)> {
        self.leaders
            .values()
            .flatten()
            .flatten()
            .map(|leader| (*leader, self.group_of[leader].1))
    }

    /// The words that can be applied to something in the bank, nearest first.
    pub fn words(&self, vocabulary: &dyn Vocabulary) -> Vec<Rc<Word>> {
        let mut words = vocabulary.free().to_vec();
        for ty in self.leaders.keys() {
            words.extend(vocabulary.on(*ty).iter().cloned());
        }
        words.sort_by_key(|word| word.tier);
        words
    }

    /// Up to `most` lists of arguments that cost `cost` in all and pass `wanted`, and whether
    /// there are no others. `accepts` says whether a position takes a type.
    pub fn arguments(
        &self,
        arity: usize,
        cost: usize,
        most: usize,
        mut accepts: impl FnMut(usize, TypeId) -> bool,
        wanted: impl Fn(&[TermId]) -> bool,
    ) -> (Vec<Arguments>, bool) {
        let mut choices = Vec::new();
        for position in 0..arity {
            let fitting: Vec<_> = self
                .leaders
                .iter()
                .filter(|(ty, _)| accepts(position, **ty))
                .map(|(_, by_cost)| by_cost)
                .collect();
            if fitting.is_empty() {
                return (Vec::new(), true);
            }
            choices.push(fitting);
        }
        let mut product = Product {
            choices,
            wanted,
            most,
            visits: 40 * most,
            chosen: Arguments::new(),
            found: Vec::new(),
        };
        let whole = product.extend(cost);
        (product.found, whole)
    }
}

struct Product<'a, F> {
    choices: Vec<Vec<&'a Vec<Vec<TermId>>>>,
    wanted: F,
    most: usize,
    /// Bounds the time spent on lists that are not wanted.
    visits: usize,
    chosen: Arguments,
    found: Vec<Arguments>,
}

impl<F: Fn(&[TermId]) -> bool> Product<'_, F> {
    /// Returns false if it had to stop early.
    fn extend(&mut self, cost: usize) -> bool {
        let position = self.chosen.len();
        if self.found.len() >= self.most || self.visits == 0 {
            return false;
        }
        self.visits -= 1;
        if position == self.choices.len() {
            if cost == 0 && (self.wanted)(&self.chosen) {
                self.found.push(self.chosen.clone());
            }
            return true;
        }
        let is_last = position + 1 == self.choices.len();
        // Even shares of the cost first: they make the plainest calls.
        let mut shares: SmallVec<[_; 16]> = if is_last { cost..=cost } else { 0..=cost }.collect();
        shares.sort_by_key(|spent| (spent * (self.choices.len() - position)).abs_diff(cost));
        for spent in shares {
            for kind in 0..self.choices[position].len() {
                for term in self.choices[position][kind]
                    .get(spent)
                    .into_iter()
                    .flatten()
                {
                    self.chosen.push(*term);
                    let whole = self.extend(cost - spent);
                    self.chosen.pop();
                    if !whole {
                        return false;
                    }
                }
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::super::term::{Facts, Term};
    use super::*;
    use crate::program::Operand;

    /// A term with its type, cost and digest.
    type Entry = (TermId, TypeId, usize, i64);

    fn random_bank(rng: &mut ChaCha8Rng) -> (Terms, Bank, Vec<Entry>) {
        let (mut terms, mut bank, mut all) = (Terms::default(), Bank::default(), Vec::new());
        for index in 0..16 {
            let ty = TypeId(rng.random_range(0..2));
            let (cost, values) = (index / 4, rng.random_range(0..5));
            let facts = Facts {
                ty,
                cost,
                inputs: 0,
                is_scalar: true,
                is_container: false,
                is_fresh: false,
                is_wrapper: false,
                is_blank: false,
            };
            let term = terms.add(Term::Leaf(Operand::at(index)), facts);
            bank.add(&terms, term, values);
            all.push((term, ty, cost, values));
        }
        (terms, bank, all)
    }

    #[test]
    fn arguments_are_exactly_the_lists_of_leaders_with_that_cost() {
        for seed in 0..200 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let (_, bank, all) = random_bank(&mut rng);
            let leads = |term: &&Entry| {
                all.iter()
                    .find(|other| (other.1, other.3) == (term.1, term.3))
                    == Some(term)
            };
            let (cost, first_type) = (rng.random_range(0..6), all[0].1);
            let mut expected = Vec::new();
            for a in all.iter().filter(leads).filter(|a| a.1 == first_type) {
                let fitting = all.iter().filter(leads).filter(|b| a.2 + b.2 == cost);
                expected.extend(fitting.map(|b| Arguments::from_slice(&[a.0, b.0])));
            }
            let (mut found, whole) = bank.arguments(
                2,
                cost,
                1000,
                |position, ty| position == 1 || ty == first_type,
                |_| true,
            );
            found.sort();
            assert!(whole);
            assert_eq!(found, expected, "seed {seed}");
        }
    }

    #[test]
    fn a_group_keeps_every_member_that_is_as_short_as_its_leader() {
        for seed in 0..200 {
            let (terms, bank, all) = random_bank(&mut ChaCha8Rng::seed_from_u64(seed));
            for (leader, values) in bank.leaders() {
                let facts = terms.facts(leader);
                let alike = all
                    .iter()
                    .filter(|term| (term.1, term.2, term.3) == (facts.ty, facts.cost, values));
                assert_eq!(
                    bank.peers(&terms, leader),
                    alike.map(|term| term.0).collect::<Vec<_>>()
                );
            }
        }
    }
}
