//! The local executor: a queue of trials, and a runner for each job.

use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::protocol::Request;
use crate::supervisor::Supervisor;
use crate::watch::Watch;
use crate::{Error, Record, Status};

/// Runs `count` trials in order, `runners` at a time, until they end, Ctrl-C is pressed, a file of
/// theirs is edited or `keep` fails. `keep` gets each record with the position of its trial.
/// A failure counts only if no signal to stop follows within `signal_lag`.
pub(crate) fn execute(
    count: usize,
    request: impl Fn(usize) -> Request + Sync,
    runners: usize,
    runner: &(dyn Fn() -> Command + Sync),
    signal_lag: Duration,
    keep: impl FnMut(usize, Record) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let next = AtomicUsize::new(0);
    let failed = AtomicBool::new(false);
    let keep = Mutex::new(keep);
    let cancelled = || reprise_process::interrupted() || failed.load(Relaxed);
    let work = || {
        let (mut supervisor, mut watch) = (Supervisor::new(runner()), Watch::default());
        while !cancelled() {
            let position = next.fetch_add(1, Relaxed);
            if position >= count {
                break;
            }
            let request = request(position);
            watch.check(&request)?;
            let mut ended = supervisor.run(&request, &cancelled);
            // Only once more, since it may be the tool that writes the same file anew each time.
            if watch.check(&request)? {
                ended = supervisor.run(&request, &cancelled);
                watch.check(&request)?;
            }
            // The signal that stops the run may have reached the trial too: it stays pending.
            if !matches!(&ended, Ok(Some(record)) if record.status == Status::Ok) {
                std::thread::sleep(signal_lag);
                if cancelled() {
                    break;
                }
            }
            let Some(record) = ended.map_err(Error::Runner)? else {
                break;
            };
            keep.lock().unwrap_or_else(PoisonError::into_inner)(position, record)?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let start = |_| scope.spawn(|| work().inspect_err(|_| failed.store(true, Relaxed)));
        let threads: Vec<_> = (0..runners).map(start).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().expect("a supervisor does not panic"))
    })
}
