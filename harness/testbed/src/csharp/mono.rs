//! C# sources with Mono: `mcs` builds them, our own small runner is the fast way, and NUnit's
//! console is the fresh one.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use reprise_process::End;
use reprise_subject::expand_wildcard;
use reprise_syntax::TestBody;

use super::sources::{self, Needed};
use super::{failure, text_of};
use crate::replay::Ending;
use crate::tool::{execute, log, on_path};
use crate::toolchain::{Build, Plain, Warm};
use crate::workspace::Workspace;
use crate::{Error, Setup};

const RUNNER: &str = include_str!("../../csharp/RunTest.cs");
const LIBRARY: &str = "Reprise.Project.dll";
const TESTS: &str = "Reprise.Tests";
const NUNIT: &str = "nunit.framework.dll";
/// Inlining takes frames out of a stack trace, and moving branches gives a `throw` the wrong line.
const MONO_OPTIONS: &str = "--debug --optimize=-inline,-branch";
/// Their types are spread over namespaces of other names.
const ALWAYS_REFERENCED: &str = "-r:System.Core,System.Xml,System.Xml.Linq,System.Data,System.Numerics,\
    System.Runtime.Serialization,Microsoft.CSharp";
const BUILD_LIMIT: Duration = Duration::from_secs(10 * 60);
const START_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(super) struct Mono {
    class: String,
    method: String,
    /// The files that are compiled anew for each text.
    sources: Vec<PathBuf>,
    options: Vec<String>,
    /// The folders of the assemblies that a test loads.
    folders: Vec<PathBuf>,
    runner: PathBuf,
    has_console: bool,
}

impl Mono {
    pub fn open(
        setup: &Setup,
        test: &TestBody,
        defines: &[String],
        mcs: &Path,
        copy: &Workspace,
    ) -> Result<Self, Error> {
        let needed = sources::needed(copy.root(), Path::new(&test.file().path))?;
        let lib = mcs.ancestors().nth(2).unwrap_or(mcs).join("lib");
        let mut references = assemblies(setup)?;
        let nunit =
            system_nunit(&lib).filter(|_| !references.iter().any(|dll| dll.ends_with(NUNIT)));
        let uses_nunit = needed.usings.contains("NUnit.Framework");
        let has_console = uses_nunit && nunit.is_some() && on_path("nunit-console").is_some();
        references.extend(nunit);
        let built = copy.empty_folder("library")?;
        let folders = references
            .iter()
            .filter_map(|dll| Some(dll.parent()?.to_owned()));
        let folders = [built.clone()].into_iter().chain(folders).collect();

        let mut options = options(&needed, defines, references, &lib);
        let glue = glue(&needed, copy)?;
        let (mut library, mut tests) = ([needed.library, vec![glue]].concat(), needed.tests);
        let (file, mut first_log) = (Path::new(&test.file().path), None);
        for (files, assembly) in [
            (&mut library, built.join(LIBRARY)),
            (&mut tests, copy.beside(&format!("{TESTS}.dll"))),
        ] {
            // A file that only seemed to be needed may not compile. If it was, the test will not.
            while let Err(log) = compile(copy, &options, files, &assembly)? {
                let (log, before) = (copy.without_place(&log), files.len());
                files.retain(|other| {
                    other == file || !log.contains(&format!("{}(", other.display()))
                });
                let first_log = first_log.get_or_insert(log);
                if files.len() == before {
                    return Err(Error::Build(advised(first_log.clone())));
                }
            }
            options.extend(
                assembly
                    .ends_with(LIBRARY)
                    .then(|| format!("-r:{}", assembly.display())),
            );
        }
        Ok(Self {
            class: test.name().class("+"),
            method: test.name().function.clone(),
            sources: tests,
            options,
            folders,
            runner: runner(copy)?,
            has_console,
        })
    }

    fn ending(
        &self,
        copy: &Workspace,
        with_console: bool,
        limit: Duration,
    ) -> Result<Ending, Error> {
        let folder = copy.empty_folder("tests")?;
        let (assembly, report) = (folder.join(format!("{TESTS}.dll")), folder.join("report"));
        if let Err(log) = compile(copy, &self.options, &self.sources, &assembly)? {
            return Ok(Ending::Unbuildable(advised(log)));
        }
        let mut command: Command = copy.command(if with_console {
            "nunit-console"
        } else {
            "mono"
        });
        if with_console {
            command.args(["-nologo", "-noshadow", "-domain=None", "-nothread"]);
            command.arg(format!("-run={}.{}", self.class, self.method));
            command
                .arg(format!("-result={}", report.display()))
                .arg(&assembly);
        } else {
            command
                .args([&self.runner, &assembly])
                .args([&self.class, &self.method])
                .arg(&report);
        }
        let path = std::env::join_paths(&self.folders).unwrap_or_default();
        command
            .env("MONO_PATH", path)
            .env("MONO_ENV_OPTIONS", MONO_OPTIONS);
        let output = execute(&mut command, limit + START_LIMIT * u32::from(with_console))?;
        let report = String::from_utf8_lossy(&fs::read(report).unwrap_or_default()).into_owned();
        let ending = if with_console {
            console_ending(&report)
        } else {
            runner_ending(&report)
        };
        Ok(match ending {
            _ if output.end == End::TimedOut => Ending::Hung,
            Some(ending) => ending,
            None if with_console => Ending::exited(),
            None => Ending::NotRun(log(&output)),
        })
    }
}

