//! Reduction of a failing test (Christi and Weber, "On Reducibility of Developer-Written Unit Tests
//! in C#"), or of an input: observe the failure, search, confirm.

mod baseline;
mod best;
mod callbacks;
mod conduct;
mod culprit;
mod doubts;
mod ending;
mod flaky;
mod good;
mod guided;
mod input;
mod judge;
mod locate;
mod meaning;
mod message;
mod parts;
mod polluters;
mod proof;
mod reduction;
mod request;
mod rows;
mod rules;
mod runner;
mod signature;
mod slice;
mod state;
mod study;
mod target;

use std::time::Instant;

use reprise_syntax::Statements;
use reprise_testbed::{Ending, Way};
use reprise_trial::Stopped;

use baseline::Baseline;
use best::Best;
pub use flaky::Flakiness;
use good::Good;
use guided::Guided;
use judge::Judge;
use parts::Text;
pub use reduction::Reduction;
pub use request::{Algorithm, Aspect, Request};
use rules::Rules;
use runner::Runner;
use signature::{Location, Signature};
use state::State;
pub use study::Reduce;
use target::Target;

use crate::progress::Warnings;
use crate::search::{Deadline, Halt, Search, despite_interrupt, levels, unless_interrupted};
use crate::{Error, Progress};

/// What a search may spend, and whom it tells.
struct Round<'a> {
    jobs: usize,
    deadline: Deadline,
    progress: &'a dyn Fn(Progress),
}

/// The best variant of a search.
struct Found {
    removed: Statements,
    text: Text,
    evaluations: usize,
}

/// Cuts a failing test down to the statements that show its failure, or an input to the parts that
/// make a command fail. The project itself is only read.
pub fn reduce(request: &Request, progress: &dyn Fn(Progress)) -> Result<Reduction, Error> {
    let started = Instant::now();
    let target = Target::read(request)?;
    let mut warnings = Warnings::new(progress);
    for warning in &target.warnings {
        warnings.give(warning);
    }
    progress(Progress::Preparing);
    if !request.after.is_empty() {
        return polluters::find(&target, request, progress);
    }
    let best = Best::at(request.out.as_deref(), &target)?;
    let mut runner = Runner::open(&target, request)?;
    runner.best = best;
    for warning in &runner.replayer.warnings {
        warnings.give(warning);
    }
    let mut baseline = runner.baseline(if request.plain { Way::Fresh } else { Way::Fast })?;
    runner.prove_copy_is_read(&baseline)?;
    if let Some(name) = &request.good {
        runner.good = Some(Good::open(&target, name, baseline.way, runner.timeout())?);
    }
    let state = state(&mut runner, &baseline, &mut warnings)?;
    let mut round = Round {
        jobs: request.jobs,
        deadline: Deadline::after(request.time_limit),
        progress,
    };
    let (found, stopped) = confirmed(
        &mut runner,
        &mut baseline,
        &state,
        &mut round,
        &mut warnings,
    )?;
    runner.best.keep(found.text.bytes())?;
    doubts::tell(
        &runner,
        &baseline.signature,
        state,
        &found.removed,
        &mut warnings,
    );

    let mut reduction = Reduction {
        removed: found.removed.iter().map(|id| target.describe(id)).collect(),
        evaluations: found.evaluations,
        failure: baseline.signature.text.clone(),
        reduced: found.text.bytes().to_vec(),
        lines: match &found.text {
            Text::Test(rendered) => Some(rendered.lines()),
            Text::Input(_) => None,
        },
        flaky: baseline.flaky,
        stopped,
        warnings: warnings.given,
        ..Reduction::unchanged(&target)
    };
    if stopped == Stopped::Complete
        && request.search == Algorithm::Guided
        && !request.keeps_rows
        && let Some((fewer, stopped)) = rows::reduce(&mut runner, &baseline, &found.text, &round)?
    {
        (reduction.reduced, reduction.lines) = (fewer.text, Some(fewer.lines));
        (reduction.removed_rows, reduction.stopped) = (fewer.removed, stopped);
        reduction.evaluations += fewer.evaluations;
    }
    reduction.bytes[1] = target.size_of(&reduction.reduced);
    if let Some(out) = request.out.as_ref().filter(|_| target.is_folder) {
        reduction.reduced = out.as_os_str().as_encoded_bytes().to_vec();
    }
    reduction.stopped = unless_interrupted(reduction.stopped);
    reduction.seconds = started.elapsed().as_secs_f64();
    Ok(reduction)
}

