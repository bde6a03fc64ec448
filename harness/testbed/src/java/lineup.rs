//! Tests one after another in one JVM, with the same classes and nothing reset between them.
//! Neither Maven nor Gradle can be told an order, so they only build.

use std::path::Path;
use std::time::Duration;

use reprise_syntax::TestBody;

use super::replay::Chosen;
use super::source::Source;
use crate::run::Results;
use crate::suite::group_of;
use crate::test_worker::{Order, TestWorker};
use crate::toolchain::{Build, Built, Lined, Listing, Plain, Project, Toolchain};
use crate::workspace::Workspace;
use crate::{Error, Setup};

/// The classes of the wanted files run by the order of their paths, and the test's own last.
pub(super) fn open(
    toolchain: &dyn Toolchain,
    project: &Project,
    test: &TestBody,
    is_last: bool,
    copy: &Workspace,
) -> Result<Lined, Error> {
    let setup = Setup {
        tests: Vec::new(),
        ..project.setup.clone()
    };
    let unlisted = Project {
        setup: &setup,
        lists: false,
        ..*project
    };
    let jvm = OneJvm(toolchain.build(&unlisted, copy)?.build);
    let sources = Source::all(copy.root())?;
    let id = Chosen::new(test, &sources).name();
    let own = group_of(&id);
    let runs_before = |source: &&Source| {
        let mut paths = project.setup.tests.iter();
        paths.any(|path| Path::new(".").join(&source.path).starts_with(path))
            && (source.is_under_tests() || source.uses_junit())
            && source.class != own
            && jvm.0.folder_of(&source.class) == jvm.0.folder_of(own)
    };
    let classes = sources.iter().filter(runs_before).map(|it| &*it.class);
    let whole = classes.chain([own]).map(|class| (class, Vec::new()));
    let mut results = jvm.run_orders(copy, whole, setup.timeout)?;
    if is_last {
        let others = results.0.keys().filter(|it| **it != id && it.contains('#'));
        let order = Vec::from_iter(others.chain([&id]).map(String::as_str));
        results = jvm.run_orders(copy, orders(&order), setup.timeout)?;
    }
    Ok((id, Built::new(jvm, Listing::Ran(results))))
}

/// JUnit chooses the order within a class, so the last test has an order of its own.
fn orders<'a>(tests: &[&'a str]) -> impl Iterator<Item = (&'a str, Vec<String>)> {
    let (earlier, last) = tests.split_at(tests.len().saturating_sub(1));
    let classes = earlier.chunk_by(|one, other| group_of(one) == group_of(other));
    let named = |tests: &[&'a str]| {
        let names = tests.iter().map(|test| test.to_string());
        (group_of(tests[0]), names.collect())
    };
    classes.chain(last.chunks(1)).map(named)
}

struct OneJvm(Box<dyn Build>);

impl OneJvm {
    fn run_orders<'a>(
        &self,
        copy: &Workspace,
        orders: impl Iterator<Item = (&'a str, Vec<String>)>,
        limit: Duration,
    ) -> Result<Results, Error> {
        let worker = self.0.coverage_worker(copy)?;
        let mut command = worker.expect("every Java build has a worker");
        command.env("REPRISE_KEEPS_STATE", "1");
        let (mut worker, mut results) = (TestWorker::new(command), Results::default());
        for (class, names) in orders {
            results.extend(worker.run(Order::unbounded(class, names, limit))?);
        }
        Ok(results)
    }
}

impl Build for OneJvm {
    fn run(&self, copy: &Workspace, tests: &[&str], limit: Duration) -> Result<Plain, Error> {
        self.run_orders(copy, orders(tests), limit).map(Ok)
    }
}
