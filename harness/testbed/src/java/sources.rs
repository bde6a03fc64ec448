//! Java sources with no build tool: javac builds them, and a fresh worker is the plain run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use regex::bytes::Regex;
use reprise_syntax::Program;
use reprise_workers::{Jdk, join_class_path};
use wildmatch::WildMatch;

use super::jvm::{self, Contents, Jvm, PROCESSORS};
use crate::run::Results;
use crate::runner::{FirstRun, Plain, Prepared, Runner, execute};
use crate::session::{Order, Session};
use crate::spread::spread;
use crate::workspace::{Workspace, files_with_extension};
use crate::{Error, Setup, Test, Until};

static PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m-u)^\s*(?:@\w+\s*)*package\s+([\w.]+)\s*;"));
static USES_JUNIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)\b(org\.junit|junit\.framework)\."));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// A source file. Its paths are relative to the project.
pub(super) struct Source {
    pub path: PathBuf,
    pub root: PathBuf,
    pub class: String,
    pub text: Vec<u8>,
}

impl Source {
    pub fn all(project: &Path) -> Result<Vec<Self>, Error> {
        let paths = files_with_extension(project, "java")
            .into_iter()
            .filter(|path| !path.ends_with("module-info.java"));
        paths.map(|path| Self::read(project, &path)).collect()
    }

    pub fn uses_junit(&self) -> bool {
        USES_JUNIT.is_match(&self.text)
    }

    /// Its root, and the folder of resources beside that.
    pub fn folders(&self, project: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let resources = Some(self.root.with_file_name("resources"));
        let resources = resources.filter(|folder| project.join(folder).is_dir());
        [self.root.clone()].into_iter().chain(resources)
    }

    fn read(project: &Path, path: &Path) -> Result<Self, Error> {
        let text = fs::read(path).map_err(Error::at(path))?;
        let path = path.strip_prefix(project).unwrap_or(path).to_owned();
        let package = PACKAGE
            .captures(&text)
            .map(|found| String::from_utf8_lossy(&found[1]).into_owned());
        let folder = path.parent().unwrap_or(Path::new(""));
        let depth = package
            .iter()
            .filter(|name| folder.ends_with(name.replace('.', "/")))
            .flat_map(|name| name.split('.'));
        let root = folder
            .ancestors()
            .nth(depth.count())
            .unwrap_or(folder)
            .to_owned();
        let name = path.file_stem().unwrap_or_default().display();
        let class = package.map_or(name.to_string(), |package| format!("{package}.{name}"));
        Ok(Self {
            path,
            root,
            class,
            text,
        })
    }

    pub fn is_under_tests(&self) -> bool {
        self.root
            .iter()
            .any(|part| part == "test" || part == "tests")
    }

    fn is_chosen(&self, patterns: &[String]) -> bool {
        let simple = self.class.rsplit('.').next().unwrap_or_default();
        let mut globs = patterns.iter().map(|pattern| WildMatch::new(pattern));
        patterns.is_empty() || globs.any(|glob| glob.matches(&self.class) || glob.matches(simple))
    }
}

/// Files that compile together, and the folders of their sources and resources.
#[derive(Default)]
struct Stage {
    files: Vec<PathBuf>,
    roots: IndexSet<PathBuf>,
}

pub(crate) struct Sources {
    /// The main code, then the tests.
    stages: [Stage; 2],
    targets: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    encoding: &'static str,
    /// The classes and resources of the unchanged project.
    built: Vec<PathBuf>,
    /// Whether annotation processors run, so that a changed file needs the whole build again.
    has_processors: bool,
    jvm: Jvm,
    jobs: usize,
}

impl Sources {
    pub fn prepare(
        setup: &Setup,
        program: &Program,
        workspace: &Workspace,
    ) -> Result<Prepared, Error> {
        let project = workspace.root();
        let sources = Source::all(project)?;
        let has_test_folder = sources.iter().any(Source::is_under_tests);
        let (mut stages, mut groups) = ([Stage::default(), Stage::default()], Vec::new());
        for source in &sources {
            let may_be_test = if has_test_folder {
                source.is_under_tests()
            } else {
                source.uses_junit()
            };
            let stage = &mut stages[usize::from(source.is_under_tests())];
            stage.roots.extend(source.folders(project));
            if !may_be_test || source.is_chosen(&setup.tests) {
                stage.files.push(source.path.clone());
                groups.extend(may_be_test.then(|| source.class.clone()));
            }
        }
        let libraries = libraries(setup, &sources)?;
        let encoding = jvm::encoding(sources.iter().map(|source| &source.text[..]));
        let built = build(&stages, workspace, &libraries, encoding, setup.timeout)?
            .map_err(Error::Build)?;
        let class_path = [&built[..], &libraries].concat();
        let runner = Self {
            stages,
            targets: program
                .files()
                .iter()
                .map(|file| file.path.clone().into())
                .collect(),
            has_processors: Contents::of(&class_path).has(PROCESSORS),
            jvm: Jvm::new(class_path, &setup.jvm_args, encoding)?,
            jobs: setup.jobs.max(1),
            libraries,
            encoding,
            built,
        };
        Ok(Prepared {
            runner: Box::new(runner),
            first_run: FirstRun::Pending(groups),
            warnings: Vec::new(),
        })
    }

