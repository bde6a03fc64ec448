//! Converts a suite as Miranda, Cruciani, Verdecchia and Bertolino publish it with "FAST Approaches
//! to Scalable Similarity-based Test Case Prioritization", ICSE 2018. Line n of each text file is
//! about test n, and a Python pickle maps a test's number to the faults that it reveals.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use fancy_regex::Regex;
use reprise_frame::{Wanted, read_rows};
use reprise_subject::{Subject, cached};
use reprise_trial::{Result, Technique};
use serde::Deserialize;

use super::AllocateTechnique;
use crate::Criterion;

const SPECTRA: [(&str, Criterion); 3] = [
    ("function", Criterion::Function),
    ("line", Criterion::Statement),
    ("branch", Criterion::Branch),
];

/// A manifest's `[technique.allocate]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    fast: Option<Fast>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fast {
    /// Has a folder for each case, such as `gzip_v1` for `gzip-v1`.
    folder: String,
    /// A table of `program`, `partition` and `pattern`.
    partitions: String,
}

/// The case as a suite in the cache, if the subject, whose files are in `home`, is in this form.
pub(super) fn converted(subject: &Subject, home: &Path, case: &str) -> Result<Option<PathBuf>> {
    let Some(fast) = subject.settings::<Settings>(AllocateTechnique::NAME)?.fast else {
        return Ok(None);
    };
    let name = reprise_subject::checksum(subject.checksum(AllocateTechnique::NAME)? + case);
    let suite = cached("suites", &name[..16], |suite| {
        let program = case.replace('-', "_");
        let rules = rules(&subject.data_path(&fast.partitions)?, &program)?;
        convert(
            &home.join(&fast.folder).join(&program),
            &program,
            &rules,
            suite,
        )
    })?;
    Ok(Some(suite))
}

/// Each partition of a program, with the pattern of its tests' command lines.
fn rules(table: &Path, program: &str) -> Result<Vec<(String, Regex)>> {
    let columns = [&["program"], &["partition"], &["pattern"]].map(|name| Wanted::required(name));
    let mut rules = Vec::new();
    read_rows(table, &columns, |row| {
        if row.name(0)? == program {
            // A row is trimmed, so a pattern writes a space at its end as `[ ]`.
            let pattern = Regex::new(&row.name(2).unwrap_or_default());
            rules.push((
                row.name(1)?.into_owned(),
                pattern.map_err(|error| error.to_string())?,
            ));
        }
        Ok(())
    })?;
    Ok(rules)
}

fn convert(folder: &Path, program: &str, rules: &[(String, Regex)], suite: &Path) -> Result<()> {
    let stem = program.split('_').next().unwrap_or(program);
    let file = |kind: &str| folder.join(format!("{stem}-{kind}.txt"));
    let read =
        |path: &Path| std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()));
    let text =
        |kind: &str| -> Result<_> { Ok(String::from_utf8_lossy(&read(&file(kind))?).into_owned()) };
    let table = |name: &str| csv::Writer::from_path(suite.join(format!("{name}.csv")));

    let (commands, mut tests) = (text("bbox")?, table("tests")?);
    tests.write_record(["test", "partition"])?;
    for (number, command) in (1..).zip(commands.lines()) {
        let (partition, _) = rules
            .iter()
            .find(|(_, pattern)| pattern.is_match(command).unwrap_or(false))
            .ok_or_else(|| {
                format!(
                    "{}:{number}: no partition of `{program}` has this test",
                    file("bbox").display()
                )
            })?;
        tests.write_record([&format!("t{number}"), partition])?;
    }
    tests.flush()?;

    let pickle = folder.join("fault_matrix_key_tc.pickle");
    let revealed: BTreeMap<u32, Vec<u32>> =
        serde_pickle::from_slice(&read(&pickle)?, serde_pickle::DeOptions::new())
            .map_err(|error| format!("{}: {error}", pickle.display()))?;
    let pairs = revealed
        .iter()
        .flat_map(|(test, faults)| faults.iter().map(move |fault| (fault, test)));
    let mut faults = table("faults")?;
    faults.write_record(["fault", "test"])?;
    for (fault, test) in BTreeSet::from_iter(pairs) {
        faults.write_record([format!("f{fault}"), format!("t{test}")])?;
    }
    faults.flush()?;

    for (kind, criterion) in SPECTRA.into_iter().filter(|(kind, _)| file(kind).exists()) {
        let (lines, mut spectra) = (text(kind)?, table(&criterion.table())?);
        if lines.lines().count() != commands.lines().count() {
            return Err(format!(
                "{} does not have one line for each test",
                file(kind).display()
            )
            .into());
        }
        spectra.write_record(["test", "entity", "count"])?;
        for (number, line) in (1..).zip(lines.lines()) {
            let (test, mut seen) = (format!("t{number}"), BTreeSet::new());
            for entity in line
                .split_whitespace()
                .filter(|entity| seen.insert(*entity))
            {
                spectra.write_record([&test, entity, "1"])?;
            }
        }
        spectra.flush()?;
    }
    Ok(())
}
