//! `adapt` as a technique of the harness: subjects' cases, synthetic labels, and scores.

mod bench;
mod draw;
mod metrics;
mod outside;
mod params;
mod score;

use std::path::{Path, PathBuf};
use std::time::Instant;

use reprise_subject::Subject;
use reprise_syntax::Statements;
use reprise_testbed::Setup;
use reprise_trial::{
    Context, Metric, Need, Observations, Outcome, Problem, Result, Row, Seed, Technique,
};
use serde_json::Value;

use crate::adapt::{given, minimise};
use bench::{Bench, describe};
use draw::Draw;
use params::{Case, Params, Settings};

/// Trials come a subject at a time, so this many cases of one subject are kept.
const KEPT_BENCHES: usize = 6;
const GENERATOR: &str = include_str!("../../java/generator/GenerateTests.java");

/// Test-based minimisation, for `technique = "adapt"`.
#[derive(Default)]
pub struct Adapt {
    /// The latest projects stay built, and their workers warm.
    benches: Vec<Bench>,
}

impl Technique for Adapt {
    type Params = Params;
    const NAME: &'static str = "adapt";
    const REVISION: u32 = 1;
    const METRICS: &'static [Metric] = metrics::METRICS;
    const OBSERVATIONS: &'static [Observations] = metrics::OBSERVATIONS;
    const NEEDS: &'static [Need] = &[
        Need::JDK.only_for("Java projects"),
        Need::MAVEN.only_for("Maven projects"),
        Need::PYTEST.only_for("Python projects"),
    ];
    const TASK: &'static [&'static str] = outside::TASK;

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
        let (subject, name) = (context.subject()?, context.case()?);
        let (settings, case) = &settings(context)?;
        let bench = context.setup(|| self.prepare(settings, case, params, context))?;
        let mut outcome = Outcome::default();
        let Some(draw) = Draw::make(
            bench.testbed.suite(),
            (name, case),
            params,
            context.folder(),
            context.seed(),
        )?
        else {
            outcome
                .warnings
                .push("the table of draws has no test for this case and draw".to_owned());
            return Ok(outcome);
        };
        let mut options = params
            .options(context.seed())
            .map_err(|problem| problem.message)?;
        // Half of what is left, so that the best result so far can still be confirmed.
        let left = context
            .deadline()
            .map(|deadline| deadline.saturating_duration_since(Instant::now()) / 2);
        options.time_limit = options.time_limit.into_iter().chain(left).min();
        let result = minimise(&bench.testbed, &draw.roles, &options, &|_| {})?;
        describe(&mut outcome, bench, &draw, &result);
        context.setup(|| {
            bench.score(
                &mut outcome,
                (subject, case),
                params,
                &options,
                &draw,
                &result,
            )
        })?;
        Ok(outcome)
    }

    fn task(&mut self, params: &Params, context: &Context, _: &Path) -> Result<Row> {
        let (bench, draw) = self.posed(params, context)?;
        outside::task(&bench.setup, bench.testbed.suite(), &draw.roles)
    }

    fn score(&mut self, params: &Params, context: &Context, answer: &Value) -> Result<Outcome> {
        let (bench, draw) = self.posed(params, context)?;
        let result = given(
            &bench.testbed,
            &draw.roles,
            outside::removed(answer, bench.testbed.program())?,
        )?;
        let options = params
            .options(context.seed())
            .map_err(|problem| problem.message)?;
        let mut outcome = Outcome::default();
        describe(&mut outcome, bench, &draw, &result);
        bench.score(
            &mut outcome,
            (context.subject()?, &settings(context)?.1),
            params,
            &options,
            &draw,
            &result,
        )?;
        outside::forget_the_search(&mut outcome);
        Ok(outcome)
    }
}

/// The subject's settings, and the trial's case out of them.
fn settings(context: &Context) -> Result<(Settings, Case)> {
    let mut settings: Settings = context.subject()?.settings(Adapt::NAME)?;
    let case = settings
        .cases
        .swap_remove(context.case()?)
        .ok_or("the manifest has no such case")?;
    Ok((settings, case))
}

impl Adapt {
    /// The project and the labels that an outside tool works on.
    fn posed(&mut self, params: &Params, context: &Context) -> Result<(&mut Bench, Draw)> {
        let (settings, case) = &settings(context)?;
        let bench = self.prepare(settings, case, params, context)?;
        let draw = Draw::make(
            bench.testbed.suite(),
            (context.case()?, case),
            params,
            context.folder(),
            context.seed(),
        )?;
        Ok((
            bench,
            draw.ok_or("the table of draws has no test for this case and draw")?,
        ))
    }

    fn prepare(
        &mut self,
        settings: &Settings,
        case: &Case,
        params: &Params,
        context: &Context,
    ) -> Result<&mut Bench> {
        let subject = context.subject()?;
        let (folder, libraries) = (subject.path()?, subject.class_path()?.split_off(1));
        let mut setup = Setup::new(folder.join(&settings.project), &case.targets);
        setup.class_path = (!libraries.is_empty()).then_some(libraries);
        (setup.tests, setup.test_command, setup.jobs) = (
            case.tests.clone(),
            case.test_command.clone(),
            context.jobs(),
        );
        let mut extra_files = Vec::new();
        for (path, data) in case.written_tests.iter().filter(|_| params.written_tests) {
            extra_files.push((path.clone(), subject.read(data)?));
        }
        if params.generated_tests > 0 {
            let generate = case
                .generate
                .as_ref()
                .ok_or("the case has no `generate` table")?;
            let scratch = tempfile::tempdir()?;
            let generator = scratch.path().join("GenerateTests.java");
            std::fs::write(&generator, GENERATOR)?;
            let counts = [
                params.generated_tests.to_string(),
                context.seed().get().to_string(),
            ];
            let arguments = [
                std::slice::from_ref(&generate.class),
                &counts,
                &generate.avoid,
            ]
            .concat();
            let source = self.open(&setup)?.testbed.run_java(
                &Statements::default(),
                &generator,
                &arguments,
            )?;
            extra_files.push((
                generate.folder.join("GeneratedTest.java"),
                source.into_bytes(),
            ));
        }
        setup.extra_files = extra_files;
        self.open(&setup)
    }

    fn open(&mut self, setup: &Setup) -> Result<&mut Bench> {
        if let Some(known) = self.benches.iter().position(|bench| bench.setup == *setup) {
            return Ok(&mut self.benches[known]);
        }
        self.benches
            .retain(|bench| bench.setup.project == setup.project);
        self.benches.truncate(KEPT_BENCHES - 1);
        self.benches.insert(0, Bench::open(setup)?);
        Ok(&mut self.benches[0])
    }
}
