//! Slurm's own commands, and what their output means.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::process::Command;

use crate::Error;

/// The states from which a job does not come back, as squeue(1) lists them.
const FINAL: [&str; 10] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "REVOKED",
    "TIMEOUT",
];

/// One task of an array.
pub(super) struct Job {
    pub name: String,
    pub array: String,
    /// Unknown for a range of tasks that never started.
    pub index: Option<usize>,
    pub state: String,
    /// Why it waits.
    pub reason: String,
}

impl Job {
    pub(super) fn has_ended(&self) -> bool {
        FINAL.contains(&self.state.as_str())
    }
}

/// Not through `reprise_process`: a job inherits sbatch's environment, and with our mark in it, a
/// job on this machine would end when we do. With no `cluster`, it is this machine's own.
fn run(
    tool: &'static str,
    cluster: Option<&str>,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<String, Error> {
    let mut command = Command::new(tool);
    // These variables filter the jobs that are listed or cancelled, or ask another cluster.
    let is_filter = |name: &OsStr| {
        ["SQUEUE_", "SCANCEL_"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
            || (name == "SLURM_CLUSTERS" && tool != "sbatch")
    };
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_filter(name)) {
        command.env_remove(name);
    }
    command.args(cluster.map(|name| format!("--clusters={name}")));
    let output = command
        .args(arguments)
        .output()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::NoSlurm(tool),
            _ => Error::Slurm {
                tool,
                message: error.to_string(),
            },
        })?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        return Err(Error::Slurm { tool, message });
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The most tasks in one array, on whichever of `clusters` sbatch may choose.
pub(super) fn array_limit(clusters: Option<&str>) -> Result<usize, Error> {
    // scontrol asks one cluster at a time.
    let clusters = match clusters.filter(|names| *names != "all") {
        Some(names) => names.split(',').map(Some).collect(),
        None => vec![None],
    };
    let limit = |cluster| Ok(limit_in(&run("scontrol", cluster, ["show", "config"])?));
    let limits = clusters
        .into_iter()
        .map(limit)
        .collect::<Result<Vec<_>, Error>>()?;
    let limit = limits.into_iter().min().flatten();
    limit
        .filter(|&limit| limit > 0)
        .ok_or_else(|| Error::Slurm {
            tool: "scontrol",
            message: "this cluster's MaxArraySize allows no job arrays".to_owned(),
        })
}

/// An index must be below `MaxArraySize`, and `max_array_tasks` may bound the count further.
fn limit_in(config: &str) -> Option<usize> {
    let value = |name: &str| {
        let rest = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    ["MaxArraySize", "max_array_tasks"]
        .into_iter()
        .filter_map(value)
        .min()
}

/// Submits an array, and returns its id as [`split_id`] reads it.
pub(super) fn sbatch(arguments: &[impl AsRef<OsStr>]) -> Result<String, Error> {
    let printed = run(
        "sbatch",
        None,
        [OsStr::new("--parsable")]
            .into_iter()
            .chain(arguments.iter().map(AsRef::as_ref)),
    )?;
    Ok(printed.lines().last().unwrap_or_default().trim().to_owned())
}

/// An array's number, and its cluster if sbatch named one. Each cluster has numbers of its own.
pub(super) fn split_id(id: &str) -> (&str, Option<&str>) {
    id.split_once(';')
        .map_or((id, None), |(number, cluster)| (number, Some(cluster)))
}

/// The tasks with these names. Slurm forgets one a few minutes after its end (`MinJobAge`).
pub(super) fn jobs(cluster: Option<&str>, names: &[String]) -> Result<Vec<Job>, Error> {
    let names = format!("--name={}", names.join(","));
    let listing = run(
        "squeue",
        cluster,
        [
            "--noheader",
            "--all",
            "--array",
            "--states=all",
            "--format=%j|%F|%K|%T|%r",
            &names,
        ],
    )?;
    Ok(listing.lines().filter_map(job).collect())
}

fn job(line: &str) -> Option<Job> {
    let mut fields = line.trim().splitn(5, '|').map(str::to_owned);
    Some(Job {
        name: fields.next()?,
        array: fields.next()?,
        index: fields.next()?.parse().ok(),
        state: fields.next()?,
        reason: fields.next()?,
    })
}

/// The state of a task that the queue has forgotten, if the cluster keeps accounts.
pub(super) fn accounted_state(cluster: Option<&str>, id: &str) -> Option<String> {
    let printed = run(
        "sacct",
        cluster,
        [
            "--noheader",
            "--parsable2",
            "--allocations",
            "--format=State",
            "--jobs",
            id,
        ],
    )
    .ok()?;
    // It may go on, as in "CANCELLED by 1000".
    printed.split_whitespace().next().map(str::to_owned)
}

pub(super) fn scancel(
    cluster: Option<&str>,
    arrays: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<(), Error> {
    run("scancel", cluster, arrays).map(drop)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_lower_of_the_two_limits_on_an_array_holds() {
        assert_eq!(
            super::limit_in("MaxArraySize            = 1001\nMaxJobCount = 5\n"),
            Some(1001)
        );
        assert_eq!(
            super::limit_in(
                "MaxArraySize = 1001\nSchedulerParameters = defer,max_array_tasks=40,x=1\n"
            ),
            Some(40)
        );
    }
}
