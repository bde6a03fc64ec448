//! Equivalences as JUnit 5 tests: the cross-checking oracles of Carzaniga, Goffi, Gorla, Mattavelli
//! and Pezzè, "Cross-Checking Oracles from Intrinsic Software Redundancy", ICSE 2014.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use minijinja::{Value, context};
use reprise_document::read_text;
use serde::Serialize;

use crate::body::{Body, Header, render};
use crate::confirmer::Confirmer;
use crate::error::{Error, Result};
use crate::findings::Verdict;
use crate::java::{OpKind, names, quote};
use crate::jvm::OBSERVE;
use crate::lab::Lab;
use crate::language::ScenarioId;
use crate::options::Library;
use crate::program::Program;
use crate::refute::Refuter;
use crate::report::Report;
use crate::scenario::{Pool, Scenario};
use crate::search::Confirmed;

/// How many scenarios a test has for variety: in which the method returns, and in which it throws.
const SCENARIOS: [usize; 2] = [16, 4];

/// How many more it may have, that take a branch or have refuted a near miss.
const MOST_LANDMARKS: usize = 100;

/// Longer set-up code is hard to read.
const MOST_STEPS: usize = 14;

/// All that the tests of one method need, as text.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Oracle {
    #[serde(flatten)]
    header: Header,
    call_lines: Vec<String>,
    tests: Vec<Test>,
    returning: Vec<Vec<String>>,
    throwing: Vec<Vec<String>>,
    input_names: Vec<String>,
    ignored: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Test {
    name: String,
    lines: Vec<String>,
    throws_alike: bool,
}

impl Oracle {
    pub fn new(
        lab: &Lab,
        refuter: &Refuter,
        confirmer: &mut Confirmer,
        results: &[Confirmed],
    ) -> Result<Self> {
        let lines = |program: &Program| {
            lab.printer()
                .statements(program, &lab.target.inputs, &[], lab.target.returns())
        };
        let mut taken = BTreeSet::new();
        let test = |(found, equivalence, _): &Confirmed| {
            let ops = found
                .program
                .steps
                .iter()
                .map(|step| lab.tables.op(step.op));
            let words = ops.filter(|op| op.is_member()).map(|op| match op.kind {
                OpKind::New => format!("New{}", capitalised(names::simple(&op.owner))),
                _ => capitalised(&op.name),
            });
            let name = unique(
                format!("via{}", words.take(3).collect::<String>()),
                &mut taken,
            );
            Test {
                name,
                lines: lines(&found.program),
                throws_alike: equivalence.verdict == Verdict::Equivalent,
            }
        };
        // An extreme scenario may be too much for a sound body, and only the probed JVM can find that out safely.
        let [returning, throwing] = choose_scenarios(refuter).map(|ids| -> Result<Vec<_>> {
            let safe = passing(&refuter.evidence.pool, ids, results)?;
            let ids = confirmer
                .evidence
                .add(safe)?
                .into_iter()
                .flatten()
                .collect();
            Ok(passing(&confirmer.evidence.pool, ids, results)?
                .iter()
                .map(|scenario| scenario.bare().source(lab))
                .collect())
        });
        let mut oracle = Self {
            header: Header::of(lab),
            call_lines: lines(&lab.target_program()),
            tests: results.iter().map(test).collect(),
            returning: returning?,
            throwing: throwing?,
            input_names: lab.target.names().iter().map(|name| quote(name)).collect(),
            ignored: lab
                .ignored_observers()
                .iter()
                .map(|key| quote(key))
                .collect(),
        };
        oracle.keep_what_compiles(lab)?;
        Ok(oracle)
    }

    /// Drops the scenarios whose text javac refuses.
    fn keep_what_compiles(&mut self, lab: &Lab) -> Result<()> {
        let texts: Vec<_> = self
            .returning
            .iter()
            .chain(&self.throwing)
            .map(|lines| lines.join("\n"))
            .collect();
        let mut compiled = Body::compile_all(lab, &Header::bare(), &texts)?.into_iter();
        for scenarios in [&mut self.returning, &mut self.throwing] {
            scenarios.retain(|_| compiled.next().is_some_and(|body| body.is_ok()));
        }
        Ok(())
    }
}

