//! `explain` as a technique of the harness. A case is a failing log, a passing log that is held
//! out, or a log whose templates are scored.

mod baselines;
mod inject;
mod params;
mod score;

use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use reprise_subject::Subject;
use reprise_trial::{Context, Metric, Observations, Outcome, Problem, Result, Row, Technique};
use serde_json::{Value, json};

use self::params::{Method, Params, Settings};
use self::score::Truth;
use crate::log::Reader;
use crate::model::logs_in;
use crate::{Events, Model};

/// Explains a subject's logs, and scores the answers.
pub struct ExplainTechnique;

/// What a trial works on.
enum Task {
    Explain {
        failing: PathBuf,
        passing: Vec<PathBuf>,
    },
    Group {
        log: PathBuf,
    },
}

impl Technique for ExplainTechnique {
    type Params = Params;
    const NAME: &'static str = "explain";
    const REVISION: u32 = 1;
    const METRICS: &'static [Metric] = &[
        Metric::new(
            "rank",
            "The rank of the first interpretation that hits the cause",
        )
        .lower(),
        Metric::new(
            "first_true_positive",
            "The rank of the first that hits the cause or an effect",
        )
        .lower(),
        Metric::new(
            "false_positives",
            "The interpretations above 0.5 that hit neither",
        )
        .lower(),
        Metric::new("first", "Whether the cause ranks first").higher(),
        Metric::new("top_three", "Whether the cause is among the first three").higher(),
        Metric::new("top_five", "Whether the cause is among the first five").higher(),
        Metric::new("found", "Whether any interpretation hits the cause").higher(),
        Metric::new("quiet", "Held out: whether nothing scores above 0.5").higher(),
        Metric::new(
            "right",
            "Injected: whether the first has the right type and place",
        )
        .higher(),
        Metric::new(
            "right_place",
            "Injected: whether the first has the right place",
        )
        .higher(),
        Metric::new("alarms", "Injected: the interpretations above 0.5"),
        Metric::new("right_alarm", "Injected: whether one of those is right").higher(),
        Metric::new("interpretations", "The number of interpretations"),
        Metric::new("top_score", "The score of the first"),
        Metric::new("top_type", "The type of the first"),
        Metric::new(
            "grouping_accuracy",
            "The share of the lines that are grouped exactly",
        )
        .higher(),
        Metric::new("templates", "The templates found"),
        Metric::new("true_templates", "The templates of the ground truth"),
    ];
    const OBSERVATIONS: &'static [Observations] = &[Observations::new(
        "interpretations",
        &["position", "score", "type", "lines"],
    )];
    const TASK: &'static [&'static str] = &["log", "passing"];

    fn check(&self, params: &Params, folder: &Path) -> Result<(), Problem> {
        if let Some((name, rule)) = params.options().problem() {
            return Err(Problem::new(&[name], format!("this {rule}")));
        }
        if params.passing_logs == Some(0) {
            return Err(Problem::new(&["passing_logs"], "this must be at least 1"));
        }
        if let Some(data) = self
            .inputs(params, folder)
            .iter()
            .find(|data| !data.is_dir())
        {
            return Err(Problem::new(
                &["data"],
                format!("{} is not a folder", data.display()),
            ));
        }
        Reader::new(&params.reading()).map(drop).map_err(|error| {
            Problem::new(
                &[if error.0.contains("to split") {
                    "split"
                } else {
                    "format"
                }],
                error.0,
            )
        })
    }

    fn inputs(&self, params: &Params, folder: &Path) -> Vec<PathBuf> {
        params.data.iter().map(|data| folder.join(data)).collect()
    }

    /// Without a list, every log in `failing/` and `passing/` is a case.
    fn cases(&self, subject: &Subject) -> Result<Vec<String>> {
        let labelled = subject.settings::<Settings>(Self::NAME)?.failures;
        if !labelled.is_empty() {
            let logs = logs(subject)?;
            let failing: Vec<_> = logs
                .iter()
                .filter_map(|(case, _)| case.strip_prefix("failing/"))
                .collect();
            if let Some(name) = labelled
                .keys()
                .find(|name| !failing.contains(&name.as_str()))
            {
                return Err(reprise_document::unknown("failing log", name, failing).into());
            }
        }
        if !subject.cases().is_empty() {
            return Ok(subject.cases().to_vec());
        }
        Ok(logs(subject)?.into_iter().map(|(case, _)| case).collect())
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        let scratch = tempfile::tempdir()?;
        let Some((task, _)) = context.setup(|| prepare(params, context, scratch.path()))? else {
            return unmeasured(context);
        };
        let answer = answer(&task, params)?;
        context.setup(|| self.score(params, context, &answer))
    }

    fn task(&mut self, params: &Params, context: &Context, scratch: &Path) -> Result<Row> {
        let folder = scratch.join("passing");
        std::fs::create_dir(&folder)?;
        let log = match prepare(params, context, scratch)?
            .ok_or(missing(context)?)?
            .0
        {
            Task::Group { log } => log,
            Task::Explain { failing, passing } => {
                for (i, path) in passing.iter().enumerate() {
                    std::fs::copy(
                        path,
                        folder.join(format!(
                            "{i:04}-{}",
                            path.file_name().unwrap_or_default().display()
                        )),
                    )?;
                }
                failing
            }
        };
        Ok(Row::from_iter([
            ("log".to_owned(), json!(log)),
            ("passing".to_owned(), json!(folder)),
        ]))
    }

    fn score(&mut self, params: &Params, context: &Context, answer: &Value) -> Result<Outcome> {
        let scratch = tempfile::tempdir()?;
        match prepare(params, context, scratch.path())? {
            None => unmeasured(context),
            Some((Task::Group { log }, _)) => {
                score::templates(answer, &log.with_extension("events.csv"))
            }
            Some((Task::Explain { failing, .. }, truth)) => {
                let events = inject::entries(&failing, params.format.as_deref())?;
                score::interpretations(
                    answer,
                    &truth,
                    &events.iter().map(|event| event.lines).collect::<Vec<_>>(),
                )
            }
        }
    }
}

