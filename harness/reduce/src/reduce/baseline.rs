//! The runs of the unchanged test: how it fails, or why it cannot be reduced.

use std::time::{Duration, Instant};

use reprise_syntax::Statements;
use reprise_testbed::{Ending, Way};

use super::runner::Runner;
use super::shortened;
use super::signature::{Location, Signature};
use crate::Error;

/// To find a flaky test, it runs this many times if the runs after the first took less than this.
const REPEATS: [(usize, Duration); 3] = [
    (2, Duration::MAX),
    (3, Duration::from_secs(2)),
    (12, Duration::from_millis(150)),
];
/// A candidate may take this many times as long as the slowest of these runs, and this much more.
const CANDIDATE_LIMIT: (u32, Duration) = (3, Duration::from_secs(2));

pub(super) fn candidate_limit(usual: Duration) -> Duration {
    usual * CANDIDATE_LIMIT.0 + CANDIDATE_LIMIT.1
}

/// How the unchanged test fails in one way of running it.
pub(super) struct Baseline {
    pub way: Way,
    pub signature: Signature,
    /// After this long, a candidate counts as hung.
    pub limit: Duration,
}

/// Why the unchanged test is of no use.
enum Refusal {
    /// The fast way may be to blame.
    Doubtful(String),
    Final(String),
}

impl Runner<'_> {
    /// The baseline of the fast way if that shows a steady failure, or else that of the fresh way.
    pub fn baseline(&mut self, way: Way) -> Result<Baseline, Error> {
        let problem = match self.observe(way)? {
            Ok(baseline) => return Ok(baseline),
            Err(Refusal::Doubtful(_)) if way == Way::Fast => return self.baseline(Way::Fresh),
            Err(Refusal::Doubtful(problem) | Refusal::Final(problem)) => problem,
        };
        Err(Error::Input(format!("{} {problem}", self.target.name())))
    }

    fn observe(&mut self, way: Way) -> Result<Result<Baseline, Refusal>, Error> {
        let (text, timeout) = (self.text(way, &Statements::default()), self.timeout());
        let (mut times, mut passes) = (Vec::<Duration>::new(), 0);
        let mut known: Option<Signature> = None;
        while REPEATS.iter().any(|(runs, within)| {
            times.len() < *runs && times.iter().skip(1).sum::<Duration>() < *within
        }) {
            if reprise_process::interrupted() {
                return Err(reprise_testbed::Error::Interrupted.into());
            }
            let started = Instant::now();
            let ending = self.replayer.run(way, text.bytes(), timeout)?;
            times.push(started.elapsed());
            let failure = match ending {
                Ending::Failed(failure) => failure,
                // The fast way has had its runs already.
                Ending::Passed if way == Way::Fresh && !self.has_failed && !self.request.plain => {
                    break;
                }
                Ending::Passed => {
                    passes += 1;
                    continue;
                }
                Ending::Hung => {
                    let timeout = humantime::format_duration(timeout);
                    let problem = format!(
                        "hangs: it did not end within {timeout}; if it is only slow, raise --test-timeout"
                    );
                    return Ok(Err(Refusal::Final(problem)));
                }
                Ending::NotRun(why) => {
                    return Ok(Err(Refusal::Doubtful(format!("did not run: {why}"))));
                }
                Ending::Unbuildable(log) => {
                    let problem =
                        format!("does not build, or cannot be tested, before any change:\n{log}");
                    return Ok(Err(Refusal::Doubtful(problem)));
                }
            };
            let (location, pattern) = (
                Location::of(&failure, self.target, &text),
                self.target.pattern.as_ref(),
            );
            let is_first = known.is_none();
            self.has_failed = true;
            let signature = known.get_or_insert_with(|| {
                Signature::new(&failure, location.clone(), pattern, &self.request.ignored)
            });
            if !signature.widen(&failure, &location) {
                let (first, now) = (shortened(&signature.text), shortened(&failure.to_string()));
                return Ok(Err(Refusal::Doubtful(match is_first {
                    true => format!(
                        "fails, but --match does not find its pattern in the failure:\n{now}"
                    ),
                    false => format!(
                        "is flaky: it fails in one way and then in another; loosen the match with --match or --ignore\n  {first}\n  {now}"
                    ),
                })));
            }
        }
        let (runs, slowest) = (times.len(), times.into_iter().max().unwrap_or_default());
        Ok(match known {
            None if self.has_failed => Err(Refusal::Final(
                "is flaky: it has failed, but passes in a new copy of the project".to_owned(),
            )),
            None => Err(Refusal::Doubtful(
                "passes, so there is no failure to reduce".to_owned(),
            )),
            Some(Signature { text, .. }) if passes > 0 => Err(Refusal::Final(format!(
                "is flaky: it passed in {passes} of {runs} runs, and otherwise failed with\n  {}",
                shortened(&text)
            ))),
            Some(signature) => Ok(Baseline {
                way,
                signature,
                limit: candidate_limit(slowest),
            }),
        })
    }
}
