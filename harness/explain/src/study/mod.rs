//! `explain` as a technique of the harness. A case is a failing log, a passing log that is held
//! out, or a log whose templates are scored.

mod baselines;
mod could_pass;
mod grouping;
mod inject;
mod loghub;
mod params;
mod score;
mod task;

use std::path::{Path, PathBuf};

use reprise_subject::Subject;
use reprise_trial::{Context, Metric, Observations, Outcome, Problem, Result, Row, Technique};
use serde_json::{Value, json};

use self::params::{Method, Params, Settings};
use self::task::{Task, logs, prepare};
use crate::log::{self, Format};
use crate::{Events, Model};

/// Explains a subject's logs, and scores the answers.
pub struct ExplainTechnique;

impl Technique for ExplainTechnique {
    type Params = Params;
    const NAME: &'static str = "explain";
    const REVISION: u32 = 2;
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
        Metric::new(
            "could_pass",
            "Injected: whether the passing logs vary in the same way",
        ),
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
        if let Some(Err(error)) = params.format.as_deref().map(Format::new) {
            return Err(Problem::new(&["format"], error.0));
        }
        if let Some(Err(error)) = params.split.as_deref().map(log::split_pattern) {
            return Err(Problem::new(&["split"], error.0));
        }
        Ok(())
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
        let Some((task, _)) = prepare(params, context, scratch)? else {
            return Err(context.subject()?.absence().into());
        };
        let log = match task {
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
                grouping::score(answer, &log.with_extension("events.csv"))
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

fn unmeasured(context: &Context) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    outcome.warnings.push(format!(
        "nothing was measured, since {}",
        context.subject()?.absence()
    ));
    Ok(outcome)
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
