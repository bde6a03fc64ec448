//! Finds the steps that break an order which every passing run keeps, and which of them moved.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::skeleton::{Found, Sample, Skeleton};
use crate::finding::{Evidence, Finding};

const MOST_INVERSIONS: usize = 100_000;

/// Two indices of found steps. The first stands before the second, and in no passing run does.
pub(super) type Inversion = (usize, usize);

pub(super) fn inversions(found: &[Found], samples: &[Sample]) -> Vec<Inversion> {
    let rank = |i: usize| samples[0].ranks[found[i].step];
    let (mut sorted, mut all) = (Vec::<usize>::new(), Vec::new());
    for later in 0..found.len() {
        let at = sorted.partition_point(|&i| rank(i) < rank(later));
        let is_never = |&&earlier: &&usize| {
            samples
                .iter()
                .all(|sample| sample.ranks[found[earlier].step] > sample.ranks[found[later].step])
        };
        all.extend(
            sorted[at..]
                .iter()
                .filter(is_never)
                .map(|&earlier| (earlier, later)),
        );
        sorted.insert(at, later);
        if all.len() > MOST_INVERSIONS {
            break;
        }
    }
    all
}

/// Tells how likely an order is to be a rule, rather than a race that always had the same winner.
struct Rules<'a> {
    skeleton: &'a Skeleton<'a>,
    /// The steps that have changed places with a neighbour from their own thread and component.
    racing: HashSet<usize>,
}

impl<'a> Rules<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        let mut rules = Self {
            skeleton,
            racing: HashSet::default(),
        };
        let first = &skeleton.samples[0];
        let mut last = BTreeMap::new();
        for &step in &first.steps {
            if let Some(before) = last.insert(rules.writer(first, step), step)
                && skeleton
                    .samples
                    .iter()
                    .any(|sample| sample.ranks[before] > sample.ranks[step])
            {
                rules.racing.extend([before, step]);
            }
        }
        rules
    }

    /// The thread, or else the component.
    fn writer(&self, sample: &Sample, step: usize) -> u32 {
        let event = &sample.events[sample.places[step]];
        if event.thread == 0 {
            self.skeleton.alphabet.component(event)
        } else {
            event.thread
        }
    }

    fn strength(&self, before: usize, after: usize) -> f64 {
        let samples = &self.skeleton.samples;
        let is_one_writer = samples
            .iter()
            .all(|sample| self.writer(sample, before) == self.writer(sample, after));
        if is_one_writer && !self.racing.contains(&before) && !self.racing.contains(&after) {
            return 1.0;
        }
        let distances = || {
            samples
                .iter()
                .map(|sample| (sample.ranks[after] - sample.ranks[before]) as f64)
        };
        let mean = distances().sum::<f64>() / samples.len() as f64;
        let spread = (distances()
            .map(|distance| (distance - mean).powi(2))
            .sum::<f64>()
            / samples.len() as f64)
            .sqrt();
        // A few runs may agree by chance, the more easily the closer the steps are.
        let doubt = if is_one_writer {
            0.0
        } else {
            0.5 / samples.len() as f64
        };
        0.97 * mean / (mean + 2.5 * spread + doubt)
    }
}

