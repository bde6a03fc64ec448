//! One submission: its folder, its packs of trials, and handing them to sbatch.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Settings, client};
use crate::folder::journal_dir;
use crate::protocol::Request;
use crate::{Error, Manifest, journal, write_atomically};

/// The journal's file that reserves a submission's number.
const SUBMITTED: &str = "-submitted";

#[derive(Serialize, Deserialize)]
pub(super) struct Shape {
    /// Unique to this submission.
    name: String,
    pub tasks: usize,
    array_size: usize,
    /// Those that sbatch was told to choose from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clusters: Option<String>,
}

pub(super) struct Submission<'a> {
    pub folder: &'a Path,
    pub number: u64,
}

impl<'a> Submission<'a> {
    /// The latest in a results folder. All before it have ended.
    pub(super) fn latest(folder: &'a Path) -> Result<Option<Self>, Error> {
        let files = journal::files(folder)?.into_iter();
        let mut ours =
            files.filter(|(number, path)| *path == journal::path(folder, *number, SUBMITTED));
        Ok(ours.next_back().map(|(number, _)| Self { folder, number }))
    }

    /// A file among its packs and logs.
    pub(super) fn file(&self, name: &str) -> PathBuf {
        journal_dir(self.folder).join(format!("slurm/{:06}/{name}", self.number))
    }

    pub(super) fn shape(&self) -> Result<Shape, Error> {
        let path = self.file("shape.json");
        let bytes = fs::read(&path).map_err(Error::at(&path))?;
        serde_json::from_slice(&bytes).map_err(|error| Error::at(&path)(error.into()))
    }

    /// An array's id, once sbatch has given it.
    pub(super) fn id(&self, array: usize) -> Option<String> {
        fs::read_to_string(self.file(&format!("{array}.id"))).ok()
    }

    /// Where its tasks are, or may be if its submitter died before sbatch had answered.
    pub(super) fn cluster(&self, shape: &Shape) -> Option<String> {
        let named = self
            .id(0)
            .and_then(|id| Some(client::split_id(&id).1?.to_owned()));
        named.or_else(|| shape.clusters.clone())
    }

    pub(super) fn pack_path(&self, task: usize) -> PathBuf {
        self.file(&format!("packs/{task}.json"))
    }

    pub(super) fn pack(&self, task: usize) -> Result<Vec<Request>, Error> {
        let path = self.pack_path(task);
        let bytes = fs::read(&path).map_err(Error::at(&path))?;
        serde_json::from_slice(&bytes).map_err(|error| Error::at(&path)(error.into()))
    }

    /// The journal's file for one start of a task. Slurm starts a requeued task again.
    pub(super) fn journal(&self, task: usize, start: usize) -> PathBuf {
        journal::path(
            self.folder,
            self.number,
            &format!("-task-{task:07}-{start:03}"),
        )
    }

    /// The trials of a task that have no record from it, and how often it has started.
    pub(super) fn unfinished(&self, task: usize) -> Result<(Vec<Request>, usize), Error> {
        let mut ended = std::collections::HashSet::new();
        let mut starts = 0;
        while self.journal(task, starts).exists() {
            journal::read_file(&self.journal(task, starts), |record| {
                ended.insert(record.trial);
            })?;
            starts += 1;
        }
        let mut pack = self.pack(task)?;
        pack.retain(|request| !ended.contains(&request.trial));
        Ok((pack, starts))
    }
}

impl Shape {
    /// The job name of each array.
    pub(super) fn names(&self) -> Vec<String> {
        (0..self.tasks.div_ceil(self.array_size))
            .map(|array| format!("{}-{array}", self.name))
            .collect()
    }

    /// The array of a task, and its index there.
    pub(super) fn place(&self, task: usize) -> (usize, usize) {
        (task / self.array_size, task % self.array_size)
    }
}

/// In this pattern `%%` is a percent sign. A backslash cannot be written at all, so a folder that
/// has one in its path gets no logs.
fn log_pattern(folder: &Path, array: usize) -> String {
    match folder.to_str().filter(|folder| !folder.contains('\\')) {
        Some(folder) => format!("{}{array}-%a.log", folder.replace('%', "%%")),
        None => "/dev/null".to_owned(),
    }
}

/// Writes the packs and submits the arrays. Returns the number of tasks.
pub(crate) fn submit(
    folder: &Path,
    manifest: &Manifest,
    settings: &Settings,
    mut requests: impl ExactSizeIterator<Item = Request>,
    task: &[OsString],
) -> Result<usize, Error> {
    if requests.len() == 0 {
        return Ok(0);
    }
    let folder = &std::path::absolute(folder).map_err(Error::at(folder))?;
    let submission = Submission {
        folder,
        number: journal::next_number(folder)?,
    };
    let pack_size = settings.pack_size(requests.len(), manifest.plan.timeout());
    let unique = reprise_subject::checksum(format!("{folder:?} {:?}", SystemTime::now()));
    let clusters = settings.clusters();
    let shape = Shape {
        name: format!("reprise-{}", &unique[..10]),
        tasks: requests.len().div_ceil(pack_size),
        array_size: client::array_limit(clusters.as_deref())?,
        clusters,
    };
    for task in 0..shape.tasks {
        let pack: Vec<_> = requests.by_ref().take(pack_size).collect();
        write_atomically(&submission.pack_path(task), |file| {
            journal::write_line(file, &pack)
        })?;
    }
    let script = submission.file("task.sh");
    write_atomically(&script, |file| file.write_all(include_bytes!("task.sh")))?;
    write_atomically(&submission.file("shape.json"), |file| {
        journal::write_line(file, &shape)
    })?;
    journal::Writer::create(
        journal::path(folder, submission.number, SUBMITTED),
        &manifest.environment,
    )?
    .close()?;

    let max_running = if manifest.plan.fair_timing {
        Some(NonZeroUsize::MIN)
    } else {
        settings.max_running
    };
    let mut previous: Option<String> = None;
    for (array, name) in shape.names().into_iter().enumerate() {
        let first = array * shape.array_size;
        let last = shape.array_size.min(shape.tasks - first) - 1;
        let throttle = max_running
            .map(|most| format!("%{most}"))
            .unwrap_or_default();
        let mut options = settings.sbatch_options();
        options.extend([
            format!("--array=0-{last}{throttle}"),
            format!("--job-name={name}"),
            format!("--output={}", log_pattern(&submission.file(""), array)),
            "--open-mode=append".to_owned(),
        ]);
        if let Some((number, cluster)) = previous.as_deref().map(client::split_id) {
            // All arrays go where the first one went.
            options.extend(cluster.map(|name| format!("--clusters={name}")));
            // Slurm throttles each array by itself, so they must take turns.
            options.extend(max_running.map(|_| format!("--dependency=afterany:{number}")));
        }
        let mut arguments: Vec<OsString> = options.into_iter().map(Into::into).collect();
        arguments.extend([
            "--chdir".into(),
            submission.file("").into(),
            script.clone().into(),
        ]);
        arguments.extend_from_slice(task);
        arguments.extend([
            folder.into(),
            submission.number.to_string().into(),
            first.to_string().into(),
        ]);
        match client::sbatch(&arguments) {
            Ok(id) => {
                write_atomically(&submission.file(&format!("{array}.id")), |file| {
                    file.write_all(id.as_bytes())
                })?;
                previous = Some(id);
            }
            Err(refusal) => {
                // Half a submission would pass for a whole one.
                let _ = super::cancel(folder);
                return Err(refusal);
            }
        }
    }
    Ok(shape.tasks)
}
