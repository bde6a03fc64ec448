//! What the user should know about a result before trusting it.

use reprise_syntax::Statements;

use super::runner::Runner;
use super::signature::Signature;
use super::state::State;
use super::{Aspect, shortened};
use crate::Removed;
use crate::progress::Warnings;

const ADVICE: &str = "check that the result passes on correct code, or give --good";

pub(super) fn tell(
    Runner { target, good, .. }: &Runner,
    signature: &Signature,
    mut state: State,
    removed: &Statements,
    warnings: &mut Warnings,
) {
    if let Some(token) = signature.unstable.first() {
        warnings.give(format!(
            "parts of the message change from run to run, such as `{}`, and are ignored",
            shortened(token)
        ));
    }
    if !removed.is_empty() && removed.len() == target.parts.ids().len() {
        warnings.give(match target.has_command() {
            true => "the command fails with everything removed, so the failure needs nothing of the file",
            false => {
                "the test fails with every statement removed, so the failure comes from its set-up or its framework"
            }
        });
    } else if signature.location.statements.is_empty()
        && state.needed.is_empty()
        && !signature.ignores(Aspect::State)
        && target.parts.test().is_some()
        && good.is_none()
        && !removed.is_empty()
    {
        warnings.give(format!(
            "the failure names no statement of the test, so the result may fail for another reason; {ADVICE}"
        ));
    }
    state.doubtful.add_all(&state.needed);
    if let Some(id) = state.doubtful.iter().rfind(|&id| removed.contains(id)) {
        let Removed {
            file,
            lines: [line, _],
            text,
            ..
        } = target.describe(id);
        warnings.give(format!(
            "{file}:{line}: `{}` went, though it may change what the failing statement reads; {ADVICE}",
            text.lines().next().unwrap_or_default()
        ));
    }
}
