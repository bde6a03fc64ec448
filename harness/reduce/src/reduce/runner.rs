//! Running the variants of a target.

use std::time::Duration;

use reprise_syntax::Statements;
use reprise_testbed::{Ending, Error, Failure, Replayer, Way};

use super::Request;
use super::baseline::Baseline;
use super::best::Best;
use super::good::Good;
use super::parts::Text;
use super::signature::{HANG, Location};
use super::target::Target;

const TEST_TIMEOUT: Duration = Duration::from_secs(30);
const COMMAND_TIMEOUT: Duration = Duration::from_secs(120);

/// Runs variants of a target, and reads their failures.
pub(super) struct Runner<'a> {
    pub target: &'a Target,
    pub request: &'a Request,
    pub replayer: Replayer,
    pub good: Option<Good>,
    pub best: Best,
    /// Whether the unchanged test has failed in any run so far.
    pub has_failed: bool,
}

impl<'a> Runner<'a> {
    pub fn open(target: &'a Target, request: &'a Request) -> Result<Self, Error> {
        let replayer = target.replayer(None)?;
        Ok(Self {
            target,
            request,
            replayer,
            good: None,
            best: Best::default(),
            has_failed: false,
        })
    }

    /// A command's `--match` may name a line, so a command gets the text as it will stand.
    pub fn text(&self, way: Way, removed: &Statements) -> Text {
        let spreads = way == Way::Fast && !self.target.has_command();
        self.target.parts.render(removed, spreads)
    }

    pub fn timeout(&self) -> Duration {
        let usual = if self.target.has_command() {
            COMMAND_TIMEOUT
        } else {
            TEST_TIMEOUT
        };
        self.request.test_timeout.unwrap_or(usual)
    }

    /// One run. If the failure is to hang, any run that ends has passed.
    pub fn run(&mut self, way: Way, text: &[u8], limit: Duration) -> Result<Ending, Error> {
        let Some(limit) = self.request.hang else {
            return self.replayer.run(way, text, limit);
        };
        Ok(match self.replayer.run(way, text, limit)? {
            Ending::Hung => {
                let mut failure = Failure::default();
                failure.kind = HANG.to_owned();
                failure.message =
                    format!("still running after {}", humantime::format_duration(limit));
                Ending::Failed(failure)
            }
            Ending::Failed(_) => Ending::Passed,
            other => other,
        })
    }

    /// A failure that says the same as the baseline's, if a text shows one in the runs that it is due.
    pub fn failure(&mut self, baseline: &Baseline, text: &[u8]) -> Result<Option<Failure>, Error> {
        let Baseline {
            way,
            signature,
            limit,
            flaky,
        } = baseline;
        let (to_fail, to_pass) = flaky.map_or((1, 0), |it| (it.repeats, it.repeats_to_pass));
        let (mut found, mut must_pass, mut runs) = (None, to_pass > 0, 0);
        while found.is_none() || must_pass {
            if (found.is_none() && runs == to_fail) || (must_pass && runs == to_pass) {
                return Ok(None);
            }
            let mut ending = self.run(*way, text, *limit)?;
            if *way == Way::Fast && matches!(ending, Ending::NotRun(_)) {
                ending = self.run(Way::Fresh, text, self.timeout())?;
            }
            match ending {
                Ending::Failed(failure) if signature.says_the_same(&failure) => {
                    found = Some(failure)
                }
                Ending::Failed(_) => {}
                Ending::Passed => must_pass = false,
                Ending::Unbuildable(_) | Ending::NotRun(_) | Ending::Hung => return Ok(None),
            }
            runs += 1;
        }
        Ok(found)
    }

    pub fn fails_alike(&mut self, baseline: &Baseline, text: &Text) -> Result<bool, Error> {
        let failure = self.failure(baseline, text.bytes())?;
        let location = failure.map(|failure| Location::of(&failure, self.target, text));
        Ok(location.is_some_and(|location| baseline.signature.is_at(&location)))
    }

    /// Whether a variant fails as the baseline does, and passes on any good code, in fresh processes.
    pub fn confirms(&mut self, baseline: &Baseline, text: &Text) -> Result<bool, Error> {
        Ok(
            self.fails_alike(&baseline.in_fresh_process(self.timeout()), text)?
                && self
                    .good
                    .as_mut()
                    .map_or(Ok(true), |good| good.confirms(text.bytes()))?,
        )
    }
}
