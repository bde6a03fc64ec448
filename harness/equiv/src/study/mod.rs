//! Equivalence synthesis as a technique of the harness: one trial is one method.

mod answer;
mod conditional;
mod examiner;
mod faults;
mod known;
mod mutants;
mod outcome;
mod score;

use std::path::Path;
use std::time::Instant;

use reprise_judge::PythonMethod;
use reprise_subject::Subject;
use reprise_trial::{
    Context, Metric, Need, Observations, Outcome, Problem, Result, Row, Technique,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::Engine;
use crate::findings::Findings;
use crate::options::{Language, Library, Options, Search};
use examiner::Examiner;

/// The `equiv` technique. It keeps the last subject's worker warm.
#[derive(Default)]
pub struct Equiv {
    engine: Option<Engine>,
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
    /// Whether to seek conditional equivalences too.
    conditional: bool,
    /// How many faults to seed into each Java method, to measure its equivalences as oracles.
    faults: usize,
    /// Whether an independent judge, which runs on Jazzer or Hypothesis, rules on each result. Without it, precision is unknown.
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
    /// The same, of known conditional equivalences.
    conditional_known: Option<String>,
    #[serde(default)]
    language: Language,
    /// For Python: the folder of the subject from which it is imported.
    #[serde(default)]
    import_path: String,
    /// For Python: the judge's strategies, or a folder with `CLASS.py` for each class.
    strategies: Option<String>,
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
            conditional: false,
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
            ([], Some(class)) => Ok(Engine::open(&library(subject, &settings)?)?.methods(class)?),
            ([], None) => Err(format!(
                "{} names no methods; list `cases`, or set `class` under [technique.equiv]",
                subject.name()
            )
            .into()),
            (cases, _) => Ok(cases.to_vec()),
        }
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        let (engine, (class, method)) = (self.engine(context)?, class_and_method(context)?);
        let seed = context.seed().get();
        let Params {
            search,
            budget,
            max_length,
            max_results,
            counterexamples,
            conditional,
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
            conditional,
            oracles: false,
            suspects: false,
            seed,
            time_limit,
        };
        let findings = engine.synthesize(&class, &method, &options)?;
        let mut outcome = outcome::of(&class, syntax(engine), &findings);
        context.best_so_far(&outcome);
        context.setup(|| add_scores(&mut outcome, engine, &findings, params, context))?;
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
        let (engine, (class, method)) = (self.engine(context)?, class_and_method(context)?);
        let findings = answer::findings(answer, engine.signature(&class, &method)?)?;
        let mut outcome = outcome::of(&class, syntax(engine), &findings);
        add_scores(
            &mut outcome,
            engine,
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
    fn engine(&mut self, context: &Context) -> Result<&Engine> {
        let subject = context.subject()?;
        context.setup(|| -> Result<_> {
            let library = library(subject, &subject.settings(Self::NAME)?)?;
            let warm = self.engine.take().filter(|it| *it.library() == library);
            Ok(&*self
                .engine
                .insert(warm.map_or_else(|| Engine::open(&library), Ok)?))
        })
    }
}

fn syntax(engine: &Engine) -> &'static str {
    match engine {
        Engine::Java(_) => "java",
        Engine::Python(_) => "python",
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

/// A setting that names a file, or a folder with one for each class.
fn file_of(class: &str, setting: &str, ending: &str) -> String {
    let endings = [".tsv", ".csv", ".txt", ".py"];
    match endings
        .iter()
        .any(|it| setting.to_lowercase().ends_with(it))
    {
        true => setting.to_owned(),
        false => format!("{}/{class}.{ending}", setting.trim_end_matches('/')),
    }
}

fn add_scores(
    outcome: &mut Outcome,
    engine: &Engine,
    findings: &Findings,
    &Params { faults, judge, .. }: &Params,
    context: &Context,
) -> Result<()> {
    let (subject, (class, method)) = (context.subject()?, class_and_method(context)?);
    let settings: Settings = subject.settings(Equiv::NAME)?;
    let examiner = match engine {
        Engine::Java(session) => Examiner::Java(session, session.target(&class, &method)?),
        Engine::Python(session) => {
            let strategies = settings
                .strategies
                .map(|it| subject.data_path(&file_of(&class, &it, "py")));
            Examiner::Python(PythonMethod {
                import_path: session.library.class_path.clone(),
                subject: class.clone(),
                signature: findings.method.clone(),
                strategies: strategies.transpose()?,
            })
        }
    };
    let read = |setting: &String| -> Result<_> {
        let file = file_of(&class, setting, "tsv");
        Ok((
            known::read(&subject.data_path(&file)?, &findings.method)?,
            file,
        ))
    };
    let (rows, file) = settings.known.as_ref().map(read).transpose()?.unzip();
    let known = rows.as_deref().unwrap_or_default();
    let score = score::score(&examiner, findings, &file.unwrap_or_default(), known, judge)?;
    outcome::add_score(outcome, syntax(engine), findings, rows.as_deref(), &score);
    if let Some(results) = &findings.conditional {
        let (known, _) = settings
            .conditional_known
            .as_ref()
            .map(read)
            .transpose()?
            .unwrap_or_default();
        conditional::add_score(outcome, &examiner, results, &known, judge)?;
    }
    if faults > 0 && findings.reason.is_none() {
        let Examiner::Java(session, target) = &examiner else {
            return Err(
                "faults are seeded into Java's bytecode; set `faults` to 0 for Python".into(),
            );
        };
        let seed = context.seed().get();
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
    let mut class_path = subject.class_path()?;
    if let Some(first) = class_path
        .first_mut()
        .filter(|_| !settings.import_path.is_empty())
    {
        first.push(&settings.import_path);
    }
    Ok(Library {
        language: settings.language,
        // The judge and the subject's origin are those of the `python3` on the PATH.
        python: Some("python3".into()),
        class_path,
        scenarios,
        allow_io: settings.allow_io,
    })
}
