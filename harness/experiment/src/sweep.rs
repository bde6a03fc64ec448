//! From a config's variants, parameters and sweep to its configurations.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use reprise_document::unknown;
use reprise_frame::Cell;
use reprise_subject::checksum_path;
use reprise_trial::{AnyTechnique, Problem, Row};
use serde_json::Value;

use crate::config::{Config, Variant};
use crate::frames::is_reserved;
use crate::plan::Configuration;

const MAX_CONFIGURATIONS: usize = 1_000_000;

pub(crate) fn configurations(
    config: &Config,
    techniques: &[Box<dyn AnyTechnique>],
) -> Result<Vec<Configuration>, Problem> {
    check_sweep(config)?;
    let keys = &config.keys;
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
        let takes = |name: &str| takes_all || schema["properties"].get(name).is_some();
        inherited.extend(
            keys.params
                .keys()
                .chain(keys.sweep.keys())
                .filter(|name| takes(name)),
        );
        expansion.add(variant, &here, technique.as_ref(), takes)?;
    }
    let params = keys.params.keys().map(|name| ("params", name));
    let mut shared_names = params.chain(keys.sweep.keys().map(|name| ("sweep", name)));
    if let Some((table, name)) = shared_names.find(|(_, name)| !inherited.contains(name)) {
        let message = format!("no variant's technique has a parameter `{name}`");
        return Err(Problem::new(&[table, name], message));
    }
    Ok(expansion.configurations)
}

fn check_sweep(config: &Config) -> Result<(), Problem> {
    let mut size = config.keys.variant.len().max(1);
    for (name, values) in &config.keys.sweep {
        let mut seen = HashSet::new();
        size = size.saturating_mul(values.len());
        let message = if is_reserved(name) {
            format!("the parameter `{name}` clashes with a fixed column of the results; rename it")
        } else if config.keys.params.contains_key(name) {
            format!("`{name}` is in both [params] and [sweep]; keep one")
        } else if values.is_empty() {
            format!("the sweep of `{name}` has no values")
        } else if let Some(value) = values
            .iter()
            .find(|v| !seen.insert((v.is_boolean(), Cell::from(*v))))
        {
            format!("the sweep of `{name}` has {value} twice; use `repetitions` to repeat trials")
        } else if size > MAX_CONFIGURATIONS {
            format!("the sweep passes the limit of {MAX_CONFIGURATIONS} combinations; split it")
        } else {
            continue;
        };
        return Err(Problem::new(&["sweep", name], message));
    }
    Ok(())
}

struct Expansion<'a> {
    config: &'a Config,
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
        let mut points = vec![Row::new()];
        for (name, values) in &keys.sweep {
            // A variant that sets a swept parameter pins it.
            let values = match variant.params.get(name) {
                Some(pinned) => std::slice::from_ref(pinned),
                None if takes(name) => values,
                None => continue,
            };
            let extended = |point: &Row, value: &Value| {
                let entry = (name.clone(), value.clone());
                point.clone().into_iter().chain([entry]).collect()
            };
            points = points
                .iter()
                .flat_map(|point| values.iter().map(|value| extended(point, value)))
                .collect();
        }
        for swept in points {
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
            let inputs = inputs.into_iter().map(|path| self.checksum(path));
            let inputs = inputs.collect::<Result<_, _>>().map_err(locate)?;
            self.configurations.push(Configuration {
                variant: (!keys.variant.is_empty()).then(|| variant.name.clone()),
                technique: technique.name().to_owned(),
                params,
                swept,
                inputs,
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
