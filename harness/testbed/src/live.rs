//! The tests of a project as it stands, one at a time and by their ids.

use std::time::{Duration, Instant};

use crate::run::Results;
use crate::suite::group_of;
use crate::toolchain::{self, Build, Project};
use crate::workspace::Workspace;
use crate::{Error, Setup, Verdict};

/// A built copy of a project, in which no test has run unasked.
pub struct LiveProject {
    build: Box<dyn Build>,
    copy: Workspace,
}

impl LiveProject {
    /// The targets of `setup` only tell its toolchain.
    pub fn open(setup: &Setup) -> Result<Self, Error> {
        let (program, copy) = (setup.program()?, Workspace::copy(&setup.root()?)?);
        let project = Project {
            lists: false,
            ..Project::new(setup, program.files())
        };
        let build = toolchain::build(&project, &copy)?.build;
        Ok(Self { build, copy })
    }

    /// Runs one test, or a whole group, in a fresh process. It fails if it takes longer than `limit`.
    pub fn run(&self, test: &str, limit: Duration) -> Result<Verdict, Error> {
        let started = Instant::now();
        let results = match self.build.run(&self.copy, &[test], limit)? {
            _ if started.elapsed() >= limit => {
                return Ok(Verdict::Failed(format!(
                    "it did not end within {limit:.0?}"
                )));
            }
            Ok(results) => results.0,
            Err(log) => return Ok(Verdict::Failed(self.copy.without_place(&log))),
        };
        let is_own = |id: &str| {
            let case = id.strip_prefix(test);
            id == group_of(test)
                || group_of(id) == test
                || case.is_some_and(|case| case.is_empty() || case.starts_with('['))
        };
        let mut own = Results::default();
        for (_, result) in results.into_iter().filter(|(id, _)| is_own(id)) {
            own.add(String::new(), result);
        }
        Ok(own.0.pop().unwrap_or_default().1.verdict)
    }
}
