//! Tries passing runs against the others. What is found in them is noise, and discounts its like.

use super::habits::Habits;
use crate::finding::{Evidence, Finding};
use crate::log::{Event, Run, Severity};
use crate::model::Alphabet;

/// How many passing runs are tried against the others, and the events that this may read in all.
const MOST_TRIALS: usize = 12;
const TRIAL_EVENTS: usize = 3_000_000;

/// What a finding is compared by, with those in passing runs.
#[derive(Clone, Copy)]
struct Strength {
    evidence: Evidence,
    alarm: Severity,
    score: f64,
    size: usize,
}

impl Strength {
    fn of(finding: &Finding, events: &[Event], alphabet: &Alphabet) -> Self {
        let size = if finding.evidence == Evidence::Order {
            finding.end() - finding.start()
        } else {
            finding.size()
        };
        Self {
            evidence: finding.evidence,
            alarm: finding.alarm(events, alphabet),
            score: finding.score,
            size,
        }
    }

    fn rivals(self, other: Self) -> bool {
        self.evidence == other.evidence
            && self.alarm >= other.alarm
            && self.score >= 0.9 * other.score
            && self.size * 2 > other.size
    }
}

/// For some passing runs, what the others would have found in each.
pub(super) struct Noise(Vec<Vec<Strength>>);

impl Noise {
    pub fn measure<'a>(runs: &[&'a Run], learn: impl Fn(&[&'a Run]) -> Habits<'a>) -> Self {
        let events: usize = runs.iter().map(|run| run.events.len()).sum();
        let trials = runs
            .len()
            .min(MOST_TRIALS)
            .min(TRIAL_EVENTS / events.max(1));
        // One run cannot speak for another: all that the two do not share would be noise.
        if trials < 3 {
            return Self(Vec::new());
        }
        let trial = |trial: usize| {
            let mut others = runs.to_vec();
            let events = &others.remove(trial * runs.len() / trials).events;
            let habits = learn(&others);
            let findings = habits.differences(events);
            let firm = findings
                .iter()
                .filter(|finding| !finding.is_tentative || finding.score > 0.3);
            firm.map(|finding| Strength::of(finding, events, habits.alphabet))
                .collect()
        };
        Self((0..trials).map(trial).collect())
    }

    /// Lowers a score for each run that has as strong a finding of the same kind.
    pub fn discount(&self, finding: &mut Finding, events: &[Event], alphabet: &Alphabet) {
        let strength = Strength::of(finding, events, alphabet);
        let has_rival = |run: &&Vec<Strength>| run.iter().any(|other| other.rivals(strength));
        let noisy = self.0.iter().filter(has_rival).count();
        finding.score /= 1.0 + 4.0 * noisy as f64 / self.0.len().max(5) as f64;
    }
}
