//! Drawing a failing test: a long test of a subject, and a one-line fault that it reveals.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use reprise_syntax::{Language, Mutant, Program, Statements, TestBody};
use reprise_testbed::{Run, Setup, TestId, Testbed, Until};
use reprise_trial::Result;
use serde::Deserialize;
use walkdir::WalkDir;

use super::case::{Case, Fault};

/// A test is drawn if it has at least so many statements.
const LONG: usize = 10;
/// The faults that are tried on one test, before another is drawn; and the tests that are drawn.
const TRIES: [usize; 2] = [5, 30];
/// A fault under which a test takes longer counts as a hang, and is passed over.
const LIMIT: Duration = Duration::from_secs(30);

/// The table `[technique.reduce.drawn]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Drawn {
    /// How many cases to draw.
    pub faults: usize,
    /// The files and folders in which a fault may stand.
    sources: Vec<PathBuf>,
    /// The part of the suite to draw from, as for `adapt --tests`.
    #[serde(default)]
    tests: Vec<String>,
    /// Whether the subject was kept out of sight while the search was written.
    #[serde(default)]
    pub sealed: bool,
}

/// A subject whose tests have run, with what each reaches.
pub(super) struct Urn {
    testbed: Testbed,
    mutants: Vec<Mutant>,
    /// The long tests that pass, each with its file.
    tests: Vec<(TestId, PathBuf)>,
}

impl Urn {
    pub fn fill(project: &Path, drawn: &Drawn) -> Result<Self> {
        let files = |folder: &Path| {
            let entries = WalkDir::new(project.join(folder))
                .sort_by_file_name()
                .into_iter()
                .flatten();
            let paths = entries
                .filter_map(|entry| Some(entry.path().strip_prefix(project).ok()?.to_owned()));
            Vec::from_iter(paths.filter(|path| {
                matches!(Language::of(path), Some(Language::Java | Language::Python))
            }))
        };
        let mut setup = Setup::new(
            project,
            drawn.sources.iter().flat_map(|folder| files(folder)),
        );
        setup.tests.clone_from(&drawn.tests);
        let (testbed, all) = (Testbed::open(&setup)?, files(Path::new("")));
        let suite = testbed.suite();
        let long = |id: TestId| {
            let (test, class) = (&suite[id], suite[id].group().replace('.', "/") + ".java");
            let file = all
                .iter()
                .find(|file| *file == Path::new(test.group()) || file.ends_with(&class))?;
            let body = TestBody::find(
                file.to_str()?,
                fs::read(project.join(file)).ok()?,
                &test.name,
            )
            .ok()?;
            (body.program().ids().len() >= LONG).then(|| (id, file.clone()))
        };
        let mut tests = Vec::from_iter(
            suite
                .ids()
                .filter(|&id| suite[id].passes() && !suite[id].reach.is_empty())
                .filter_map(long),
        );
        // Frameworks list tests in an order of their own.
        tests.sort_by_key(|(id, _)| &suite[*id].name);
        Ok(Self {
            mutants: testbed.program().mutants(),
            tests,
            testbed,
        })
    }

    pub fn draw(&self, seed: u64) -> Result<Case> {
        let (mut random, mut seeder) = (ChaCha8Rng::seed_from_u64(seed), self.testbed.seeder()?);
        seeder.limit = LIMIT;
        for _ in 0..TRIES[1] {
            let (id, file) = self
                .tests
                .choose(&mut random)
                .ok_or("no passing test has ten statements")?;
            let (test, reach) = (&self.testbed.suite()[*id], self.reach(*id)?);
            let mut mutants = Vec::from_iter(
                self.mutants
                    .iter()
                    .filter(|mutant| reach.contains(mutant.statement)),
            );
            mutants.shuffle(&mut random);
            let faults = mutants
                .into_iter()
                .filter_map(|mutant| Some((mutant, one_line(self.testbed.program(), mutant)?)));
            for (mutant, fault) in faults.take(TRIES[0]) {
                if seeder.fails(mutant, *id)? {
                    return Ok(Case::seeded(file.clone(), test.name.clone(), fault));
                }
            }
        }
        Err("no drawn fault made a long test fail".into())
    }

    /// What a test runs alone. The suite knows that only if there was time, and a draw may not depend on time.
    fn reach(&self, test: TestId) -> Result<Statements> {
        let unchanged = Statements::default();
        let run = self.testbed.run_warm(0, &unchanged, &[test], Until::End)?;
        Ok(match run {
            Run::Ran(results) => results
                .iter()
                .flat_map(|(_, ran)| ran.reach.iter())
                .collect(),
            Run::Unbuildable { .. } => unchanged,
        })
    }
}

fn one_line(program: &Program, mutant: &Mutant) -> Option<Fault> {
    let (file, faulty) = (
        &program.files()[program[mutant.statement].file],
        program.mutated(mutant),
    );
    let [before, after] =
        [&file.text, &faulty].map(|text| Some(Vec::from_iter(str::from_utf8(text).ok()?.lines())));
    let (before, after) = (before?, after?);
    let line = before
        .iter()
        .zip(&after)
        .position(|(old, new)| old != new)?;
    (before[line + 1..] == after[line + 1..]).then(|| Fault {
        file: file.path.clone().into(),
        line: line + 1,
        from: before[line].trim().to_owned(),
        to: after[line].trim().to_owned(),
    })
}
