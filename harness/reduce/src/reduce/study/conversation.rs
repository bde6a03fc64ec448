//! A reduction whose search is a rival's.

use reprise_testbed::Way;
use reprise_trial::{Result, Rival, Row};
use serde_json::{Value, json};

use super::test_of;
use crate::Request;
use crate::conversation::{converse, statements};
use crate::reduce::{Good, Judge, Rules, Runner, Target};
use crate::search::{Deadline, Search};

/// The JSON of `reprise reduce`, as far as scoring reads it.
pub(super) fn reduce(request: &Request, rival: &mut dyn Rival) -> Result<Value> {
    let target = Target::read(request)?;
    let test = test_of(&target)?;
    let mut runner = Runner::open(&target, request)?;
    let mut baseline = runner.baseline(Way::Fast)?;
    runner.prove_copy_is_read(&baseline)?;
    if let Some(name) = &request.good {
        runner.good = Some(Good::open(&target, name, baseline.way, runner.timeout())?);
    }
    let (deadline, mut evaluations) = (Deadline::after(request.time_limit), 0);
    loop {
        let rules = Rules::new(test, &baseline.signature);
        let mut judge = Judge::new(&mut runner, &baseline, Some(&rules), deadline, &|_| {});
        let mut search = Search::new(&target.parts, &mut judge);
        let failure = &baseline.signature.text;
        let task = Row::from_iter([("failure".to_owned(), failure.as_str().into())]);
        let stopped = converse(rival, task, statements(test.program()), &mut search)?;
        let removed = search.removed;
        evaluations += judge.evaluations;
        if runner.confirms(&baseline, &runner.text(Way::Fresh, &removed))? {
            return Ok(json!({
                "reduced": String::from_utf8_lossy(target.parts.render(&removed, false).bytes()),
                "removed": Vec::from_iter(removed.iter().map(|id| target.describe(id))),
                "evaluations": evaluations,
                "failure": failure,
                "stopped": stopped,
            }));
        }
        if baseline.way == Way::Fresh {
            return Err("the reduced test failed once, and then not in the same way".into());
        }
        // As our own searches do, the rival starts again with the plain oracle.
        baseline = runner.baseline(Way::Fresh)?;
    }
}
