//! The test programs of a Cargo workspace, from the messages of `--message-format=json`.

use std::path::{Path, PathBuf};

use reprise_syntax::TestBody;
use serde::Deserialize;

#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    target: Declared,
    profile: Profile,
}

#[derive(Deserialize)]
struct Declared {
    kind: Vec<String>,
    name: String,
    src_path: PathBuf,
    doctest: bool,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Target {
    /// How the ids of its tests start: its first source file, and `doc` for the examples in that.
    pub prefix: String,
    pub manifest: PathBuf,
    /// What has `cargo test` run only this.
    pub selection: Vec<String>,
    source: PathBuf,
}

impl Target {
    pub fn all(messages: &str, root: &Path) -> Vec<Self> {
        let artifacts = messages
            .lines()
            .filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
        let mut targets = Vec::new();
        for Artifact {
            manifest_path,
            target,
            ..
        } in artifacts.filter(|it| it.profile.test)
        {
            let inside = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
            let source = inside(&target.src_path);
            let new = |suffix: &str, selection: &[&str]| Self {
                prefix: format!("{}::{suffix}", source.display()),
                manifest: inside(&manifest_path),
                selection: selection.iter().map(|word| word.to_string()).collect(),
                source: source.clone(),
            };
            targets.push(match target.kind.first().map(String::as_str) {
                Some(kind @ ("bin" | "test" | "example" | "bench")) => {
                    new("", &[&format!("--{kind}"), &target.name])
                }
                _ => new("", &["--lib"]),
            });
            targets.extend(target.doctest.then(|| new("doc::", &["--doc"])));
        }
        targets.sort();
        targets
    }

    pub fn is_doc(&self) -> bool {
        self.selection == ["--doc"]
    }

    /// The name that a test has here, if its file is this target's by Rust's rules for modules.
    pub fn name_of(&self, test: &TestBody) -> Option<String> {
        let (file, name) = (Path::new(&test.file().path), test.name());
        let below = file
            .strip_prefix(self.source.parent()?)
            .ok()
            .filter(|_| !self.is_doc())?;
        let below = below.with_extension("");
        let modules = below.iter().map(|part| part.to_string_lossy().into_owned());
        let modules = modules.filter(|part| file != self.source && part != "mod");
        let inner = name.classes.iter().chain([&name.function]).cloned();
        Some(Vec::from_iter(modules.chain(inner)).join("::"))
    }
}
