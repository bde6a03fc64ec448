//! What Linux tells of other processes, as proc(5) describes it. Elsewhere the answers are empty.

use std::fs;
use std::time::Duration;

use crate::Usage;

/// The CPU time of a live process with the children that it has waited for, and its peak memory.
pub(crate) fn usage(pid: i32) -> Usage {
    Usage {
        cpu: cpu(pid).unwrap_or_default(),
        peak_bytes: peak_bytes(pid),
    }
}

fn cpu(pid: i32) -> Option<Duration> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // Fields 14 to 17. Field 2 is the name, in brackets, and may hold anything.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
    let ticks: u64 = times.filter_map(|field| field.parse::<u64>().ok()).sum();
    // SAFETY: sysconf takes no pointers.
    let ticks_per_second = unsafe { libc::sysconf(libc::_SC_CLK_TCK) };
    Duration::from_secs(ticks).checked_div(u32::try_from(ticks_per_second).ok()?)
}

fn status_field(pid: i32, name: &str) -> Option<u64> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let value = status.lines().find_map(|line| line.strip_prefix(name))?;
    value.split_whitespace().next()?.parse().ok()
}

pub(crate) fn peak_bytes(pid: i32) -> u64 {
    status_field(pid, "VmHWM:").unwrap_or(0) * 1024
}

pub(crate) fn resident_bytes(pid: i32) -> u64 {
    status_field(pid, "VmRSS:").unwrap_or(0) * 1024
}

/// Makes the peak memory of a process start again from its present size.
pub(crate) fn reset_peak(pid: i32) {
    let _ = fs::write(format!("/proc/{pid}/clear_refs"), "5");
}

/// The processes other than `root` whose environment has the entry `mark`.
pub(crate) fn descendants(root: i32, age: Duration, mark: &str) -> Vec<i32> {
    let is_marked = |pid: &i32| {
        fs::read(format!("/proc/{pid}/environ"))
            .is_ok_and(|entries| entries.split(|&b| b == 0).any(|e| e == mark.as_bytes()))
    };
    let is_process = |pid: &i32| status_field(*pid, "Tgid:") == u64::try_from(*pid).ok();
    let mut found = candidates(root, age);
    found.retain(|pid| *pid != root && is_marked(pid) && is_process(pid));
    found
}

/// Ids are handed out in order, so the descendants of a young process are among the few after
/// it. This keeps the cost of a short command independent of how busy the machine is.
fn candidates(root: i32, age: Duration) -> Vec<i32> {
    let newest = fs::read_to_string("/proc/loadavg")
        .ok()
        .and_then(|text| text.split_whitespace().last()?.parse::<i32>().ok());
    match newest {
        Some(newest) if age < Duration::from_secs(1) && (root..root + 128).contains(&newest) => {
            (root + 1..=newest).collect()
        }
        _ => fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
            .collect(),
    }
}
