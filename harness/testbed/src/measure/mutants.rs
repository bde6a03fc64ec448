//! Which tests reveal a seeded fault, by the project's own build and a fresh process.

use std::path::Path;
use std::time::{Duration, Instant};

use reprise_syntax::{Mutant, Statements};

use crate::tool::time_limit;
use crate::workspace::Workspace;
use crate::{Error, TestId, Testbed, Verdict};

/// A copy of the project that holds one mutant at a time.
pub struct Seeder<'a> {
    /// After this long, a run on a mutant counts as hung.
    pub limit: Duration,
    testbed: &'a Testbed,
    workspace: Workspace,
}

impl Testbed {
    /// Makes a copy in which to try mutants.
    pub fn seeder(&self) -> Result<Seeder<'_>, Error> {
        Ok(Seeder {
            limit: time_limit(self.plain_time),
            testbed: self,
            workspace: Workspace::copy(self.pristine.root())?,
        })
    }
}

impl Seeder<'_> {
    /// Whether a test starts on the mutant, and fails in time.
    pub fn fails(&self, mutant: &Mutant, test: TestId) -> Result<bool, Error> {
        self.show(mutant)?;
        let (name, started) = (&*self.testbed.suite[test].name, Instant::now());
        let results = self
            .testbed
            .build
            .run(&self.workspace, &[name], self.limit)?
            .unwrap_or_default();
        let verdict = results.0.get(name).map(|result| &result.verdict);
        Ok(matches!(verdict, Some(Verdict::Failed(_))) && started.elapsed() < self.limit)
    }

    fn show(&self, mutant: &Mutant) -> Result<(), Error> {
        let program = self.testbed.program();
        self.workspace.show(program, &Statements::default())?;
        let file = &program.files()[program[mutant.statement].file];
        self.workspace
            .write(Path::new(&file.path), &program.mutated(mutant))
    }

    /// Those of `tests` that fail on the mutant. Nothing if it does not build, hangs, or keeps a
    /// test from running, since not every outcome is then known.
    pub fn revealers(
        &self,
        mutant: &Mutant,
        tests: &[TestId],
    ) -> Result<Option<Vec<TestId>>, Error> {
        let (testbed, workspace, limit) = (self.testbed, &self.workspace, self.limit);
        self.show(mutant)?;
        let together = if testbed.build.runs_together() {
            tests.len().max(1)
        } else {
            1
        };
        let mut failed = Vec::new();
        for ids in tests.chunks(together) {
            let (chosen, started): (Vec<_>, _) = (
                ids.iter().map(|&id| &*testbed.suite[id].name).collect(),
                Instant::now(),
            );
            let results = testbed.build.run(workspace, &chosen, limit)?;
            let Some(results) = results.ok().filter(|_| started.elapsed() < limit) else {
                return Ok(None);
            };
            for (id, result) in testbed.every_result(results, ids) {
                match result.verdict {
                    Verdict::Skipped => return Ok(None),
                    Verdict::Failed(_) => failed.push(id),
                    Verdict::Passed => {}
                }
            }
        }
        Ok(Some(failed))
    }
}
