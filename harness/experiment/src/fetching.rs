//! Fetches the subjects before any trial runs.

use reprise_subject::Subject;

use crate::{Error, Results};

/// Fetches what the `pending` trials need, and returns a warning for each subject that they must do
/// without. Once such a subject is at hand, the trials that lacked it are pending again.
pub(crate) fn fetch_subjects(
    results: &Results,
    pending: &mut Vec<usize>,
) -> Result<Vec<String>, Error> {
    let (plan, mut warnings) = (results.plan(), Vec::new());
    for planned in &plan.subjects {
        let is_own = |&i: &usize| {
            results.trials[i]
                .subject
                .is_some_and(|own| own.name == planned.name)
        };
        let subject = Subject::load(&planned.reference, &plan.folder)?;
        let Some(parameter) = subject.replaced_by() else {
            if pending.iter().any(is_own) {
                subject.class_path()?;
            }
            continue;
        };
        let absence = subject.absence();
        let lacked_it = |&i: &usize| {
            let mut given = results.records[i]
                .iter()
                .flat_map(|record| record.warnings.iter());
            given.any(|warning| warning.ends_with(&absence))
        };
        let unmeasured = Vec::from_iter((0..results.trials.len()).filter(is_own).filter(lacked_it));
        let has_no_copy =
            |i: &usize| is_own(i) && results.trials[*i].configuration.params[parameter].is_null();
        if pending.iter().chain(&unmeasured).any(has_no_copy) {
            match subject.class_path() {
                Ok(_) => pending.extend(unmeasured),
                Err(error @ reprise_subject::Error::Tool { .. }) => {
                    warnings.push(format!(
                        "the trials of `{}` measure nothing: {error}",
                        planned.name
                    ));
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
    pending.sort_unstable();
    pending.dedup();
    Ok(warnings)
}
