//! The journal of a bundle.

use std::collections::HashMap;
use std::path::Path;

use super::scrub::{Scrubber, map_text};
use crate::{Error, Manifest, Record, folder, journal, write_atomically};

/// One file with the latest record of each trial. A path that is stripped from the parameters
/// changes a trial's identity, so the records get the new ones.
pub(super) fn write_journal(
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
