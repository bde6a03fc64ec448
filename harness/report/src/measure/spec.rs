//! What a config writes for a table's column, a claim's value or a headline number.

use indexmap::IndexMap;
use reprise_document::Problem;
use reprise_frame::Cell;
use reprise_trial::Better;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Between;
use super::comparison::Question;
use crate::aggregate::Aggregate;
use crate::filter::Filter;
use crate::formula::Formula;
use crate::names::Names;
use crate::statistics::Convention;

/// A value to compute for each group of rows.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Column")]
pub(crate) struct ColumnSpec {
    /// Its heading.
    pub name: Option<String>,
    /// The sum of a column.
    pub sum: Option<String>,
    /// The mean of a column.
    pub mean: Option<String>,
    /// The geometric mean of a column.
    pub geomean: Option<String>,
    /// The median of a column.
    pub median: Option<String>,
    /// The least value of a column.
    pub min: Option<String>,
    /// The greatest value of a column.
    pub max: Option<String>,
    /// How many values of a column are known.
    pub count: Option<String>,
    /// How many different values a column has.
    pub count_distinct: Option<String>,
    /// The sum of one column over the sum of another.
    pub ratio: Option<[String; 2]>,
    /// The pairs in which the first rival is better.
    pub wins: Names,
    /// The pairs in which the rivals are equal.
    pub ties: Names,
    /// The pairs in which the first rival is worse.
    pub losses: Names,
    /// The wins, as a share of the pairs.
    pub win_share: Names,
    /// The wins, as a share of the pairs that are no ties.
    pub untied_share: Names,
    /// 1 if there are more wins than losses, and otherwise 0.
    pub majority: Names,
    /// The first rival's sum over the second's.
    pub relative: Names,
    /// The p-value of Wilcoxon's signed-rank test.
    pub wilcoxon: Names,
    /// That test's statistic: the sum of the ranks of the pairs in which the first is larger.
    pub wilcoxon_v: Names,
    /// The p-value of the Mann-Whitney test.
    pub mann_whitney: Names,
    /// Vargha and Delaney's Â12: the chance that the first rival's value is the larger.
    pub a12: Names,
    /// The p-value of Friedman's test.
    pub friedman: Names,
    /// Arithmetic over `terms` and the table's earlier columns.
    pub formula: Option<Formula>,
    /// Values that only the formula uses.
    pub terms: IndexMap<String, ColumnSpec>,
    /// Values from a paper, keyed by the rows' values.
    pub published: Option<Value>,
    /// The rivals.
    pub between: Option<Between>,
    /// The columns that make a pair; by default those that fix a trial's seed.
    pub pair_by: Names,
    /// Which way is better, if the technique does not say.
    pub better: Option<Better>,
    /// Whose rules Wilcoxon's test follows.
    pub as_in: Convention,
    /// Adjusts the column's p-values by Holm's method.
    pub holm: bool,
    /// Computes the value for each group of these columns first.
    pub per: Names,
    /// How the values of `per` become one; the mean by default.
    pub then: Option<Aggregate>,
    /// `trials`, or a table of observations.
    pub from: Option<String>,
    /// Further conditions on the rows.
    #[serde(rename = "where")]
    pub filter: Filter,
    /// False gives one column over all values of the pivot.
    pub pivot: Option<bool>,
    /// Adds a 95% bootstrap interval.
    pub interval: bool,
    /// Which value is set in bold: of each row if pivoted, and otherwise of the column.
    pub bold: Option<Bold>,
    /// The decimals.
    pub digits: Option<u8>,
    /// Shows 0.5 as 50%.
    pub percent: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Bold {
    Max,
    Min,
    /// The way that the technique or `better` says.
    Best,
}

/// The one thing that a column asks for.
#[derive(Clone, Copy)]
pub(crate) enum Asked<'a> {
    Aggregate(Aggregate, &'a String),
    Ratio(&'a [String; 2]),
    Comparison(Question, &'a [String]),
    Formula(&'a Formula),
    Published,
}

impl ColumnSpec {
    pub(crate) fn asked(&self) -> Result<Asked<'_>, Problem> {
        let aggregates = [
            (Aggregate::Sum, &self.sum),
            (Aggregate::Mean, &self.mean),
            (Aggregate::Geomean, &self.geomean),
            (Aggregate::Median, &self.median),
            (Aggregate::Min, &self.min),
            (Aggregate::Max, &self.max),
            (Aggregate::Count, &self.count),
            (Aggregate::CountDistinct, &self.count_distinct),
        ];
        let questions = [
            (Question::Wins, &self.wins),
            (Question::Ties, &self.ties),
            (Question::Losses, &self.losses),
            (Question::WinShare, &self.win_share),
            (Question::UntiedShare, &self.untied_share),
            (Question::Majority, &self.majority),
            (Question::Relative, &self.relative),
            (Question::Wilcoxon, &self.wilcoxon),
            (Question::WilcoxonV, &self.wilcoxon_v),
            (Question::MannWhitney, &self.mann_whitney),
            (Question::A12, &self.a12),
            (Question::Friedman, &self.friedman),
        ];
        let mut asked: Vec<_> = aggregates
            .iter()
            .filter_map(|&(how, name)| Some(Asked::Aggregate(how, name.as_ref()?)))
            .collect();
        let compared = questions.iter().filter(|(_, names)| !names.is_empty());
        asked.extend(compared.map(|&(question, names)| Asked::Comparison(question, names)));
        asked.extend(self.ratio.as_ref().map(Asked::Ratio));
        asked.extend(self.formula.as_ref().map(Asked::Formula));
        asked.extend(self.published.as_ref().map(|_| Asked::Published));
        let [only] = asked[..] else {
            let keys = aggregates.map(|(how, _)| how.name()).join(", ");
            let more = questions.map(|(question, _)| question.name()).join(", ");
            return Err(Problem::new(
                &[],
                format!("a column needs exactly one of: {keys}, ratio, {more}, formula, published"),
            ));
        };
        self.check_options(only).map(|()| only)
    }

    fn check_options(&self, asked: Asked) -> Result<(), Problem> {
        let compares = matches!(asked, Asked::Comparison(..));
        let is_formula = matches!(asked, Asked::Formula(_));
        let is_test = matches!(asked, Asked::Comparison(question, _) if question.is_test());
        Problem::first([
            (
                "then",
                self.then.is_some() && self.per.is_empty(),
                "`then` needs `per`, such as per = \"repetition\"",
            ),
            (
                "per",
                is_formula && !self.per.is_empty(),
                "give `per` to the formula's terms",
            ),
            (
                "between",
                !compares && self.between.is_some(),
                "`between` is only for comparisons, such as wins or wilcoxon",
            ),
            (
                "pair_by",
                !compares && !self.pair_by.is_empty(),
                "`pair_by` is only for comparisons, such as wins or wilcoxon",
            ),
            (
                "better",
                !compares && self.bold.is_none() && self.better.is_some(),
                "`better` is only for comparisons and `bold`",
            ),
            (
                "terms",
                !is_formula && !self.terms.is_empty(),
                "`terms` needs a `formula`",
            ),
            ("holm", self.holm && !is_test, "`holm` is only for p-values"),
        ])
    }

    pub(crate) fn is_p_value(&self) -> bool {
        matches!(self.asked(), Ok(Asked::Comparison(question, _)) if question.is_test())
    }

    /// The columns of the data that it reads.
    pub(crate) fn reads(&self) -> &[String] {
        match self.asked() {
            Ok(Asked::Aggregate(_, name)) => std::slice::from_ref(name),
            Ok(Asked::Ratio(names)) => names,
            Ok(Asked::Comparison(_, names)) => names,
            Ok(Asked::Formula(_) | Asked::Published) | Err(_) => &[],
        }
    }

    pub(crate) fn heading(&self) -> String {
        self.name.clone().unwrap_or_else(|| match self.asked() {
            Ok(Asked::Aggregate(how, name)) => format!("{} {name}", how.name()),
            Ok(Asked::Ratio(pair)) => pair.join(" / "),
            Ok(Asked::Comparison(question, names)) => {
                format!("{} {}", question.name(), names.join(", "))
            }
            Ok(Asked::Formula(_)) => "formula".to_owned(),
            Ok(Asked::Published) | Err(_) => "published".to_owned(),
        })
    }
}

/// Whether a key of a table of published values names this value.
pub(crate) fn is_key(name: &str, value: &Cell) -> bool {
    name == value.to_string() || name.parse().is_ok_and(|x| Cell::Float(x) == *value)
}

/// The published value under the keys `path`, one level of table for each.
pub(crate) fn published_at(published: &Value, path: &[Cell]) -> Cell {
    let value = path.iter().try_fold(published, |table, key| {
        Some(
            table
                .as_object()?
                .iter()
                .find(|(name, _)| is_key(name, key))?
                .1,
        )
    });
    value.filter(|value| !value.is_object()).into()
}
