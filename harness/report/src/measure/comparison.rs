//! Rivals on the same seeds: wins, ties, losses, effect sizes and p-values.

use reprise_document::Problem;
use reprise_trial::Better;

use super::rivalry::{Between, Group, Rivalry, average, complete};
use super::{ColumnSpec, ratio_of};
use crate::aggregate::Aggregate;
use crate::source::{Selection, Source};
use crate::statistics::{Convention, Ranking, SignedRanks, a12, bootstrap_clusters, mann_whitney};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Wins,
    Ties,
    Losses,
    WinShare,
    UntiedShare,
    Majority,
    Relative,
    Wilcoxon,
    WilcoxonV,
    MannWhitney,
    A12,
    Friedman,
}

impl Question {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Ties => "ties",
            Self::Losses => "losses",
            Self::WinShare => "win_share",
            Self::UntiedShare => "untied_share",
            Self::Majority => "majority",
            Self::Relative => "relative",
            Self::Wilcoxon => "wilcoxon",
            Self::WilcoxonV => "wilcoxon_v",
            Self::MannWhitney => "mann_whitney",
            Self::A12 => "a12",
            Self::Friedman => "friedman",
        }
    }

    pub(super) fn is_test(self) -> bool {
        matches!(self, Self::Wilcoxon | Self::MannWhitney | Self::Friedman)
    }
}

pub(super) struct Comparison<'a> {
    pub rivalry: Rivalry<'a>,
    question: Question,
    convention: Convention,
    /// 1 if more is better, and -1 if less is.
    sign: f64,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(
        spec: &ColumnSpec,
        (question, names): (Question, &[String]),
        between: Option<&Between>,
        source: Source<'a>,
        selection: &Selection,
    ) -> Result<Self, Problem> {
        let key = question.name();
        let refuse = |advice: &str| Problem::new(&[key], format!("`{key}` needs {advice}"));
        let rivalry = match (names, between) {
            ([name], Some(between)) => {
                Rivalry::new(source, selection, (name, key), between, &spec.pair_by)?
            }
            ([_], None) => {
                return Err(refuse(
                    "rivals, such as between = { variant = [\"ours\", \"theirs\"] }",
                ));
            }
            _ => Rivalry::of_columns(source, (names, key), &spec.pair_by)?,
        };
        if rivalry.rivals.len() > 2 && question != Question::Friedman {
            return Err(refuse("exactly two values in `between`"));
        }
        let has_direction = matches!(
            question,
            Question::Wins
                | Question::Losses
                | Question::WinShare
                | Question::UntiedShare
                | Question::Majority
        );
        let sign = match spec.better.or(source.better(&names[0])) {
            Some(Better::Lower) => -1.0,
            None if has_direction => return Err(refuse("better = \"lower\" or \"higher\"")),
            _ => 1.0,
        };
        Ok(Self {
            rivalry,
            question,
            convention: spec.as_in,
            sign,
        })
    }

    /// Unknown if a rival has no value, or if a paired question has no pair.
    pub(super) fn of(&self, selection: &Selection) -> Option<f64> {
        self.rivalry.rivals.get(1)?;
        let units = self.rivalry.units(selection);
        if self.question.is_test() || self.question == Question::WilcoxonV {
            let averages = Vec::from_iter(units.iter().map(|unit| average(unit)));
            return self.answer(&Vec::from_iter(&averages));
        }
        self.answer(&Vec::from_iter(units.iter().flatten()))
    }

    /// Resamples the units, for the questions that ask for a size.
    pub(super) fn interval(&self, selection: &Selection) -> Option<[f64; 2]> {
        use Question::*;
        self.rivalry.rivals.get(1)?;
        let mut units = self.rivalry.units(selection);
        let is_count = matches!(self.question, Wins | Ties | Losses);
        if is_count {
            units.retain(|unit| unit.iter().any(|group| !group.contains(&None)));
        }
        let answer = |drawn: Vec<&[Group]>| {
            let answer = self.answer(&Vec::from_iter(drawn.iter().copied().flatten()))?;
            Some(if is_count {
                answer * units.len() as f64 / drawn.len() as f64
            } else {
                answer
            })
        };
        (is_count || matches!(self.question, WinShare | UntiedShare | Relative | A12))
            .then(|| bootstrap_clusters(&units, answer))?
    }

    /// The rows whose values enter the result.
    pub(super) fn used_rows(&self, selection: &Selection) -> Vec<usize> {
        match self.question {
            Question::MannWhitney | Question::A12 => self.known_rows(selection).collect(),
            _ => self.rivalry.paired_rows(selection),
        }
    }

    /// The rows that have a value of a rival.
    pub(super) fn known_rows(&self, selection: &Selection) -> impl Iterator<Item = usize> {
        let rows = selection.rows.iter().copied();
        rows.filter(|&row| self.rivalry.values_in(row).next().is_some())
    }

    fn answer(&self, groups: &[&Group]) -> Option<f64> {
        let side = |rival: usize| Vec::from_iter(groups.iter().filter_map(|group| group[rival]));
        let pairs: Vec<_> = groups
            .iter()
            .filter_map(|group| Some([group[0]?, group[1]?]))
            .collect();
        let differences = pairs.iter().map(|[first, second]| first - second);
        let count = |holds: fn(f64) -> bool| {
            differences
                .clone()
                .filter(|&x| holds(self.sign * x))
                .count() as f64
        };
        match self.question {
            Question::MannWhitney => mann_whitney(&side(0), &side(1)),
            Question::A12 => a12(&side(0), &side(1)),
            _ if pairs.is_empty() => None,
            Question::Wins => Some(count(|lead| lead > 0.0)),
            Question::Ties => Some(count(|lead| lead == 0.0)),
            Question::Losses => Some(count(|lead| lead < 0.0)),
            Question::WinShare => {
                Aggregate::Mean.of(differences.map(|x| (self.sign * x > 0.0).into()).collect())
            }
            Question::UntiedShare => {
                ratio_of(vec![[count(|lead| lead > 0.0), count(|lead| lead != 0.0)]])
            }
            Question::Majority => {
                Some((count(|lead| lead > 0.0) > count(|lead| lead < 0.0)).into())
            }
            Question::Relative => ratio_of(pairs),
            Question::Wilcoxon => Some(SignedRanks::new(differences).p(self.convention)),
            Question::WilcoxonV => Some(SignedRanks::new(differences).positive),
            Question::Friedman => {
                let groups: Vec<Group> = groups.iter().copied().cloned().collect();
                Some(Ranking::new(&complete(&groups))?.friedman())
            }
        }
    }
}
