//! Drops from a result every statement, and every pair of statements, that it can do without.

use crate::error::Result;
use crate::language::{ScenarioId, Vocabulary};
use crate::program::{Fate, Operand, Program};

/// A step, and how it goes.
type Cut = (usize, Fate);

/// A program that agrees with the target in the same scenarios, and from which nothing can go.
pub(super) fn minimise(
    vocabulary: &dyn Vocabulary,
    scenarios: &[ScenarioId],
    mut program: Program,
    agree: impl Fn(&[Program], &[ScenarioId]) -> Result<Vec<bool>>,
) -> Result<Program> {
    'shorter: loop {
        let cuts = cuts(vocabulary, &program);
        let singles = cuts.iter().map(|cut| [*cut, *cut]);
        // Two calls that cancel out can only go together.
        let plain = cuts.iter().filter(|cut| cut.1 == Fate::Dropped);
        let pairs = plain.flat_map(|a| {
            cuts.iter()
                .filter(move |b| b.0 != a.0 && (b.1 != Fate::Dropped || b.0 > a.0))
                .map(move |b| [*a, *b])
        });
        let apply = |cuts: [Cut; 2]| {
            program.edited(|step| {
                cuts.iter()
                    .find(|cut| cut.0 == step)
                    .map_or(Fate::Kept, |cut| cut.1)
            })
        };
        let keeps_result = |moved: &[Option<Operand>]| {
            program
                .result
                .slot()
                .is_none_or(|slot| moved[slot].is_some())
        };
        let variants: Vec<_> = singles
            .chain(pairs)
            .map(apply)
            .filter(|(variant, moved)| keeps_result(moved) && !vocabulary.calls_target(variant))
            .map(|(variant, _)| variant)
            .collect();
        // The first few scenarios dispose of nearly all, so only the rest meet the others.
        let (few, others) = scenarios.split_at(scenarios.len().min(8));
        let screened = agree(&variants, few)?;
        for (variant, agrees) in variants.into_iter().zip(screened) {
            if agrees && agree(std::slice::from_ref(&variant), others)?[0] {
                program = variant;
                continue 'shorter;
            }
        }
        return Ok(program);
    }
}

fn cuts(vocabulary: &dyn Vocabulary, program: &Program) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for index in (0..program.steps.len()).rev() {
        let value = Operand::at(program.inputs + index);
        cuts.push((index, Fate::Dropped));
        if program.operands().all(|operand| operand != value) {
            continue;
        }
        let constants = vocabulary.constants().iter().map(|(constant, _)| *constant);
        for stand_in in (0..program.inputs + index)
            .map(Operand::at)
            .chain(constants)
        {
            let ty = vocabulary.type_of(stand_in, program);
            let fits = program.steps.iter().all(|step| {
                let mut uses = step
                    .operands
                    .iter()
                    .enumerate()
                    .filter(|(_, operand)| **operand == value);
                // Adding a container to itself need not end.
                let is_twice =
                    vocabulary.traits(ty).is_container && step.operands.contains(&stand_in);
                uses.all(|(position, _)| {
                    stand_in != Operand::NULL
                        && !is_twice
                        && vocabulary.allows(step.op, position, ty)
                })
            });
            if fits && (program.result != value || vocabulary.can_return(ty)) {
                cuts.push((index, Fate::Replaced(stand_in)));
            }
        }
    }
    cuts
}
