//! Headline numbers: first on the page, and LaTeX macros so that a paper's text never goes stale.

use reprise_document::Problem;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::claim::Claim;
use crate::filter::Filter;
use crate::measure::{ColumnSpec, Estimate, Scope};
use crate::number::Format;
use crate::source::Data;
use crate::table::escape_latex;

/// One value over all the trials.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Number")]
pub(crate) struct HeadlineSpec {
    /// Names its macro: `mean-recall` gives \MeanRecall.
    pub name: String,
    /// What it is, for the page.
    text: Option<String>,
    /// As a table's column.
    value: ColumnSpec,
}

pub(crate) struct Headline {
    name: String,
    pub text: String,
    pub estimate: Estimate,
    pub format: Format,
}

impl Headline {
    /// With its interval, if it has one.
    pub(crate) fn value(&self) -> String {
        let interval = self
            .estimate
            .interval
            .map(|ends| format!(" {}", self.format.interval(ends)));
        self.format.cell(&self.estimate.value.into()) + &interval.unwrap_or_default()
    }
}

impl HeadlineSpec {
    pub(crate) fn compute(&self, data: &Data) -> Result<Headline, Problem> {
        let filter = &Filter::default();
        let scope = Scope {
            data,
            from: None,
            filter,
            by: &[],
            pivot: None,
            has_total: false,
            between: None,
        };
        let estimates = scope
            .estimates(&self.value, &|_, _| None)
            .map_err(|problem| problem.under(&["value"]))?;
        let estimate = estimates.into_values().next().unwrap_or_default();
        Ok(Headline {
            name: self.name.clone(),
            text: self.text.clone().unwrap_or_else(|| self.name.clone()),
            format: Format::of_column(&self.value, &[estimate.value.into()]),
            estimate,
        })
    }
}

/// TeX allows only letters in a name, so digits are spelled out.
pub(crate) fn macro_name(name: &str) -> String {
    const DIGITS: [&str; 10] = [
        "Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine",
    ];
    let mut spelled = String::new();
    for word in name.split(|c: char| !c.is_ascii_alphanumeric()) {
        for (i, c) in word.chars().enumerate() {
            match c.to_digit(10) {
                Some(digit) => spelled += DIGITS[digit as usize],
                None => spelled.push(if i == 0 { c.to_ascii_uppercase() } else { c }),
            }
        }
    }
    spelled
}

/// A macro for each headline number and its interval, and for each claim that is a single value.
pub(crate) fn macros<'a>(
    experiment: &str,
    headlines: &[Headline],
    claims: impl Iterator<Item = &'a Claim>,
) -> String {
    let mut values = indexmap::IndexMap::new();
    for Headline {
        name,
        estimate,
        format,
        ..
    } in headlines
    {
        values.insert(macro_name(name), (*format, estimate.value));
        for (end, value) in ["Low", "High"]
            .into_iter()
            .zip(estimate.interval.into_iter().flatten())
        {
            values
                .entry(macro_name(name) + end)
                .or_insert((*format, Some(value)));
        }
    }
    for claim in claims.filter(|claim| claim.keys.is_empty()) {
        for (end, value) in [("", claim.measured.value), ("Ours", claim.ours.value)] {
            if value.is_some() {
                values
                    .entry(macro_name(&format!("{experiment} {} {end}", claim.id)))
                    .or_insert((claim.format, value));
            }
        }
    }
    let line = |(name, (format, value)): (String, (Format, Option<f64>))| {
        let text = escape_latex(&format.cell(&value.into()));
        let text = if value.is_some_and(|x| x < 0.0) {
            text.replacen('-', r"\ensuremath{-}", 1)
        } else {
            text
        };
        format!("\\newcommand{{\\{name}}}{{{text}}}\n")
    };
    "% Written by Reprise.\n".to_owned() + &values.into_iter().map(line).collect::<String>()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_macros_name_has_only_letters() {
        assert_eq!(super::macro_name("top-10 recall_é\\x"), "TopOneZeroRecallX");
    }
}
