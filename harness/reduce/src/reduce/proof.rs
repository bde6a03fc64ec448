//! Evidence that a user's command reads the copy of the file. One that reads the original fails
//! whatever is removed, and the result would be an empty file.

use reprise_syntax::Statements;
use reprise_testbed::{Ending, Failure, Way};

use super::baseline::Baseline;
use super::runner::Runner;
use super::signature::Location;
use crate::Error;

impl Runner<'_> {
    /// Refuses a command whose failure nothing in the copy changes.
    pub fn prove_copy_is_read(&mut self, baseline: &Baseline) -> Result<(), Error> {
        let (signature, fresh) = (
            &baseline.signature,
            baseline.in_fresh_process(baseline.limit),
        );
        let (target, whole) = (self.target, self.text(Way::Fresh, &Statements::default()));
        let everything: Statements = target.parts.ids().into_iter().collect();
        if !target.has_command() || everything.is_empty() {
            return Ok(());
        }
        // A run of the original would name the original's lines.
        let is_unmoved = |failure: &Failure| {
            signature.says_the_same(failure)
                && signature.is_at(&Location::of(failure, target, &whole))
        };
        let emptied = self.text(Way::Fresh, &everything);
        if !self
            .failure(&fresh, emptied.bytes())?
            .is_some_and(|it| is_unmoved(&it))
        {
            return Ok(());
        }
        let advice = match self.request.interesting {
            Some(_) => {
                "the script runs in a folder that holds the candidate, so have it use the bare name"
            }
            None => {
                "the command runs in a copy of the project, so give it {file} or a relative path"
            }
        };
        if target.parts.test().is_some() {
            return Err(Error::Input(format!(
                "{} fails alike with every statement removed, so the command does not run the copy of {}, or the failure does not come from the test; {advice}",
                target.name(),
                target.file
            )));
        }
        let limit = self.request.hang.unwrap_or(baseline.limit);
        let fails_without = match self.replayer.run_without_file(limit)? {
            Ending::Failed(failure) => is_unmoved(&failure),
            ending => ending == Ending::Hung && signature.is_hang(),
        };
        if fails_without {
            return Err(Error::Input(format!(
                "the command fails alike when the copy of {} is empty or gone, so nothing shows that it reads it; {advice}",
                target.file
            )));
        }
        Ok(())
    }
}
