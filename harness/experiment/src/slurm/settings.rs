//! A config's `[slurm]`.

use std::num::NonZeroUsize;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

/// Unless their time limit asks for more, trials are spread over so many tasks.
const TASKS: usize = 100;
/// A task takes seconds to start, so there are no more tasks than this many for each that may run.
const TASKS_PER_SLOT: usize = 4;

/// What each task asks of Slurm. Whatever is left out has the cluster's default.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Slurm")]
pub(crate) struct Settings {
    /// The partition.
    partition: Option<String>,
    /// The account to charge.
    account: Option<String>,
    /// The time limit of a task, such as "2h".
    #[serde(deserialize_with = "crate::keys::duration")]
    #[schemars(with = "Option<String>")]
    time: Option<Duration>,
    /// The memory of a task, such as "4GiB".
    #[serde(deserialize_with = "crate::keys::size")]
    #[schemars(with = "Option<String>")]
    memory: Option<u64>,
    /// The cores of a task, which runs one trial at a time; 1 by default.
    cpus: Option<NonZeroUsize>,
    /// The most tasks that run at once.
    pub max_running: Option<NonZeroUsize>,
    /// How many trials a task runs.
    trials_per_task: Option<NonZeroUsize>,
    /// Further options of sbatch, such as "--qos=long".
    options: Vec<String>,
}

impl Settings {
    pub(crate) fn cpus(&self) -> usize {
        self.cpus.map_or(1, Into::into)
    }

    /// The clusters among which sbatch will choose, if it is told of any.
    pub(super) fn clusters(&self) -> Option<String> {
        let value = |(i, option): (usize, &String)| match option.as_str() {
            "-M" | "--clusters" | "--cluster" => self.options.get(i + 1).cloned(),
            _ => ["--clusters=", "--cluster=", "-M"]
                .iter()
                .find_map(|start| option.strip_prefix(start))
                .map(str::to_owned),
        };
        let variables = ["SLURM_CLUSTERS", "SBATCH_CLUSTERS"].map(std::env::var);
        let given = self.options.iter().enumerate().rev().find_map(value);
        given.or(variables
            .into_iter()
            .flatten()
            .find(|names| !names.is_empty()))
    }

    /// How many of `trials` go into one task, if each may take `timeout`.
    pub(super) fn pack_size(&self, trials: usize, timeout: Option<Duration>) -> usize {
        let tasks = self
            .max_running
            .map_or(TASKS, |slots| slots.get().saturating_mul(TASKS_PER_SLOT));
        // A fifth of the time is left for set-up.
        let fitting = self
            .time
            .zip(timeout)
            .map(|(time, each)| (0.8 * time.div_duration_f64(each)) as usize);
        let automatic = trials.div_ceil(tasks).min(fitting.unwrap_or(usize::MAX));
        self.trials_per_task.map_or(automatic.max(1), Into::into)
    }

    pub(super) fn sbatch_options(&self) -> Vec<String> {
        let options = [
            self.partition
                .as_ref()
                .map(|name| format!("--partition={name}")),
            self.account
                .as_ref()
                .map(|name| format!("--account={name}")),
            // A bare number is minutes, and M is 2²⁰ bytes.
            self.time
                .map(|time| format!("--time={}", time.as_millis().div_ceil(60_000))),
            self.memory
                .map(|bytes| format!("--mem={}M", bytes.div_ceil(1 << 20))),
            Some(format!("--cpus-per-task={}", self.cpus())),
        ];
        options
            .into_iter()
            .flatten()
            .chain(self.options.clone())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn settings(keys: serde_json::Value) -> Settings {
        reprise_document::deserialize(&keys).unwrap()
    }

    #[test]
    fn a_pack_fits_the_time_of_its_task() {
        let minute = Some(Duration::from_secs(60));
        assert_eq!(settings(json!({})).pack_size(5000, minute), 50);
        assert_eq!(settings(json!({"max_running": 2})).pack_size(80, None), 10);
        assert_eq!(settings(json!({"time": "10m"})).pack_size(5000, minute), 8);
        assert_eq!(settings(json!({"time": "30s"})).pack_size(5000, minute), 1);
        assert_eq!(
            settings(json!({"trials_per_task": 7})).pack_size(5000, minute),
            7
        );
    }

    #[test]
    fn time_and_memory_are_rounded_up_to_slurms_units() {
        let options =
            settings(json!({"time": "90s", "memory": "1GB", "account": "a b"})).sbatch_options();
        assert_eq!(
            options,
            [
                "--account=a b",
                "--time=2",
                "--mem=954M",
                "--cpus-per-task=1"
            ]
        );
    }
}
