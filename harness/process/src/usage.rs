//! CPU time and memory, of one process tree or of a stretch of work.

use std::time::Duration;

use crate::procfs;
use crate::registry::registry;

/// What some processes have used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// User and system time.
    pub cpu: Duration,
    /// Peak resident memory. The peaks of processes that lived side by side are added up.
    pub peak_bytes: u64,
}

impl Usage {
    pub(crate) fn from_rusage(usage: &libc::rusage) -> Self {
        let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        Self {
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            peak_bytes: usage.ru_maxrss as u64 * unit,
        }
    }
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            cpu: self.cpu + other.cpu,
            peak_bytes: self.peak_bytes + other.peak_bytes,
        }
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), |sum, usage| sum + usage)
    }
}

/// Measures a stretch of work, counting the children that were already running when it began.
/// Starting a meter resets the peaks, so a process uses one at a time.
#[derive(Debug)]
pub struct Meter {
    own_cpu: Duration,
    children_cpu: Duration,
}

/// What has been used since a [`Meter`] started.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Reading {
    /// By this process.
    pub own: Usage,
    /// By the children started through this crate, ended or not.
    pub children: Usage,
}

impl Meter {
    /// Starts measuring.
    pub fn start() -> Self {
        let mut registry = registry();
        registry.reset_peaks();
        procfs::reset_peak(own_pid());
        Self {
            own_cpu: own_cpu(),
            children_cpu: registry.usage().cpu,
        }
    }

    /// The use so far.
    pub fn read(&self) -> Reading {
        let mut children = registry().usage();
        children.cpu = children.cpu.saturating_sub(self.children_cpu);
        let own = Usage {
            cpu: own_cpu().saturating_sub(self.own_cpu),
            peak_bytes: procfs::peak_bytes(own_pid()),
        };
        Reading { own, children }
    }
}

fn own_pid() -> i32 {
    std::process::id() as i32
}

fn own_cpu() -> Duration {
    // SAFETY: all zeros is a valid rusage, and the pointer is to a live one.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    Usage::from_rusage(&usage).cpu
}