/// The moves and swaps that account for the inversions.
pub(super) fn moves(
    found: &[Found],
    inversions: &[Inversion],
    skeleton: &Skeleton,
    trust: f64,
) -> Vec<Finding> {
    if inversions.is_empty() {
        return Vec::new();
    }
    let rules = Rules::new(skeleton);
    let mut weighed: Vec<_> = inversions
        .iter()
        .map(|&(a, b)| ((a, b), rules.strength(found[b].step, found[a].step)))
        .collect();
    let mut findings = Vec::new();
    // The strongest inversion is explained first, so that races nearby do not blur it.
    for _ in 0..200 {
        let Some(&(seed, strength)) = weighed.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            break;
        };
        let tangle = tangle(
            seed,
            weighed
                .iter()
                .filter(|(_, other)| *other >= 0.6 * strength)
                .map(|&(pair, _)| pair)
                .collect(),
        );
        let (mut earlier, mut later) = untangle(&tangle);
        let places = |steps: &[usize]| steps.iter().map(|&i| found[i].at).collect::<Vec<_>>();
        let score = trust * strength;
        findings.push(match (earlier.is_empty(), later.is_empty()) {
            (false, false) => {
                Finding::swap(Evidence::Order, score, places(&earlier), places(&later))
            }
            (false, true) => {
                let passed = tangle
                    .iter()
                    .filter(|pair| earlier.contains(&pair.0))
                    .map(|pair| found[pair.1].at + 1);
                Finding::moved(
                    Evidence::Order,
                    score,
                    places(&earlier),
                    passed.max().unwrap_or(0),
                )
            }
            _ => {
                let passed = tangle
                    .iter()
                    .filter(|pair| later.contains(&pair.1))
                    .map(|pair| found[pair.0].at);
                Finding::moved(
                    Evidence::Order,
                    score,
                    places(&later),
                    passed.min().unwrap_or(0),
                )
            }
        });
        earlier.append(&mut later);
        let explained: HashSet<_> = earlier.into_iter().collect();
        weighed.retain(|((a, b), _)| !explained.contains(a) && !explained.contains(b));
    }
    findings
}

/// The inversions that are connected with `seed`.
fn tangle(seed: Inversion, mut others: Vec<Inversion>) -> Vec<Inversion> {
    let (mut steps, mut tangle) = (HashSet::from_iter([seed.0, seed.1]), Vec::new());
    loop {
        let before = tangle.len();
        others.retain(|&(a, b)| {
            let touches = steps.contains(&a) || steps.contains(&b);
            if touches {
                steps.extend([a, b]);
                tangle.push((a, b));
            }
            !touches
        });
        if tangle.len() == before {
            return tangle;
        }
    }
}

/// The steps that came too early and those that came too late; both for a swap.
fn untangle(tangle: &[Inversion]) -> (Vec<usize>, Vec<usize>) {
    // For each step, how many it has overtaken, and how many have overtaken it.
    let mut degrees: BTreeMap<usize, [usize; 2]> = BTreeMap::new();
    for &(earlier, later) in tangle {
        degrees.entry(earlier).or_default()[0] += 1;
        degrees.entry(later).or_default()[1] += 1;
    }
    let most = |side: usize| {
        degrees
            .values()
            .map(|degree| degree[side])
            .max()
            .unwrap_or(0)
    };
    let leaders = |side: usize| {
        let most = most(side);
        let leaders = degrees.iter().filter(|(_, degree)| {
            degree[side] * 3 > most * 2 && degree[1 - side] * 3 <= degree[side]
        });
        leaders.map(|(&step, _)| step).collect::<Vec<_>>()
    };
    let (earlier, later) = (leaders(0), leaders(1));
    // In a swap, what stands between was overtaken by one side and has overtaken the other.
    let is_middle = |step: &usize| !earlier.contains(step) && !later.contains(step);
    let crossed =
        |pairs: &mut dyn Iterator<Item = usize>| pairs.filter(is_middle).collect::<HashSet<_>>();
    let overtaken = crossed(
        &mut tangle
            .iter()
            .filter(|pair| earlier.contains(&pair.0))
            .map(|pair| pair.1),
    );
    let overtaking = crossed(
        &mut tangle
            .iter()
            .filter(|pair| later.contains(&pair.1))
            .map(|pair| pair.0),
    );
    let middle = overtaken.intersection(&overtaking).count();
    if middle > 0 && middle * 4 >= overtaken.len().max(overtaking.len()) || tangle.len() == 1 {
        (earlier, later)
    } else if earlier.is_empty() && later.is_empty() {
        (vec![tangle[0].0], later)
    } else if later.is_empty() || most(0) > most(1) && !earlier.is_empty() {
        (earlier, Vec::new())
    } else {
        (Vec::new(), later)
    }
}
