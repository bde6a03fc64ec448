//! Finds the observers that cannot be trusted in a JVM, and makes it ignore them.

use super::Scenario;
use crate::error::Result;
use crate::jvm::Jvm;
use crate::lab::Lab;

pub(crate) fn calibrate(lab: &Lab, jvm: &Jvm, sample: &[Scenario]) -> Result<()> {
    loop {
        let distrusted = jvm.calibrate(sample)?;
        if distrusted.is_empty() {
            return Ok(());
        }
        let distrusted = distrusted.into_iter().map(|one| (one.observer, one.hazard));
        lab.caution.borrow_mut().observers.extend(distrusted);
        jvm.ignore_observers(&lab.ignored_observers())?;
    }
}
