//! Spells out the candidates that a find of the enumerative search stands for. The search builds
//! on one member of each group; here the other members take its place.

use super::Enumerative;
use super::bank::Bank;
use super::term::{Call, Facts, Term, TermId, Terms};
use crate::error::Result;
use crate::language::Bits;
use crate::language::CALL;
use crate::search::Ruling;
use crate::search::Task;

/// Bounds the product of the groups' sizes.
const MOST_VARIANTS: usize = 12;

impl Enumerative {
    /// Hands the judge each way to the goal's state, with the cheapest ways to its result.
    pub(super) fn propose(&mut self, task: &mut Task) -> Result<()> {
        let goals: Vec<_> = (0..self.worlds.len())
            .filter(|index| self.worlds[*index].last.bits.has(Bits::GOAL_STATE))
            .collect();
        let mut plans = Vec::new();
        for goal in goals {
            let mut route: Vec<_> =
                std::iter::successors(Some(goal), |index| self.worlds[*index].parent).collect();
            route.reverse();
            let mut results: Vec<_> = route
                .iter()
                .flat_map(|index| self.worlds[*index].results.iter().copied().map(Some))
                .collect();
            for (position, index) in route[1..].iter().enumerate() {
                let (effect, last) = (self.worlds[*index].members[0], self.worlds[*index].last);
                if self.is_result(task, effect, last) {
                    let facts = Facts {
                        cost: 0,
                        ..self.terms.facts(effect)
                    };
                    results.push(Some(
                        self.terms.add(Term::Effect(position, facts.ty), facts),
                    ));
                }
            }
            results.sort_by_key(|result| result.map(|term| self.terms.facts(term).cost));
            if !task.signature().returns {
                results = vec![None];
            }
            if goal == 0 {
                plans.extend(
                    results
                        .into_iter()
                        .map(|result| (route.clone(), Vec::new(), vec![result])),
                );
                continue;
            }
            // An effect that is not the last may be any of the few shortest that lead to its world.
            let mut choices: Vec<_> = route[1..]
                .iter()
                .map(|index| self.worlds[*index].members.clone())
                .collect();
            choices
                .iter_mut()
                .rev()
                .skip(1)
                .for_each(|members| members.truncate(4));
            results.truncate(8);
            plans.extend(
                product(&choices, 200)
                    .into_iter()
                    .map(|effects| (route.clone(), effects, results.clone())),
            );
        }
        let cost = |terms: &Terms, term: &TermId| terms.facts(*term).cost;
        plans.sort_by_cached_key(|(_, effects, results)| {
            let first = results.first().into_iter().flatten();
            (
                effects.len().max(1),
                effects
                    .iter()
                    .chain(first)
                    .map(|term| cost(&self.terms, term))
                    .sum::<usize>(),
            )
        });
        for (route, effects, results) in plans {
            let mut enough = usize::MAX;
            for result in results {
                let result_cost = result.map_or(0, |term| cost(&self.terms, &term));
                if result_cost > enough || task.budget.clock.should_stop().is_some() {
                    break;
                }
                if self.spell_out(task, &route, &effects, result)? {
                    // One plain call is never the long way.
                    enough = result_cost.max(CALL);
                }
            }
        }
        Ok(())
    }

    /// Proposes the variants of one plan, unless that has been done, and says whether any holds.
    pub(super) fn spell_out(
        &mut self,
        task: &mut Task,
        route: &[usize],
        effects: &[TermId],
        result: Option<TermId>,
    ) -> Result<bool> {
        let plan = (effects.to_vec(), result);
        if let Some(holds) = self.proposed.get(&plan) {
            return Ok(*holds);
        }
        let banks: Vec<_> = route
            .iter()
            .map(|index| &self.worlds[*index].bank)
            .collect();
        let choices: Vec<_> = effects
            .iter()
            .chain(&result)
            .map(|term| variants(&mut self.terms, &banks, *term))
            .collect();
        let mut holds = false;
        for parts in product(&choices, 16) {
            let (effects, result) = parts.split_at(effects.len());
            let program = self.terms.program(
                task.signature().inputs.len(),
                effects,
                result.first().map(|id| self.terms.term(*id)),
            );
            holds |= task.judge.consider(&program, effects.len())? != Ruling::Wrong;
        }
        self.proposed.insert(plan, holds);
        Ok(holds)
    }
}

/// The term, and the terms that differ from it by peers of its parts. `banks` has one for each epoch.
fn variants(terms: &mut Terms, banks: &[&Bank], term: TermId) -> Vec<TermId> {
    let Term::Call(call) = terms.term(term).clone() else {
        return vec![term];
    };
    let mut choices = Vec::new();
    for argument in &call.arguments {
        let epoch = if let Term::Call(inner) = terms.term(*argument) {
            usize::from(inner.epoch)
        } else {
            0
        };
        let mut peers = banks
            .get(epoch)
            .map(|bank| bank.peers(terms, *argument))
            .unwrap_or_default();
        if peers.is_empty() {
            peers.push(*argument);
        }
        peers.truncate(MOST_VARIANTS);
        // A longer peer may contain the argument itself, and so is taken as it is.
        let cost = terms.facts(*argument).cost;
        let vary = |peer| {
            if terms.facts(peer).cost > cost {
                vec![peer]
            } else {
                variants(terms, banks, peer)
            }
        };
        choices.push(peers.into_iter().flat_map(vary).collect());
    }
    let facts = terms.facts(term);
    let with = |arguments: Vec<TermId>| {
        Term::Call(Call {
            arguments: arguments.into(),
            ..call.clone()
        })
    };
    product(&choices, MOST_VARIANTS)
        .into_iter()
        .map(|arguments| terms.add(with(arguments), facts))
        .collect()
}

/// Up to `most` ways to take one item of each list, those nearest to the first of each first.
fn product<T: Copy>(choices: &[Vec<T>], most: usize) -> Vec<Vec<T>> {
    let mut ways = vec![(0, Vec::new())];
    for choice in choices {
        let extend = |(rank, way): &(usize, Vec<T>)| {
            choice
                .iter()
                .enumerate()
                .map(|(index, item)| (rank + index, [&way[..], &[*item]].concat()))
                .collect::<Vec<_>>()
        };
        ways = ways.iter().flat_map(extend).collect();
        ways.sort_by_key(|(rank, _)| *rank);
        ways.truncate(most);
    }
    ways.into_iter().map(|(_, way)| way).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_product_varies_every_position() {
        let ways = product(&[vec![1, 2, 3], vec![4, 5, 6]], 3);
        assert_eq!(ways, [[1, 4], [1, 5], [2, 4]]);
    }
}
