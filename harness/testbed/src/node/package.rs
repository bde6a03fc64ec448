//! Which runner tests a package, and how its `package.json` starts that runner.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use regex::regex;
use serde_json::Value;
use walkdir::WalkDir;

use super::launch::Choice;
use super::report::{BETWEEN_TITLES, literally};
use crate::toolchain::{Project, is_everyones, nearest_with};
use crate::workspace::Workspace;

/// The options of Jest and Vitest that say how tests run, and not which or how they are shown.
/// Those of the first list have a value.
const KEPT: [&[&str]; 2] = [
    &[
        "config",
        "env",
        "environment",
        "root",
        "rootDir",
        "dir",
        "mode",
        "testTimeout",
    ],
    &["globals", "dom"],
];
/// Node's options whose value may be the next word.
const NODE_VALUES: [&str; 10] = [
    "--import",
    "--require",
    "-r",
    "--loader",
    "--experimental-loader",
    "--conditions",
    "--env-file",
    "--test-reporter",
    "--test-reporter-destination",
    "--test-concurrency",
];
/// Linux allows 128 KiB for one argument.
const LONGEST_PATTERN: usize = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Runner {
    Vitest,
    Jest,
    NodeTest,
}

impl Runner {
    const ALL: [Self; 3] = [Self::Vitest, Self::Jest, Self::NodeTest];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vitest => "vitest",
            Self::Jest => "jest",
            Self::NodeTest => "node:test",
        }
    }

    fn imported_by(text: &str) -> Option<Self> {
        let import = regex!(
            r#"(?:from|require\(|import)\s*['"](?:(vitest)|@(jest)/globals|(node:test))['"]"#
        );
        let found = import.captures(text)?;
        Self::ALL
            .into_iter()
            .find(|runner| found[0].contains(runner.name()))
    }

    fn is_started_by(self, word: &str) -> bool {
        let program = word.rsplit('/').next().unwrap_or(word);
        match self {
            Self::NodeTest => word == "--test",
            _ => program.trim_end_matches(".js").trim_end_matches(".mjs") == self.name(),
        }
    }
}

/// What a script gives its runner.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Script {
    pub environment: IndexMap<String, String>,
    pub node_options: Vec<String>,
    pub options: Vec<String>,
    /// The files of `node --test`, as patterns of the shell.
    files: Vec<String>,
}

impl Script {
    fn parse(text: &str, runner: Runner) -> Option<Self> {
        let mut commands = regex!(r"&&|\|\|?|;").split(text).filter_map(shlex::split);
        let words = commands.find(|words| words.iter().any(|word| runner.is_started_by(word)))?;
        let (mut script, mut words) = (Self::default(), words.into_iter());
        let (mut is_in_node, mut is_in_runner) = (false, false);
        while let Some(word) = words.next() {
            let name = word.split('=').next().unwrap_or_default();
            let option = if name == "-c" {
                "config"
            } else {
                name.trim_start_matches("--")
            };
            let given = word.split_once('=').map(|(_, value)| value.to_owned());
            if runner.is_started_by(&word) {
                (is_in_node, is_in_runner) = (runner == Runner::NodeTest, true);
            } else if is_in_node && word.starts_with('-') {
                let value = given.or_else(|| NODE_VALUES.contains(&name).then(|| words.next())?);
                let name = if name == "-r" { "--require" } else { name };
                if !regex!("^--(test-|watch|experimental-test-coverage)").is_match(name) {
                    let option = value.map_or(name.to_owned(), |value| format!("{name}={value}"));
                    script.node_options.push(option);
                }
            } else if is_in_node && is_in_runner {
                script.files.push(word);
            } else if is_in_runner && word.starts_with('-') && KEPT[0].contains(&option) {
                let value = given.or_else(|| words.next())?;
                script.options.push(format!("--{option}={value}"));
            } else if is_in_runner {
                script
                    .options
                    .extend(KEPT[1].contains(&option).then_some(word));
            } else if let Some(value) = given.filter(|_| regex!(r"^\w+$").is_match(name)) {
                script.environment.insert(name.to_owned(), value);
            } else if word == "node" || word == "tsx" {
                is_in_node = true;
                script
                    .node_options
                    .extend((word == "tsx").then(|| "--import=tsx".to_owned()));
            }
        }
        // What the shell would put in for a variable is not known.
        script.environment.retain(|_, value| !value.contains('$'));
        Some(script)
    }
}

