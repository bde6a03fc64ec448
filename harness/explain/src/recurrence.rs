//! Checks how parameter values recur, as KLFA does: not which value an event has, but whether an
//! earlier event had it too. A file that is closed was opened; a new session has a fresh id.

use foldhash::HashMap;

use crate::finding::{Evidence, Finding};
use crate::log::{Event, Run};
use crate::model::Alphabet;

/// A habit needs so many events.
const FEWEST: usize = 5;

struct Habit {
    events: usize,
    always: u16,
    ever: u16,
}

pub(crate) struct Recurrence(HashMap<u32, Habit>);

impl Recurrence {
    pub fn learn(runs: &[&Run]) -> Self {
        let mut habits = HashMap::default();
        for event in runs.iter().flat_map(|run| &run.events) {
            let habit = habits.entry(event.shape).or_insert(Habit {
                events: 0,
                always: u16::MAX,
                ever: 0,
            });
            habit.events += 1;
            habit.always &= event.recurring;
            habit.ever |= event.recurring;
        }
        Self(habits)
    }

    pub fn check(&self, events: &[Event], alphabet: &Alphabet) -> Vec<Finding> {
        let findings = events.iter().enumerate().filter_map(|(at, event)| {
            let habit = self
                .0
                .get(&event.shape)
                .filter(|habit| habit.events >= FEWEST)?;
            // Two values can be equal by chance, but one cannot be absent by chance.
            let score = match (
                habit.always & !event.recurring,
                event.recurring & !habit.ever,
            ) {
                (0, 0) => return None,
                (0, _) => 0.6,
                _ => 0.9,
            };
            Some(Finding::edit(
                Evidence::Recurrence,
                score * (1.0 - 1.0 / habit.events as f64),
                vec![at],
                vec![alphabet.expected(event)],
                at,
            ))
        });
        findings.take(1000).collect()
    }
}
