//! When scenarios are no evidence for any claim, because they never made the target do its work.

use super::{Coverage, Refuter, SURVEY_WORK};
use crate::error::Result;
use crate::program::{Operand, Program};

/// With fewer scenarios in which the target returns, agreement means little.
const LEAST_EVIDENCE: usize = 20;

/// To lift a doubt, so many more scenarios are drawn, and fuzzed with so many times the usual work.
const SECOND_DRAWN: usize = 1000;
const SECOND_TRY: u64 = 3;

const ADVICE: &str = "write public static methods that return suitable objects, and pass their file with --scenarios";

impl Refuter<'_> {
    /// What the scenarios have covered, and why they are no evidence if they are none.
    pub fn weigh(&mut self) -> Result<(Coverage, Option<String>)> {
        if self.doubt(&Coverage::measure(self.lab)?)?.is_some() {
            self.survey(SECOND_DRAWN, SECOND_TRY * SURVEY_WORK)?;
        }
        let coverage = Coverage::measure(self.lab)?;
        let doubt = self.doubt(&coverage)?;
        Ok((coverage, doubt))
    }

    fn doubt(&self, coverage: &Coverage) -> Result<Option<String>> {
        let missed = coverage.unreached.first();
        let never = missed.map(|branch| format!("no scenario took the branch at {}", branch.place));
        let cause = match self.monotony(missed.is_some())? {
            Some(monotony) => [Some(monotony), never]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", and "),
            None => match never.filter(|_| missed.is_some_and(|branch| branch.is_grave)) {
                Some(never) => never,
                None => return Ok(None),
            },
        };
        Ok(Some(format!("{cause}; {ADVICE}")))
    }

    /// How the target has shown too little. To hand back an input is little only if it `could_do_more`.
    fn monotony(&self, could_do_more: bool) -> Result<Option<String>> {
        let (target, evidence) = (self.lab.target, &self.evidence);
        let (ids, all) = (evidence.returning(), evidence.usable.len());
        let returning: Vec<_> = ids.iter().map(|id| evidence.pool.admission(*id)).collect();
        let count = ids.len();
        if count == 0 || count < LEAST_EVIDENCE.min(all / 2) {
            let how_often = if count == 0 {
                "none".to_owned()
            } else {
                format!("only {count}")
            };
            return Ok(Some(format!(
                "it returned normally in {how_often} of {all} scenarios"
            )));
        }
        let result = &target.op.result;
        let plain = result.is_void()
            || result.is_scalar()
            || returning[0].gives_nothing_new
            || could_do_more && !target.inputs.is_empty();
        if plain
            && returning
                .iter()
                .all(|admission| !admission.changes_state && admission.value == returning[0].value)
        {
            let what = if result.is_void() {
                "had no effect that can be observed"
            } else {
                "always gave the same result"
            };
            return Ok(Some(format!("it {what} in {count} scenarios")));
        }
        for (slot, (name, _)) in target.inputs.iter().enumerate().filter(|_| could_do_more) {
            let echo = Program {
                result: Operand::at(slot),
                ..Program::new(target.inputs.len())
            };
            if evidence.pool.compare(&echo, &ids)?.differs.is_none() {
                return Ok(Some(format!(
                    "it only gave back {name} in {count} scenarios"
                )));
            }
        }
        Ok(None)
    }
}
