//! Packs an experiment so that another machine can report and rerun it with no network.

mod files;
mod parts;
mod records;
mod scrub;

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use reprise_trial::AnyTechnique;
use serde::Serialize;
use serde_json::Value;

use self::files::copy;
use self::parts::Parts;
use self::scrub::Scrubber;
use crate::{Error, Manifest, write_atomically};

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
    let cache = reprise_subject::cache_dir()?;
    let mut parts = Parts::new(plan, techniques, &cache);
    for path in options.include {
        parts.files.add(&plan.folder.join(path));
    }
    parts.add_inputs(&Vec::from_iter(
        left_out.iter().map(|(_, data)| plan.folder.join(data)),
    ))?;
    parts.add_subjects()?;
    for entry in &parts.cached {
        copy(&cache.join(entry), &to.join("cache").join(entry))?;
    }

    let places = [
        (&*plan.folder, "EXPERIMENT"),
        (from, "RESULTS"),
        (&cache, "CACHE"),
    ];
    let scrubber = options.anonymous.then(|| Scrubber::new(&places));
    let scrubber = scrubber.as_ref();
    let config = parts
        .files
        .write(&to.join("experiment"), config, scrubber)?;
    let config = config.strip_prefix(to).unwrap_or(&config).to_owned();
    records::write_journal(&manifest, from, &to.join("results"), scrubber)?;
    write_programs(to, options.binary, &config, scrubber)?;
    let advice = |(name, _): &(String, String)| {
        format!("other people's data; give it with --set params.{name}=PATH")
    };
    Ok(Contents {
        config,
        packages: parts.packages(),
        left_out: left_out.iter().map(advice).collect(),
        not_anonymous: scrubber
            .map(|scrubber| scrubber.traces_in(&to.join("experiment")))
            .unwrap_or_default(),
    })
}

/// The binary, and the script that runs it on `config`.
fn write_programs(
    to: &Path,
    binary: &Path,
    config: &Path,
    scrubber: Option<&Scrubber>,
) -> Result<(), Error> {
    let mut binary = fs::read(binary).map_err(Error::at(binary))?;
    if let Some(scrubber) = scrubber {
        scrubber.blank_home(&mut binary);
    }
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