/// Those of `ids` in which the tests pass. Where the method throws, only some results are compared.
fn passing(pool: &Pool, mut ids: Vec<ScenarioId>, results: &[Confirmed]) -> Result<Vec<Scenario>> {
    for (_, equivalence, body) in results {
        let agreement = ids.iter().zip(pool.jvm.outcomes(body, &ids)?);
        let is_exempt =
            |id: ScenarioId| !pool.returns(id) && equivalence.verdict != Verdict::Equivalent;
        ids = agreement
            .filter(|(id, outcome)| outcome.agrees || is_exempt(**id))
            .map(|(id, _)| *id)
            .collect();
    }
    Ok(ids
        .into_iter()
        .map(|id| pool.scenario(id).clone())
        .collect())
}

/// The scenarios of a method's tests: those in which it returns, and those in which it throws.
pub(crate) fn choose_scenarios(refuter: &Refuter) -> [Vec<ScenarioId>; 2] {
    let evidence = &refuter.evidence;
    let pool = &evidence.pool;
    let choose = |returns: bool, count: usize| {
        let is_wanted = |id: &ScenarioId| pool.returns(*id) == returns;
        let landmarks: Vec<_> = refuter
            .landmarks
            .iter()
            .copied()
            .filter(is_wanted)
            .take(MOST_LANDMARKS)
            .collect();
        let ids = evidence
            .usable
            .iter()
            .copied()
            .filter(|id| is_wanted(id) && !landmarks.contains(id));
        // Scenarios that differ only in what comes after the call are one scenario here.
        let mut seen = rustc_hash::FxHashSet::default();
        let mut ids: Vec<_> = ids
            .filter(|id| seen.insert((&pool.scenario(*id).setup, &pool.scenario(*id).roots)))
            .collect();
        let short = ids
            .iter()
            .filter(|id| pool.scenario(**id).setup.steps.len() <= MOST_STEPS)
            .count();
        ids.truncate(short.max(count));
        // They come smallest first, and every size should have its turn.
        let stride = ids.len().div_ceil(count).max(1);
        let spread: Vec<_> = (0..stride)
            .flat_map(|offset| ids.iter().skip(offset).step_by(stride).copied())
            .collect();
        let mut chosen = [landmarks, pool.varied(&spread, count)].concat();
        chosen.sort_by_key(|id| pool.scenario(*id).setup.steps.len());
        chosen
    };
    [choose(true, SCENARIOS[0]), choose(false, SCENARIOS[1])]
}

pub(crate) fn write(report: &Report, library: &Library, folder: &Path) -> Result<usize> {
    let mut files = Vec::new();
    let (mut taken, mut tests) = (BTreeSet::new(), 0);
    for findings in &report.methods {
        let Some(oracle) = findings
            .oracle
            .as_ref()
            .filter(|oracle| !oracle.tests.is_empty() && !oracle.returning.is_empty())
        else {
            continue;
        };
        let method = findings.method.replace("[]", "Array");
        let words = [names::simple(&report.class)]
            .into_iter()
            .chain(method.split(['(', ',', ')']));
        let name = unique(words.map(capitalised).collect(), &mut taken) + "Test";
        let values = context!(name, class => report.class, method => findings.method, ..Value::from_serialize(oracle));
        files.push((
            folder.join(name + ".java"),
            render(include_str!("../templates/Oracle.java.j2"), values),
        ));
        tests += oracle.tests.len();
    }
    if tests > 0 {
        let support = OBSERVE
            .get_dir("reprise/observe")
            .into_iter()
            .flat_map(|package| package.files());
        files.extend(support.map(|file| {
            (
                folder.join(file.path()),
                file.contents_utf8().unwrap_or_default().to_owned(),
            )
        }));
        if let Some((source, name)) = library
            .scenarios
            .as_ref()
            .and_then(|source| Some((source, source.file_name()?)))
        {
            files.push((folder.join(name), read_text(source)?));
        }
    }
    for (path, text) in files {
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, text))
            .map_err(Error::file(&path))?;
    }
    Ok(tests)
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

fn unique(name: String, taken: &mut BTreeSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}{number}"));
    std::iter::once(name.clone())
        .chain(numbered)
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}
