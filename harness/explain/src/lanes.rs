//! Takes a run apart into the sequences that its threads, requests or components wrote.

use crate::log::Event;
use crate::model::Alphabet;

/// What tells one lane from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    Whole,
    Thread,
    /// The first parameter of each message.
    Key,
    Component,
}

impl View {
    pub fn lane(self, event: &Event, alphabet: &Alphabet) -> u32 {
        match self {
            Self::Whole => 0,
            Self::Thread => event.thread,
            Self::Key => event.key,
            Self::Component => alphabet.component(event),
        }
    }
}

/// The places of some events, lane after lane.
pub(crate) struct Lanes(Vec<(u32, u32)>);

impl Lanes {
    pub fn new(
        view: View,
        events: &[Event],
        alphabet: &Alphabet,
        keeps: impl Fn(usize) -> bool,
    ) -> Self {
        let kept = (0..events.len()).filter(|&at| keeps(at));
        let mut places: Vec<_> = kept
            .map(|at| (view.lane(&events[at], alphabet), at as u32))
            .collect();
        places.sort_unstable();
        Self(places)
    }

    pub fn iter(&self) -> impl Iterator<Item = Lane<'_>> {
        self.0.chunk_by(|a, b| a.0 == b.0).map(Lane)
    }
}

/// At least one event.
#[derive(Clone, Copy)]
pub(crate) struct Lane<'a>(&'a [(u32, u32)]);

impl Lane<'_> {
    pub fn id(self) -> u32 {
        self.0[0].0
    }

    /// Where its `i`th event stands in the run; past its end, the place after its last event.
    pub fn place(self, i: usize) -> usize {
        self.0
            .get(i)
            .map_or(self.0[self.0.len() - 1].1 as usize + 1, |&(_, at)| {
                at as usize
            })
    }

    pub fn places(self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&(_, at)| at as usize)
    }

    pub fn symbols(self, events: &[Event], alphabet: &Alphabet) -> Vec<u32> {
        self.places()
            .map(|at| alphabet.symbol(&events[at]))
            .collect()
    }
}
