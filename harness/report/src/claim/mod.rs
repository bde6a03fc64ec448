//! A paper's claims beside our values, with verdicts computed from rules.

mod rule;

use reprise_document::Problem;
use reprise_frame::Cell;
use reprise_trial::Better;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::rule::Rule;
use crate::filter::Filter;
use crate::measure::{ColumnSpec, Estimate, Estimates, Scope, is_key};
use crate::names::Names;
use crate::notes::{too_few_repetitions, unmeasured};
use crate::number::Format;
use crate::source::Data;

/// A published figure, and how ours is held against it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Claim")]
pub(crate) struct ClaimSpec {
    /// A short name.
    #[serde(default)]
    pub name: String,
    /// The name of the finding that it stands beneath.
    pub finding: Option<String>,
    /// What is claimed.
    text: Option<String>,
    /// Where the paper says it.
    #[serde(default)]
    source: String,
    /// The paper's value; with `by`, a table of them.
    published: Value,
    /// Gives a row for each key of `published`, which are values of these columns.
    #[serde(default)]
    by: Names,
    /// `trials`, or a table of observations.
    from: Option<String>,
    /// Conditions on the rows.
    #[serde(rename = "where", default)]
    filter: Filter,
    /// Our value for the paper's algorithm, which the verdict is on.
    measured: Option<ColumnSpec>,
    /// Our value for our own algorithm.
    ours: Option<ColumnSpec>,
    /// When the measured value agrees.
    rule: Option<Rule>,
    /// A value that misses the rule on this side is `better`, and not `differs`.
    better: Option<Better>,
    /// What the measurement was made on.
    basis: Option<Basis>,
    /// How our set-up differs from the paper's.
    #[serde(default)]
    differences: String,
    /// There is no verdict on fewer repetitions than this.
    #[serde(default)]
    repetitions: usize,
    /// The outside data without which nothing is measured.
    needs: Option<String>,
    /// In place of a rule: why there can be no verdict. A measured value is then only context.
    not_reproducible: Option<String>,
    /// The decimals.
    digits: Option<u8>,
    /// Shows 0.5 as 50%.
    #[serde(default)]
    percent: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Basis {
    /// The paper's subjects and ground truth.
    Same,
    /// Other subjects, or another ground truth.
    Substitute,
    /// The paper's own rows.
    Recomputed,
    /// A size, a time or an unlike set-up. It needs no rule, and is not compared.
    Context,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Reproduced,
    Replicated,
    Differs,
    NotReproducible,
    Better,
    Recomputed,
    Context,
}

/// A row of the scorecard.
#[derive(Debug, Clone)]
pub(crate) struct Claim {
    /// The name in the config, and the keys of `by`.
    pub id: String,
    pub finding: Option<String>,
    pub text: String,
    /// The values of `by`.
    pub keys: String,
    pub source: String,
    pub published: Cell,
    pub measured: Estimate,
    pub ours: Estimate,
    pub verdict: Verdict,
    pub rule: String,
    pub basis: Option<Basis>,
    pub differences: String,
    /// Why it is not reproducible.
    pub reason: String,
    pub format: Format,
}

/// The values of a nested table, each with the keys that lead to it.
fn leaves<'a>(value: &'a Value, path: Vec<&'a str>) -> Vec<(Vec<&'a str>, &'a Value)> {
    match value.as_object() {
        Some(table) => table
            .iter()
            .flat_map(|(key, value)| leaves(value, [&path[..], &[key]].concat()))
            .collect(),
        None => vec![(path, value)],
    }
}

