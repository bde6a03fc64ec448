//! Scoring a result. The search never sees anything here.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use reprise_frame::{Wanted, read_rows};
use reprise_syntax::{Program, StatementId, Statements};
use reprise_trial::Outcome;

use crate::Error;
use crate::cells::whole_number;

/// The statements that a table of `file`, `line` and `role` lists, each with its role.
pub(super) fn read_truth(
    program: &Program,
    path: &Path,
) -> Result<HashMap<StatementId, String>, Error> {
    let columns = [
        Wanted::required(&["file"]),
        Wanted::required(&["line"]),
        Wanted::optional(&["role"]),
    ];
    let mut roles = HashMap::new();
    read_rows(path, &columns, |row| {
        let (file, line) = (row.name(0)?, whole_number(row, 1)?);
        let starts_there = |&id: &StatementId| {
            program.files()[program[id].file].path == file && program[id].lines[0] == line
        };
        let id = program.ids().find(starts_there);
        let id =
            id.ok_or_else(|| format!("no statement of the targets starts at {file}:{line}"))?;
        roles.insert(id, row.name(2).unwrap_or_default().into_owned());
        Ok(())
    })?;
    Ok(roles)
}

/// The paper's Type 1 and Type 2 errors, and what follows from them.
pub(super) fn against(outcome: &mut Outcome, removed: &Statements, truth: &Statements) {
    let (missed, wrong) = (truth.without(removed).len(), removed.without(truth).len());
    let right = removed.len() - wrong;
    outcome
        .metric("true_statements", truth.len())
        .metric("true_removals", right);
    outcome
        .metric("missed_removals", missed)
        .metric("false_removals", wrong);
    outcome
        .metric("precision", ratio(right, removed.len()))
        .metric("recall", ratio(right, truth.len()));
}

/// Not a number, and so unknown, if there is nothing to divide by.
pub(super) fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}

/// The share of a ranking that must be examined to meet every one of `wanted`.
pub(super) fn exam(ranking: &[StatementId], wanted: &Statements) -> Option<f64> {
    ranking
        .iter()
        .rposition(|&id| wanted.contains(id))
        .map(|last| ratio(last + 1, ranking.len()))
}

/// Density × diversity × uniqueness, from Perez, Abreu and van Deursen, "A Test-Suite Diagnosability
/// Metric for Spectrum-Based Fault Localization Approaches", ICSE 2017. `tests` holds what each reaches.
pub(super) fn ddu(statements: usize, tests: &[&Statements]) -> f64 {
    let density = ratio(
        tests.iter().map(|reach| reach.len()).sum(),
        tests.len() * statements,
    );
    let mut alike: HashMap<_, usize> = HashMap::new();
    tests
        .iter()
        .for_each(|reach| *alike.entry(reach).or_default() += 1);
    let pairs = |count: usize| count * count.saturating_sub(1);
    let diversity = 1.0 - ratio(alike.into_values().map(pairs).sum(), pairs(tests.len()));
    let column = |index| {
        tests
            .iter()
            .map(|reach| reach.contains(StatementId::new(index)))
            .collect::<Vec<_>>()
    };
    let uniqueness = ratio(
        (0..statements).map(column).collect::<HashSet<_>>().len(),
        statements,
    );
    (1.0 - (1.0 - 2.0 * density).abs()) * diversity * uniqueness
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(members: &[usize]) -> Statements {
        members.iter().copied().map(StatementId::new).collect()
    }

    #[test]
    fn ddu_matches_worked_examples() {
        assert_eq!(ddu(2, &[&set(&[0]), &set(&[1])]), 1.0);
        // Density 5/12, one pair of three alike, and three distinct columns of four.
        let value = ddu(4, &[&set(&[0, 1]), &set(&[0, 1]), &set(&[2])]);
        assert!((value - (5.0 / 6.0) * (2.0 / 3.0) * 0.75).abs() < 1e-12);
    }

    #[test]
    fn exam_runs_to_the_last_wanted_statement() {
        let ranking = [3, 0, 2, 1].map(StatementId::new);
        assert_eq!(exam(&ranking, &set(&[3, 2])), Some(0.75));
        assert_eq!(exam(&ranking, &set(&[])), None);
    }

    #[test]
    fn errors_are_counted_on_both_sides() {
        let mut outcome = Outcome::default();
        against(&mut outcome, &set(&[0, 1, 2, 3]), &set(&[3, 4]));
        let values = ["missed_removals", "false_removals", "precision", "recall"]
            .map(|name| outcome.metrics[name].as_f64());
        assert_eq!(values, [1.0, 3.0, 0.25, 0.5].map(Some));
    }
}
