//! One test after any of the tests that run before it, in one process.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use reprise_syntax::TestBody;

use crate::tool::time_limit;
use crate::toolchain::{self, Build, Listing, Project};
use crate::workspace::Workspace;
use crate::{Ending, Error, Setup, Verdict};

/// A test that fails in a run with others.
pub struct Lineup {
    /// The ids of the tests that ran before it, in their order.
    pub earlier: Vec<String>,
    id: String,
    build: Box<dyn Build>,
    root: PathBuf,
    limit: Duration,
    /// The build keeps files of its own here.
    _built: Workspace,
}

impl Lineup {
    /// Runs the tests of `setup` in their own order, and if `test` passes there, with it at the
    /// end. There is no answer if it passes again.
    pub fn open(setup: &Setup, test: &TestBody) -> Result<Option<Self>, Error> {
        match Self::in_order(setup, test, false)? {
            None => Self::in_order(setup, test, true),
            found => Ok(found),
        }
    }

    fn in_order(setup: &Setup, test: &TestBody, is_last: bool) -> Result<Option<Self>, Error> {
        let root = setup.root()?;
        let (copy, started) = (Workspace::copy(&root)?, Instant::now());
        let project = Project::new(setup, test.program().files());
        let toolchain = toolchain::choose(&project, &copy)?;
        let (wanted, built) = toolchain.line_up(&project, test, is_last, &copy)?;
        let ran = match built.listing {
            Listing::Ran(results) => results.0,
            Listing::Named(_) => Default::default(),
        };
        let is_wanted = |id: &str| {
            let case = id.strip_prefix(&wanted);
            case.is_some_and(|case| case.is_empty() || case.starts_with('['))
        };
        if !ran.keys().any(|id| is_wanted(id)) {
            return Err(Error::Setup(format!(
                "`{wanted}` does not run with these tests"
            )));
        }
        let mut results = ran.iter();
        let failed =
            results.position(|(id, it)| is_wanted(id) && matches!(it.verdict, Verdict::Failed(_)));
        let Some(place) = failed else {
            return Ok(None);
        };
        let started_before = ran.into_iter().take(place + 1);
        let started_before = started_before.filter(|(_, it)| it.verdict != Verdict::Skipped);
        let mut earlier = Vec::from_iter(started_before.map(|(id, _)| id));
        Ok(Some(Self {
            id: earlier.pop().unwrap_or_default(),
            earlier,
            build: built.build,
            limit: time_limit(started.elapsed()),
            root,
            _built: copy,
        }))
    }

    /// Runs these of the earlier tests and then the one, in a new copy, and tells how that ended.
    pub fn run(&self, earlier: &[&str]) -> Result<Ending, Error> {
        let copy = Workspace::copy(&self.root)?;
        let mut run = self
            .build
            .run(&copy, &[earlier, &[&self.id]].concat(), self.limit)?;
        if let Ok(results) = &mut run {
            results.0.retain(|id, _| *id == self.id);
        }
        let mut ending = Ending::of(run);
        ending.forget(&copy);
        Ok(ending)
    }
}
