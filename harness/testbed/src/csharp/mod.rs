//! Testing C#: through `dotnet test` if it has a project of the .NET SDK, and else one test through Mono.

mod dotnet;
mod mono;
mod sources;
mod trx;

use std::path::Path;

use regex::regex;
use reprise_syntax::Language;

use crate::replay::above_tests;
use crate::tool::on_path;
use crate::toolchain::{Built, Listing, Project, Toolchain, nearest_with};
use crate::workspace::Workspace;
use crate::{Error, Failure, Frame};

pub(crate) struct CSharp;

impl Toolchain for CSharp {
    fn folder_around<'a>(&self, folder: &'a Path, language: Language) -> Option<&'a Path> {
        let marks = [".csproj", ".sln", ".slnx"];
        let nearest = nearest_with(folder, &marks).filter(|_| language == Language::CSharp)?;
        let solution = nearest_with(folder, &marks[1..]);
        solution.or_else(|| above_tests(nearest)).or(Some(nearest))
    }

    fn language_in(&self, _: &Path) -> Option<Language> {
        Some(Language::CSharp)
    }

    fn recognises(&self, project: &Project, _: &Workspace) -> bool {
        project.is_in(Language::CSharp)
    }

    fn build(&self, project: &Project, copy: &Workspace) -> Result<Built, Error> {
        let (setup, test) = (
            project.setup,
            project.replay.and_then(|it| Some((it.test?, it.defines))),
        );
        let sdk =
            dotnet::project_of(copy, &project.files[0].path).filter(|_| setup.class_path.is_none());
        match (sdk.zip(on_path("dotnet")), test.zip(on_path("mcs"))) {
            (Some((sdk, _)), _) => dotnet::Dotnet::open(project, sdk, copy),
            (_, Some(((test, defines), mcs))) => {
                let mono = mono::Mono::open(setup, test, defines, &mcs, copy)?;
                let listing = Listing::Named(vec![test.name().to_string()]);
                Ok(Built::new(mono.clone(), listing).with_warm(mono))
            }
            _ if test.is_none() => Err(Error::Setup(
                "a suite in C# needs `dotnet` and a .csproj of its SDK, or else --test-command".to_owned(),
            )),
            _ => Err(Error::Setup(
                "a C# test needs `dotnet` and a .csproj, or else Mono: on Debian, install mono-devel, nunit-console and libnunit-cil-dev"
                    .to_owned(),
            )),
        }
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
        ..Failure::default()
    }
}

/// The text of the first element of this name below `node`.
fn text_of<'a>(node: roxmltree::Node<'a, '_>, name: &str) -> &'a str {
    let found = node.descendants().find(|inner| inner.has_tag_name(name));
    found.and_then(|found| found.text()).unwrap_or_default()
}