fn missing(context: &Context) -> Result<String> {
    Ok(format!(
        "the logs of `{}` are not part of Reprise; give their folder with --set params.data=FOLDER",
        context.subject()?.name()
    ))
}

fn unmeasured(context: &Context) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    outcome
        .warnings
        .push(format!("nothing was measured, since {}", missing(context)?));
    Ok(outcome)
}

/// The logs of a subject, each with the name of its case: its path, without `.log`.
fn logs(subject: &Subject) -> Result<Vec<(String, PathBuf)>> {
    let (home, mut all) = (subject.path()?, Vec::new());
    for folder in ["failing", "passing"].map(|name| home.join(name)) {
        if !folder.is_dir() {
            return Err(format!(
                "{} is missing; a subject of `explain` has its logs in failing/ and passing/",
                folder.display()
            )
            .into());
        }
        for path in logs_in(&folder)? {
            let name = path.strip_prefix(&home)?.to_string_lossy();
            all.push((
                name.strip_suffix(".log").unwrap_or(&name).to_owned(),
                path.clone(),
            ));
        }
    }
    Ok(all)
}

/// The task and its truth, which depend only on the seed. Nothing if the logs are not at hand.
fn prepare(params: &Params, context: &Context, scratch: &Path) -> Result<Option<(Task, Truth)>> {
    let (subject, case) = (context.subject()?, context.case()?);
    let mut settings: Settings = subject.settings(ExplainTechnique::NAME)?;
    if settings.templates {
        let name = format!("{case}.log");
        let own = Some(subject.path()?.join(&name)).filter(|own| own.exists());
        let log = own.or(params
            .data
            .as_ref()
            .map(|data| context.folder().join(data).join(&name)));
        return Ok(log.map(|log| (Task::Group { log }, Truth::Unknown)));
    }
    let (own, others): (Vec<_>, Vec<_>) = logs(subject)?
        .into_iter()
        .partition(|(name, _)| name == case);
    let (_, mut failing) = own.into_iter().next().ok_or_else(|| {
        format!("no log is named `{case}`; a case is like failing/NAME for failing/NAME.log")
    })?;
    let mut passing: Vec<_> = others
        .into_iter()
        .filter(|(name, _)| name.starts_with("passing/"))
        .map(|(_, path)| path)
        .collect();
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(context.seed().get());
    let truth = match (case.strip_prefix("failing/"), params.inject) {
        (Some(_), Some(_)) => {
            return Err(
                "anomalies are injected into passing logs only; set cases = [\"passing/*\"]".into(),
            );
        }
        (Some(name), None) => settings
            .failures
            .remove(name)
            .map_or(Truth::Unknown, Truth::Failure),
        (None, None) => Truth::Passing,
        (None, Some(pattern)) => {
            let (text, lines) = inject::inject(
                pattern,
                params.among,
                &failing,
                &passing,
                params.format.as_deref(),
                &mut random,
            )?;
            failing = scratch.join("injected.log");
            std::fs::write(&failing, text)?;
            Truth::Injected(pattern, lines)
        }
    };
    if let Some(count) = params.passing_logs {
        passing.shuffle(&mut random);
        passing.truncate(count);
    }
    Ok(Some((Task::Explain { failing, passing }, truth)))
}

/// The JSON of the command that does the task.
fn answer(task: &Task, params: &Params) -> Result<Value> {
    match task {
        Task::Group { log } => {
            let mut events = Vec::new();
            Events::read(log, params.format.as_deref())?.for_each(|event| {
                events.push(json!({"lines": event.lines, "event": event.event}));
                Ok(())
            })?;
            Ok(json!({"events": events}))
        }
        Task::Explain { failing, passing } => {
            let model = Model::learn(passing, &params.reading())?;
            Ok(match params.ranking {
                Method::FirstError => baselines::first_error(failing)?,
                Method::Diff => baselines::diff(failing, &passing[0])?,
                Method::UnseenTemplates => baselines::unseen_templates(failing, &model)?,
                Method::Contrast | Method::Ava => {
                    serde_json::to_value(model.explain(failing, &params.options())?)?
                }
            })
        }
    }
}
