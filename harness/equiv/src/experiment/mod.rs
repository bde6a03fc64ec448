//! Equivalence synthesis as a technique of the harness: one trial is one method.

mod faults;
mod known;
mod mutants;
mod outcome;
mod score;

use std::path::Path;
use std::time::Instant;

use reprise_subject::Subject;
use reprise_trial::{Context, Metric, Observations, Outcome, Problem, Result, Technique};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::options::{Library, Options, Search};
use crate::session::Session;
use crate::synthesis::synthesize;

/// The `equiv` technique. It keeps the last subject's JVM warm.
#[derive(Default)]
pub struct Equiv {
    session: Option<Session>,
}

/// The parameters of the `equiv` technique.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The algorithm that synthesises candidates.
    search: Search,
    /// The work that synthesis may do for one method, in thousands of calls into the subject.
    budget: u64,
    /// The most calls in a sequence.
    max_length: usize,
    /// The search for a method's equivalents ends once it has this many.
    max_results: usize,
    /// Whether to search for counterexamples and to confirm the results.
    counterexamples: bool,
    /// How many faults to seed into each method, to measure its equivalences as oracles.
    faults: usize,
}

/// A manifest's `[technique.equiv]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    /// The class of the cases that do not name one.
    class: Option<String>,
    /// A table of known equivalences, or a folder with `CLASS.tsv` for each class.
    known: Option<String>,
    scenarios: Option<String>,
    #[serde(default)]
    allow_io: bool,
}

impl Default for Params {
    fn default() -> Self {
        let Options {
            search,
            budget,
            max_length,
            max_results,
            counterexamples,
            ..
        } = Options::default();
        Self {
            search,
            budget,
            max_length,
            max_results,
            counterexamples,
            faults: 0,
        }
    }
}

impl Technique for Equiv {
    type Params = Params;
    const NAME: &'static str = "equiv";
    const REVISION: u32 = 1;
    const METRICS: &'static [Metric] = outcome::METRICS;
    const OBSERVATIONS: &'static [Observations] = outcome::OBSERVATIONS;
    const TOOLS: &'static [(&'static str, &'static str)] = &[("java", "-version")];

    fn check(&self, params: &Params, _: &Path) -> Result<(), Problem> {
        let counts = [
            ("budget", params.budget as usize),
            ("max_length", params.max_length),
            ("max_results", params.max_results),
        ];
        match counts.into_iter().find(|(_, count)| *count == 0) {
            Some((name, _)) => Err(Problem::new(
                &[name],
                format!("`{name}` must be at least 1"),
            )),
            None if params.max_length > Options::MOST_LENGTH => Err(Problem::new(
                &["max_length"],
                format!("`max_length` can be at most {}", Options::MOST_LENGTH),
            )),
            None => Ok(()),
        }
    }

    fn cases(&self, subject: &Subject) -> Result<Vec<String>> {
        let settings: Settings = subject.settings(Self::NAME)?;
        if let Some(case) = subject
            .cases()
            .iter()
            .find(|case| !case.contains('#') && settings.class.is_none())
        {
            return Err(format!("the case `{case}` of {} has no class; write CLASS#{case}, or set `class` under [technique.equiv]", subject.name()).into());
        }
        match (subject.cases(), &settings.class) {
            ([], Some(class)) => {
                Ok(crate::Synthesizer::new(&library(subject, &settings)?)?.methods(class)?)
            }
            ([], None) => Err(format!(
                "{} names no methods; list `cases`, or set `class` under [technique.equiv]",
                subject.name()
            )
            .into()),
            (cases, _) => Ok(cases.to_vec()),
        }
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        let (subject, case, seed) = (context.subject()?, context.case()?, context.seed().get());
        let settings: Settings = subject.settings(Self::NAME)?;
        let (class, method) = case
            .split_once('#')
            .unwrap_or((settings.class.as_deref().unwrap_or_default(), case));
        let session = context.setup(|| self.session(library(subject, &settings)?))?;
        let target = session.target(class, method)?;
        let Params {
            search,
            budget,
            max_length,
            max_results,
            counterexamples,
            faults,
        } = *params;
        let time_limit = context
            .deadline()
            .map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let options = Options {
            search,
            budget,
            max_length,
            max_results,
            counterexamples,
            oracles: false,
            seed,
            time_limit,
        };
        let findings = synthesize(session, &target, &options)?;
        let mut outcome = outcome::of(&target, &findings);
        context.best_so_far(&outcome);
        context.setup(|| -> Result<()> {
            let file = settings.known.map(|known| {
                let is_file = [".tsv", ".csv", ".txt"]
                    .iter()
                    .any(|ending| known.to_lowercase().ends_with(ending));
                if is_file {
                    known
                } else {
                    format!("{}/{class}.tsv", known.trim_end_matches('/'))
                }
            });
            let mut rows = file
                .as_ref()
                .map(|file| {
                    Ok::<_, reprise_trial::Error>(known::parse(file, &subject.read_text(file)?)?)
                })
                .transpose()?;
            rows.iter_mut()
                .for_each(|rows| rows.retain(|row| row.method == findings.method));
            let score = score::score(
                session,
                &target,
                &findings,
                &file.unwrap_or_default(),
                rows.as_deref().unwrap_or_default(),
                seed,
            )?;
            outcome::add_score(&mut outcome, &findings, rows.as_deref(), &score);
            if faults > 0 && findings.reason.is_none() {
                outcome::add_faults(
                    &mut outcome,
                    &faults::seed_faults(session, &target, &findings, faults, seed)?,
                );
            }
            Ok(())
        })?;
        Ok(outcome)
    }
}

impl Equiv {
    fn session(&mut self, library: Library) -> Result<&Session> {
        let session = match self
            .session
            .take()
            .filter(|session| session.library == library)
        {
            Some(warm) => warm,
            None => Session::open(&library)?,
        };
        Ok(self.session.insert(session))
    }
}

fn library(subject: &Subject, settings: &Settings) -> Result<Library> {
    let scenarios = settings
        .scenarios
        .as_deref()
        .map(|file| subject.data_path(file))
        .transpose()?;
    Ok(Library {
        class_path: subject.class_path()?,
        scenarios,
        allow_io: settings.allow_io,
    })
}
