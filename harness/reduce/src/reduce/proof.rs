//! Evidence that a user's command reads the copy of the file. One that reads the original fails
//! whatever is removed, and the result would be an empty file.

use reprise_syntax::Statements;
use reprise_testbed::{Ending, Way};

use super::baseline::Baseline;
use super::runner::Runner;
use super::signature::Location;
use crate::Error;

impl Runner<'_> {
    /// Refuses a command whose failure nothing in the copy changes.
    pub fn prove_copy_is_read(
        &mut self,
        Baseline {
            signature, limit, ..
        }: &Baseline,
    ) -> Result<(), Error> {
        let (target, whole) = (self.target, self.text(Way::Fresh, &Statements::default()));
        let everything: Statements = target.parts.ids().into_iter().collect();
        if !target.has_command() || everything.is_empty() {
            return Ok(());
        }
        // A run of the original would name the original's lines.
        let is_unmoved = |ending: Ending| {
            matches!(ending, Ending::Failed(failure) if signature.says_the_same(&failure)
                && signature.is_at(&Location::of(&failure, target, &whole)))
        };
        let emptied = self.text(Way::Fresh, &everything);
        if !is_unmoved(self.replayer.run(Way::Fresh, emptied.bytes(), *limit)?) {
            return Ok(());
        }
        let advice =
            "the command runs in a copy of the project, so give it {file} or a relative path";
        if target.parts.test().is_some() {
            return Err(Error::Input(format!(
                "{} fails alike with every statement removed, so the command does not run the copy of {}, or the failure does not come from the test; {advice}",
                target.name(),
                target.file
            )));
        } else if is_unmoved(self.replayer.run_without_file(*limit)?) {
            return Err(Error::Input(format!(
                "the command fails alike when the copy of {} is empty or gone, so nothing shows that it reads it; {advice}",
                target.file
            )));
        }
        Ok(())
    }
}
