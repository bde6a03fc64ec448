//! `dotnet test`, and its report in the TRX format.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use reprise_process::End;
use reprise_syntax::TestBody;

use super::{failure, text_of};
use crate::replay::Ending;
use crate::tool::{execute, log, time_limit};
use crate::toolchain::{Build, Plain};
use crate::workspace::Workspace;
use crate::{Error, Setup};

pub(super) struct Dotnet {
    project: PathBuf,

    filter: String,
    build_time: Duration,
}

/// The nearest project file around a source file, if it is one of the .NET SDK.
pub(super) fn project_of(copy: &Workspace, file: &str) -> Option<PathBuf> {
    let project = Path::new(file).ancestors().skip(1).find_map(|folder| {
        let files = reprise_subject::expand_wildcard(&copy.root().join(folder).join("*"), "csproj");
        Some(folder.join(files.ok()?.first()?.file_name()?))
    })?;
    let text = fs::read(copy.root().join(&project)).ok()?;
    String::from_utf8_lossy(&text)
        .contains("Sdk=")
        .then_some(project)
}

impl Dotnet {
    pub fn open(
        setup: &Setup,
        test: &TestBody,
        project: PathBuf,
        copy: &Workspace,
    ) -> Result<Self, Error> {
        let started = Instant::now();
        let mut build = copy.command("dotnet");
        let output = execute(
            build.arg("build").arg(copy.root().join(&project)),
            setup.timeout,
        )?;
        if !output.success() {
            return Err(Error::Build(copy.without_place(&log(&output))));
        }
        let name = format!("{}.{}", test.name().class("+"), test.name().function);
        Ok(Self {
            project,

            // NUnit's name for a case of a parameterised test has its arguments.
            filter: format!(r"FullyQualifiedName={name}|FullyQualifiedName~{name}\("),
            build_time: started.elapsed(),
        })
    }
}

impl Build for Dotnet {
    fn run(&self, copy: &Workspace, _: &[&str], limit: Duration) -> Result<Plain, Error> {
        let results = copy.empty_folder("results")?;
        let mut dotnet = copy.command("dotnet");
        dotnet.arg("test").arg(copy.root().join(&self.project));
        dotnet.args([
            "--filter",
            &self.filter,
            "--logger",
            "trx;LogFileName=test.trx",
        ]);
        dotnet.arg("--results-directory").arg(&results);
        let output = execute(&mut dotnet, time_limit(self.build_time) + limit)?;
        let report = fs::read_to_string(results.join("test.trx")).ok();
        Ok(Plain::from(match report.as_deref().and_then(ending) {
            _ if output.end == End::TimedOut => Ending::Hung,
            Some(ending) => ending,
            None => Ending::Unbuildable(log(&output)),
        }))
    }
}

/// Cases end in any order, so the first failure is that of the first name.
fn ending(report: &str) -> Option<Ending> {
    let document = roxmltree::Document::parse(report).ok()?;
    let with = |outcome| {
        let results = document
            .descendants()
            .filter(|node| node.has_tag_name("UnitTestResult"));
        let results = results.filter(|result| result.attribute("outcome") == Some(outcome));
        results.min_by_key(|result| result.attribute("testName"))
    };
    Some(match (with("Failed"), with("Passed")) {
        (Some(result), _) => Ending::Failed(failure(
            text_of(result, "Message"),
            text_of(result, "StackTrace"),
        )),
        (None, Some(_)) => Ending::Passed,
        (None, None) => Ending::NotRun("`dotnet test` skips it, or finds no such test".to_owned()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_failure_from_trx() {
        let report = "\u{feff}<TestRun xmlns='http://microsoft.com/schemas/VisualStudio/TeamTest/2010'><Results>
            <UnitTestResult testName='Total(1)' outcome='Passed'/>
            <UnitTestResult testName='Total(2)' outcome='Failed'><Output><ErrorInfo>
            <Message>System.OverflowException : Too many.</Message>
            <StackTrace>   at Shop.Cart.Add(Int32 n) in /a b/Cart.cs:line 7\r\n   at Shop.CartTests.Total(Int32 n) in /a b/CartTests.cs:line 21</StackTrace>
            </ErrorInfo></Output></UnitTestResult></Results></TestRun>";
        let Some(Ending::Failed(failure)) = ending(report) else {
            panic!("the report has a failure");
        };
        assert_eq!(
            (&*failure.kind, &*failure.message),
            ("System.OverflowException", "Too many.")
        );
        let frames: Vec<_> = failure
            .frames
            .iter()
            .map(|frame| (&*frame.file, frame.line))
            .collect();
        assert_eq!(frames, [("/a b/Cart.cs", 7), ("/a b/CartTests.cs", 21)]);
    }
}
