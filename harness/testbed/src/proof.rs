//! Evidence that a change to a copy of a target reaches the tests. They may import an installed
//! release, or run a program by its absolute path, and would then pass whatever is removed.

use std::path::Path;

use reprise_syntax::{Language, Statements};

use crate::tool::time_limit;
use crate::workspace::Workspace;
use crate::{Error, Run, Testbed};

/// In place of a file, this is an error in every language.
const BROKEN: &[u8] = b"!!! Reprise has broken this copy on purpose !!!\n";

impl Testbed {
    /// Whether any test has run a statement of the file with this number, in a warm worker.
    pub fn is_reached(&self, file: usize) -> bool {
        let own = self.statements_of(file);
        self.suite.0.values().any(|test| test.reach.meets(&own))
    }

    /// The numbers of the targets that the tests are not seen to use.
    pub fn unused_targets(&self) -> Result<Vec<usize>, Error> {
        let files = self.program().files();
        // A warm JVM puts its own classes in place of any others of their names.
        let is_sure = |file: usize| {
            self.is_reached(file) || (self.is_warm && files[file].language == Language::Java)
        };
        let doubtful =
            (0..files.len()).filter(|&file| !is_sure(file) && !self.statements_of(file).is_empty());
        let doubtful = Vec::from_iter(doubtful);
        if doubtful.is_empty() {
            return Ok(doubtful);
        }
        let copy = Workspace::copy(self.pristine.root())?;
        // That a command compiles the copy does not show that it runs what it has compiled.
        let everything: Statements = self.program().ids().collect();
        if !self.is_warm {
            copy.show(self.program(), &everything)?;
            if self.passes_in(&copy)? {
                return Ok(doubtful);
            }
        }
        let mut unused = Vec::new();
        for file in doubtful
            .into_iter()
            .filter(|_| self.is_warm || files.len() > 1)
        {
            copy.show(self.program(), &Statements::default())?;
            copy.write(Path::new(&files[file].path), BROKEN)?;
            unused.extend(self.passes_in(&copy)?.then_some(file));
        }
        Ok(unused)
    }

    /// The statements of the file with this number.
    pub fn statements_of(&self, file: usize) -> Statements {
        let program = self.program();
        program
            .ids()
            .filter(|&id| program[id].file == file)
            .collect()
    }

    fn passes_in(&self, copy: &Workspace) -> Result<bool, Error> {
        let tests = Vec::from_iter(self.suite.ids().filter(|&id| self.suite[id].passes()));
        let names = Vec::from_iter(tests.iter().map(|&id| &*self.suite[id].name));
        let run = self.build.run(copy, &names, time_limit(self.plain_time))?;
        Ok(run.is_ok_and(|results| Run::Ran(self.every_result(results, &tests)).passed()))
    }
}
