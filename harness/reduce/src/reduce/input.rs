//! An input under all passes, with the command as their judge.

use reprise_syntax::Statements;
use reprise_testbed::Error;
use reprise_trial::Stopped;

use super::baseline::Baseline;
use super::good::Good;
use super::parts::Text;
use super::runner::Runner;
use super::{Found, Round};
use crate::Progress;
use crate::search::Halt;
use crate::shrink::{Draft, Judge, Shrinker};

pub(super) fn shrink(
    runner: &mut Runner,
    baseline: &Baseline,
    round: &Round,
) -> Result<(Found, Stopped), Error> {
    let (target, request, timeout) = (runner.target, runner.request, runner.timeout());
    let open = || {
        let mut lane = Runner::open(target, request)?;
        let good = request
            .good
            .as_ref()
            .map(|name| Good::open(target, name, baseline.way, timeout));
        let mut good = good
            .transpose()
            .map_err(|error| Error::Setup(error.to_string()))?;
        Ok(Box::new(move |text: &[u8]| {
            Ok(lane.failure(baseline, text)?.is_some()
                && good.as_mut().map_or(Ok(true), |good| good.passes(text))?)
        }) as Judge)
    };
    let mut shrinker = Shrinker::new(match target.is_folder {
        true => Draft::of_folder(&target.original),
        false => Draft::of_file(&target.file, &target.original),
    });
    let ended = shrinker.run(
        round.jobs,
        &open,
        round.deadline,
        &mut |draft, evaluations, is_new| {
            let bytes = draft.size();
            (round.progress)(Progress::Shrinking { evaluations, bytes });
            match is_new {
                true => runner.best.keep(&draft.text()),
                false => Ok(()),
            }
        },
    );
    let (draft, mut removed) = (&shrinker.draft, Statements::default());
    if let Some(input) = target.parts.input() {
        removed.extend(
            input
                .ids()
                .filter(|&id| !draft.keeps(&target.original, input.bytes(id))),
        );
    }
    let found = Found {
        removed,
        text: Text::Input(draft.text()),
        evaluations: shrinker.evaluations,
    };
    Ok((found, Halt::reason(ended)?))
}