/// Searches, and if a fresh process refuses the result, searches again in the plain way.
fn confirmed(
    runner: &mut Runner,
    baseline: &mut Baseline,
    state: &State,
    round: &mut Round,
    warnings: &mut Warnings,
) -> Result<(Found, Stopped), Error> {
    let (target, mut evaluations) = (runner.target, 0);
    loop {
        if baseline.way == Way::Fresh && !runner.request.plain {
            warnings.give(
                "the failure differs unless it has a fresh process and a new copy of the project, so every candidate gets these, which is slow",
            );
        }
        runner.best.keep(&target.original)?;
        let (mut found, stopped) = match (target.parts.test(), runner.request.search) {
            (None, Algorithm::Guided) => input::shrink(runner, baseline, round)?,
            _ => search(runner, baseline, &state.needed, round)?,
        };
        evaluations += found.evaluations;
        found.evaluations = evaluations;
        (round.progress)(Progress::Confirming);
        if despite_interrupt(|| runner.confirms(baseline, &found.text))? {
            return Ok((found, stopped));
        } else if stopped != Stopped::Complete {
            warnings.give("a fresh process refused the best result so far, so nothing is removed");
            found.removed = Statements::default();
            found.text = runner.text(Way::Fresh, &found.removed);
            return Ok((found, stopped));
        }
        // A fresh process may word the failure in its own way.
        let was_fast = baseline.way == Way::Fast;
        *baseline = runner.baseline(Way::Fresh)?;
        if !was_fast {
            runner.best.keep(&target.original)?;
            return Err(Error::Input(format!(
                "{} is flaky: its reduced form failed once, and then not in the same way",
                target.name()
            )));
        } else if found.text.bytes() != target.original && runner.confirms(baseline, &found.text)? {
            return Ok((found, stopped));
        }
        // Runs at the same time may have disturbed each other.
        round.jobs = 1;
    }
}

/// What makes the state that the failing statement reads. Good code is a better judge of that.
fn state(
    runner: &mut Runner,
    baseline: &Baseline,
    warnings: &mut Warnings,
) -> Result<State, Error> {
    let Baseline {
        signature, flaky, ..
    } = baseline;
    let is_wanted = runner.good.is_none()
        && !signature.is_hang()
        && !signature.ignores(Aspect::State)
        && !signature.ignores(Aspect::Statement);
    let Some(test) = runner.target.parts.test().filter(|_| is_wanted) else {
        return Ok(State::default());
    };
    let (mut was_watched, mut effects) = (true, None);
    for _ in 0..flaky.map_or(1, |flaky| flaky.repeats) {
        let watched = runner.replayer.watch(test, runner.timeout())?;
        was_watched = watched.is_some();
        // Watching may have changed the run.
        effects = watched.filter(
                |(ending, _)| matches!(ending, Ending::Failed(failure) if signature.says_the_same(failure)),
            );
        if !was_watched || effects.is_some() {
            break;
        }
    }
    if was_watched && effects.is_none() {
        warnings.give(
            "the test ends otherwise while its objects are watched, so only the names of calls say what changes them; check that the result passes on correct code, or give --good",
        );
    }
    let Location {
        statements,
        callers,
        ..
    } = &signature.location;
    // Of several statements that some output mentions, the earliest is the first to have failed.
    let mut failing: Statements = statements.iter().take(1).chain(callers).copied().collect();
    if !was_watched && culprit::is_unknown(test, &signature.location) {
        failing.add_all(&culprit::find(runner, baseline, test)?);
    }
    if statements.len() <= 1 {
        failing.add_all(&Rules::new(test, signature).core());
    }
    Ok(State::read_by(
        test,
        &failing,
        effects.as_ref().map(|(_, effects)| effects),
    ))
}

/// Only our own search is bound to keep `state`.
fn search(
    runner: &mut Runner,
    baseline: &Baseline,
    state: &Statements,
    round: &Round,
) -> Result<(Found, Stopped), Error> {
    let (parts, algorithm) = (&runner.target.parts, runner.request.search);
    let mut rules = parts
        .test()
        .map(|test| Rules::new(test, &baseline.signature));
    if let (Some(rules), Algorithm::Guided) = (&mut rules, algorithm) {
        rules.pin(state);
    }
    let mut judge = Judge::new(
        runner,
        baseline,
        rules.as_ref(),
        round.deadline,
        round.progress,
    );
    let mut search = Search::new(parts, &mut judge);
    let ended = match (algorithm, parts.test().zip(rules.as_ref())) {
        (Algorithm::Guided, Some((test, rules))) => Guided {
            search: &mut search,
            test,
            rules,
        }
        .run(),
        (Algorithm::Ddmin, _) => search.hdd_star(&[parts.ids().into_iter().rev().collect()]),
        _ => search.hdd_star(&Vec::from_iter(
            levels(parts, parts.ids()).into_iter().rev(),
        )),
    };
    let removed = search.removed;
    let found = Found {
        text: parts.render(&removed, false),
        removed,
        evaluations: judge.evaluations,
    };
    Ok((found, Halt::reason(ended)?))
}

/// The start of a text that may be very long, for a message.
fn shortened(text: &str) -> String {
    const LONGEST: usize = 2000;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
