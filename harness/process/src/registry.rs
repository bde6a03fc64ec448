//! The live children of this process, and what the ended ones have used.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::watchdog::Watchdog;
use crate::{Usage, procfs};

pub(crate) struct Registry {
    watchdog: Option<Watchdog>,
    /// Process ids by serial number. A listed child has not been waited for, so its id is ours.
    live: BTreeMap<u64, i32>,
    serials: u64,
    ended_cpu: Duration,
    peak_bytes: u64,
}

pub(crate) fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
        watchdog: None,
        live: BTreeMap::new(),
        serials: 0,
        ended_cpu: Duration::ZERO,
        peak_bytes: 0,
    });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Registry {
    /// The serial number of a child that is about to start.
    pub(crate) fn reserve(&mut self) -> io::Result<u64> {
        self.start_watchdog()?;
        self.serials += 1;
        Ok(self.serials)
    }

    pub(crate) fn start_watchdog(&mut self) -> io::Result<()> {
        if self.watchdog.is_none() {
            self.watchdog = Some(Watchdog::start()?);
        }
        Ok(())
    }

    pub(crate) fn started(&mut self, serial: u64, pid: i32) {
        self.live.insert(serial, pid);
        self.tell_watchdog();
    }

    /// Forgets a child's id, which must happen before the child is waited for.
    pub(crate) fn ending(&mut self, serial: u64) {
        self.live.remove(&serial);
        self.tell_watchdog();
    }

    pub(crate) fn ended(&mut self, usage: Usage) {
        let others: u64 = self.live.values().map(|&pid| procfs::peak_bytes(pid)).sum();
        self.ended_cpu += usage.cpu;
        self.peak_bytes = self.peak_bytes.max(usage.peak_bytes + others);
    }

    pub(crate) fn pid(&self, serial: u64) -> Option<i32> {
        self.live.get(&serial).copied()
    }

    pub(crate) fn reset_peaks(&mut self) {
        self.peak_bytes = 0;
        self.live.values().for_each(|&pid| procfs::reset_peak(pid));
    }

    /// The CPU time of all children so far, and their joint peak since the last reset.
    pub(crate) fn usage(&self) -> Usage {
        let live: Usage = self.live.values().map(|&pid| procfs::usage(pid)).sum();
        Usage {
            cpu: self.ended_cpu + live.cpu,
            peak_bytes: self.peak_bytes.max(live.peak_bytes),
        }
    }

    fn tell_watchdog(&mut self) {
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.watch(self.live.values().copied());
        }
    }
}
