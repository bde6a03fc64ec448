//! How often a candidate must run, when the failure shows only in some runs.

use serde::Serialize;

/// The rate is underestimated in all but 2.5% of measurements, and a candidate with that rate is
/// missed in 2.5% of its trials.
const Z: f64 = 1.96;
const MISSED: f64 = 0.025;
const CONFIDENCE: f64 = 0.95;
/// With fewer, a rate is too uncertain to say how many runs would show it.
pub(super) const FEWEST: usize = 3;

/// How a failure that comes and goes was measured.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Flakiness {
    /// The runs of the unchanged test.
    pub runs: usize,
    /// Those that showed the failure.
    pub failures: usize,
    /// The most runs that a candidate gets to show it.
    pub repeats: usize,
    /// The chance that these recognise a candidate that fails as often as the unchanged test.
    pub confidence: f64,
    /// The most runs that it gets to pass, if it must.
    #[serde(skip)]
    pub(super) repeats_to_pass: usize,
}

impl Flakiness {
    /// With `passes`, a candidate must pass at times too.
    pub(super) fn new(runs: usize, failures: usize, passes: usize) -> Self {
        Self {
            runs,
            failures,
            repeats: repeats(failures, runs),
            confidence: CONFIDENCE,
            repeats_to_pass: if passes > 0 { repeats(passes, runs) } else { 0 },
        }
    }
}

/// By the lower end of Wilson's interval for the rate.
fn repeats(seen: usize, runs: usize) -> usize {
    let (seen, runs) = (seen as f64, runs as f64);
    let spread = Z * (seen * (runs - seen) / runs + Z * Z / 4.0).sqrt();
    let rate = (seen + Z * Z / 2.0 - spread) / (runs + Z * Z);
    (MISSED.ln() / (1.0 - rate).ln()).ceil() as usize
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn the_stated_confidence_holds_for_any_rate() {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        for rate in [0.05, 0.3, 0.7, 0.97] {
            let recognised = (0..1000).filter(|_| {
                let (mut runs, mut failures) = (0, 0);
                while runs < 20 || failures < 10 {
                    (runs, failures) = (runs + 1, failures + usize::from(random.random_bool(rate)));
                }
                (0..repeats(failures, runs)).any(|_| random.random_bool(rate))
            });
            assert!(recognised.count() >= 950, "{rate}");
        }
        // Wilson's interval for 10 of 20 starts at 0.299.
        assert_eq!(repeats(10, 20), 11);
    }
}
