//! For a test that fails only after others, the fewest of those that break it.

use std::time::Instant;

use reprise_syntax::{StatementId, Statements};
use reprise_testbed::{Ending, Lineup, Way};

use super::runner::Runner;
use super::signature::{Location, Signature};
use super::target::Target;
use super::{Reduction, Request, shortened};
use crate::search::{
    Deadline, Flat, Halt, OneByOne, Search, despite_interrupt, unless_interrupted,
};
use crate::{Error, Progress};

/// A flaky test would blame whatever ran before it, so the answer must hold in this many pairs of runs.
const CONFIRMATIONS: usize = 3;

pub(super) fn find(
    target: &Target,
    request: &Request,
    progress: &dyn Fn(Progress),
) -> Result<Reduction, Error> {
    let started = Instant::now();
    let refusal = |problem: &str| Error::Input(format!("{} {problem}", target.name()));
    let Some(test) = target.parts.test() else {
        return Err(Error::Input(
            "--after is for a test; name one with --test".to_owned(),
        ));
    };
    // Only here has the test a limit of its own, so a hang shows in time.
    let mut runner = Runner::open(target, request)?;
    match runner.run(Way::Fresh, &target.original, runner.timeout())? {
        Ending::Failed(failure) => {
            let failure = shortened(&failure.to_string());
            return Err(refusal(&format!(
                "fails with no test before it; leave out --after to reduce it\n  {failure}"
            )));
        }
        Ending::Hung => {
            return Err(refusal(
                "hangs with no test before it; give --hang in place of --after to reduce that",
            ));
        }
        _ => drop(runner),
    }
    let lineup = Lineup::open(&target.suite(&request.after)?, test)?
        .ok_or_else(|| refusal("passes after these tests too, so none of them breaks it"))?;
    let all = Vec::from_iter((0..lineup.earlier.len()).rev().map(StatementId::new));
    let without = |gone: &Statements| {
        let left = all.iter().rev().filter(|&&id| !gone.contains(id));
        Vec::from_iter(left.map(|id| &*lineup.earlier[id.index()]))
    };
    if let Ending::Failed(failure) = lineup.run(&[])? {
        let problem = "is flaky, or is broken by what another file does when it is imported: it fails with no test before it";
        return Err(refusal(&format!(
            "{problem}\n  {}",
            shortened(&failure.to_string())
        )));
    }
    let flaky =
        || refusal("is flaky: the same tests before it break it in one run and not in another");
    let Ending::Failed(failure) = lineup.run(&without(&Statements::default()))? else {
        return Err(flaky());
    };
    let signature = Signature::new(
        &failure,
        Location::default(),
        target.pattern.as_ref(),
        &request.ignored,
    );
    let is_broken_by = |earlier: &[&str]| {
        let ending = lineup.run(earlier)?;
        Ok::<_, reprise_testbed::Error>(
            matches!(ending, Ending::Failed(it) if signature.says_the_same(&it)),
        )
    };

    let (deadline, mut evaluations) = (Deadline::after(request.time_limit), 0);
    let mut oracle = OneByOne(|gone: &Statements| {
        deadline.check()?;
        progress(Progress::Isolating { evaluations });
        let earlier = without(gone);
        evaluations += usize::from(!earlier.is_empty());
        Ok(!earlier.is_empty() && is_broken_by(&earlier)?)
    });
    let mut search = Search::new(&Flat, &mut oracle);
    let ended = search.hdd_star(std::slice::from_ref(&all));
    let (polluters, stopped) = (without(&search.removed), Halt::reason(ended)?);

    progress(Progress::Confirming);
    for _ in 0..CONFIRMATIONS {
        if !despite_interrupt(|| {
            Ok(is_broken_by(&polluters)? && lineup.run(&[])? == Ending::Passed)
        })? {
            return Err(flaky());
        }
    }
    Ok(Reduction {
        evaluations,
        failure: signature.text.clone(),
        polluters: Some(polluters.into_iter().map(str::to_owned).collect()),
        stopped: unless_interrupted(stopped),
        seconds: started.elapsed().as_secs_f64(),
        ..Reduction::unchanged(target)
    })
}