#[derive(Clone)]
pub(super) struct Package {
    pub runner: Runner,
    /// Where the runner starts, from the project's folder.
    pub folder: PathBuf,
    pub script: Script,
}

impl Package {
    /// The nearest package that has a script or settings for a runner, or else depends on one.
    pub fn of(project: &Project, copy: &Workspace) -> Option<Self> {
        let file = project.files.first()?;
        let imported = Runner::imported_by(&String::from_utf8_lossy(&file.text))
            .filter(|_| project.replay.is_some());
        let runners = imported.map_or(Runner::ALL.to_vec(), |runner| vec![runner]);
        let manifests = Path::new(&file.path).ancestors().skip(1);
        let manifests = Vec::from_iter(
            manifests.filter_map(|folder| Some((folder, manifest(&copy.root().join(folder))?))),
        );
        let package = |runner, folder: &Path, script| Self {
            runner,
            folder: folder.to_owned(),
            script,
        };
        let configured = manifests.iter().find_map(|(folder, manifest)| {
            let scripted = test_scripts(manifest).find_map(|text| {
                let parse =
                    |&runner: &Runner| Some(package(runner, folder, Script::parse(text, runner)?));
                runners.iter().find_map(parse)
            });
            let has_settings = |runner: &&Runner| {
                let start = format!("{}.config.", runner.name());
                let mut files = fs::read_dir(copy.root().join(folder))
                    .into_iter()
                    .flatten()
                    .flatten();
                manifest.get(runner.name()).is_some()
                    || files.any(|file| file.file_name().to_string_lossy().starts_with(&start))
            };
            let set_up = || {
                Some(package(
                    *runners.iter().find(has_settings)?,
                    folder,
                    Script::default(),
                ))
            };
            scripted.or_else(set_up)
        });
        let depending = || {
            manifests.iter().find_map(|(folder, manifest)| {
                let is_needed =
                    |runner: &&Runner| manifest["devDependencies"].get(runner.name()).is_some();
                Some(package(
                    *runners.iter().find(is_needed)?,
                    folder,
                    Script::default(),
                ))
            })
        };
        let nearest = manifests
            .first()
            .map_or(Path::new(""), |(folder, _)| folder);
        let bare = || Some(package(imported?, nearest, Script::default()));
        configured.or_else(depending).or_else(bare)
    }

    /// The tests in these files and folders, or all.
    pub fn tests_in(&self, copy: &Workspace, paths: &[String]) -> Choice {
        let home = copy.root().join(&self.folder);
        let mut roots = Vec::from_iter(paths.iter().map(|path| copy.root().join(path)));
        if paths.is_empty() {
            let pattern = |file: &String| {
                format!("{}/{file}", glob::Pattern::escape(&home.to_string_lossy()))
            };
            let found = self
                .script
                .files
                .iter()
                .flat_map(|file| glob::glob(&pattern(file)));
            roots.extend(found.flatten().flatten());
        }
        let is_test = |entry: &walkdir::DirEntry| {
            let path = copy.without_place(&entry.path().to_string_lossy());
            let is_script = regex!(r"\.[cm]?[jt]sx?$").is_match(&path) && !path.ends_with(".d.ts");
            is_script
                && (entry.depth() == 0 || regex!(r"(^|[/._-])(test|spec)s?[/._-]").is_match(&path))
        };
        let entries = roots
            .iter()
            .flat_map(|root| WalkDir::new(root).sort_by_file_name());
        let files = entries.flatten().filter(is_test);
        let mut files =
            Vec::from_iter(files.map(|it| copy.without_place(&it.path().to_string_lossy())));
        // The runner will say that it finds nothing there, where no path at all would be every test.
        if files.is_empty() {
            files = paths.to_vec();
        }
        Choice {
            files,
            patterns: Vec::new(),
        }
    }

