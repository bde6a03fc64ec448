//! Packs an experiment so that another machine can report and rerun it with no network.

mod files;
mod scrub;

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use reprise_subject::{Origin, Subject};
use reprise_trial::AnyTechnique;
use serde::Serialize;
use serde_json::Value;

use self::files::{Files, copy};
use self::scrub::{Scrubber, map_text};
use crate::{Error, Manifest, Record, folder, journal, write_atomically};

/// What goes into a bundle besides the experiment.
pub struct Options<'a> {
    /// The `reprise` to pack.
    pub binary: &'a Path,
    /// Further files and folders, relative to the config.
    pub include: &'a [PathBuf],
    /// Whether to strip user names, hosts and paths.
    pub anonymous: bool,
}

/// What a bundle holds and lacks.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Contents {
    /// The config, from the bundle's root.
    pub config: PathBuf,
    /// The Debian packages that a rerun may need.
    pub packages: Vec<String>,
    /// The data that is not in it.
    pub left_out: Vec<String>,
    /// Files of the user's that still name the user, the host or the home folder.
    pub not_anonymous: Vec<PathBuf>,
}

/// Writes the bundle of the results in `from` into the empty folder `to`.
pub fn write(
    from: &Path,
    to: &Path,
    techniques: &[Box<dyn AnyTechnique>],
    options: &Options,
) -> Result<Contents, Error> {
    let manifest = Manifest::read(from)?;
    let (plan, mut config) = (&manifest.plan, manifest.config.clone());
    let left_out = take_outside_data(&mut config);
    let used: Vec<_> = techniques
        .iter()
        .filter(|technique| plan.techniques.contains_key(technique.name()))
        .collect();

    let mut files = Files::new(&plan.folder);
    options
        .include
        .iter()
        .for_each(|path| files.add(&plan.folder.join(path)));
    let mut programs = IndexSet::new();
    for configuration in &plan.configurations {
        let technique = used
            .iter()
            .find(|technique| technique.name() == configuration.technique);
        let resolved =
            technique.map(|technique| technique.resolve(&configuration.params, &plan.folder));
        let inputs = resolved
            .transpose()
            .map_err(|problem| Error::Bundle(problem.message))?
            .into_iter()
            .flat_map(|(_, inputs)| inputs);
        inputs
            .filter(|path| {
                !left_out
                    .iter()
                    .any(|(_, data)| plan.folder.join(data) == *path)
            })
            .for_each(|path| files.add(&path));
        programs.extend(
            configuration.params["run"][0]
                .as_str()
                .filter(|program| !program.contains('/')),
        );
    }
    let cache = reprise_subject::cache_dir()?;
    let mut cached = IndexSet::new();
    for planned in &plan.subjects {
        let subject = Subject::load(&planned.reference, &plan.folder)?;
        let entries = subject.class_path()?.into_iter().filter_map(|path| {
            Some(
                path.strip_prefix(&cache)
                    .ok()?
                    .iter()
                    .take(2)
                    .collect::<PathBuf>(),
            )
        });
        cached.extend(entries);
        if !Subject::bundled_names().contains(&planned.reference.as_str()) {
            let local = match subject.origin() {
                Origin::Local {
                    path, class_path, ..
                } => [std::slice::from_ref(path), class_path].concat(),
                _ => Vec::new(),
            };
            files.add_manifest(
                &plan.folder.join(&planned.reference),
                local.iter().chain(subject.data()),
            );
        }
    }
    if used
        .iter()
        .flat_map(|technique| technique.needs())
        .any(|need| need.name == reprise_trial::Need::MAVEN.name)
    {
        cached.extend(test_frameworks(&cache));
    }
    for entry in &cached {
        copy(&cache.join(entry), &to.join("cache").join(entry))?;
    }

    let scrubber = options.anonymous.then(|| {
        Scrubber::new(&[
            (&plan.folder, "EXPERIMENT"),
            (from, "RESULTS"),
            (&cache, "CACHE"),
        ])
    });
    let config_path = files.write(&to.join("experiment"), config, scrubber.as_ref())?;
    write_journal(&manifest, from, &to.join("results"), scrubber.as_ref())?;
    let mut binary = fs::read(options.binary).map_err(Error::at(options.binary))?;
    scrubber
        .iter()
        .for_each(|scrubber| scrubber.blank_home(&mut binary));
    let config = config_path
        .strip_prefix(to)
        .unwrap_or(&config_path)
        .to_owned();
    for (name, content) in [
        ("bin/reprise", &binary[..]),
        ("rerun.sh", include_bytes!("rerun.sh")),
    ] {
        let path = to.join(name);
        write_atomically(&path, |file| file.write_all(content))?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).map_err(Error::at(&path))?;
    }
    write_atomically(&to.join("config-path"), |file| {
        file.write_all(config.as_os_str().as_encoded_bytes())
    })?;

    let needs = used
        .iter()
        .flat_map(|technique| technique.needs())
        .map(|need| match need.only_for {
            Some(purpose) => format!("{}, for {purpose}", need.packages),
            None => need.packages.to_owned(),
        });
    let programs = programs
        .iter()
        .map(|program| format!("the program {program}, and whatever it calls"));
    Ok(Contents {
        config,
        packages: needs
            .chain(programs)
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect(),
        left_out: left_out
            .iter()
            .map(|(name, _)| format!("other people's data; give it with --set params.{name}=PATH"))
            .collect(),
        not_anonymous: scrubber
            .map(|scrubber| scrubber.traces_in(&to.join("experiment")))
            .unwrap_or_default(),
    })
}

