//! Makes a plan from a config, refusing whatever could not run.

use indexmap::{IndexMap, IndexSet};
use reprise_document::unknown;
use reprise_subject::Subject;
use reprise_trial::{AnyTechnique, Problem, Seed};

use crate::plan::{PlannedSubject, PlannedTechnique, SubjectUse};
use crate::{Config, Error, Plan, sweep};

const MAX_TRIALS: usize = 10_000_000;

impl Plan {
    /// Plans the experiment that `config` describes, with some of `techniques`.
    pub fn new(config: &Config, techniques: &[Box<dyn AnyTechnique>]) -> Result<Self, Error> {
        plan(config, techniques).map_err(|problem| config.document.locate(problem).into())
    }
}

fn plan(config: &Config, techniques: &[Box<dyn AnyTechnique>]) -> Result<Plan, Problem> {
    let keys = &config.keys;
    let configurations = sweep::configurations(config, techniques)?;
    let used: Vec<&dyn AnyTechnique> = techniques
        .iter()
        .map(Box::as_ref)
        .filter(|technique| {
            let name = technique.name();
            configurations
                .iter()
                .any(|c| c.technique == name || c.scorer() == name)
        })
        .collect();
    let mut subjects = subjects(config, &used)?;
    if let Some(cases) = &keys.cases {
        keep_cases(&mut subjects, cases)?;
    }
    for configuration in &configurations {
        let technique = used
            .iter()
            .find(|technique| technique.name() == configuration.technique);
        let needs =
            technique.is_some_and(|technique| technique.needs_subject(&configuration.params));
        if needs && subjects.is_empty() {
            let message = format!(
                "these `{}` trials need a subject; list one in `subjects`",
                configuration.technique
            );
            return Err(Problem::new(&["technique"], message));
        }
    }
    let plan = Plan {
        name: keys.name.clone(),
        seed: Seed::new(keys.seed.unwrap_or(1)),
        repetitions: keys.repetitions.map_or(1, Into::into),
        timeout_seconds: keys.timeout.map(|timeout| timeout.as_secs_f64()),
        memory_bytes: keys.memory,
        fair_timing: keys.fair_timing,
        scale: keys.scale.clone(),
        folder: config.folder.clone(),
        swept: keys.sweep.keys().cloned().collect(),
        techniques: used
            .iter()
            .map(|t| (t.name().to_owned(), describe(*t)))
            .collect(),
        subjects,
        configurations,
    };
    if plan.trial_count() > MAX_TRIALS {
        let message = format!(
            "{} trials are over the limit of {MAX_TRIALS}; split the experiment",
            plan.trial_count()
        );
        return Err(Problem::new(&["repetitions"], message));
    }
    Ok(plan)
}

fn describe(technique: &dyn AnyTechnique) -> PlannedTechnique {
    let tables = technique.observations().iter().map(|table| {
        let columns = table.columns.iter().map(ToString::to_string);
        (table.name.to_owned(), columns.collect())
    });
    PlannedTechnique {
        revision: technique.revision(),
        external: technique.external(),
        metrics: technique.metrics().to_vec(),
        observations: tables.collect(),
    }
}

fn subjects(
    config: &Config,
    techniques: &[&dyn AnyTechnique],
) -> Result<Vec<PlannedSubject>, Problem> {
    let mut planned: Vec<PlannedSubject> = Vec::new();
    for (i, reference) in config.keys.subjects.iter().enumerate() {
        let here = |error: reprise_trial::Error| {
            Problem::new(&["subjects", &i.to_string()], error.to_string())
        };
        let subject =
            Subject::load(reference, &config.folder).map_err(|error| here(error.into()))?;
        let name = subject.name().to_owned();
        if planned.iter().any(|earlier| earlier.name == name) {
            return Err(here(format!("two subjects are named `{name}`").into()));
        }
        let uses = techniques
            .iter()
            .map(|t| Ok((t.name().to_owned(), subject_use(&subject, *t)?)));
        planned.push(PlannedSubject {
            name,
            reference: reference.clone(),
            techniques: uses.collect::<Result<IndexMap<_, _>, _>>().map_err(here)?,
        });
    }
    Ok(planned)
}

fn subject_use(
    subject: &Subject,
    technique: &dyn AnyTechnique,
) -> reprise_trial::Result<SubjectUse> {
    let cases: IndexSet<_> = technique.cases(subject)?.into_iter().map(Some).collect();
    if cases.is_empty() && !technique.external() {
        return Err(format!(
            "`{}` has no cases for `{}`",
            subject.name(),
            technique.name()
        )
        .into());
    }
    Ok(SubjectUse {
        checksum: subject.checksum(technique.name())?,
        cases: if cases.is_empty() {
            vec![None]
        } else {
            cases.into_iter().collect()
        },
    })
}

/// Keeps the cases that `wanted` names. A final `*` stands for any ending.
fn keep_cases(subjects: &mut [PlannedSubject], wanted: &[String]) -> Result<(), Problem> {
    let matches = |pattern: &str, case: &str| {
        pattern
            .strip_suffix('*')
            .map_or(case == pattern, |start| case.starts_with(start))
    };
    let uses = subjects
        .iter()
        .flat_map(|subject| subject.techniques.values());
    let known: IndexSet<_> = uses.flat_map(|used| used.cases.iter().flatten()).collect();
    if wanted.is_empty() {
        return Err(Problem::new(
            &["cases"],
            "`cases` is empty; leave it out to run them all",
        ));
    }
    if let Some(i) = wanted
        .iter()
        .position(|pattern| !known.iter().any(|case| matches(pattern, case)))
    {
        return Err(Problem::new(
            &["cases", &i.to_string()],
            unknown("case", &wanted[i], known),
        ));
    }
    for used in subjects
        .iter_mut()
        .flat_map(|subject| subject.techniques.values_mut())
    {
        used.cases.retain(|case| {
            case.iter()
                .any(|case| wanted.iter().any(|pattern| matches(pattern, case)))
        });
    }
    Ok(())
}