    fn run_orders(
        &self,
        workspace: &Workspace,
        first: Option<&Path>,
        groups: IndexMap<&str, Vec<String>>,
        time: Duration,
    ) -> Result<Results, Error> {
        // As with the other ways, a variant's limit is for all of its tests together.
        let deadline = first.and_then(|_| std::time::Instant::now().checked_add(time));
        let session = |_| {
            let mut session = Session::new(self.jvm.plain_worker(workspace, first)?);
            session.deadline = deadline;
            Ok(Mutex::new(session))
        };
        let sessions = (0..self.jobs)
            .map(session)
            .collect::<Result<Vec<_>, Error>>()?;
        let runs = spread(
            &Vec::from_iter(groups),
            self.jobs,
            |lane, (group, names)| {
                let order = Order {
                    group,
                    names: names.clone(),
                    until: Until::End,
                    steps: u64::MAX,
                    time,
                };
                sessions[lane]
                    .lock()
                    .expect("a lane has its session to itself")
                    .run(order)
            },
        )?;
        let mut results = Results::default();
        runs.into_iter().for_each(|run| results.extend(run));
        Ok(results)
    }
}

impl Runner for Sources {
    fn run(&self, workspace: &Workspace, tests: &[&Test], limit: Duration) -> Result<Plain, Error> {
        let classes = workspace.empty_folder("classes-0")?;
        let built = if self.has_processors {
            build(
                &self.stages[..1],
                workspace,
                &self.libraries,
                self.encoding,
                limit,
            )?
            .map(drop)
        } else {
            let stage = Stage {
                files: self.targets.clone(),
                roots: IndexSet::new(),
            };
            javac(
                &stage,
                workspace,
                &classes,
                &[&self.built[..], &self.libraries].concat(),
                self.encoding,
                limit,
            )?
        };
        if let Err(log) = built {
            return Ok(Err(log));
        }
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for test in tests {
            groups
                .entry(test.group())
                .or_default()
                .push(test.name.clone());
        }
        self.run_orders(workspace, Some(&classes), groups, limit)
            .map(Ok)
    }

    fn run_groups(
        &self,
        workspace: &Workspace,
        groups: &[String],
        limit: Duration,
    ) -> Result<Results, Error> {
        self.run_orders(
            workspace,
            None,
            groups
                .iter()
                .map(|group| (group.as_str(), Vec::new()))
                .collect(),
            limit,
        )
    }

    fn worker(&self, workspace: &Workspace) -> Result<Option<Command>, Error> {
        self.jvm.warm_worker(workspace).map(Some)
    }

    fn java(&self, workspace: &Workspace) -> Result<Option<Command>, Error> {
        self.jvm
            .java(workspace, Some(&workspace.beside("classes-0")))
            .map(Some)
    }
}

/// The user's class path, or else the jars in the project; and JUnit, if that has none.
pub(super) fn libraries(setup: &Setup, sources: &[Source]) -> Result<Vec<PathBuf>, Error> {
    let mut libraries = setup.libraries("jar")?;
    if !Contents::of(&libraries).has_junit() {
        let uses_jupiter = sources
            .iter()
            .any(|source| String::from_utf8_lossy(&source.text).contains("org.junit.jupiter"));
        let junit = if uses_jupiter {
            "org.junit.jupiter:junit-jupiter:5.10.2"
        } else {
            "junit:junit:4.13.2"
        };
        libraries.extend(reprise_subject::maven_class_path(junit)?);
    }
    Ok(libraries)
}

/// Compiles each stage against those before it, and returns their classes and resources.
fn build(
    stages: &[Stage],
    workspace: &Workspace,
    libraries: &[PathBuf],
    encoding: &str,
    limit: Duration,
) -> Result<Result<Vec<PathBuf>, String>, Error> {
    let mut built = Vec::new();
    for (number, stage) in stages
        .iter()
        .enumerate()
        .filter(|(_, stage)| !stage.files.is_empty())
    {
        let classes = workspace.empty_folder(&format!("classes-{number}"))?;
        if let Err(log) = javac(
            stage,
            workspace,
            &classes,
            &[&built[..], libraries].concat(),
            encoding,
            limit,
        )? {
            return Ok(Err(log));
        }
        let roots = stage.roots.iter().map(|root| workspace.root().join(root));
        built.splice(0..0, [classes].into_iter().chain(roots));
    }
    Ok(Ok(built))
}

fn javac(
    stage: &Stage,
    workspace: &Workspace,
    classes: &Path,
    class_path: &[PathBuf],
    encoding: &str,
    limit: Duration,
) -> Result<Result<(), String>, Error> {
    let quoted = |path: &PathBuf| {
        format!(
            "\"{}\"\n",
            path.display()
                .to_string()
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
        )
    };
    let list = workspace.beside("sources.txt");
    fs::write(&list, stage.files.iter().map(quoted).collect::<String>())
        .map_err(Error::at(&list))?;
    let roots: Vec<_> = stage
        .roots
        .iter()
        .map(|root| workspace.root().join(root))
        .collect();
    let mut javac = workspace.command("javac");
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-J-XX:+UseSerialGC",
        "-g",
        "-parameters",
        "-nowarn",
        "-Xmaxerrs",
        "5",
    ]);
    // JDK 23 stopped looking for processors by itself.
    javac.args((Jdk::find()?.feature() >= 23).then_some("-proc:full"));
    javac
        .args(["-encoding", encoding])
        .arg("-d")
        .arg(classes)
        .arg("-cp")
        .arg(join_class_path(class_path)?);
    javac
        .arg("-sourcepath")
        .arg(join_class_path(&roots)?)
        .arg(format!("@{}", list.display()));
    let output = execute(&mut javac, limit)?;
    Ok(if output.success() {
        Ok(())
    } else {
        Err(crate::runner::log(&output))
    })
}
