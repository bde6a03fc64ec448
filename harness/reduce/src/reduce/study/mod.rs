//! `reduce` as a technique of the harness: the study of Christi and Weber, "On Reducibility of
//! Developer-Written Unit Tests in C#", on their rows and on subjects' failing tests.

mod case;
mod conversation;
mod draw;
mod metrics;
mod published;
mod reference;
mod score;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use reprise_subject::Subject;
use reprise_syntax::TestBody;
use reprise_trial::{
    Block, Context, Metric, Need, Observations, Outcome, Result, Rival, Row, Technique,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::reduce::Target;
use crate::trial::{search_time, task_row};
use crate::{Algorithm, Aspect, Request, reduce};
use case::{Settings, Versions};
use draw::Urn;
use metrics::Counts;

const NAME: &str = "reduce";

/// Reduction of failing tests, for `technique = "reduce"`.
#[derive(Default)]
pub struct Reduce {
    /// How each reduced file ran, by its project and text. Only scoring reads it.
    reruns: HashMap<(PathBuf, String), (Option<bool>, Option<bool>)>,
    urn: Option<(String, Urn)>,
}

/// The parameters of `technique = "reduce"`.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The search.
    search: Algorithm,
    /// Reduce nothing, but search exhaustively for each case's references, with at most this many runs.
    reference_budget: Option<usize>,
    /// Give the search the fixed code, as `--good` does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    good: bool,
    /// Seek the smallest test that fails alike, as `--ignore state` does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ignore_state: bool,
}

