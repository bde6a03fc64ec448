//! Finds the steps that break an order which every passing run keeps, and which of them moved.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::skeleton::{Found, Sample, Skeleton};
use crate::finding::{Evidence, Finding};

const MOST_INVERSIONS: usize = 100_000;
const MOST_MOVES: usize = 200;

/// Two found steps, or their places. The first stands before the second, and in no passing run does.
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
    /// For each kind of writer, the steps that have changed places with a neighbour from their own.
    racing: [HashSet<usize>; 2],
    /// How much each step's rank varies.
    mobility: Vec<f64>,
}

/// The mean and the standard deviation.
fn moments(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (
        mean,
        (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt(),
    )
}

impl<'a> Rules<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        let (samples, first) = (&skeleton.samples, &skeleton.samples[0]);
        let mobility = (0..first.ranks.len())
            .map(|step| moments(samples.iter().map(|sample| sample.ranks[step] as f64)).1);
        let mut rules = Self {
            skeleton,
            racing: Default::default(),
            mobility: mobility.collect(),
        };
        for kind in 0..2 {
            let mut last = BTreeMap::new();
            for &step in &first.steps {
                if let Some(before) = last.insert(rules.writers(first, step)[kind], step)
                    && samples
                        .iter()
                        .any(|sample| sample.ranks[before] > sample.ranks[step])
                {
                    rules.racing[kind].extend([before, step]);
                }
            }
        }
        rules
    }

    /// The thread, and the thread with the component.
    fn writers(&self, sample: &Sample, step: usize) -> [(u32, u32); 2] {
        let event = &sample.events[sample.places[step]];
        [
            (event.thread, 0),
            (event.thread, self.skeleton.alphabet.component(event)),
        ]
    }

    /// From 0 to 1, and whether the steps may be racing.
    fn strength(&self, before: usize, after: usize) -> (f64, bool) {
        let samples = &self.skeleton.samples;
        let shares = |kind: usize| {
            samples.iter().all(|sample| {
                self.writers(sample, before)[kind] == self.writers(sample, after)[kind]
            })
        };
        let is_calm = |kind: usize| {
            !self.racing[kind].contains(&before) && !self.racing[kind].contains(&after)
        };
        let mobility = self.mobility[before] + self.mobility[after];
        // Whether a thread or component that has raced elsewhere is one writer is not known.
        let is_sequential = |kind: usize| {
            shares(kind)
                && is_calm(kind)
                && (self.racing[kind].len() * 8 <= self.mobility.len() || mobility == 0.0)
        };
        // Which occurrence of a repeated event is which step is a guess.
        let certainty =
            if mobility > 0.0 && (self.skeleton.repeats(before) || self.skeleton.repeats(after)) {
                0.52
            } else {
                1.0
            };
        if is_sequential(0) || is_sequential(1) {
            return (certainty, false);
        }
        let (mean, spread) = moments(
            samples
                .iter()
                .map(|sample| (sample.ranks[after] - sample.ranks[before]) as f64),
        );
        // A few runs may agree by chance, the more easily the closer and the more mobile the steps are.
        let doubt = (if shares(0) { 0.5 } else { 1.5 } + 5.0 * mobility) / samples.len() as f64;
        (
            0.97 * certainty * mean / (mean + 2.5 * spread + doubt),
            self.mobility[before].min(self.mobility[after]) > 0.0,
        )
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
    let weigh = |&(a, b): &Inversion| {
        (
            (found[a].at, found[b].at),
            rules.strength(found[b].step, found[a].step),
        )
    };
    let mut weighed: Vec<_> = inversions.iter().map(weigh).collect();
    let mut findings = Vec::new();
    // The strongest inversion is explained first, so that races nearby do not blur it.
    while let Some(&(seed, (strength, is_race))) = weighed
        .iter()
        .max_by(|a, b| a.1.0.total_cmp(&b.1.0))
        .filter(|_| findings.len() < MOST_MOVES)
    {
        let strong = weighed
            .iter()
            .filter(|(_, other)| other.0 >= 0.7 * strength && (is_race || !other.1))
            .map(|&(pair, _)| pair);
        let finding = finding(
            &tangle(seed, strong.collect()),
            Evidence::Order,
            trust * strength,
        );
        let explained: HashSet<_> = finding.observed().collect();
        weighed.retain(|((a, b), _)| !explained.contains(a) && !explained.contains(b));
        findings.push(finding);
    }
    findings
}

/// The move or swap that best accounts for some inversions, given as places in the run.
pub(super) fn finding(tangle: &[Inversion], evidence: Evidence, score: f64) -> Finding {
    let (earlier, later) = untangle(tangle);
    match (earlier.first(), later.first()) {
        (Some(_), Some(second)) if earlier.last() < Some(second) => {
            Finding::swap(evidence, score, earlier, later)
        }
        (Some(_), _) => {
            let gap = tangle
                .iter()
                .filter(|pair| earlier.contains(&pair.0))
                .map(|pair| pair.1 + 1)
                .max();
            Finding::moved(evidence, score, earlier, gap.unwrap_or(0))
        }
        _ => {
            let gap = tangle
                .iter()
                .filter(|pair| later.contains(&pair.1))
                .map(|pair| pair.0)
                .min();
            Finding::moved(evidence, score, later, gap.unwrap_or(0))
        }
    }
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
