//! Turns a search's results into equivalences: printed, compiled, and run again as compiled.

use super::{Found, Task};
use crate::error::Result;
use crate::findings::{Equivalence, Verdict};
use crate::language::{Claim, Compiler};
use crate::program::Program;

/// A result, as it is reported, and a program that calls its compiled body.
pub(crate) type Confirmed = (Found, Equivalence, Program);

/// Adds each new result to the `confirmed` or withdraws it, and says whether all of them stand.
pub(super) fn confirm(
    task: &mut Task,
    compiler: &dyn Compiler,
    confirmed: &mut Vec<Confirmed>,
) -> Result<bool> {
    let mut pending = task.judge.results.worth_reading();
    pending.retain(|found| {
        confirmed
            .iter()
            .all(|(known, ..)| known.program != found.program)
    });
    let claims = Vec::from_iter(pending.iter().map(|found| Claim {
        condition: None,
        program: &found.program,
    }));
    let mut all_stand = true;
    for (found, compiled) in pending.iter().zip(compiler.compile(&claims)?) {
        let (verdict, suspects) = match (&compiled, &found.attack) {
            (Some(compiled), Some(attack)) => compiler.confirm(&compiled.program, attack)?,
            // Without counterexamples, a result only has to compile.
            (Some(_), None) => (Verdict::EquivalentWhenDefined, Vec::new()),
            (None, _) => (Verdict::Inconclusive, Vec::new()),
        };
        let Some(compiled) = compiled.filter(|_| verdict.holds()) else {
            task.judge.withdraw(&found.program, &suspects)?;
            all_stand = false;
            continue;
        };
        let attacked = found.attack.as_ref().map(|attack| attack.agreed());
        let equivalence = Equivalence {
            body: compiled.body,
            brief: compiled.brief,
            verdict,
            scenarios: attacked.unwrap_or(task.judge.scenarios.len()),
            variation_of: None,
            seconds: found.seconds,
        };
        confirmed.push((found.clone(), equivalence, compiled.program));
    }
    Ok(all_stand)
}
