//! `adapt` as a technique of the harness: subjects' cases, synthetic labels, and scores.

mod conversation;
mod draw;
mod metrics;
mod outcome;
mod params;
mod project;
mod rival;
mod score;

use std::path::{Path, PathBuf};

use reprise_subject::Subject;
use reprise_testbed::Testbed;
use reprise_trial::{
    Context, Metric, Need, Observations, Outcome, Problem, Result, Rival, Row, Seed, Technique,
};
use serde_json::Value;

use super::minimise::{Minimised, minimise};
use super::{Options, Roles};
use crate::trial::search_time;
use draw::Draw;
use outcome::{assess, describe};
use params::{Case, Params, Settings};
use project::{Project, Projects};

const NO_DRAW: &str = "the table of draws has no test for this case and draw";

/// Test-based minimisation, for `technique = "adapt"`.
#[derive(Default)]
pub struct Adapt {
    projects: Projects,
}

/// What one trial works on, whether the search is ours or a rival's.
struct Trial<'a> {
    project: &'a mut Project,
    case: Case,
    params: &'a Params,
    options: Options,
    draw: Draw,
}

impl Technique for Adapt {
    type Params = Params;
    const NAME: &'static str = "adapt";
    const REVISION: u32 = 2;
    const METRICS: &'static [Metric] = metrics::METRICS;
    const OBSERVATIONS: &'static [Observations] = metrics::OBSERVATIONS;
    const NEEDS: &'static [Need] = &[
        Need::JDK.only_for("Java projects"),
        Need::MAVEN.only_for("Maven projects"),
        Need::PYTEST.only_for("Python projects"),
    ];
    const TASK: &'static [&'static str] = rival::TASK;
    const CONVERSES: bool = true;

    fn check(&self, params: &Params, folder: &Path) -> Result<(), Problem> {
        params.options(Seed::new(0))?;
        for (name, percent) in [
            ("labelled_percent", params.labelled_percent.unwrap_or(0)),
            ("held_out_percent", params.held_out_percent),
        ] {
            if percent > 99 {
                return Err(Problem::new(
                    &[name],
                    "some tests must be retained; give a percentage below 100",
                ));
            }
        }
        match &params.draws {
            Some(draws) if !folder.join(draws).is_file() => {
                let advice = "give the table of the authors' draws with --set params.draws=FILE";
                Err(Problem::new(
                    &["draws"],
                    format!("{} does not exist; {advice}", draws.display()),
                ))
            }
            _ => Ok(()),
        }
    }

    fn inputs(&self, params: &Params, folder: &Path) -> Vec<PathBuf> {
        params
            .draws
            .iter()
            .map(|draws| folder.join(draws))
            .collect()
    }

    fn cases(&self, subject: &Subject) -> Result<Vec<String>> {
        Ok(subject
            .settings::<Settings>(Self::NAME)?
            .cases
            .into_keys()
            .collect())
    }

    fn run(&mut self, params: &Params, context: &Context) -> Result<Outcome> {
        self.search(params, context, |testbed, roles, options| {
            Ok(minimise(testbed, roles, options, &|_| {})?)
        })
    }

    fn converse(
        &mut self,
        params: &Params,
        context: &Context,
        rival: &mut dyn Rival,
    ) -> Result<Outcome> {
        let mut outcome = self.search(params, context, |testbed, roles, options| {
            conversation::minimise(testbed, roles, options, rival)
        })?;
        // What a rival leaves untried, and why it ends, only it knows.
        let unknown = ["tried", "space_reduction", "minimal"];
        outcome
            .metrics
            .retain(|name, _| !unknown.contains(&name.as_str()));
        Ok(outcome)
    }

    fn task(&mut self, params: &Params, context: &Context, _: &Path) -> Result<Row> {
        let Trial { project, draw, .. } = self.trial(params, context)?.ok_or(NO_DRAW)?;
        rival::task(&project.setup, project.testbed.suite(), &draw.roles)
    }

    fn score(&mut self, params: &Params, context: &Context, answer: &Value) -> Result<Outcome> {
        let mut trial = self.trial(params, context)?.ok_or(NO_DRAW)?;
        let result = rival::result(&trial.project.testbed, &trial.draw.roles, answer)?;
        let mut outcome = Outcome::default();
        describe(&mut outcome, &trial, &result);
        assess(&mut outcome, &mut trial, context.subject()?, &result)?;
        rival::forget_the_search(&mut outcome);
        Ok(outcome)
    }
}

impl Adapt {
    fn search(
        &mut self,
        params: &Params,
        context: &Context,
        search: impl FnOnce(&Testbed, &Roles, &Options) -> Result<Minimised>,
    ) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        let Some(mut trial) = context.setup(|| self.trial(params, context))? else {
            outcome.warnings.push(NO_DRAW.to_owned());
            return Ok(outcome);
        };
        let limits = [trial.options.time_limit, search_time(context)];
        trial.options.time_limit = limits.into_iter().flatten().min();
        let (testbed, roles) = (&trial.project.testbed, &trial.draw.roles);
        let result = search(testbed, roles, &trial.options)?;
        describe(&mut outcome, &trial, &result);
        context.setup(|| assess(&mut outcome, &mut trial, context.subject()?, &result))?;
        Ok(outcome)
    }

    /// There is none if the table of draws has no passing test for it.
    fn trial<'a>(&'a mut self, params: &'a Params, context: &Context) -> Result<Option<Trial<'a>>> {
        let (name, seed) = (context.case()?, context.seed());
        let mut settings: Settings = context.subject()?.settings(Self::NAME)?;
        let case = settings
            .cases
            .swap_remove(name)
            .ok_or("the manifest has no such case")?;
        let options = params.options(seed).map_err(|problem| problem.message)?;
        let project = self.projects.prepare(&settings, &case, params, context)?;
        let suite = project.testbed.suite();
        let draw = Draw::make(suite, (name, &case), params, context.folder(), seed)?;
        Ok(draw.map(|draw| Trial {
            project,
            case,
            params,
            options,
            draw,
        }))
    }
}
