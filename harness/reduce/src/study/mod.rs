//! `adapt` as a technique of the harness: subjects' cases, synthetic labels, and scores.

mod draw;
mod metrics;
mod params;
mod score;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use reprise_subject::Subject;
use reprise_syntax::Statements;
use reprise_testbed::{Setup, Standing, TestId, Testbed};
use reprise_trial::{
    Block, Context, Metric, Observations, Outcome, Problem, Result, Seed, Technique,
};
use serde_json::json;

use crate::adapt::{Minimised, Spectrum, broken, minimise};
use crate::{Formula, Heuristic, Options, Remove};
use draw::Draw;
use params::{Case, Params, Settings};
use score::ratio;

/// Trials come a subject at a time, so this many cases of one subject are kept.
const KEPT_BENCHES: usize = 6;
const GENERATOR: &str = include_str!("../../java/generator/GenerateTests.java");

/// Test-based minimisation, for `technique = "adapt"`.
#[derive(Default)]
pub struct Adapt {
    /// The latest projects stay built, and their workers warm.
    benches: Vec<Bench>,
}

struct Bench {
    setup: Setup,
    testbed: Testbed,
    opening_time: Duration,
    /// What the full search removed and how many candidates it judged, by the tests that it retained.
    /// Only scoring reads it.
    full_searches: HashMap<Vec<TestId>, (Statements, usize)>,
}

impl Technique for Adapt {
    type Params = Params;
    const NAME: &'static str = "adapt";
    const REVISION: u32 = 1;
    const METRICS: &'static [Metric] = metrics::METRICS;
    const OBSERVATIONS: &'static [Observations] = metrics::OBSERVATIONS;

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
        let settings: Settings = subject.settings(Self::NAME)?;
        let case = settings
            .cases
            .get(name)
            .ok_or("the manifest has no such case")?;
        let bench = context.setup(|| self.prepare(&settings, case, params, context))?;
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
}

impl Adapt {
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
        let started = Instant::now();
        let testbed = Testbed::open(setup)?;
        let bench = Bench {
            setup: setup.clone(),
            testbed,
            opening_time: started.elapsed(),
            full_searches: HashMap::new(),
        };
        self.benches.insert(0, bench);
        Ok(&mut self.benches[0])
    }
}

/// What can be said of a result with no ground truth and no further run.
fn describe(outcome: &mut Outcome, bench: &Bench, draw: &Draw, result: &Minimised) {
    let (suite, adaptation) = (bench.testbed.suite(), &result.adaptation);
    let is_set_aside =
        |id: &TestId| matches!(suite[*id].standing, Standing::Fails(_) | Standing::Flaky);
    outcome
        .metric("statements", adaptation.statements)
        .metric("tried", result.tried)
        .metric(
            "space_reduction",
            1.0 - ratio(result.tried, adaptation.statements),
        )
        .metric("removed", adaptation.removed.len())
        .metric("minimal", adaptation.minimal)
        .metric(
            "patch_checksum",
            &reprise_subject::checksum(&adaptation.patch)[..12],
        )
        .metric("evaluations", adaptation.evaluations)
        .metric("executions", result.executions)
        .metric("search_seconds", result.search_time.as_secs_f64())
        .metric("first_run_seconds", bench.opening_time.as_secs_f64())
        .metric(
            "tests",
            suite.ids().filter(|&id| suite[id].passes()).count(),
        )
        .metric("tests_set_aside", suite.ids().filter(is_set_aside).count())
        .metric("labelled", adaptation.sacrificed.len())
        .metric(
            "labelled_disabled",
            adaptation.sacrificed.len() - adaptation.still_passing.len(),
        )
        .metric("labelled_passing", adaptation.still_passing.len());
    if bench.testbed.is_warm() {
        let seen: Vec<_> = draw
            .roles
            .sacrificed
            .iter()
            .chain(&draw.roles.retained)
            .map(|&id| &suite[id].reach)
            .collect();
        outcome.metric("ddu", score::ddu(adaptation.statements, &seen));
    }
    for (elapsed, size) in &result.curve {
        outcome.observe(
            "steps",
            json!({"elapsed": elapsed.as_secs_f64(), "step_size": size}),
        );
    }
    outcome.stopped = Some(adaptation.stopped);
    outcome.detail(Block::text(format!(
        "Sacrificed: {}",
        adaptation.sacrificed.join(", ")
    )));
    outcome
        .details
        .extend(adaptation.warnings.iter().map(Block::text));
    outcome.detail(Block::Diff {
        diff: String::from_utf8_lossy(&adaptation.patch).into_owned(),
    });
}