impl Technique for Reduce {
    type Params = Params;
    const NAME: &'static str = NAME;
    const REVISION: u32 = 2;
    const METRICS: &'static [Metric] = metrics::METRICS;
    const OBSERVATIONS: &'static [Observations] = metrics::OBSERVATIONS;
    const NEEDS: &'static [Need] = &[
        Need::JDK.only_for("Java tests"),
        Need::MAVEN.only_for("Maven projects"),
        Need::PYTEST.only_for("Python tests"),
        Need::new("Mono", &["mcs", "--version"], "mono-devel").only_for("C# tests"),
        Need::new(
            "NUnit",
            &["nunit-console", "-help"],
            "nunit-console libnunit-cil-dev",
        )
        .only_for("C# tests"),
    ];
    const TASK: &'static [&'static str] = &[
        "project",
        "file",
        "test",
        "class",
        "function",
        "first_line",
        "last_line",
    ];
    const CONVERSES: bool = true;

    fn cases(&self, subject: &Subject) -> Result<Vec<String>> {
        let settings: Settings = subject.settings(NAME)?;
        Ok(match &settings.published {
            Some(path) => published::outcomes(subject, path)?.into_keys().collect(),
            None => settings
                .cases
                .keys()
                .cloned()
                .chain(settings.drawn_names())
                .collect(),
        })
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        let (subject, name) = (context.subject()?, context.case()?);
        let settings: Settings = subject.settings(NAME)?;
        if let Some(path) = &settings.published {
            let outcome = published::outcomes(subject, path)?.swap_remove(name);
            return Ok(outcome.ok_or_else(|| format!("{path} has no test `{name}`"))?);
        }
        let (settings, versions, is_drawn) = context.setup(|| self.open(params, context))?;
        if let Some(budget) = params.reference_budget {
            return reference::find(settings.case(name)?, &versions, budget);
        }
        let request = request(versions, params, context)?;
        let answer = match reduce(&request, &|_| {}) {
            // Nobody has vouched for a drawn case, so a refusal is a result, and a miss.
            Err(refusal) if is_drawn && !reprise_process::interrupted() => {
                let whole = String::from_utf8(Target::read(&request)?.original)?;
                json!({"reduced": whole, "removed": [], "failure": refusal.to_string(), "refused": true})
            }
            reduction => serde_json::to_value(reduction?)?,
        };
        context.setup(|| self.score(params, context, &answer))
    }

    fn converse(
        &mut self,
        params: &Params,
        context: &Context,
        rival: &mut dyn Rival,
    ) -> Result<Outcome> {
        let versions = context.setup(|| self.open(params, context))?.1;
        let mut request = request(versions, params, context)?;
        // The judge spares `guided` some runs; a rival pays for each candidate, as the papers' searches do.
        request.search = Algorithm::Ddmin;
        let answer = conversation::reduce(&request, rival)?;
        context.setup(|| self.score(params, context, &answer))
    }

    fn task(&mut self, params: &Params, context: &Context, _scratch: &Path) -> Result<Row> {
        let request = self.open(params, context)?.1.faulty;
        let target = Target::read(&request)?;
        let test = test_of(&target)?;
        let ([first, last], name) = (test.lines(), test.name());
        let values = [
            json!(request.project),
            json!(request.file),
            json!(request.test),
            json!(name.class("$")),
            json!(name.function),
            json!(first),
            json!(last),
        ];
        Ok(task_row(Self::TASK, values))
    }

    fn score(&mut self, params: &Params, context: &Context, answer: &Value) -> Result<Outcome> {
        let (subject, (settings, versions, is_drawn)) =
            (context.subject()?, self.open(params, context)?);
        let (case, target) = (
            settings.case(context.case()?)?,
            Target::read(&versions.faulty)?,
        );
        let (test, name) = (
            test_of(&target)?,
            versions.faulty.test.as_deref().unwrap_or_default(),
        );
        let text = answer["reduced"]
            .as_str()
            .ok_or("the answer has no `reduced` file")?;
        let reduced = TestBody::find(&target.file, text.into(), name)?;
        let removed = score::removed(test, &reduced, answer);

        let mut outcome = Outcome::default();
        let language = &test.file().language.habits().name;
        outcome
            .metric("source", "ours")
            .metric("language", language.as_str());
        outcome.metric("project", subject.name());
        outcome.metric("fault", if versions.is_seeded { "seeded" } else { "real" });
        Counts::of(test, &removed).record(&mut outcome);
        metrics::observe_categories(&mut outcome, test, &removed);
        outcome.metric("left", reduced.program().ids().len());
        outcome.metric("evaluations", answer["evaluations"].as_u64());
        let key = (versions.faulty.file.clone(), text.to_owned());
        let (is_same, passes) = match self.reruns.get(&key) {
            Some(known) => *known,
            None => *self.reruns.entry(key).or_insert(match is_drawn {
                true => (None, score::passes_on_fixed(&versions, text.as_bytes())?),
                false => score::rerun(&versions, &reduced)
                    .map(|(is_same, passes)| (Some(is_same), passes))?,
            }),
        };
        let is_refused = answer["refused"] == true;
        let passes = passes.map(|passes| passes && !is_refused);
        if let (Some(drawn), Some(fault), true) = (&settings.drawn, &case.fault, is_drawn) {
            let place = format!(
                "{}:{}: {} → {}",
                fault.file.display(),
                fault.line,
                fault.from,
                fault.to
            );
            outcome
                .metric("refused", is_refused)
                .metric("sealed", drawn.sealed);
            outcome
                .metric("drawn_test", name)
                .metric("drawn_fault", place.as_str());
        }
        outcome
            .metric("same_failure", is_same)
            .metric("passes_on_fixed", passes);
        outcome.metric("labelled", json!(case.labelled));
        score::against(&mut outcome, test, &removed, &case.references);

        let [first, last] = reduced.lines();
        let shown: String = text
            .split_inclusive('\n')
            .take(last)
            .skip(first - 1)
            .collect();
        outcome.details.extend(
            answer["failure"]
                .as_str()
                .map(|failure| Block::code("text", failure)),
        );
        outcome.detail(Block::code(&language.to_lowercase(), shown));
        outcome.stopped = serde_json::from_value(answer["stopped"].clone()).ok();
        outcome.warnings = serde_json::from_value(answer["warnings"].clone()).unwrap_or_default();
        Ok(outcome)
    }
}

impl Reduce {
    /// The subject's settings, the two projects of the trial's case, and whether that was drawn.
    fn open(&mut self, params: &Params, context: &Context) -> Result<(Settings, Versions, bool)> {
        let (subject, name) = (context.subject()?, context.case()?);
        let mut settings: Settings = subject.settings(NAME)?;
        let is_drawn = settings.draw(subject, name, context.seed().get(), &mut self.urn)?;
        let versions = settings.versions(subject, name, params.search)?;
        Ok((settings, versions, is_drawn))
    }
}

/// What a trial asks of its search.
fn request(versions: Versions, params: &Params, context: &Context) -> Result<Request> {
    let mut request = versions.faulty;
    request.jobs = context.jobs();
    request.time_limit = search_time(context);
    request
        .ignored
        .extend(params.ignore_state.then_some(Aspect::State));
    if params.good {
        let fixed = versions.fixed.and_then(|fixed| fixed.project);
        request.good = Some(fixed.ok_or("`good` needs the fixed code")?.into());
    }
    Ok(request)
}

fn test_of(target: &Target) -> Result<&TestBody> {
    Ok(target.parts.test().ok_or("the case names no test")?)
}