/// Takes the parameters that name other people's data out of a config, and returns those it had.
fn take_outside_data(config: &mut Value) -> Vec<(String, String)> {
    let names: Vec<_> = config["outside_data"]
        .as_object()
        .into_iter()
        .flat_map(|table| table.keys().cloned())
        .collect();
    let taken = names.into_iter().filter_map(|name| {
        let path = config
            .get_mut("params")?
            .as_object_mut()?
            .shift_remove(&name)?;
        Some((name, path.as_str()?.to_owned()))
    });
    taken.collect()
}

/// A trial fetches JUnit by itself if its subject lacks it, so no manifest names these entries.
fn test_frameworks(cache: &Path) -> impl Iterator<Item = PathBuf> {
    let names = cache
        .join("maven")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    names
        .filter(|name| name.to_string_lossy().contains("junit"))
        .map(|name| Path::new("maven").join(name))
}

/// One file with the latest record of each trial. A path that is stripped from the parameters
/// changes a trial's identity, so the records get the new ones.
fn write_journal(
    manifest: &Manifest,
    from: &Path,
    to: &Path,
    scrubber: Option<&Scrubber>,
) -> Result<(), Error> {
    let damaged = |error: serde_json::Error| Error::at(to)(error.into());
    let plan = &manifest.plan;
    let mut value = serde_json::to_value(manifest).map_err(damaged)?;
    if let Some(scrubber) = scrubber {
        map_text(&mut value, &|text| scrubber.paths(text));
        map_text(&mut value["config"], &|text| scrubber.all(text));
    }
    let manifest: Manifest = serde_json::from_value(value).map_err(damaged)?;
    write_atomically(&folder::journal_dir(to).join("manifest.json"), |file| {
        manifest.write(file)
    })?;
    let mut journal = journal::Writer::create(journal::path(to, 1, ""), &manifest.environment)?;
    let mut latest = HashMap::new();
    journal::read(from, |record| {
        drop(latest.insert(record.trial.clone(), record))
    })?;
    for (new, old) in manifest.plan.trials().into_iter().zip(plan.trials()) {
        let Some(record) = latest.remove(&old.id) else {
            continue;
        };
        let mut value = serde_json::to_value(Record {
            trial: new.id,
            ..record
        })
        .map_err(damaged)?;
        if let Some(scrubber) = scrubber {
            ["reason", "outcome"]
                .into_iter()
                .for_each(|key| map_text(&mut value[key], &|text| scrubber.all(text)));
        }
        journal.append(&value)?;
    }
    journal.close()
}