    /// What runs at least the tests with these ids.
    pub fn choice_of(&self, ids: &[&str]) -> Choice {
        let (mut files, mut names) = (IndexSet::new(), IndexSet::new());
        for id in ids {
            let (file, titles) = id.split_once("::").unwrap_or((id, ""));
            let titles = Vec::from_iter(titles.split(BETWEEN_TITLES).map(literally));
            files.insert(file.to_owned());
            names.insert(match self.runner {
                Runner::NodeTest => titles.last().cloned().unwrap_or_default(),
                _ => titles.join(" (?:> )?"),
            });
        }
        let pattern = format!("(?:^| )(?:{})$", Vec::from_iter(names).join("|"));
        Choice {
            files: Vec::from_iter(files),
            patterns: Vec::from_iter((pattern.len() < LONGEST_PATTERN).then_some(pattern)),
        }
    }
}

fn manifest(folder: &Path) -> Option<Value> {
    let text = fs::read_to_string(folder.join("package.json")).ok()?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

/// `test` first, then the others whose name speaks of tests.
fn test_scripts(manifest: &Value) -> impl Iterator<Item = &str> {
    let all = manifest["scripts"].as_object().into_iter().flatten();
    let others = all.filter(|(name, _)| regex!("test|unit|jest").is_match(name));
    let texts = [&manifest["scripts"]["test"]].into_iter();
    texts
        .chain(others.map(|(_, text)| text))
        .filter_map(Value::as_str)
}

/// The package around a folder, or the workspace that it is a member of.
pub(super) fn workspace_around(folder: &Path) -> Option<&Path> {
    let package = nearest_with(folder, &["package.json"])?;
    let mut around = package.ancestors().take_while(|it| !is_everyones(it));
    let whole = around.find(|folder| {
        folder.join("pnpm-workspace.yaml").is_file()
            || manifest(folder).is_some_and(|manifest| manifest.get("workspaces").is_some())
    });
    // A `package.json` in a folder of tests may say no more than their type of module.
    let mut around = package.ancestors().take_while(|it| !is_everyones(it));
    let installed = || around.find(|it| it.join("node_modules").is_dir() && manifest(it).is_some());
    whole.or_else(installed).or(Some(package))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, runner: Runner) -> String {
        let script = Script::parse(text, runner).unwrap();
        let environment = script
            .environment
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        let parts = [
            environment.collect(),
            script.node_options,
            script.options,
            script.files,
        ];
        parts.map(|words| words.join(" ")).join("|")
    }

    #[test]
    fn a_script_gives_what_decides_how_tests_run() {
        for (text, runner, expected) in [
            (
                "eslint . && cross-env TZ=UTC jest --coverage -c a.js --env=jsdom src",
                Runner::Jest,
                "TZ=UTC||--config=a.js --env=jsdom|",
            ),
            (
                "node --experimental-vm-modules node_modules/jest/bin/jest.js -i",
                Runner::Jest,
                "|--experimental-vm-modules||",
            ),
            (
                "vitest run --globals --reporter dot",
                Runner::Vitest,
                "||--globals|",
            ),
            (
                "c8 node -r a --test --test-reporter spec --import b 't/*.js'",
                Runner::NodeTest,
                "|--require=a --import=b||t/*.js",
            ),
            ("tsx --test a.ts", Runner::NodeTest, "|--import=tsx||a.ts"),
        ] {
            assert_eq!(read(text, runner), expected);
        }
        assert_eq!(Script::parse("mocha", Runner::Jest), None);
    }
}
