//! When a measured value agrees with a published one.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::number::Format;

/// All the conditions that are given must hold.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rule {
    /// No further than this from the published value.
    within: Option<f64>,
    /// No further than this percentage of the published value from it.
    within_percent: Option<f64>,
    /// No less than this.
    at_least: Option<f64>,
    /// No more than this.
    at_most: Option<f64>,
    /// Below this if the published value is, and otherwise not; 0.05 suits a p-value.
    same_side_of: Option<f64>,
}

impl Rule {
    pub(super) fn needs_published(&self) -> bool {
        self.within
            .or(self.within_percent)
            .or(self.same_side_of)
            .is_some()
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.needs_published() && self.at_least.or(self.at_most).is_none()
    }

    pub(super) fn holds(&self, value: f64, published: Option<f64>) -> bool {
        let published = published.unwrap_or(f64::NAN);
        // So that 0.8 is within 0.1 of 0.7, whatever the last bit says.
        let distance = (value - published).abs() - 1e-12 * published.abs();
        self.within.is_none_or(|most| distance <= most)
            && self
                .within_percent
                .is_none_or(|percent| distance <= published.abs() * percent / 100.0)
            && self.at_least.is_none_or(|least| value >= least)
            && self.at_most.is_none_or(|most| value <= most)
            && self
                .same_side_of
                .is_none_or(|edge| (value < edge) == (published < edge))
    }

    pub(super) fn describe(&self, percent: bool) -> String {
        let shown = |x: f64| {
            if percent {
                Format::fitting([x].into_iter(), true).number(x)
            } else {
                x.to_string()
            }
        };
        let parts = [
            self.within.map(|most| match most {
                0.0 => "equal".to_owned(),
                _ => format!("within {}", shown(most).replace('%', " points")),
            }),
            self.within_percent
                .map(|percent| format!("within {percent}% of it")),
            self.at_least
                .map(|least| format!("at least {}", shown(least))),
            self.at_most.map(|most| format!("at most {}", shown(most))),
            self.same_side_of
                .map(|edge| format!("on the same side of {}", shown(edge))),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" and ")
    }
}
