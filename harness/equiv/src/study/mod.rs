//! Equivalence synthesis as a technique of the harness: one trial is one method.

mod answer;
mod faults;
mod known;
mod mutants;
mod outcome;
mod score;

use std::path::Path;
use std::time::Instant;

use reprise_subject::Subject;
use reprise_trial::{
    Context, Metric, Need, Observations, Outcome, Problem, Result, Row, Technique,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::findings::Findings;
use crate::options::{Library, Options, Search};
use crate::session::Session;
use crate::synthesis::synthesize;
use crate::target::Target;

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
    /// `sbes` has it for each phase.
    budget: u64,
    /// The most calls in a sequence.
    max_length: usize,
    /// The search for a method's equivalents ends once it has this many.
    max_results: usize,
    /// Whether to search for counterexamples and to confirm the results.
    counterexamples: bool,
    /// How many faults to seed into each method, to measure its equivalences as oracles.
    faults: usize,
    /// Whether an independent judge, which runs on Jazzer, rules on each result. Without it, precision is unknown.
    judge: bool,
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
            judge: true,
        }
    }
}

impl Technique for Equiv {
    type Params = Params;
    const NAME: &'static str = "equiv";
    const REVISION: u32 = 2;
    const METRICS: &'static [Metric] = outcome::METRICS;
    const OBSERVATIONS: &'static [Observations] = outcome::OBSERVATIONS;
    const TOOLS: &'static [(&'static str, &'static str)] = &[("java", "-version")];
    const NEEDS: &'static [Need] = &[Need::JDK, Need::MAVEN];
    const TASK: &'static [&'static str] = &["class", "method", "class_path"];

    fn check(&self, params: &Params, _: &Path) -> Result<(), Problem> {
        let too_long = format!("`max_length` can be at most {}", Options::MOST_LENGTH);
        Problem::first([
            ("budget", params.budget == 0, "`budget` must be at least 1"),
            (
                "max_length",
                params.max_length == 0,
                "`max_length` must be at least 1",
            ),
            (
                "max_results",
                params.max_results == 0,
                "`max_results` must be at least 1",
            ),
            (
                "max_length",
                params.max_length > Options::MOST_LENGTH,
                &too_long,
            ),
        ])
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
        let (session, target) = self.target(context)?;
        let seed = context.seed().get();
        let Params {
            search,
            budget,
            max_length,
            max_results,
            counterexamples,
            ..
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
        context.setup(|| add_scores(&mut outcome, session, &target, &findings, params, context))?;
        Ok(outcome)
    }

    fn task(&mut self, _: &Params, context: &Context, _: &Path) -> Result<Row> {
        let (class, method) = class_and_method(context)?;
        let class_path = std::env::join_paths(context.subject()?.class_path()?)?;
        let values = [class, method, class_path.to_string_lossy().into_owned()];
        Ok(Self::TASK
            .iter()
            .map(ToString::to_string)
            .zip(values.map(Value::from))
            .collect())
    }

    fn score(&mut self, params: &Params, context: &Context, answer: &Value) -> Result<Outcome> {
        let (session, target) = self.target(context)?;
        let findings = answer::findings(answer, target.op.signature())?;
        let mut outcome = outcome::of(&target, &findings);
        add_scores(
            &mut outcome,
            session,
            &target,
            &findings,
            &Params {
                faults: 0,
                ..*params
            },
            context,
        )?;
        answer::forget_the_search(&mut outcome);
        Ok(outcome)
    }
}

impl Equiv {
    fn target(&mut self, context: &Context) -> Result<(&Session, Target)> {
        let subject = context.subject()?;
        let session = context.setup(|| -> Result<_> {
            let library = library(subject, &subject.settings(Self::NAME)?)?;
            let warm = self
                .session
                .take()
                .filter(|session| session.library == library);
            Ok(&*self
                .session
                .insert(warm.map_or_else(|| Session::open(&library), Ok)?))
        })?;
        let (class, method) = class_and_method(context)?;
        Ok((session, session.target(&class, &method)?))
    }
}

fn class_and_method(context: &Context) -> Result<(String, String)> {
    let (settings, case): (Settings, _) =
        (context.subject()?.settings(Equiv::NAME)?, context.case()?);
    let (class, method) = case
        .split_once('#')
        .unwrap_or((settings.class.as_deref().unwrap_or_default(), case));
    Ok((class.to_owned(), method.to_owned()))
}

fn add_scores(
    outcome: &mut Outcome,
    session: &Session,
    target: &Target,
    findings: &Findings,
    &Params { faults, judge, .. }: &Params,
    context: &Context,
) -> Result<()> {
    let (subject, seed) = (context.subject()?, context.seed().get());
    let (class, _) = class_and_method(context)?;
    let file = subject
        .settings::<Settings>(Equiv::NAME)?
        .known
        .map(|known| {
            let is_file = [".tsv", ".csv", ".txt"]
                .iter()
                .any(|ending| known.to_lowercase().ends_with(ending));
            if is_file {
                known
            } else {
                format!("{}/{class}.tsv", known.trim_end_matches('/'))
            }
        });
    let read = |file: &String| -> Result<_> {
        Ok(known::read(&subject.data_path(file)?, &findings.method)?)
    };
    let rows = file.as_ref().map(read).transpose()?;
    let score = score::score(
        session,
        target,
        findings,
        &file.unwrap_or_default(),
        rows.as_deref().unwrap_or_default(),
        judge,
    )?;
    outcome::add_score(outcome, findings, rows.as_deref(), &score);
    if faults > 0 && findings.reason.is_none() {
        outcome::add_faults(
            outcome,
            &faults::seed_faults(session, target, findings, faults, seed)?,
        );
    }
    Ok(())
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
