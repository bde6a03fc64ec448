//! Matches the events of a run with the steps of the skeleton, and finds those that are missing,
//! extra or out of order.

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::census::{Census, MOST_FINDINGS};
use super::gap::{self, Lost};
use super::order;
use super::skeleton::{Found, Key, MOST_OCCURRENCES, Sample, Skeleton};
use crate::automaton::Symbol;
use crate::counts::counts;
use crate::finding::{Evidence, Finding};
use crate::log::Event;

impl Skeleton<'_> {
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

    fn absent(&self, found: &[Found]) -> Vec<usize> {
        let present: HashSet<_> = found.iter().map(|found| found.step).collect();
        (0..self.keys.len())
            .filter(|step| !present.contains(step))
            .collect()
    }

    /// Less than 1 for a step whose count may be chance: a rare branch of a loop, for all that few
    /// runs tell, or an event that repeats in a race.
    fn firmness(&self, step: usize, census: &Census) -> f64 {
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
