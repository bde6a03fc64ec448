//! Sharing a list of jobs among lanes, once it proves long enough to be worth their start.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::Error;

const WORTH_MORE_LANES: Duration = Duration::from_secs(2);

/// Calls `work` with a lane and each of `jobs`, and returns the results in the order of the jobs.
pub(crate) fn spread<J: Sync, T: Send>(
    jobs: &[J],
    lanes: usize,
    work: impl Fn(usize, &J) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let (next, started) = (AtomicUsize::new(0), Instant::now());
    let run_lane = |lane: usize| {
        while lane > 0 && started.elapsed() < WORTH_MORE_LANES && next.load(Relaxed) < jobs.len() {
            std::thread::sleep(Duration::from_millis(5));
        }
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let claims = claims.map_while(|number| Some((number, jobs.get(number)?)));
        claims
            .map(|(number, job)| Ok((number, work(lane, job)?)))
            .collect::<Result<Vec<_>, Error>>()
    };
    let lanes = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..lanes)
            .map(|lane| scope.spawn(move || run_lane(lane)))
            .collect();
        let ended = threads
            .into_iter()
            .map(|thread| thread.join().expect("a lane does not panic"));
        ended.collect::<Result<Vec<_>, _>>()
    })?;
    let mut results: Vec<_> = lanes.into_iter().flatten().collect();
    results.sort_by_key(|(number, _)| *number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