impl ClaimSpec {
    pub(crate) fn judge(&self, data: &Data) -> Result<Vec<Claim>, Problem> {
        let published = leaves(&self.published, Vec::new());
        let is_judged = self.not_reproducible.is_none() && self.basis != Some(Basis::Context);
        let needs_number = self.rule.as_ref().is_some_and(Rule::needs_published);
        Problem::first([
            (
                "rule",
                is_judged != self.rule.is_some(),
                "a claim needs either a `rule` or the reason why it is `not_reproducible`; with basis = \"context\" it has no rule",
            ),
            (
                "rule",
                self.rule.as_ref().is_some_and(Rule::is_empty),
                "a rule needs within, within_percent, at_least, at_most or same_side_of",
            ),
            (
                "measured",
                is_judged && self.measured.is_none(),
                "a claim with a rule needs `measured`",
            ),
            (
                "basis",
                is_judged && self.basis.is_none(),
                "a claim with a rule needs a `basis`: \"same\", \"substitute\" or \"recomputed\"",
            ),
            (
                "published",
                published
                    .iter()
                    .any(|(keys, _)| keys.len() != self.by.len()),
                "`published` needs one level of table for each column of `by`",
            ),
            (
                "published",
                needs_number && published.iter().any(|(_, value)| !value.is_number()),
                "this rule needs a number as `published`",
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
        if self.measured.is_some() || self.ours.is_some() {
            scope.rows()?;
        }
        let compute = |key: &str, column: &Option<ColumnSpec>| match column {
            Some(column) => scope
                .estimates(
                    &ColumnSpec {
                        interval: true,
                        ..column.clone()
                    },
                    &|_, _| None,
                )
                .map_err(|problem| problem.under(&[key])),
            None => Ok(Estimates::new()),
        };
        let (measured, ours) = (
            compute("measured", &self.measured)?,
            compute("ours", &self.ours)?,
        );
        let row = |(keys, published): (Vec<&str>, &Value)| {
            let is_here =
                |row: &[Cell]| keys.iter().zip(row).all(|(key, value)| is_key(key, value));
            let find = |estimates: &Estimates| {
                let found = estimates
                    .iter()
                    .find(|((row, _), _)| row.as_deref().is_some_and(is_here));
                found
                    .map(|(_, estimate)| estimate.clone())
                    .unwrap_or_default()
            };
            self.row(
                &keys,
                published.into(),
                [find(&measured), find(&ours)],
                data,
            )
        };
        Ok(published.into_iter().map(row).collect())
    }

    fn row(
        &self,
        keys: &[&str],
        published: Cell,
        [measured, ours]: [Estimate; 2],
        data: &Data,
    ) -> Claim {
        let lack = match measured.value.filter(|_| data.pending == 0) {
            Some(_) => too_few_repetitions(&measured, self.repetitions, data),
            None => Some(unmeasured(&measured, self.needs.as_deref(), data.pending)),
        };
        let value = measured.value.filter(|_| lack.is_none());
        let is_better = |value: f64| match (self.better, published.number()) {
            (Some(Better::Higher), Some(theirs)) => value > theirs,
            (Some(Better::Lower), Some(theirs)) => value < theirs,
            _ => false,
        };
        let verdict = match (&self.rule, value, self.basis) {
            (.., Some(Basis::Context)) => Verdict::Context,
            (None, ..) | (_, None, _) => Verdict::NotReproducible,
            (Some(rule), Some(value), _) if !rule.holds(value, published.number()) => {
                if is_better(value) {
                    Verdict::Better
                } else {
                    Verdict::Differs
                }
            }
            (.., Some(Basis::Substitute)) => Verdict::Replicated,
            (.., Some(Basis::Recomputed)) => Verdict::Recomputed,
            _ => Verdict::Reproduced,
        };
        let reason = self
            .not_reproducible
            .clone()
            .or(lack.filter(|_| verdict != Verdict::Context));
        let values = [published.number(), measured.value, ours.value]
            .into_iter()
            .flatten();
        let format = match self.measured.as_ref().is_some_and(ColumnSpec::is_p_value) {
            true => Format::P_VALUE,
            false => Format::fitting(values, self.percent),
        };
        let mut format = format.with_digits(self.digits);
        if let (Verdict::Differs | Verdict::Better, Some(ours), Some(theirs)) =
            (verdict, value, published.number())
        {
            format = format.telling_apart(ours, theirs);
        }
        Claim {
            id: [&[self.name.as_str()], keys].concat().join("/"),
            finding: self.finding.clone(),
            text: self.text.clone().unwrap_or_else(|| self.name.clone()),
            keys: keys.join(", "),
            source: self.source.clone(),
            rule: self
                .rule
                .as_ref()
                .map(|rule| rule.describe(self.percent))
                .unwrap_or_default(),
            basis: self.basis,
            differences: self.differences.clone(),
            reason: reason.unwrap_or_default(),
            published,
            measured,
            ours,
            verdict,
            format,
        }
    }
}

impl Claim {
    /// What is claimed, and of which row.
    pub(crate) fn label(&self) -> String {
        if self.keys.is_empty() {
            self.text.clone()
        } else {
            format!("{}: {}", self.text, self.keys)
        }
    }

    /// How far our algorithm's value lies above that of the paper's.
    pub(crate) fn gain(&self) -> Option<f64> {
        Some(self.ours.value? - self.measured.value?)
    }

    /// The rule or the reason, and all else that a reader should know.
    pub(crate) fn remarks(&self) -> String {
        let rule = (!self.rule.is_empty()).then(|| format!("Rule: {}.", self.rule));
        let recomputed = (self.basis == Some(Basis::Recomputed))
            .then(|| "Recomputed from the paper's own rows.".to_owned());
        let failed = crate::notes::left_out(self.measured.behind.failed.len());
        let parts = [
            Some(self.reason.clone()),
            rule,
            recomputed,
            Some(self.differences.clone()),
            failed,
        ];
        Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join(" ")
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl std::fmt::Display for Basis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
