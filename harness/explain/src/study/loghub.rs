//! Converts a sample as Zhu, He, He, Liu and Lyu publish it with "Loghub", ISSRE 2023.

use std::fs;
use std::path::{Path, PathBuf};

use reprise_frame::{FrameBuilder, Wanted, read_rows};
use reprise_subject::{Subject, cached};
use reprise_trial::{Result, Technique};

use super::ExplainTechnique;

/// A folder in the cache with `SYSTEM.log` and `SYSTEM.events.csv`, from the subject's files in `home`.
pub(super) fn converted(subject: &Subject, home: &Path, system: &str) -> Result<PathBuf> {
    let name = reprise_subject::checksum(subject.checksum(ExplainTechnique::NAME)? + system);
    cached("logs", &name[..16], |folder| {
        let file = |ending: &str| home.join(system).join(format!("{system}_2k.{ending}"));
        fs::copy(file("log"), folder.join(format!("{system}.log")))
            .map_err(|error| format!("{}: {error}", file("log").display()))?;
        let columns = [
            Wanted::required(&["lineid"]),
            Wanted::required(&["eventid"]),
        ];
        let mut events = FrameBuilder::default();
        read_rows(&file("log_structured.csv"), &columns, |row| {
            events.push([
                ("line", (&*row.name(0)?).into()),
                ("event", (&*row.name(1)?).into()),
            ]);
            Ok(())
        })?;
        let table = fs::File::create(folder.join(format!("{system}.events.csv")))?;
        Ok(events.finish().write_csv(table)?)
    })
}
