//! What a plan needs to run again: the user's files, entries of the cache, and system packages.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use reprise_subject::{Origin, Subject};
use reprise_trial::{AnyTechnique, Need};

use super::files::Files;
use crate::{Error, Plan};

pub(super) struct Parts<'a> {
    plan: &'a Plan,
    /// Those that the plan uses, by name.
    techniques: IndexMap<&'static str, &'a dyn AnyTechnique>,
    cache: &'a Path,
    pub files: Files<'a>,
    /// Relative to the cache.
    pub cached: IndexSet<PathBuf>,
}

impl<'a> Parts<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        techniques: &'a [Box<dyn AnyTechnique>],
        cache: &'a Path,
    ) -> Self {
        let named = techniques
            .iter()
            .map(|technique| (technique.name(), technique.as_ref()));
        Self {
            plan,
            techniques: named
                .filter(|(name, _)| plan.techniques.contains_key(*name))
                .collect(),
            cache,
            files: Files::new(&plan.folder),
            cached: IndexSet::new(),
        }
    }

    /// Adds the files that the parameters name, but for those that are `left_out`.
    pub(super) fn add_inputs(&mut self, left_out: &[PathBuf]) -> Result<(), Error> {
        for configuration in &self.plan.configurations {
            let Some(technique) = self.techniques.get(configuration.technique.as_str()) else {
                continue;
            };
            let (_, inputs) = technique
                .resolve(&configuration.params, &self.plan.folder)
                .map_err(|problem| Error::Bundle(problem.message))?;
            for path in inputs.iter().filter(|path| !left_out.contains(path)) {
                self.files.add(path);
            }
        }
        Ok(())
    }

    pub(super) fn add_subjects(&mut self) -> Result<(), Error> {
        let entry =
            |path: &PathBuf| Some(path.strip_prefix(self.cache).ok()?.iter().take(2).collect());
        for planned in &self.plan.subjects {
            let subject = Subject::load(&planned.reference, &self.plan.folder)?;
            self.cached
                .extend(subject.class_path()?.iter().filter_map::<PathBuf, _>(entry));
            if !Subject::bundled_names().contains(&planned.reference.as_str()) {
                let local = match subject.origin() {
                    Origin::Local {
                        path, class_path, ..
                    } => [std::slice::from_ref(path), class_path].concat(),
                    _ => Vec::new(),
                };
                let manifest = self.plan.folder.join(&planned.reference);
                self.files
                    .add_manifest(&manifest, local.iter().chain(subject.data()));
            }
        }
        if self.needs().any(|need| need.name == Need::MAVEN.name) {
            self.add_test_frameworks();
        }
        Ok(())
    }

    /// A trial fetches JUnit by itself if its subject lacks it, so no manifest names these entries.
    fn add_test_frameworks(&mut self) {
        let entries = self
            .cache
            .join("maven")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let names = entries
            .map(|entry| entry.file_name())
            .filter(|name| name.to_string_lossy().contains("junit"));
        self.cached
            .extend(names.map(|name| Path::new("maven").join(name)));
    }

    fn needs(&self) -> impl Iterator<Item = &Need> {
        self.techniques
            .values()
            .flat_map(|technique| technique.needs())
    }

    /// What the techniques need, and the programs that `command` finds on the PATH.
    pub(super) fn packages(&self) -> Vec<String> {
        let needs = self.needs().map(|need| match need.only_for {
            Some(purpose) => format!("{}, for {purpose}", need.packages),
            None => need.packages.to_owned(),
        });
        let programs = self
            .plan
            .configurations
            .iter()
            .filter_map(|configuration| configuration.params["run"][0].as_str())
            .filter(|program| !program.contains('/'))
            .map(|program| format!("the program {program}, and whatever it calls"));
        IndexSet::<_>::from_iter(needs.chain(programs))
            .into_iter()
            .collect()
    }
}
