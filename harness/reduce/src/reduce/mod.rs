//! Reduction of a failing test (Christi and Weber, "On Reducibility of Developer-Written Unit Tests
//! in C#"), or of an input: observe the failure, search, confirm.

mod baseline;
mod conduct;
mod good;
mod guided;
mod judge;
mod locate;
mod meaning;
mod message;
mod parts;
mod proof;
mod request;
mod rules;
mod runner;
mod signature;
mod slice;
mod state;
mod study;
mod target;

use std::path::{Path, PathBuf};
use std::time::Instant;

use reprise_syntax::Statements;
use reprise_testbed::{Ending, Way};
use reprise_trial::Stopped;
use serde::Serialize;

use baseline::Baseline;
use good::Good;
use guided::Guided;
use judge::Judge;
use parts::Text;
pub use request::{Algorithm, Aspect, Request};
use rules::Rules;
use runner::Runner;
use signature::{Location, Signature};
use state::State;
pub use study::Reduce;
use target::Target;

use crate::apply::{self, Change};
use crate::change::as_text;
use crate::progress::Warnings;
use crate::search::{Deadline, Halt, Search, despite_interrupt, levels, unless_interrupted};
use crate::{Error, Progress, Removed};

/// A reduced file, which a fresh process has seen fail in the same way as the original.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Reduction {
    /// The statements of the test, or the parts of the input, before the reduction.
    pub statements: usize,
    /// Every statement that went, nested ones too. A block whose body took its place is one.
    pub removed: Vec<Removed>,
    /// The candidates that were run, or that a compiler refused.
    pub evaluations: usize,
    /// The failure's type and message.
    pub failure: String,
    /// The whole file, with the test reduced.
    #[serde(serialize_with = "as_text")]
    pub reduced: Vec<u8>,
    /// The first and last line of the test in `reduced`; none for an input.
    pub lines: Option<[usize; 2]>,
    /// Why the search ended.
    pub stopped: Stopped,
    /// The time from reading the file to the confirmation.
    pub seconds: f64,
    /// What the user should know.
    pub warnings: Vec<String>,
    #[serde(skip)]
    original: (PathBuf, Vec<u8>),
}

impl Reduction {
    /// Overwrites the file, unless it was edited during the search.
    pub fn apply(&self) -> Result<(), Error> {
        self.apply_with_backups().map(drop)
    }

    /// As [`Self::apply`], and says where the original was left if git cannot restore it.
    pub fn apply_with_backups(&self) -> Result<Vec<PathBuf>, Error> {
        let (path, before) = self.original.clone();
        let change = Change {
            path: path.display().to_string(),
            before,
            after: self.reduced.clone(),
        };
        apply::all(&[change], Path::new(""))
    }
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
    let mut runner = Runner::open(&target, request)?;
    let mut baseline = runner.baseline(if request.plain { Way::Fresh } else { Way::Fast })?;
    runner.prove_copy_is_read(&baseline)?;
    if let Some(name) = &request.good {
        runner.good = Some(Good::open(&target, name, baseline.way, runner.timeout())?);
    }
    let mut state = state(&mut runner, &baseline, &mut warnings)?;
    let deadline = Deadline::after(request.time_limit);

    let mut evaluations = 0;
    let (removed, stopped) = loop {
        if baseline.way == Way::Fresh && !request.plain {
            warnings.give(
                "the failure differs unless it has a fresh process and a new copy of the project, so every candidate gets these, which is slow",
            );
        }
        let (removed, stopped) = search(
            &mut runner,
            &baseline,
            &state.needed,
            deadline,
            &mut evaluations,
            progress,
        )?;
        progress(Progress::Confirming);
        if despite_interrupt(|| runner.confirms(&baseline.signature, &removed))? {
            break (removed, stopped);
        }
        if stopped == Stopped::Complete {
            // A fresh process may word the failure in its own way.
            let was_fast = baseline.way == Way::Fast;
            baseline = runner.baseline(Way::Fresh)?;
            if !was_fast {
                return Err(Error::Input(format!(
                    "{} is flaky: its reduced form failed once, and then not in the same way",
                    target.name()
                )));
            } else if removed.is_empty() || !runner.confirms(&baseline.signature, &removed)? {
                continue;
            }
            break (removed, stopped);
        }
        warnings.give("a fresh process refused the best result so far, so nothing is removed");
        break (Statements::default(), stopped);
    };

    let (signature, statements) = (&baseline.signature, target.parts.ids().len());
    if let Some(token) = signature.unstable.first() {
        warnings.give(format!(
            "parts of the message change from run to run, such as `{}`, and are ignored",
            shortened(token)
        ));
    }
    if statements > 0 && removed.len() == statements {
        warnings.give(match target.has_command() {
            true => "the command fails with everything removed, so the failure needs nothing of the file",
            false => {
                "the test fails with every statement removed, so the failure comes from its set-up or its framework"
            }
        });
    }
    state.doubtful.add_all(&state.needed);
    if let Some(id) = state.doubtful.iter().rfind(|&id| removed.contains(id)) {
        let Removed {
            file,
            lines: [line, _],
            text,
            ..
        } = target.describe(id);
        warnings.give(format!(
            "{file}:{line}: `{}` went, though it may change what the failing statement reads; check that the result passes on correct code, or give --good",
            text.lines().next().unwrap_or_default()
        ));
    }
    let text = target.parts.render(&removed, false);
    Ok(Reduction {
        statements,
        removed: removed.iter().map(|id| target.describe(id)).collect(),
        evaluations,
        failure: signature.text.clone(),
        reduced: text.bytes().to_vec(),
        lines: match &text {
            Text::Test(rendered) => Some(rendered.lines()),
            Text::Input(_) => None,
        },
        stopped: unless_interrupted(stopped),
        seconds: started.elapsed().as_secs_f64(),
        warnings: warnings.given,
        original: (target.path.clone(), target.original.clone()),
    })
}

/// What makes the state that the failing statement reads. Good code is a better judge of that.
fn state(
    runner: &mut Runner,
    Baseline { signature, .. }: &Baseline,
    warnings: &mut Warnings,
) -> Result<State, Error> {
    let is_wanted = runner.good.is_none()
        && !signature.ignores(Aspect::State)
        && !signature.ignores(Aspect::Statement);
    let Some(test) = runner.target.parts.test().filter(|_| is_wanted) else {
        return Ok(State::default());
    };
    let watched = runner.replayer.watch(test, runner.timeout())?;
    let was_watched = watched.is_some();
    // Watching may have changed the run.
    let effects = watched.filter(
        |(ending, _)| matches!(ending, Ending::Failed(failure) if signature.says_the_same(failure)),
    );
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
    deadline: Deadline,
    evaluations: &mut usize,
    progress: &dyn Fn(Progress),
) -> Result<(Statements, Stopped), Error> {
    let (parts, algorithm) = (&runner.target.parts, runner.request.search);
    let mut rules = parts
        .test()
        .map(|test| Rules::new(test, &baseline.signature));
    if let (Some(rules), Algorithm::Guided) = (&mut rules, algorithm) {
        rules.pin(state);
    }
    let mut judge = Judge::new(runner, baseline, rules.as_ref(), deadline, progress);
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
    *evaluations += judge.evaluations;
    Ok((removed, Halt::reason(ended)?))
}

/// The start of a text that may be very long, for a message.
fn shortened(text: &str) -> String {
    const LONGEST: usize = 2000;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
