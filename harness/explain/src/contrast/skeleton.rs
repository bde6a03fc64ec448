//! The skeleton of a run: the events that every passing run has equally often. Each occurrence of
//! one is a step. Finds the steps that are missing, extra or out of order.

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::census::{Census, MOST_FINDINGS, counts};
use super::gap::{self, Lost};
use super::order;
use crate::automaton::Symbol;
use crate::finding::{Evidence, Finding};
use crate::log::{Event, Run};
use crate::model::Alphabet;

const MOST_STEPS: usize = 5000;
/// An event that is more frequent than this is left to the grammar.
const MOST_OCCURRENCES: usize = 300;
/// Past so many passing runs, only those with a new order are kept, up to the second number.
const MOST_SAMPLES: [usize; 2] = [20, 100];

/// An event, as exactly as the passing runs agree on it. A later member is the coarser.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Key {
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
    steps: HashMap<Key, Vec<usize>>,
    keys: Vec<Key>,
    /// The symbols that every run has, but not equally often.
    required: Vec<Symbol>,
    has_steps: Vec<bool>,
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
    fn keyed(&self, events: &[Event]) -> Vec<(usize, Key)> {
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
    fn by_occurrence(&self, keyed: &[(usize, Key)]) -> Vec<Found> {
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

    /// Takes the events for the steps that a diff pairs them with, and the rest in their order.
    fn by_diff(&self, keyed: &[(usize, Key)], nearest: &Sample) -> Vec<Found> {
        let expected: Vec<_> = nearest.steps.iter().map(|&step| self.keys[step]).collect();
        let observed: Vec<_> = keyed.iter().map(|&(_, key)| key).collect();
        let (mut steps, mut taken) = (vec![None; keyed.len()], vec![false; self.keys.len()]);
        for op in capture_diff_slices(Algorithm::Myers, &expected, &observed) {
            if let DiffOp::Equal {
                old_index,
                new_index,
                len,
            } = op
            {
                for (i, &step) in nearest.steps[old_index..][..len].iter().enumerate() {
                    (steps[new_index + i], taken[step]) = (Some(step), true);
                }
            }
        }
        let found = keyed.iter().zip(steps).filter_map(|(&(at, key), step)| {
            let step =
                step.or_else(|| self.steps[&key].iter().copied().find(|&step| !taken[step]))?;
            taken[step] = true;
            Some(Found { step, at })
        });
        found.collect()
    }

    /// Lets an event with other values stand for a step that would else be missing.
    fn allow_other_values(
        &self,
        events: &[Event],
        keyed: &mut Vec<(usize, Key)>,
        census: &Census,
        trust: f64,
    ) -> Vec<Finding> {
        let mut counted = counts(keyed.iter().map(|&(_, key)| key));
        let mut keys: HashMap<_, _> = keyed.iter().copied().collect();
        let mut candidates: HashMap<Symbol, Vec<usize>> = HashMap::default();
        for (at, event) in events
            .iter()
            .enumerate()
            .filter(|(_, event)| self.has_steps[self.alphabet.symbol(event) as usize])
        {
            let list = candidates.entry(self.alphabet.symbol(event)).or_default();
            if list.len() < MOST_OCCURRENCES
                && (keys.contains_key(&at) || !census.knows_shape(event.shape))
            {
                list.push(at);
            }
        }
        let (sample, mut findings) = (&self.samples[0], Vec::new());
        for (step, &key) in self.keys.iter().enumerate() {
            if counted.get(&key).copied().unwrap_or(0) >= self.steps[&key].len() {
                continue;
            }
            let expected = self.alphabet.expected(&sample.events[sample.places[step]]);
            let is_spare = |at: &usize| {
                keys.get(at).is_none_or(|other| {
                    !matches!(other, Key::Message(..))
                        && std::mem::discriminant(other) != std::mem::discriminant(&key)
                        && counted[other] > self.steps[other].len()
                })
            };
            let spare = candidates
                .get(&expected.symbol)
                .into_iter()
                .flatten()
                .copied()
                .filter(is_spare);
            if let Some(at) = spare.min_by_key(|at| at.abs_diff(sample.places[step])) {
                if let Some(other) = keys.insert(at, key) {
                    counted.entry(other).and_modify(|count| *count -= 1);
                }
                *counted.entry(key).or_default() += 1;
                if census.knows_shape(events[at].shape) {
                    findings.push(Finding::edit(
                        Evidence::Value,
                        0.4 * trust,
                        vec![at],
                        vec![expected],
                        at,
                    ));
                }
            }
        }
        *keyed = keys.into_iter().collect();
        keyed.sort_unstable();
        findings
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

    fn absent(&self, found: &[Found]) -> Vec<usize> {
        let present: HashSet<_> = found.iter().map(|found| found.step).collect();
        (0..self.keys.len())
            .filter(|step| !present.contains(step))
            .collect()
    }

    /// The findings, and the places of the events that are steps.
    pub fn check(
        &self,
        events: &[Event],
        census: &Census,
        trust: f64,
    ) -> (Vec<Finding>, HashSet<usize>) {
        let mut keyed = self.keyed(events);
        let mut findings = self.allow_other_values(events, &mut keyed, census, trust);
        let counted = self.by_occurrence(&keyed);
        let agreement = |sample: &&Sample| {
            counted
                .windows(2)
                .filter(|pair| sample.ranks[pair[0].step] + 1 == sample.ranks[pair[1].step])
                .count()
        };
        let nearest = self
            .samples
            .iter()
            .rev()
            .max_by_key(agreement)
            .expect("there is a passing run");

        // Where an event repeats, there are two ways to tell its steps apart. The simpler story wins.
        let stories = [self.by_diff(&keyed, nearest), counted.clone()].map(|found| {
            let inversions = order::inversions(&found, &self.samples);
            let last = found
                .iter()
                .map(|found| nearest.ranks[found.step])
                .max()
                .unwrap_or(0);
            let holes = self
                .absent(&found)
                .into_iter()
                .filter(|&step| nearest.ranks[step] < last)
                .count();
            (inversions.len() + holes, found, inversions)
        });
        let (_, found, mut inversions) = stories
            .into_iter()
            .min_by_key(|story| story.0)
            .expect("there are two");
        // Where a repeated event is short or over, its steps cannot be told apart.
        let totals = counts(keyed.iter().map(|&(_, key)| key));
        let is_certain = |i: usize| {
            let key = self.keys[found[i].step];
            totals[&key] == self.steps[&key].len() || !self.repeats(found[i].step)
        };
        inversions.retain(|&(a, b)| is_certain(a) && is_certain(b));
        let moves = order::moves(&found, &inversions, self, trust);
        let moved: HashSet<_> = moves.iter().flat_map(Finding::observed).collect();
        let steady: Vec<_> = found
            .iter()
            .copied()
            .filter(|found| !moved.contains(&found.at))
            .collect();
        findings.extend(moves);

        let places: HashSet<_> = found.iter().map(|found| found.at).collect();
        let extra: Vec<_> = keyed
            .iter()
            .map(|&(at, _)| at)
            .filter(|at| !places.contains(at))
            .collect();
        for block in extra.chunk_by(|a, b| a + 1 == *b).take(MOST_FINDINGS) {
            let step = self
                .steps
                .get(&keyed[keyed.partition_point(|&(at, _)| at < block[0])].1)
                .and_then(|steps| steps.first());
            let score = 0.95 * trust * step.map_or(0.9, |&step| self.firmness(step, census));
            findings.push(Finding::insertion(Evidence::Count, score, block.to_vec()));
        }
        findings.extend(gap::deletions(
            self.lost(events, &found, census, trust),
            &steady,
            nearest,
            events,
            self,
            census,
        ));
        (findings, places)
    }

    fn lost(&self, events: &[Event], found: &[Found], census: &Census, trust: f64) -> Vec<Lost> {
        let first = &self.samples[0];
        let steps = self.absent(found).into_iter().map(|step| {
            let mut expected = self.alphabet.expected(&first.events[first.places[step]]);
            expected.shape = expected
                .shape
                .filter(|_| !matches!(self.keys[step], Key::Symbol(_)));
            Lost {
                expected,
                places: self
                    .samples
                    .iter()
                    .map(|sample| sample.places[step])
                    .collect(),
                score: trust * self.firmness(step, census),
                is_mobile: self.is_mobile(step),
            }
        });
        let present: HashSet<_> = events
            .iter()
            .map(|event| self.alphabet.symbol(event))
            .collect();
        let required = self
            .required
            .iter()
            .filter(|symbol| !present.contains(symbol))
            .take(100)
            .map(|&symbol| {
                let place = |sample: &Sample| {
                    sample
                        .events
                        .iter()
                        .position(|event| self.alphabet.symbol(event) == symbol)
                        .unwrap_or(0)
                };
                let steadiness = census.symbols[symbol as usize].steadiness();
                Lost {
                    expected: symbol.into(),
                    places: self.samples.iter().map(place).collect(),
                    score: trust * steadiness / (steadiness + 12.0),
                    is_mobile: false,
                }
            });
        steps.chain(required).collect()
    }

    /// Less than 1 for a step whose count may be chance: a rare branch of a loop, for all that few
    /// runs tell, or an event that repeats in a race.
    pub fn firmness(&self, step: usize, census: &Census) -> f64 {
        let sample = &self.samples[0];
        let at = sample.places[step];
        let repeats = |event: &Event| census.symbols[self.alphabet.symbol(event) as usize].most > 2;
        let is_in_loop = sample.events[at.saturating_sub(2)..at].iter().any(repeats)
            && sample.events[at + 1..].iter().take(2).any(repeats);
        if is_in_loop && census.runs <= 3 || self.repeats(step) && self.is_mobile(step) {
            0.55
        } else {
            1.0
        }
    }
}
