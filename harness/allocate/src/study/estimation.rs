//! A simulated live run, in which a test fails if it reveals any fault, scored against the truth.

use rand::seq::IndexedRandom;
use reprise_testbed::Verdict;
use reprise_trial::{Outcome, Result};

use crate::growth::Growth;
use crate::live::{drive, wilson_width};
use crate::random::{Lottery, Purpose, generator};
use crate::suite::TestId;
use crate::{Faults, Options, Profile, Suite};

pub(super) fn trial(
    suite: &Suite,
    faults: &Faults,
    profile: &Profile,
    options: &Options,
    sample_share: f64,
) -> Result<Outcome> {
    let fails = |test: TestId| !faults.revealed_by(test).is_empty();
    let run = drive(suite, profile, options, sample_share, |name| {
        Ok(Ok(if suite.known(name).is_ok_and(fails) {
            Verdict::Failed(String::new())
        } else {
            Verdict::Passed
        }))
    })?;
    let (truth, estimate) = (Growth::new(suite, faults, profile).after(0), run.estimate);

    // The rival: as many independent draws by the profile.
    let (partitions, mut random) = (
        Lottery::new(profile.probabilities.iter().copied()),
        generator(options.seed, Purpose::Sample),
    );
    let draws = std::iter::from_fn(|| {
        suite.members[partitions.draw(&mut random)?]
            .choose(&mut random)
            .copied()
    });
    let drawn_failures = draws
        .take(run.order.len())
        .filter(|&test| fails(test))
        .count();

    let mut outcome = Outcome::default();
    outcome.metric("estimate_error", estimate.reliability - truth);
    // The margin is for rounding, when every test has run.
    outcome.metric(
        "interval_holds",
        (estimate.low - 1e-9..=estimate.high + 1e-9).contains(&truth),
    );
    outcome.metric("interval_width", estimate.high - estimate.low);
    outcome.metric(
        "wilson_width",
        wilson_width(drawn_failures, run.order.len()),
    );
    outcome.metric("failures", run.failures.len());
    outcome.stopped = Some(run.stopped);
    Ok(outcome)
}
