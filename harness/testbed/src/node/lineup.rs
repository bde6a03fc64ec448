//! The tests of one file in their order. Those of other files share no module with them.

use std::time::Duration;

use reprise_syntax::TestBody;

use super::launch::{Choice, Launcher};
use super::report::{BETWEEN_TITLES, Report, Titles};
use super::{START_LIMIT, WholeSuite};
use crate::tool::log;
use crate::toolchain::{Build, Built, Lined, Listing, Plain};
use crate::workspace::Workspace;
use crate::{Error, Verdict};

pub(super) fn open(
    launcher: Launcher,
    test: &TestBody,
    copy: &Workspace,
    limit: Duration,
) -> Result<Lined, Error> {
    let choice = Choice {
        files: vec![test.file().path.clone()],
        patterns: Vec::new(),
    };
    let output = launcher.run(copy, &choice, &[], limit)?;
    let report = Report::read(copy);
    let id = report.id_of(&Titles::of(test.name()));
    let id = id.ok_or_else(|| Error::Build(copy.without_place(&log(&output))))?;
    let types = None;
    let build = JustThese(WholeSuite { launcher, types });
    Ok((id, Built::new(build, Listing::Ran(report.results()))))
}

struct JustThese(WholeSuite);

impl Build for JustThese {
    /// A test that ran unasked would leave the blame to another.
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        let run = self.0.run(copy, tests, limit + START_LIMIT)?;
        let is_in = |inner: &str, outer: &str| {
            let rest = inner.strip_prefix(outer);
            rest.is_some_and(|it| it.is_empty() || it.starts_with(BETWEEN_TITLES))
        };
        let mut ran = run.iter().flat_map(|results| &results.0);
        let unasked = ran.find(|(id, result)| {
            result.verdict != Verdict::Skipped
                && id.contains("::")
                && !tests.iter().any(|test| is_in(id, test) || is_in(test, id))
        });
        match unasked {
            Some((id, _)) => Err(Error::Setup(format!(
                "`{id}` cannot be left out, since its runner chooses by name and another test's is like it; rename it"
            ))),
            None => Ok(run),
        }
    }
}
