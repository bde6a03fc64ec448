//! Running the variants of a target.

use std::time::Duration;

use reprise_syntax::Statements;
use reprise_testbed::{Ending, Replayer, Way};

use super::Request;
use super::good::Good;
use super::parts::Text;
use super::signature::{Location, Signature};
use super::target::Target;
use crate::Error;

const TEST_TIMEOUT: Duration = Duration::from_secs(30);
const COMMAND_TIMEOUT: Duration = Duration::from_secs(120);

/// Runs variants of a target, and reads their failures.
pub(super) struct Runner<'a> {
    pub target: &'a Target,
    pub request: &'a Request,
    pub replayer: Replayer,
    pub good: Option<Good>,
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

    /// Whether a variant fails as the signature says, and passes on any good code, in fresh processes.
    pub fn confirms(
        &mut self,
        signature: &Signature,
        removed: &Statements,
    ) -> Result<bool, reprise_testbed::Error> {
        let text = self.text(Way::Fresh, removed);
        Ok(
            self.fails_alike(Way::Fresh, signature, removed, self.timeout())?
                && self
                    .good
                    .as_mut()
                    .map_or(Ok(true), |good| good.confirms(text.bytes()))?,
        )
    }

    pub fn fails_alike(
        &mut self,
        way: Way,
        signature: &Signature,
        removed: &Statements,
        limit: Duration,
    ) -> Result<bool, reprise_testbed::Error> {
        let text = self.text(way, removed);
        let ending = self.replayer.run(way, text.bytes(), limit)?;
        Ok(
            matches!(ending, Ending::Failed(failure) if signature.says_the_same(&failure)
            && signature.is_at(&Location::of(&failure, self.target, &text))),
        )
    }
}
