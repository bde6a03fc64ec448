//! What changed between two runs, and whether it is more than noise.

mod setup;
mod text;

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use reprise_experiment::{Frames, Manifest, Results};
use reprise_frame::{Cell, Column, Kind};
use reprise_trial::Better;
use serde::Serialize;

use self::setup::config_changes;
use crate::source::{Key, better, number};
use crate::statistics::{ALPHA, Contrast, holm};

/// The differences between two results folders.
#[derive(Debug, Serialize)]
pub struct Changes {
    /// In the config, the build, the tools and the machine.
    setup: Vec<String>,
    /// Trials of the same configuration, case and repetition in both.
    matched: usize,
    only_before: usize,
    only_after: usize,
    newly_failed: usize,
    newly_ok: usize,
    metrics: Vec<Change>,
}

#[derive(Debug, Serialize)]
struct Change {
    /// The variant and the swept values; empty if there is one configuration.
    configuration: String,
    metric: String,
    /// Means.
    before: f64,
    after: f64,
    /// The chance that a value after is larger than one before.
    a12: f64,
    test: &'static str,
    n: usize,
    p: f64,
    p_holm: f64,
    verdict: Verdict,
    #[serde(skip)]
    if_significant: Verdict,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Verdict {
    Identical,
    /// No outcome of so few trials would be significant.
    TooFewTrials,
    Noise,
    Better,
    Worse,
    Higher,
    Lower,
}

const UNIT: [&str; 3] = ["subject", "case", "seed"];

/// For each case and seed of one configuration, its row before and after.
type Rows = IndexMap<Key, [Option<usize>; 2]>;

fn cell<'a>(frames: &'a Frames, name: &str, row: usize) -> &'a Cell {
    frames
        .trials
        .column(name)
        .map_or(&Cell::Null, |column| &column.cells()[row])
}

fn case(frames: &Frames, row: usize) -> [&Cell; 2] {
    ["subject", "case"].map(|name| cell(frames, name, row))
}

fn is_ok(frames: &Frames, row: usize) -> bool {
    crate::source::is_ok(cell(frames, "status", row))
}

/// The seeds of one setting, each with its row.
type Seeds<'a> = Vec<(&'a [Cell], usize)>;

/// Each setting before against each setting after, by seed. A run that lacks a parameter stands at
/// every value of it. A key of `rows` is a setting, and then the columns of a seed.
fn contests(rows: &Rows) -> Vec<(Key, Rows)> {
    let [before, after] = [0, 1].map(|side| {
        let mut settings = IndexMap::<&[Cell], Seeds>::new();
        for (key, rows) in rows {
            let (setting, seed) = key.split_at(key.len() - UNIT.len());
            if let Some(row) = rows[side] {
                settings.entry(setting).or_default().push((seed, row));
            }
        }
        settings
    });
    let pairs = before
        .iter()
        .flat_map(|first| after.iter().map(move |second| [first, second]));
    let contest = |sides: [(&&[Cell], &Seeds); 2]| {
        let mut rows = Rows::new();
        for (side, (_, seeds)) in sides.iter().enumerate() {
            for (seed, row) in *seeds {
                rows.entry(seed.to_vec()).or_default()[side] = Some(*row);
            }
        }
        let known = |(a, b): (&Cell, &Cell)| if a.is_null() { b } else { a }.clone();
        (
            sides[0].0.iter().zip(*sides[1].0).map(known).collect(),
            rows,
        )
    };
    pairs.map(contest).collect()
}

