//! Makes a counterexample as small and plain as it can be.

use super::{Pool, Scenario};
use crate::error::Result;
use crate::java::OpKind;
use crate::lab::Lab;
use crate::language::ScenarioId;
use crate::program::{Fate, Operand, Program};

/// Each round tries every single simplification, and takes the first that keeps the difference.
const MOST_ROUNDS: usize = 60;
const BATCH: usize = 24;

/// A simpler scenario in which the target still returns or throws, and `program` still does something else.
pub(crate) fn shrink(
    lab: &Lab,
    pool: &mut Pool,
    program: &Program,
    mut best: ScenarioId,
) -> Result<ScenarioId> {
    'rounds: for _ in 0..MOST_ROUNDS {
        let simpler = simplifications(lab, pool.scenario(best));
        for batch in simpler.chunks(BATCH) {
            let mut ids = pool.admit(batch.to_vec())?;
            ids.retain(|id| pool.is_usable(*id) && pool.returns(*id) == pool.returns(best));
            let comparison = pool.compare(program, &ids)?;
            if let Some(smaller) = comparison.differs.or(comparison.throws_otherwise) {
                best = smaller;
                continue 'rounds;
            }
        }
        break;
    }
    Ok(best)
}

/// The boldest first.
fn simplifications(lab: &Lab, scenario: &Scenario) -> Vec<Scenario> {
    let mut found = Vec::new();
    let with_afterwards = |afterwards| Scenario {
        afterwards,
        ..scenario.clone()
    };
    let later = scenario.afterwards.steps.len();
    if later > 0 {
        found.push(scenario.bare());
        found.extend(
            (0..later).map(|gone| with_afterwards(scenario.afterwards.without(|i| i == gone).0)),
        );
    }
    let steps = &scenario.setup.steps;
    let mut size = steps.len().div_ceil(2);
    while size > 0 {
        let chunks = (0..steps.len())
            .step_by(size)
            .rev()
            .map(|start| start..start + size);
        found.extend(
            chunks.filter_map(|chunk| {
                scenario.edited(|step| Fate::dropped_if(chunk.contains(&step)))
            }),
        );
        size = if size == 1 { 0 } else { size.div_ceil(2) };
    }
    for (index, step) in steps.iter().enumerate() {
        let op = lab.tables.op(step.op);
        let same_type = step
            .operands
            .iter()
            .filter(|o| lab.tables.type_of(**o, &scenario.setup, &[]) == op.result);
        for stand_in in same_type {
            found.extend(scenario.edited(|step| {
                if step == index {
                    Fate::Replaced(*stand_in)
                } else {
                    Fate::Kept
                }
            }));
        }
        if op.kind == OpKind::New && !step.operands.is_empty() {
            let siblings = lab
                .universe
                .class(&op.result)
                .map(|class| lab.universe.statics(&class, Some(&op.result)));
            if let Some(bare) = siblings
                .iter()
                .flatten()
                .find(|other| other.kind == OpKind::New && other.operands.is_empty())
            {
                let mut plainer = scenario.clone();
                plainer.setup.steps[index].op = lab.id(bare);
                plainer.setup.steps[index].operands.clear();
                found.push(plainer);
            }
        }
    }
    let mut literals: Vec<_> = scenario
        .setup
        .operands()
        .chain(scenario.roots.iter().copied())
        .collect();
    let mut seen = rustc_hash::FxHashSet::default();
    literals.retain(|operand| seen.insert(*operand));
    for old in literals {
        let Operand::Literal(id) = old else { continue };
        for new in lab.tables.literal(id).plainer() {
            // All uses at once, so that equal values stay equal.
            let mut plainer = scenario.clone();
            let operands = plainer
                .setup
                .steps
                .iter_mut()
                .flat_map(|step| &mut step.operands);
            operands
                .chain(&mut plainer.roots)
                .filter(|operand| **operand == old)
                .for_each(|o| *o = lab.tables.constant(new.clone()));
            found.push(plainer);
        }
    }
    found
}