impl Bench {
    fn score(
        &mut self,
        outcome: &mut Outcome,
        (subject, case): (&Subject, &Case),
        params: &Params,
        options: &Options,
        draw: &Draw,
        result: &Minimised,
    ) -> Result<()> {
        let broken = broken(&self.testbed, &result.removed, &draw.held_out)?.len();
        outcome
            .metric("held_out", draw.held_out.len())
            .metric("held_out_broken", broken);
        outcome.metric("held_out_broken_share", ratio(broken, draw.held_out.len()));

        let mut roles = HashMap::new();
        let mut truth = None;
        if params.against_full_search {
            let (removed, evaluations) = self.full_search(draw, options, result)?;
            outcome.metric(
                "efficiency",
                1.0 - ratio(result.adaptation.evaluations, evaluations),
            );
            truth = Some(removed);
        } else if let Some(path) = case
            .truth
            .as_ref()
            .filter(|_| params.labelled_percent.is_none())
        {
            roles.extend(score::read_truth(
                self.testbed.program(),
                path,
                &subject.data_path(path)?,
            )?);
            let consuming = roles
                .iter()
                .filter(|(_, role)| Some(*role) == case.consuming_role.as_ref());
            let consuming: Statements = consuming.map(|(id, _)| *id).collect();
            outcome.metric("consuming", consuming.len());
            outcome.metric(
                "consuming_removed",
                consuming.len() - consuming.without(&result.removed).len(),
            );
            truth = Some(roles.keys().copied().collect());
        }
        if let Some(truth) = &truth {
            score::against(outcome, &result.removed, truth);
        }
        if let Some((truth, spectrum)) = truth.zip(Spectrum::of(&self.testbed, &draw.roles)) {
            let exam = |formula| score::exam(&spectrum.ranking(formula, options.seed), &truth);
            outcome.metric("exam", exam(options.formula));
            for formula in Formula::ALL {
                outcome.observe(
                    "rankings",
                    json!({"ranked_by": formula, "exam_score": exam(formula)}),
                );
            }
        }
        for (id, removed) in result.removed.iter().zip(&result.adaptation.removed) {
            let (line, why, role) = (removed.lines[0], removed.reason, roles.get(&id));
            outcome.observe("removals", json!({"file": removed.file, "line": line, "why": why, "concern": removed.concern, "role": role}));
        }
        if let Some(workload) = &case.workload {
            for (metric, variant) in [
                ("heap_before", &Statements::default()),
                ("heap_after", &result.removed),
            ] {
                let printed = self
                    .testbed
                    .run_java(variant, &subject.data_path(workload)?, &[])?;
                outcome.metric(metric, printed.trim().parse::<i64>()?);
            }
        }
        Ok(())
    }

    fn full_search(
        &mut self,
        draw: &Draw,
        options: &Options,
        result: &Minimised,
    ) -> Result<(Statements, usize)> {
        let summary = |result: &Minimised| (result.removed.clone(), result.adaptation.evaluations);
        let retained = &draw.roles.retained;
        if !self.full_searches.contains_key(retained) {
            let full = Options {
                remove: Remove::All,
                ..Options::default()
            };
            let is_full = result.adaptation.minimal && options.heuristic == Heuristic::None;
            let found = if is_full {
                summary(result)
            } else {
                summary(&minimise(&self.testbed, &draw.roles, &full, &|_| {})?)
            };
            self.full_searches.insert(retained.clone(), found);
        }
        Ok(self.full_searches[retained].clone())
    }
}
