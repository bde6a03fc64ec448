//! Who won, by how much, and whether that is noise: the tests of one metric, in words.

use indexmap::IndexMap;
use reprise_frame::Cell;
use reprise_trial::Better;
use serde::Serialize;

use crate::measure::Behind;
use crate::notes;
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
fn standing(record: &Record, toward: Better) -> (f64, f64) {
    let sign = if toward == Better::Higher { -1.0 } else { 1.0 };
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
    /// One for a metric with a direction, and else one for each end. The units are cases if
    /// `repeats_itself`.
    pub(crate) fn of(duels: &[Duel], repeats_itself: bool) -> Vec<Self> {
        let mut records = IndexMap::<&Cell, Record>::new();
        for duel in duels {
            for (contrast, side) in duel.contrast.iter().flat_map(|one| [(one, 0), (one, 1)]) {
                let record = records.entry(&duel.names[side]).or_default();
                record.push((duel, contrast, side));
            }
        }
        let ends = match duels.first().and_then(|duel| duel.better) {
            Some(better) => vec![better],
            None if records.len() > 2 => vec![Better::Lower, Better::Higher],
            None => vec![Better::Lower],
        };
        let verdict = |toward| Self::toward(toward, duels, &records, repeats_itself);
        ends.into_iter().filter_map(verdict).collect()
    }

    /// Sets the leader against the strongest of its rivals.
    fn toward(
        toward: Better,
        duels: &[Duel],
        records: &IndexMap<&Cell, Record>,
        repeats_itself: bool,
    ) -> Option<Self> {
        let order = |a: &Record, b: &Record| {
            let (a, b) = (standing(a, toward), standing(b, toward));
            a.partial_cmp(&b).unwrap_or(std::cmp::Ordering::Equal)
        };
        let opponent =
            |&(duel, _, side): &(&Duel, &Contrast, usize)| &records[&duel.names[1 - side]];
        let record = records.values().min_by(|a, b| order(a, b))?;
        let &(duel, contrast, leader) = record
            .iter()
            .min_by(|a, b| order(opponent(a), opponent(b)))?;

        // Wins can go round in a circle, so the leader may have lost this one.
        let is_significant = duel.is_significant();
        let side = match is_significant {
            true => usize::from(contrast.first_is_larger != (toward == Better::Higher)),
            false => leader,
        };
        let (first, second, metric) = (&duel.names[side], &duel.names[1 - side], &duel.metric);
        let headline = match duel.better {
            _ if contrast.is_same => format!("{metric}: {first} and {second} are identical"),
            _ if contrast.has_too_few() => {
                format!("{metric}: too few trials to tell {first} from {second}")
            }
            _ if !is_significant => format!("{metric}: {first} and {second} are within noise"),
            Some(_) => format!("{metric}: {first} beats {second}"),
            None => format!("{metric}: {first} is {} than {second}", word(toward)),
        };
        let unit = if repeats_itself { "case" } else { "seed" };
        let mut evidence = vec![size(duel, contrast, side, toward, unit)];
        for (name, behind) in duel.names.iter().zip(&duel.behind) {
            evidence.extend(
                notes::left_out(behind.failed.len()).map(|note| format!("Of {name}, {note}")),
            );
        }
        if repeats_itself {
            evidence
                .push("Every repetition gave the same value, so a case counts once.".to_owned());
        }
        if records.len() > 2 {
            evidence.push(format!(
                "Of {} configurations, {} is most often {} than its rivals. {} of all {} comparisons are more than noise.",
                records.len(),
                duel.names[leader],
                duel.better.map_or(word(toward), |_| "better"),
                duels.iter().filter(|duel| duel.is_significant()).count(),
                duels.iter().filter(|duel| duel.contrast.is_some()).count(),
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

fn word(toward: Better) -> &'static str {
    match toward {
        Better::Lower => "lower",
        Better::Higher => "higher",
    }
}

/// How far `side` is from the other, and how sure that is.
fn size(duel: &Duel, contrast: &Contrast, side: usize, toward: Better, unit: &str) -> String {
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
        let (word, sign) = (word(toward), if toward == Better::Higher { 0 } else { 2 });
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_headline_follows_its_own_test_where_wins_go_round_in_a_circle() {
        let duel = |names: [&str; 2], [loser, winner]: [f64; 2]| Duel {
            metric: "cost".to_owned(),
            names: names.map(Cell::from),
            contrast: Contrast::new(&[[Some(loser), Some(winner)]; 10]),
            adjusted: Some(0.01),
            better: Some(Better::Lower),
            ..Duel::default()
        };
        // `b` leads by its median, and `a` comes second.
        let duels = [
            duel(["c", "b"], [9.0, 1.0]),
            duel(["b", "a"], [3.0, 2.0]),
            duel(["a", "c"], [9.0, 8.0]),
        ];
        assert_eq!(Verdict::of(&duels, false)[0].headline, "cost: a beats b");
    }
}
