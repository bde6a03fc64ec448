//! The skeleton of a run: the events that every passing run has equally often. Each occurrence of
//! one is a step.

use foldhash::{HashMap, HashSet};

use super::census::Census;
use crate::automaton::Symbol;
use crate::counts::counts;
use crate::log::{Event, Run};
use crate::model::Alphabet;

const MOST_STEPS: usize = 5000;
/// An event that is more frequent than this is left to the grammar.
pub(super) const MOST_OCCURRENCES: usize = 300;
/// Past so many passing runs, only those with a new order are kept, up to the second number.
const MOST_SAMPLES: [usize; 2] = [20, 100];

/// An event, as exactly as the passing runs agree on it. A later member is the coarser.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Key {
    Message(u32, u32),
    Shape(u32),
    Symbol(Symbol),
}

/// The steps in one passing run.
pub(super) struct Sample<'a> {
    pub events: &'a [Event],
    /// The steps in their order.
    pub steps: Vec<usize>,
    /// For each step, its place among the events and among the steps.
    pub places: Vec<usize>,
    pub ranks: Vec<usize>,
}

/// A step, and its place in the failing run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Found {
    pub step: usize,
    pub at: usize,
}

pub(super) struct Skeleton<'a> {
    pub alphabet: &'a Alphabet<'a>,
    pub samples: Vec<Sample<'a>>,
    /// The steps of each key, by occurrence, and the key of each step.
    pub steps: HashMap<Key, Vec<usize>>,
    pub keys: Vec<Key>,
    /// The symbols that every run has, but not equally often.
    pub required: Vec<Symbol>,
    pub has_steps: Vec<bool>,
}

/// The keys that every run has equally often, with their counts.
fn constant(runs: &[&Run], key: impl Fn(&Event) -> Option<Key>) -> HashMap<Key, usize> {
    let mut counted = runs
        .iter()
        .map(|run| counts(run.events.iter().filter_map(&key)));
    let mut constant = counted.next().unwrap_or_default();
    counted.for_each(|other| constant.retain(|key, count| other.get(key) == Some(count)));
    constant
}

fn keys(event: &Event, alphabet: &Alphabet) -> [Key; 3] {
    [
        Key::Message(event.shape, event.message),
        Key::Shape(event.shape),
        Key::Symbol(alphabet.symbol(event)),
    ]
}

/// The keys of the skeleton. With few runs, equal counts can be chance, so fewer are believed,
/// unless the runs are taken literally.
fn choose_keys(
    runs: &[&Run],
    is_literal: bool,
    census: &Census,
    alphabet: &Alphabet,
) -> HashMap<Key, usize> {
    let is_candidate = |event: &Event| {
        let tally = census.symbols[alphabet.symbol(event) as usize];
        tally.runs == runs.len() && tally.most <= MOST_OCCURRENCES
    };
    let is_constant = |event: &Event| census.is_constant(alphabet.symbol(event));
    let shapes = constant(runs, |event| {
        (is_candidate(event)
            && (is_literal || runs.len() >= 4 || is_constant(event) && runs.len() >= 2))
            .then_some(Key::Shape(event.shape))
    });
    let messages = constant(runs, |event| {
        (runs.len() > 1 && shapes.contains_key(&Key::Shape(event.shape)))
            .then_some(Key::Message(event.shape, event.message))
    });
    let mut chosen = constant(runs, |event| {
        let [message, shape, symbol] = keys(event, alphabet);
        let finest = [message, shape]
            .into_iter()
            .find(|key| messages.contains_key(key) || shapes.contains_key(key));
        finest.or((is_candidate(event) && is_constant(event)).then_some(symbol))
    });
    let mut most = if runs.len() < 3 && !is_literal {
        runs.len()
    } else {
        MOST_OCCURRENCES
    };
    loop {
        chosen.retain(|_, count| *count <= most);
        if chosen.values().sum::<usize>() <= MOST_STEPS {
            return chosen;
        }
        most /= 2;
    }
}

impl<'a> Skeleton<'a> {
    pub fn learn(
        runs: &[&'a Run],
        is_literal: bool,
        census: &Census,
        alphabet: &'a Alphabet,
    ) -> Self {
        let steps = choose_keys(runs, is_literal, census, alphabet)
            .into_keys()
            .map(|key| (key, Vec::new()))
            .collect();
        let mut skeleton = Self {
            alphabet,
            samples: Vec::new(),
            steps,
            keys: Vec::new(),
            required: Vec::new(),
            has_steps: vec![true; alphabet.len()],
        };
        let mut covered = vec![0; alphabet.len()];
        for (at, key) in skeleton.keyed(&runs[0].events) {
            skeleton
                .steps
                .entry(key)
                .or_default()
                .push(skeleton.keys.len());
            skeleton.keys.push(key);
            covered[alphabet.symbol(&runs[0].events[at]) as usize] += 1;
        }
        for (symbol, (&covered, tally)) in (0..).zip(covered.iter().zip(&census.symbols)) {
            skeleton.has_steps[symbol as usize] = covered > 0;
            if covered > 0 && covered * runs.len() == tally.total {
                // Any other event with this symbol is one too many.
                skeleton.steps.entry(Key::Symbol(symbol)).or_default();
            } else if covered == 0 && tally.runs == runs.len() && runs.len() >= 3 {
                skeleton.required.push(symbol);
            }
        }
        let mut orders = HashSet::default();
        for run in runs {
            let found = skeleton.by_occurrence(&skeleton.keyed(&run.events));
            let steps: Vec<_> = found.iter().map(|found| found.step).collect();
            let limit = MOST_SAMPLES[usize::from(orders.insert(steps.clone()))];
            if skeleton.samples.len() < limit {
                let (mut places, mut ranks) =
                    (vec![0; skeleton.keys.len()], vec![0; skeleton.keys.len()]);
                for (rank, found) in found.iter().enumerate() {
                    (places[found.step], ranks[found.step]) = (found.at, rank);
                }
                skeleton.samples.push(Sample {
                    events: &run.events,
                    steps,
                    places,
                    ranks,
                });
            } else if limit == MOST_SAMPLES[1] {
                break;
            }
        }
        skeleton
    }

    /// The events that have a key, with their places.
    pub fn keyed(&self, events: &[Event]) -> Vec<(usize, Key)> {
        let candidates = events
            .iter()
            .enumerate()
            .filter(|(_, event)| self.has_steps[self.alphabet.symbol(event) as usize]);
        let key = |event| {
            keys(event, self.alphabet)
                .into_iter()
                .find(|key| self.steps.contains_key(key))
        };
        candidates
            .filter_map(|(at, event)| Some((at, key(event)?)))
            .take(4 * MOST_STEPS)
            .collect()
    }

    /// Takes the nth event with a key for that key's nth step.
    pub fn by_occurrence(&self, keyed: &[(usize, Key)]) -> Vec<Found> {
        let mut next = HashMap::default();
        let found = keyed.iter().filter_map(|&(at, key)| {
            let steps = next.entry(key).or_insert_with(|| self.steps[&key].iter());
            Some(Found {
                step: *steps.next()?,
                at,
            })
        });
        found.collect()
    }

    /// Whether the step's place among the others varies, as it does where threads race.
    pub fn is_mobile(&self, step: usize) -> bool {
        self.samples
            .iter()
            .any(|sample| sample.ranks[step] != self.samples[0].ranks[step])
    }

    pub fn repeats(&self, step: usize) -> bool {
        self.steps[&self.keys[step]].len() > 1
    }
}
