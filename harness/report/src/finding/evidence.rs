//! One measurement that bears on a finding, judged by its interval against a bound.

use reprise_document::Problem;
use reprise_frame::Cell;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::filter::Filter;
use crate::measure::{ColumnSpec, Estimate, Scope};
use crate::names::Names;
use crate::notes::{too_few_repetitions, unmeasured};
use crate::number::Format;
use crate::source::Data;

/// Fewer say too little about chance.
const FEWEST_REPETITIONS: usize = 10;

/// A value, and the side of a bound on which the finding puts it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Evidence")]
pub(super) struct EvidenceSpec {
    /// A clause in which `{}` stands for the value, such as "one run finds {} of them".
    text: String,
    /// `trials`, or a table of observations.
    from: Option<String>,
    /// Conditions on the rows.
    #[serde(rename = "where", default)]
    filter: Filter,
    /// Judges each value of these columns apart.
    #[serde(default)]
    by: Names,
    /// Our value for the paper's algorithm.
    measured: ColumnSpec,
    /// The whole interval must be above this.
    above: Option<f64>,
    /// The whole interval must be below this.
    below: Option<f64>,
    /// What the value varies with.
    #[serde(default)]
    varies: Varies,
    /// The paper's value, to show beside ours.
    published: Option<f64>,
    /// The outside data without which nothing is measured.
    needs: Option<String>,
    /// The decimals.
    digits: Option<u8>,
    /// Shows 0.5 as 50%.
    #[serde(default)]
    percent: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Varies {
    /// It needs an interval from at least ten repetitions.
    #[default]
    ByChance,
    /// No chance is involved. It needs an interval over the cases.
    ByCase,
    /// The value itself is judged: one run with no chance in it, or a p-value.
    Never,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Bearing {
    For,
    Against,
    /// The interval has the bound in it.
    Unclear,
    Unmeasured,
}

#[derive(Debug, Clone)]
pub(crate) struct Evidence {
    text: String,
    pub rows: Vec<Reading>,
    pub is_above: bool,
    pub bound: f64,
    pub published: Option<f64>,
    pub format: Format,
    /// Why a row is unmeasured.
    pub lack: String,
}

/// The value for one group of `by`.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub keys: String,
    pub estimate: Estimate,
    pub bearing: Bearing,
}

impl EvidenceSpec {
    pub(super) fn weigh(&self, data: &Data) -> Result<Evidence, Problem> {
        Problem::first([
            (
                "above",
                self.above.is_some() == self.below.is_some(),
                "evidence needs one bound: `above` or `below`",
            ),
            (
                "text",
                !self.text.contains("{}"),
                "`text` needs `{}` where the value goes",
            ),
            (
                "varies",
                self.varies != Varies::Never
                    && (self.measured.formula.is_some() || self.measured.is_p_value()),
                "a formula or a p-value has no interval; use [derive] or a comparison, or set varies = \"never\"",
            ),
        ])?;
        let scope = Scope {
            data,
            from: self.from.as_deref(),
            filter: &self.filter,
            by: &self.by,
            pivot: None,
            has_total: false,
            between: None,
        };
        scope.rows()?;
        let column = ColumnSpec {
            interval: self.varies != Varies::Never,
            ..self.measured.clone()
        };
        let estimates = scope
            .estimates(&column, &|_, _| None)
            .map_err(|problem| problem.under(&["measured"]))?;
        let mut groups = Vec::from_iter(
            estimates
                .into_iter()
                .map(|((keys, _), estimate)| (keys.unwrap_or_default(), estimate)),
        );
        groups.extend(groups.is_empty().then(Default::default));
        let (mut rows, mut lack) = (Vec::new(), String::new());
        for (keys, estimate) in groups {
            let range = self.range(&estimate, data).map_err(|why| lack = why);
            rows.push(Reading {
                keys: Vec::from_iter(keys.iter().map(Cell::to_string)).join(", "),
                bearing: range.map_or(Bearing::Unmeasured, |range| self.bearing(range)),
                estimate,
            });
        }
        let format = match self.measured.is_p_value() {
            true => Format::P_VALUE,
            false => Format::fitting(
                rows.iter().filter_map(|row| row.estimate.value),
                self.percent,
            ),
        };
        Ok(Evidence {
            text: self.text.clone(),
            is_above: self.above.is_some(),
            bound: self.above.or(self.below).unwrap_or_default(),
            published: self.published,
            format: format.with_digits(self.digits),
            rows,
            lack,
        })
    }

    /// Where the value lies, or why that cannot be said.
    fn range(&self, estimate: &Estimate, data: &Data) -> Result<[f64; 2], String> {
        let value = estimate.value.filter(|_| data.pending == 0);
        let value =
            value.ok_or_else(|| unmeasured(estimate, self.needs.as_deref(), data.pending))?;
        match (
            self.varies,
            too_few_repetitions(estimate, FEWEST_REPETITIONS, data),
        ) {
            (Varies::Never, _) => Ok([value; 2]),
            (Varies::ByChance, Some(lack)) => Err(lack),
            _ => estimate
                .interval
                .ok_or_else(|| "This run has too few cases for an interval.".to_owned()),
        }
    }

    fn bearing(&self, [low, high]: [f64; 2]) -> Bearing {
        match (self.above, self.below) {
            (Some(bound), _) if low > bound => Bearing::For,
            (Some(bound), _) if high <= bound => Bearing::Against,
            (_, Some(bound)) if high < bound => Bearing::For,
            (_, Some(bound)) if low >= bound => Bearing::Against,
            _ => Bearing::Unclear,
        }
    }
}

impl Evidence {
    pub(super) fn measured(&self) -> impl Iterator<Item = &Reading> {
        self.rows
            .iter()
            .filter(|row| row.bearing != Bearing::Unmeasured)
    }

    pub(super) fn is_borne_out(&self) -> bool {
        self.measured().all(|row| row.bearing == Bearing::For)
    }

    /// Such as "above 50%".
    pub(crate) fn rule(&self) -> String {
        format!(
            "{} {}",
            if self.is_above { "above" } else { "below" },
            self.format.exactly(self.bound)
        )
    }

    /// Its text with one row's value.
    pub(crate) fn label(&self, row: &Reading) -> String {
        let clause = self
            .text
            .replace("{}", &self.format.cell(&row.estimate.value.into()));
        if row.keys.is_empty() {
            clause
        } else {
            format!("{}: {clause}", row.keys)
        }
    }

    /// Its text with the range of its values, and how they miss the bound. None if it has none.
    pub(super) fn clause(&self) -> Option<String> {
        let values = || self.measured().filter_map(|row| row.estimate.value);
        let ends = [values().reduce(f64::min)?, values().reduce(f64::max)?];
        let range = match ends.map(|end| self.format.number(end)) {
            [least, most] if least == most => least,
            [least, most] => format!("{least} to {most}"),
        };
        let count = |wanted| self.measured().filter(|row| row.bearing == wanted).count();
        let (all, rule) = (self.measured().count(), self.rule());
        let miss = match count(Bearing::For) {
            passed if passed == all => String::new(),
            0 if count(Bearing::Unclear) == 0 => format!(" (not {rule})"),
            0 => format!(" (not clearly {rule})"),
            passed => format!(" ({rule} in {passed} of {all})"),
        };
        Some(self.text.replace("{}", &range) + &miss)
    }
}

impl std::fmt::Display for Bearing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
