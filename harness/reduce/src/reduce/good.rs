//! The good code of `--good`, on which every accepted candidate must pass.

use std::ffi::OsStr;
use std::time::{Duration, Instant};

use reprise_testbed::{Ending, Replayer, Version, Way};

use super::baseline::candidate_limit;
use super::shortened;
use super::target::Target;
use crate::Error;

pub(super) struct Good {
    /// How candidates run on it.
    pub way: Way,
    limit: Duration,
    timeout: Duration,
    replayer: Replayer,
    _version: Version,
}

impl Good {
    /// Refuses code on which the unchanged test does not pass.
    pub fn open(
        target: &Target,
        name: &OsStr,
        mut way: Way,
        timeout: Duration,
    ) -> Result<Self, Error> {
        let refusal = |problem: String| {
            Error::Input(format!(
                "on the code of --good {}, {} {problem}",
                name.display(),
                target.name()
            ))
        };
        let version = target.version(name)?;
        let mut replayer = match target.replayer(Some(&version)) {
            Err(reprise_testbed::Error::Build(log)) => {
                return Err(refusal(format!("does not build:\n{log}")));
            }
            other => other?,
        };
        loop {
            let started = Instant::now();
            let problem = match replayer.run(way, &target.original, timeout)? {
                Ending::Passed => {
                    return Ok(Self {
                        way,
                        limit: candidate_limit(started.elapsed()),
                        timeout,
                        replayer,
                        _version: version,
                    });
                }
                Ending::Failed(failure) => {
                    format!("fails too:\n{}", shortened(&failure.to_string()))
                }
                Ending::Unbuildable(log) => format!("does not build, or cannot be tested:\n{log}"),
                Ending::NotRun(why) => format!("did not run: {why}"),
                Ending::Hung => return Err(refusal("hangs".to_owned())),
            };
            if std::mem::replace(&mut way, Way::Fresh) == Way::Fresh {
                return Err(refusal(problem));
            }
        }
    }

    pub fn passes(&mut self, text: &[u8]) -> Result<bool, reprise_testbed::Error> {
        let limit = if self.way == Way::Fast {
            self.limit
        } else {
            self.timeout
        };
        Ok(self.replayer.run(self.way, text, limit)? == Ending::Passed)
    }

    /// Whether it passes in a fresh process. If not, later candidates get one too.
    pub fn confirms(&mut self, text: &[u8]) -> Result<bool, reprise_testbed::Error> {
        let passes = self.replayer.run(Way::Fresh, text, self.timeout)? == Ending::Passed;
        self.way = if passes { self.way } else { Way::Fresh };
        Ok(passes)
    }
}
