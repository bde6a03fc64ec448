//! Equivalences as pytest files, which cross-check a method with its equivalents.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use minijinja::context;

use super::interpreter::WORKER;
use super::lab::Lab;
use super::requests::{Request, Source};
use crate::body::render;
use crate::error::{Error, Result};
use crate::findings::Verdict;
use crate::language::{Executor, ScenarioId};
use crate::report::Report;
use crate::search::Confirmed;

/// How many scenarios a test has: in which the method returns, and in which it raises.
const SCENARIOS: [usize; 2] = [40, 6];
const OBSERVER: &str = "reprise_observe.py";

#[derive(Clone, Debug)]
pub(crate) struct Oracle {
    text: String,
    tests: usize,
}

impl Oracle {
    pub(super) fn new(lab: &Lab, results: &[Confirmed]) -> Result<Self> {
        let (call, imports) = lab.call()?;
        let mut imports = BTreeSet::from_iter(imports);
        let mut lines = |source: Source| {
            imports.extend(source.imports);
            source.lines
        };
        let mut tests = Vec::new();
        for (found, equivalence, _) in results {
            let throws_alike = equivalence.verdict == Verdict::Equivalent;
            tests.push(context!(throws_alike, lines => lines(lab.source(&found.program)?)));
        }
        let mut scenarios = [Vec::new(), Vec::new()];
        for (chosen, (returns, count)) in scenarios
            .iter_mut()
            .zip([true, false].into_iter().zip(SCENARIOS))
        {
            let mut ids: Vec<ScenarioId> = lab.usable();
            ids.retain(|id| lab.returns(*id) == returns && lab.is_light(*id));
            // The last are those that took a new branch, or refuted a near miss.
            let (drawn, later) = ids.split_at(ids.len().saturating_sub(count / 2));
            let spread = drawn.iter().step_by(drawn.len().div_ceil(count / 2).max(1));
            for &scenario in spread.chain(later) {
                let set_up = lines(lab.ask(&Request::SetUp { scenario })?);
                chosen.extend((!chosen.contains(&set_up)).then_some(set_up));
            }
        }
        let ([returning, raising], target) = (scenarios, lab.target);
        let values = context! {
            call, imports, returning, raising, tests,
            names => lab.names(), subject => target.subject, method => target.signature(),
        };
        Ok(Self {
            text: render(include_str!("../../templates/oracle.py.j2"), values) + "\n",
            tests: results.len(),
        })
    }
}

/// Returns how many tests the files hold.
pub(crate) fn write_oracles(
    report: &Report,
    scenarios: Option<&Path>,
    folder: &Path,
) -> Result<usize> {
    let (mut files, mut tests) = (Vec::new(), 0);
    for findings in &report.methods {
        let Some(oracle) = &findings.pytest else {
            continue;
        };
        let name = format!(
            "test_{}_{}",
            report.class,
            findings.method.trim_end_matches(['(', ')'])
        );
        let name = name.replace(|it: char| !it.is_alphanumeric(), "_") + ".py";
        files.push((folder.join(name), oracle.text.clone()));
        tests += oracle.tests;
    }
    if tests > 0 {
        let observer = WORKER.get_file(OBSERVER).and_then(|it| it.contents_utf8());
        files.push((
            folder.join(OBSERVER),
            observer.expect("it is embedded").to_owned(),
        ));
        if let Some((source, name)) = scenarios.and_then(|it| Some((it, it.file_name()?))) {
            files.push((folder.join(name), reprise_document::read_text(source)?));
        }
    }
    for (path, text) in files {
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&path, text))
            .map_err(Error::file(&path))?;
    }
    Ok(tests)
}
