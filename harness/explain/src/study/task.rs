//! From a case to the logs that a trial works on, and to the truth about them.

use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use reprise_subject::Subject;
use reprise_trial::{Context, Result, Technique};

use super::params::{Params, Settings};
use super::score::Truth;
use super::{ExplainTechnique, inject, loghub};
use crate::Pattern;
use crate::model::logs_in;

/// What a trial works on.
pub(super) enum Task {
    Explain {
        failing: PathBuf,
        passing: Vec<PathBuf>,
    },
    Group {
        log: PathBuf,
    },
}

/// The logs of a subject, each with the name of its case: its path, without `.log`.
pub(super) fn logs(subject: &Subject) -> Result<Vec<(String, PathBuf)>> {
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
pub(super) fn prepare(
    params: &Params,
    context: &Context,
    scratch: &Path,
) -> Result<Option<(Task, Truth)>> {
    let (subject, case) = (context.subject()?, context.case()?);
    let mut settings: Settings = subject.settings(ExplainTechnique::NAME)?;
    if settings.templates {
        let name = format!("{case}.log");
        let copy = params
            .data
            .as_ref()
            .map(|data| context.folder().join(data).join(&name));
        let is_replaced = copy.is_some() && subject.replaced_by().is_some();
        let own = match subject.is_at_hand() && !is_replaced {
            true if settings.loghub => Some(loghub::converted(subject, &subject.path()?, case)?),
            true => Some(subject.path()?),
            false => None,
        };
        let log = own
            .map(|folder| folder.join(&name))
            .filter(|own| own.exists())
            .or(copy);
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
        (None, Some(Pattern::Delay)) => {
            return Err("a delay cannot be injected; choose a pattern that changes events".into());
        }
        (None, Some(pattern)) => {
            let (text, truth) = inject::inject(
                pattern,
                params.among,
                &failing,
                &passing,
                params.format.as_deref(),
                &mut random,
            )?;
            failing = scratch.join("injected.log");
            std::fs::write(&failing, text)?;
            truth
        }
    };
    if let Some(count) = params.passing_logs {
        passing.shuffle(&mut random);
        passing.truncate(count);
    }
    Ok(Some((Task::Explain { failing, passing }, truth)))
}