impl Changes {
    /// Compares the trials of the configurations and cases that both have, paired by seed where they can be.
    pub fn between(manifests: [&Manifest; 2], results: [&Results; 2]) -> Self {
        let frames = results.map(Results::frames);
        let [before, after] = results.map(Results::plan);
        let is_in_both = |name: &&str| {
            frames.iter().all(|frames| {
                frames
                    .trials
                    .column(name)
                    .is_some_and(|column| !column.cells().iter().all(Cell::is_null))
            })
        };
        let swept = before.swept().iter().map(String::as_str);
        let dimensions: Vec<_> = ["variant"]
            .into_iter()
            .chain(swept)
            .filter(is_in_both)
            .collect();
        // What only one of them varies still tells its trials apart.
        let others = ["variant"].into_iter().chain(
            before
                .swept()
                .iter()
                .chain(after.swept())
                .map(String::as_str),
        );
        let others: Vec<_> = IndexSet::<_>::from_iter(others)
            .into_iter()
            .filter(|name| !dimensions.contains(name))
            .chain(UNIT)
            .collect();
        let cases = frames.each_ref().map(|frames| {
            HashSet::<_>::from_iter((0..frames.trials.height()).map(|row| case(frames, row)))
        });
        let (mut configurations, mut of_other_cases) = (IndexMap::<Key, Rows>::new(), [0, 0]);
        for (side, frames) in frames.iter().enumerate() {
            for row in 0..frames.trials.height() {
                if !cases[1 - side].contains(&case(frames, row)) {
                    of_other_cases[side] += 1;
                    continue;
                }
                let key = |names: &[&str]| {
                    names
                        .iter()
                        .map(|name| cell(frames, name, row).clone())
                        .collect()
                };
                configurations
                    .entry(key(&dimensions))
                    .or_default()
                    .entry(key(&others))
                    .or_default()[side] = Some(row);
            }
        }
        let count = |wanted: &dyn Fn([Option<bool>; 2]) -> bool| {
            let rows = configurations.values().flat_map(Rows::values);
            rows.filter(|rows| {
                wanted([0, 1].map(|side| rows[side].map(|row| is_ok(&frames[side], row))))
            })
            .count()
        };
        let is_numeric = |name: &&str| {
            is_in_both(name)
                && frames
                    .iter()
                    .all(|frames| frames.trials.column(name).map(Column::kind) != Some(Kind::Text))
        };
        let metrics = frames[1].metrics.iter().map(String::as_str).chain([
            "seconds",
            "cpu_seconds",
            "peak_bytes",
        ]);
        let metrics: Vec<_> = metrics.filter(is_numeric).collect();
        let mut changes = Vec::new();
        for (key, rows) in &configurations {
            for (own, rows) in contests(rows) {
                let parts = dimensions.iter().zip(key).chain(others.iter().zip(&own));
                let parts = parts.filter(|(_, value)| !value.is_null());
                let label =
                    Vec::from_iter(parts.map(|(name, value)| format!("{name}={value}"))).join(", ");
                changes.extend(metrics.iter().filter_map(|metric| {
                    let given =
                        reprise_document::deserialize(&manifests[1].config()["better"][metric])
                            .ok();
                    let better = given.or_else(|| better(after, metric));
                    Change::new(&label, metric, &frames, &rows, better)
                }));
            }
        }
        let mut tested: Vec<_> = changes
            .iter_mut()
            .filter(|change| change.verdict != Verdict::Identical)
            .collect();
        holm(tested.iter_mut().map(|change| &mut change.p_holm));
        tested
            .into_iter()
            .filter(|change| change.p_holm < ALPHA)
            .for_each(|change| change.verdict = change.if_significant);
        let mut setup = config_changes("", manifests[0].config(), manifests[1].config());
        setup.extend(manifests[1].changes_since(manifests[0]));
        Self {
            setup,
            matched: count(&|sides| !sides.contains(&None)),
            only_before: of_other_cases[0] + count(&|[_, after]| after.is_none()),
            only_after: of_other_cases[1] + count(&|[before, _]| before.is_none()),
            newly_failed: count(&|sides| sides == [Some(true), Some(false)]),
            newly_ok: count(&|sides| sides == [Some(false), Some(true)]),
            metrics: changes,
        }
    }
}

impl Change {
    fn new(
        configuration: &str,
        metric: &str,
        frames: &[Frames; 2],
        rows: &Rows,
        better: Option<Better>,
    ) -> Option<Self> {
        let value = |rows: &[Option<usize>; 2], side: usize| {
            number(cell(
                &frames[side],
                metric,
                rows[side].filter(|&row| is_ok(&frames[side], row))?,
            ))
        };
        let contrast = Contrast::new(&Vec::from_iter(
            rows.values().map(|rows| [value(rows, 1), value(rows, 0)]),
        ))?;
        let n = contrast.sizes[0].min(contrast.sizes[1]);
        Some(Self {
            configuration: configuration.to_owned(),
            metric: metric.to_owned(),
            before: contrast.means[1],
            after: contrast.means[0],
            a12: contrast.a12,
            test: contrast.test(),
            n,
            p: contrast.p,
            p_holm: contrast.p,
            verdict: match contrast.is_same {
                true => Verdict::Identical,
                false if contrast.has_too_few() => Verdict::TooFewTrials,
                false => Verdict::Noise,
            },
            if_significant: match (better, contrast.first_is_larger) {
                (None, true) => Verdict::Higher,
                (None, false) => Verdict::Lower,
                (Some(better), rose) if rose == (better == Better::Higher) => Verdict::Better,
                (Some(_), _) => Verdict::Worse,
            },
        })
    }
}
