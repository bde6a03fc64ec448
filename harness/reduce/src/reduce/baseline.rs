//! The runs of the unchanged test: how it fails, or why it cannot be reduced.

use std::time::{Duration, Instant};

use reprise_syntax::Statements;
use reprise_testbed::{Ending, Way};

use super::flaky::{FEWEST, Flakiness};
use super::runner::Runner;
use super::signature::{Location, Signature};
use super::{Request, shortened};
use crate::Error;

/// To find a flaky test, it runs this many times if the runs after the first took less than this.
const REPEATS: [(usize, Duration); 3] = [
    (2, Duration::MAX),
    (3, Duration::from_secs(2)),
    (12, Duration::from_millis(150)),
];
/// A flaky failure is measured over at least so many runs and so many failures, and at most so many runs.
const MEASURED: (usize, usize, usize) = (20, 10, 200);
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
    pub flaky: Option<Flakiness>,
}

impl Baseline {
    /// For the runs that decide. Bad luck must not undo a whole search, so they repeat for longer.
    pub fn in_fresh_process(&self, limit: Duration) -> Self {
        let patient = |flaky: Flakiness| Flakiness {
            repeats: flaky.repeats * 3,
            repeats_to_pass: flaky.repeats_to_pass * 3,
            ..flaky
        };
        Self {
            way: Way::Fresh,
            signature: self.signature.clone(),
            limit,
            flaky: self.flaky.map(patient),
        }
    }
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
        let (mut failures, is_flaky) = (0, self.request.is_flaky);
        let needs_more = |times: &[Duration], failures: usize| match is_flaky {
            true => (times.len() < MEASURED.0 || failures < MEASURED.1) && times.len() < MEASURED.2,
            false => REPEATS.iter().any(|(runs, within)| {
                times.len() < *runs && times.iter().skip(1).sum::<Duration>() < *within
            }),
        };
        while needs_more(&times, failures) {
            if reprise_process::interrupted() {
                return Err(reprise_testbed::Error::Interrupted.into());
            }
            let started = Instant::now();
            let ending = self.run(way, text.bytes(), timeout)?;
            times.push(started.elapsed());
            let failure = match ending {
                Ending::Failed(failure) => failure,
                // The fast way has had its runs already.
                Ending::Passed
                    if way == Way::Fresh
                        && !(self.has_failed || self.request.plain || is_flaky) =>
                {
                    break;
                }
                Ending::Passed => {
                    passes += 1;
                    continue;
                }
                Ending::Hung => {
                    let timeout = humantime::format_duration(timeout);
                    let problem = format!(
                        "hangs: it did not end within {timeout}; if it is only slow, raise --test-timeout; to reduce the hang, give --hang"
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
            let mut wider = signature.clone();
            if wider.widen(&failure, &location) {
                (*signature, failures) = (wider, failures + 1);
            } else if is_flaky && is_first {
                known = None;
            } else if !is_flaky {
                let (first, now) = (shortened(&signature.text), shortened(&failure.to_string()));
                return Ok(Err(Refusal::Doubtful(match is_first {
                    true => format!(
                        "fails, but --match does not find its pattern in the failure:\n{now}"
                    ),
                    false => format!(
                        "is flaky: it fails in one way and then in another; loosen the match with --match or --ignore, or give --flaky\n  {first}\n  {now}"
                    ),
                })));
            }
        }
        let (runs, slowest) = (times.len(), times.into_iter().max().unwrap_or_default());
        Ok(match known {
            _ if is_flaky && failures < FEWEST => Err(Refusal::Doubtful(format!(
                "fails alike in {failures} of {runs} runs, which is too seldom to judge a candidate by"
            ))),
            None if self.has_failed => Err(Refusal::Final(
                "is flaky: it has failed, but passes in a new copy of the project".to_owned(),
            )),
            None => Err(Refusal::Doubtful(self.no_failure())),
            Some(Signature { text, .. }) if passes > 0 && !is_flaky => {
                Err(Refusal::Final(format!(
                    "is flaky: it passed in {passes} of {runs} runs, and otherwise failed with\n  {}\ngive --flaky to reduce it all the same",
                    shortened(&text)
                )))
            }
            Some(signature) => Ok(Baseline {
                way,
                signature,
                limit: candidate_limit(slowest),
                // A test that always fails no longer shows what comes and goes.
                flaky: is_flaky.then(|| {
                    let is_test = self.target.parts.test().is_some();
                    Flakiness::new(runs, failures, if is_test { passes } else { 0 })
                }),
            }),
        })
    }

    fn no_failure(&self) -> String {
        let Request {
            hang, interesting, ..
        } = self.request;
        match (hang.map(humantime::format_duration), interesting, self.target.parts.test()) {
            (Some(limit), ..) => format!("ends within {limit}, so there is no hang to reduce"),
            (_, Some(_), _) => "does not end with status 0 on the unchanged input; it runs in a folder that holds only the candidate, so other files need absolute paths".to_owned(),
            (_, _, Some(_)) => "passes, so there is no failure to reduce; if it fails after other tests, give --after PATH to find which, and if only at times, --flaky".to_owned(),
            _ => "passes, so there is no failure to reduce".to_owned(),
        }
    }
}
