//! One C# test: through `dotnet test` if it has a project of the .NET SDK, and else through Mono.

mod dotnet;
mod mono;
mod sources;

use regex::regex;
use reprise_syntax::TestBody;

use crate::replay::Player;
use crate::tool::on_path;
use crate::workspace::Workspace;
use crate::{Error, Failure, Frame, Setup};

pub(crate) fn open(
    setup: &Setup,
    test: &TestBody,
    defines: &[String],
    copy: &Workspace,
) -> Result<Box<dyn Player>, Error> {
    let project =
        dotnet::project_of(copy, &test.file().path).filter(|_| setup.class_path.is_none());
    match (project, on_path("dotnet"), on_path("mcs")) {
        (Some(project), Some(_), _) => Ok(Box::new(dotnet::Dotnet::open(setup, test, project, copy)?)),
        (_, _, Some(mcs)) => Ok(Box::new(mono::Mono::open(setup, test, defines, &mcs, copy)?)),
        _ => Err(Error::Setup(
            "a C# test needs `dotnet` and a .csproj, or else Mono: on Debian, install mono-devel, nunit-console and libnunit-cil-dev"
                .to_owned(),
        )),
    }
}

/// NUnit and xUnit put the type of any error but an assertion before its message.
fn failure(message: &str, trace: &str) -> Failure {
    let kind = regex!(r"^([\w.+`]+) : ").captures(message);
    let frame = |found: regex::Captures| {
        let (file, line) = (found[1].to_owned(), found[2].parse().ok()?);
        Some(Frame { file, line })
    };
    Failure {
        message: message[kind.as_ref().map_or(0, |found| found[0].len())..].to_owned(),
        kind: kind.map_or("AssertionException".to_owned(), |found| found[1].to_owned()),
        frames: regex!(r"(?m)^\s*at .* in (.+\.cs):(?:line )?(\d+)")
            .captures_iter(trace)
            .filter_map(frame)
            .collect(),
        is_unordered: false,
    }
}

/// The text of the first element of this name below `node`.
fn text_of<'a>(node: roxmltree::Node<'a, '_>, name: &str) -> &'a str {
    let found = node.descendants().find(|inner| inner.has_tag_name(name));
    found.and_then(|found| found.text()).unwrap_or_default()
}
