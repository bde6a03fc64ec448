//! The metrics, observations and details of one adaptation.

use std::collections::HashMap;

use reprise_subject::Subject;
use reprise_syntax::Statements;
use reprise_testbed::{Standing, TestId};
use reprise_trial::{Block, Outcome, Result};
use serde_json::json;

use super::Trial;
use super::score::{self, ratio};
use crate::adapt::Spectrum;
use crate::adapt::adaptation::broken;
use crate::adapt::minimise::Minimised;
use crate::{Formula, Reason};

/// What can be said of a result with no ground truth and no further run.
pub(super) fn describe(outcome: &mut Outcome, trial: &Trial, result: &Minimised) {
    let Trial { project, draw, .. } = trial;
    let (suite, adaptation) = (project.testbed.suite(), &result.adaptation);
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
        .metric("first_run_seconds", project.opening_time.as_secs_f64())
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
    if project.testbed.is_warm() {
        let seen: Vec<_> = draw
            .roles
            .sacrificed
            .iter()
            .chain(&draw.roles.retained)
            .map(|&id| &suite[id].reach)
            .collect();
        outcome.metric("ddu", score::ddu(adaptation.statements, &seen));
    }
    if let Some(spectrum) = Spectrum::of(&project.testbed, &draw.roles) {
        let ids = || project.testbed.program().ids();
        let with = |reason| ids().filter(|&id| spectrum.reason(id) == reason).count();
        outcome
            .metric("unreached", with(Reason::NeverReached))
            .metric(
                "labelled_reach",
                ids()
                    .filter(|&id| spectrum.is_reached_by_sacrificed(id))
                    .count(),
            )
            .metric("labelled_only", with(Reason::SacrificedOnly));
    }
    for (elapsed, size) in &result.curve {
        outcome.observe(
            "steps",
            json!({"elapsed": elapsed.as_secs_f64(), "step_size": size}),
        );
    }
    for test in &adaptation.sacrificed {
        outcome.observe(
            "labels",
            json!({"test": test, "is_disabled": !adaptation.still_passing.contains(test)}),
        );
    }
    if !draw.missing.is_empty() {
        let names = draw.missing.join(", ");
        outcome.warnings.push(format!(
            "the table of draws names tests that are missing or fail: {names}"
        ));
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

/// What takes a ground truth, or more runs.
pub(super) fn assess(
    outcome: &mut Outcome,
    trial: &mut Trial,
    subject: &Subject,
    result: &Minimised,
) -> Result<()> {
    let Trial {
        project,
        case,
        params,
        options,
        draw,
    } = trial;
    let broken = broken(&project.testbed, &result.removed, &draw.held_out)?.len();
    outcome
        .metric("held_out", draw.held_out.len())
        .metric("held_out_broken", broken);
    outcome.metric("held_out_broken_share", ratio(broken, draw.held_out.len()));

    let mut roles = HashMap::new();
    let (mut truth, mut consuming) = (None, Statements::default());
    if params.against_full_search {
        let (removed, evaluations) = project.full_search(draw, options, result)?;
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
        roles = score::read_truth(project.testbed.program(), &subject.data_path(path)?)?;
        let of_role = roles
            .iter()
            .filter(|(_, role)| Some(*role) == case.consuming_role.as_ref());
        consuming = of_role.map(|(id, _)| *id).collect();
        if let Some(role) = case
            .consuming_role
            .as_ref()
            .filter(|_| consuming.is_empty())
        {
            return Err(format!("{path}: no row has the role `{role}`").into());
        }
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
    if let Some((truth, spectrum)) = truth.zip(Spectrum::of(&project.testbed, &draw.roles)) {
        for formula in Formula::ALL {
            let ranking = spectrum.ranking(formula, options.seed);
            let exam = score::exam(&ranking, &truth);
            if formula == options.formula {
                outcome.metric("exam", exam);
            }
            // Still a share of all statements, but the unreached ones, which lead, cost nothing.
            let reached = &ranking
                [ranking.partition_point(|&id| spectrum.reason(id) == Reason::NeverReached)..];
            let of_reached =
                score::exam(reached, &truth).map(|exam| exam * ratio(reached.len(), ranking.len()));
            outcome.observe(
                "rankings",
                json!({"ranked_by": formula, "exam_score": exam, "exam_of_reached": of_reached, "exam_of_consuming": score::exam(&ranking, &consuming)}),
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
            let printed = project
                .testbed
                .run_java(variant, &subject.data_path(workload)?, &[])?;
            outcome.metric(metric, printed.trim().parse::<i64>()?);
        }
    }
    Ok(())
}
