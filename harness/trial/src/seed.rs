//! The source of all of a trial's randomness.

use serde::{Deserialize, Serialize};
use serde_json::json;

/// A seed for a random generator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(u64);

impl Seed {
    /// The seed that a user gave.
    pub const fn new(value: u64) -> Self {
        Self(value)
    }

    /// The seed of one trial of an experiment with this seed, below 2³¹ for outside tools.
    ///
    /// Parameters play no part, so that configurations are compared on the same random draws.
    pub fn for_trial(self, subject: Option<&str>, case: Option<&str>, repetition: u32) -> Self {
        let digest = reprise_subject::checksum_json(json!([self.0, subject, case]));
        let first = u64::from_str_radix(&digest[..8], 16).expect("a checksum is hexadecimal");
        // Each step can be undone, so no two repetitions share a seed.
        let mut seed = (first + u64::from(repetition)) % (1 << 31);
        for odd in [0x7FEB_352D, 0x046C_A68B] {
            seed = (seed ^ (seed >> 15)) * odd % (1 << 31);
        }
        Self(seed ^ (seed >> 15))
    }

    /// The number.
    pub const fn get(self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn repetitions_have_distinct_small_seeds() {
        let seed = |repetition| {
            Seed::new(1)
                .for_trial(Some("s"), Some("c"), repetition)
                .get()
        };
        let seeds: HashSet<_> = (1..=20_000).map(seed).collect();
        assert_eq!(seeds.len(), 20_000);
        assert!(seeds.iter().all(|&seed| seed < 1 << 31));
    }
}
