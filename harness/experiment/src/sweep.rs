//! From a config's variants, parameters and sweep to its configurations.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use reprise_document::unknown;
use reprise_subject::checksum_path;
use reprise_trial::{AnyTechnique, Problem};
use serde_json::Value;

use crate::Config;
use crate::keys::{Keys, Variant};
use crate::plan::Configuration;
use crate::space::Space;

pub(crate) fn configurations(
    config: &Config,
    techniques: &[Box<dyn AnyTechnique>],
) -> Result<Vec<Configuration>, Problem> {
    let keys = &config.keys;
    let space = Space::new(keys)?;
    let find = |name: &str| {
        let found = techniques.iter().find(|technique| technique.name() == name);
        let names = techniques.iter().map(|technique| technique.name());
        found.ok_or_else(|| Problem::new(&["technique"], unknown("technique", name, names)))
    };
    let shared = keys.technique.as_deref().map(find).transpose()?;
    let plain = [Variant::default()];
    let variants = if keys.variant.is_empty() {
        &plain[..]
    } else {
        &keys.variant
    };
    let mut expansion = Expansion {
        config,
        space,
        checksums: HashMap::new(),
        configurations: Vec::new(),
    };
    let mut inherited = HashSet::new();
    for (i, variant) in variants.iter().enumerate() {
        let index = i.to_string();
        let here = ["variant", index.as_str()];
        if variants[..i]
            .iter()
            .any(|earlier| earlier.name == variant.name)
        {
            let message = format!("two variants are named `{}`", variant.name);
            return Err(Problem::new(&["name"], message).under(&here));
        }
        let own = variant.technique.as_deref().map(find).transpose();
        let technique = own.map_err(|problem| problem.under(&here))?.or(shared);
        let technique =
            technique.ok_or_else(|| Problem::new(&here, "the key `technique` is missing"))?;
        // A rival technique takes only those of the shared parameters that it knows.
        let schema = technique.schema();
        let takes_all = keys.technique.as_deref() == Some(technique.name())
            || schema["additionalProperties"] != false;
        let knows = |name: &str| takes_all || schema["properties"].get(name).is_some();
        let takes =
            |name: &str| knows(name) && !variant.without.iter().any(|lacked| lacked == name);
        check_without(variant, keys).map_err(|problem| problem.under(&here))?;
        inherited.extend(
            keys.params
                .keys()
                .chain(keys.sweep.keys())
                .filter(|name| knows(name)),
        );
        expansion.add(variant, &here, technique.as_ref(), takes)?;
    }
    let params = keys.params.keys().map(|name| ("params", name));
    let mut shared_names = params.chain(keys.sweep.keys().map(|name| ("sweep", name)));
    if let Some((table, name)) = shared_names.find(|(_, name)| !inherited.contains(name)) {
        let message = format!("no variant's technique has a parameter `{name}`");
        return Err(Problem::new(&[table, name], message));
    }
    if expansion.configurations.is_empty() {
        return Err(Problem::new(&["exclude"], "every combination is excluded"));
    }
    Ok(expansion.configurations)
}

fn check_without(variant: &Variant, keys: &Keys) -> Result<(), Problem> {
    let shared = || keys.sweep.keys().chain(keys.params.keys());
    for name in &variant.without {
        let message = if !shared().any(|known| known == name) {
            unknown("shared parameter", name, shared())
        } else if variant.params.contains_key(name) {
            format!("`{name}` is in both `params` and `without`; keep one")
        } else {
            continue;
        };
        return Err(Problem::new(&["without"], message));
    }
    Ok(())
}

struct Expansion<'a> {
    config: &'a Config,
    space: Space<'a>,
    checksums: HashMap<PathBuf, String>,
    configurations: Vec<Configuration>,
}

impl Expansion<'_> {
    /// Adds the variant's configuration for each point of the sweep.
    fn add(
        &mut self,
        variant: &Variant,
        place: &[&str],
        technique: &dyn AnyTechnique,
        takes: impl Fn(&str) -> bool,
    ) -> Result<(), Problem> {
        let keys = &self.config.keys;
        for swept in self.space.points(variant, &takes) {
            let shared = keys.params.iter().filter(|(name, _)| takes(name));
            let params = shared.chain(&swept).chain(&variant.params);
            let params = params
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect();
            let locate = |problem: Problem| match problem.path.first() {
                Some(name) if variant.params.contains_key(name) => {
                    problem.under(&["params"]).under(place)
                }
                Some(name) if swept.contains_key(name) => {
                    Problem::new(&["sweep", name], &problem.message)
                }
                None if !keys.variant.is_empty() => problem.under(place),
                _ => problem.under(&["params"]),
            };
            let resolved = technique.resolve(&Value::Object(params), &self.config.folder);
            let (params, inputs) = resolved.map_err(locate)?;
            let named = |path: &PathBuf| {
                let inside = path.strip_prefix(&self.config.folder).unwrap_or(path);
                Some(inside)
                    .filter(|path| *path != "")
                    .unwrap_or(".".as_ref())
                    .to_owned()
            };
            let watched = inputs.iter().map(named).collect();
            let inputs = inputs.into_iter().map(|path| self.checksum(path));
            let inputs = inputs.collect::<Result<_, _>>().map_err(locate)?;
            self.configurations.push(Configuration {
                variant: (!keys.variant.is_empty()).then(|| variant.name.clone()),
                technique: technique.name().to_owned(),
                params,
                swept,
                inputs,
                watched,
                repetitions: variant.repetitions.map(Into::into),
            });
        }
        Ok(())
    }

    fn checksum(&mut self, path: PathBuf) -> Result<String, Problem> {
        if let Some(known) = self.checksums.get(&path) {
            return Ok(known.clone());
        }
        let checksum =
            checksum_path(&path).map_err(|error| Problem::new(&[], error.to_string()))?;
        self.checksums.insert(path, checksum.clone());
        Ok(checksum)
    }
}