impl Warm for Mono {
    fn run(
        &mut self,
        copy: &Workspace,
        file: &str,
        text: &[u8],
        limit: Duration,
    ) -> Result<Ending, Error> {
        copy.write(Path::new(file), text)?;
        self.ending(copy, false, limit)
    }
}

impl Build for Mono {
    fn run(&self, copy: &Workspace, _: &[&str], limit: Duration) -> Result<Plain, Error> {
        self.ending(copy, self.has_console, limit).map(Plain::from)
    }
}

/// The assemblies on the class path, where a folder stands for all in it.
fn assemblies(setup: &Setup) -> Result<Vec<PathBuf>, Error> {
    let mut references = Vec::new();
    for entry in setup.libraries("dll")? {
        let entry = if entry.is_dir() {
            entry.join("*")
        } else {
            entry
        };
        references.extend(expand_wildcard(&entry, "dll")?);
    }
    Ok(references)
}

/// The options of `mcs`. `lib` holds Mono's own assemblies.
fn options(
    needed: &Needed,
    defines: &[String],
    references: Vec<PathBuf>,
    lib: &Path,
) -> Vec<String> {
    let mut options = [
        "-debug",
        "-unsafe",
        "-warn:0",
        "-t:library",
        ALWAYS_REFERENCED,
    ]
    .map(str::to_owned)
    .to_vec();
    options.extend(
        ["DEBUG", "TRACE"]
            .into_iter()
            .chain(defines.iter().map(String::as_str))
            .map(|name| format!("-d:{name}")),
    );
    // `System.Web.UI` is in `System.Web.dll`.
    let names = needed.usings.iter().flat_map(|name| {
        let ends = name.match_indices('.').map(|(at, _)| at);
        ends.chain([name.len()]).map(|end| &name[..end])
    });
    let framework = BTreeSet::from_iter(names)
        .into_iter()
        .map(|name| lib.join(format!("mono/4.5/{name}.dll")));
    let references = references
        .into_iter()
        .chain(framework.filter(|dll| dll.is_file()));
    options.extend(references.map(|dll| format!("-r:{}", dll.display())));
    options
}

/// A source file that lets the tests see the library's internals, and declares the namespaces that
/// are named in a `using` though none of their files is compiled.
fn glue(needed: &Needed, copy: &Workspace) -> Result<PathBuf, Error> {
    let glue = copy.beside("Glue.cs");
    let namespaces = needed
        .namespaces
        .iter()
        .map(|name| format!("namespace {name} {{ public class RepriseGlue {{}} }}\n"));
    let friend =
        format!("[assembly: System.Runtime.CompilerServices.InternalsVisibleTo(\"{TESTS}\")]\n");
    fs::write(&glue, friend + &namespaces.collect::<String>()).map_err(Error::at(&glue))?;
    Ok(glue)
}

fn compile(
    copy: &Workspace,
    options: &[String],
    files: &[PathBuf],
    assembly: &Path,
) -> Result<Result<(), String>, Error> {
    let mut mcs = copy.command("mcs");
    mcs.args(options)
        .arg(format!("-out:{}", assembly.display()));
    let output = execute(
        mcs.args(files.iter().map(|file| copy.root().join(file))),
        BUILD_LIMIT,
    )?;
    Ok(if output.success() {
        Ok(())
    } else {
        Err(log(&output))
    })
}

/// CS0246 is a type or namespace that was not found.
fn advised(log: String) -> String {
    match log.contains("CS0246") {
        true => {
            log + "\nMono builds this test; give the assemblies that it needs, its test framework's too, with --classpath"
        }
        false => log,
    }
}

/// Debian keeps it in a folder with its version in the name.
fn system_nunit(lib: &Path) -> Option<PathBuf> {
    let folders = fs::read_dir(lib.join("cli"))
        .into_iter()
        .flatten()
        .flatten();
    let files = folders.map(|folder| folder.path().join(NUNIT));
    files.filter(|file| file.is_file()).max()
}

fn runner(copy: &Workspace) -> Result<PathBuf, Error> {
    let name = format!("mono-{}", &reprise_subject::checksum(RUNNER)[..16]);
    let folder = reprise_subject::cached("workers", &name, |folder| {
        let source = folder.join("RunTest.cs");
        fs::write(&source, RUNNER).map_err(Error::at(&source))?;
        compile(copy, &[], &[source], &folder.join("RunTest.exe"))?.map_err(Error::Setup)
    })?;
    Ok(folder.join("RunTest.exe"))
}

fn runner_ending(report: &str) -> Option<Ending> {
    Some(match report.split_once('\n')? {
        ("passed", _) => Ending::Passed,
        ("exited", _) => Ending::exited(),
        ("failed", rest) => rest
            .rsplit_once('\0')
            .map(|(message, trace)| Ending::Failed(failure(message, trace)))?,
        (_, why) => Ending::NotRun(why.to_owned()),
    })
}

/// From the XML of NUnit 2.
fn console_ending(report: &str) -> Option<Ending> {
    let document = roxmltree::Document::parse(report).ok()?;
    let cases = || {
        document
            .descendants()
            .filter(|node| node.has_tag_name("test-case"))
    };
    let with = |results: &[&str]| {
        cases().find(|case| results.contains(&case.attribute("result").unwrap_or_default()))
    };
    Some(match (with(&["Failure", "Error"]), with(&["Success"])) {
        (Some(case), _) => Ending::Failed(failure(
            text_of(case, "message"),
            text_of(case, "stack-trace"),
        )),
        (None, Some(_)) => Ending::Passed,
        (None, None) => Ending::NotRun("NUnit skips it, or finds no such test".to_owned()),
    })
}
