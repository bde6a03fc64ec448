//! Who won, by how much, and whether that is noise: the tests of one metric, in words.

use indexmap::IndexMap;
use reprise_frame::Cell;
use reprise_trial::Better;
use serde::Serialize;

use crate::measure::Behind;
use crate::number::Format;
use crate::statistics::Contrast;
use crate::table::Duel;

#[derive(Debug, Serialize)]
pub(crate) struct Verdict {
    pub headline: String,
    pub evidence: String,
    pub is_significant: bool,
    #[serde(skip)]
    pub behind: Behind,
}

/// A configuration's tests, each with its side in it.
type Record<'a> = Vec<(&'a Duel, &'a Contrast, usize)>;

/// Lower is better: less the share of its tests in which it is ahead, and then its median.
fn standing(record: &Record, sign: f64) -> (f64, f64) {
    let lead = |&(_, contrast, side): &(&Duel, &Contrast, usize)| match contrast.p < 1.0 {
        true if contrast.first_is_larger == (side == 0) => sign,
        true => -sign,
        false => 0.0,
    };
    let (_, contrast, side) = record[0];
    let leads = record.iter().map(lead).sum::<f64>() / record.len() as f64;
    (leads, sign * contrast.medians[side])
}

impl Verdict {
    /// Sets the leader against the best of its rivals. With no better direction, the lowest leads.
    /// The units are cases if `repeats_itself`.
    pub(crate) fn of(duels: &[Duel], repeats_itself: bool) -> Option<Self> {
        let mut records = IndexMap::<&Cell, Record>::new();
        let tested = Vec::from_iter(
            duels
                .iter()
                .filter_map(|duel| Some((duel, duel.contrast.as_ref()?))),
        );
        for (&(duel, contrast), side) in tested.iter().flat_map(|test| [(test, 0), (test, 1)]) {
            records
                .entry(&duel.names[side])
                .or_default()
                .push((duel, contrast, side));
        }
        let better = tested.first()?.0.better;
        let sign = if better == Some(Better::Higher) {
            -1.0
        } else {
            1.0
        };
        let order = |a: &Record, b: &Record| {
            let (a, b) = (standing(a, sign), standing(b, sign));
            a.partial_cmp(&b).unwrap_or(std::cmp::Ordering::Equal)
        };
        let opponent =
            |&(duel, _, side): &(&Duel, &Contrast, usize)| &records[&duel.names[1 - side]];
        let leader = records.values().min_by(|a, b| order(a, b))?;
        let &(duel, contrast, side) = leader
            .iter()
            .min_by(|a, b| order(opponent(a), opponent(b)))?;

        let (first, second, metric) = (&duel.names[side], &duel.names[1 - side], &duel.metric);
        let is_significant = duel.is_significant();
        let headline = match better {
            _ if contrast.is_same => format!("{metric}: {first} and {second} are identical"),
            _ if contrast.has_too_few() => {
                format!("{metric}: too few trials to tell {first} from {second}")
            }
            _ if !is_significant => format!("{metric}: {first} and {second} are within noise"),
            Some(_) => format!("{metric}: {first} beats {second}"),
            None => format!("{metric}: {first} is lower than {second}"),
        };
        let unit = if repeats_itself { "case" } else { "seed" };
        let mut evidence = vec![size(duel, contrast, side, unit)];
        evidence
            .extend(repeats_itself.then(|| {
                "Every repetition gave the same value, so a case counts once.".to_owned()
            }));
        if tested.len() > 1 {
            let best = if better.is_some() { "best" } else { "lowest" };
            evidence.push(format!(
                "{first} is the {best} of {}, and {second} the {best} that it is compared with. {} of all {} comparisons are more than noise.",
                records.len(),
                duels.iter().filter(|duel| duel.is_significant()).count(),
                tested.len(),
            ));
        }
        Some(Self {
            headline,
            evidence: evidence.join(" "),
            is_significant,
            behind: duel.behind[2].clone(),
        })
    }
}

/// How far `side` is from the other, and how sure that is.
fn size(duel: &Duel, contrast: &Contrast, side: usize, unit: &str) -> String {
    let [own, other] = [contrast.medians[side], contrast.medians[1 - side]];
    let format = Format::fitting(contrast.medians.into_iter(), false);
    let mut text = format!(
        "Median {} against {}",
        format.number(own),
        format.number(other)
    );
    let change = (own - other) / other.abs();
    if change.is_finite() && change != 0.0 {
        let word = if change < 0.0 { "less" } else { "more" };
        text += &format!(
            ", {} {word}",
            Format::fitting([change.abs()].into_iter(), true).number(change.abs())
        );
    }
    if contrast.is_paired {
        let (word, sign) = if duel.better == Some(Better::Higher) {
            ("higher", 0)
        } else {
            ("lower", 2)
        };
        let ahead = contrast.signs[if side == 0 { sign } else { 2 - sign }];
        let (pairs, ending) = (
            contrast.sizes[0],
            if contrast.sizes[0] == 1 { "" } else { "s" },
        );
        text += &format!("; {word} on {ahead} of {pairs} {unit}{ending}");
    }
    let p = Format::P_VALUE.cell(&duel.adjusted.into());
    format!("{text}; corrected p {p}.")
}
