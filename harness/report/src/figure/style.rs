//! How figures look: a config's `[style]`, whose keys each figure may also have.

use indexmap::IndexMap;
use reprise_document::Problem;
use reprise_frame::Cell;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::canvas::{Colour, TEXT_SIZE};
use crate::filter::matches;
use crate::measure::is_key;
use crate::source::key_label;

/// In inches; a little under the columns of ACM's and IEEE's formats.
const SINGLE: f64 = 3.3;
const DOUBLE: f64 = 7.0;
/// No narrower a figure has room for its axes, in heights of its text.
const NARROWEST: f64 = 18.0;

/// How figures look.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Style {
    /// "single" or "double" column, or inches.
    pub width: Option<Width>,
    /// Of each plot, in inches.
    pub height: Option<f64>,
    /// In points; 9 by default.
    pub font_size: Option<f64>,
    /// The diameter of markers, in points.
    pub point_size: Option<f64>,
    /// Where the legend stands.
    pub legend: Option<Side>,
    /// In place of the name of the series' column; may be empty.
    pub legend_title: Option<String>,
    /// What to call series, categories and facets, by their values.
    pub names: IndexMap<String, String>,
    /// Series, categories and facets that come first, in this order.
    pub order: Vec<Value>,
    /// Colours of series, such as "#0072b2", by their values.
    pub colours: IndexMap<String, Hex>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "Value")]
pub(crate) struct Width(f64);

impl TryFrom<Value> for Width {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match (value.as_str(), value.as_f64()) {
            (Some("single"), _) => Ok(Self(SINGLE)),
            (Some("double"), _) => Ok(Self(DOUBLE)),
            (_, Some(inches @ 1.0..=30.0)) => Ok(Self(inches)),
            _ => Err("write \"single\", \"double\", or inches from 1 to 30"),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    #[default]
    Top,
    Bottom,
    Right,
    None,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) struct Hex(pub Colour);

impl TryFrom<String> for Hex {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, red, green, blue] = number
            .ok_or("write a colour like \"#0072b2\"")?
            .to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}

impl Style {
    /// This style, with what it leaves open taken from `shared`.
    pub(super) fn over(&self, shared: &Self) -> Self {
        Self {
            width: self.width.or(shared.width),
            height: self.height.or(shared.height),
            font_size: self.font_size.or(shared.font_size),
            point_size: self.point_size.or(shared.point_size),
            legend: self.legend.or(shared.legend),
            legend_title: self.legend_title.clone().or(shared.legend_title.clone()),
            names: shared
                .names
                .clone()
                .into_iter()
                .chain(self.names.clone())
                .collect(),
            order: [&self.order[..], &shared.order].concat(),
            colours: shared
                .colours
                .clone()
                .into_iter()
                .chain(self.colours.clone())
                .collect(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        let outside =
            |value: Option<f64>, low, high| value.is_some_and(|x| !(low..=high).contains(&x));
        Problem::first([
            (
                "font_size",
                outside(self.font_size, 4.0, 36.0),
                "`font_size` must be from 4 to 36 points",
            ),
            (
                "point_size",
                outside(self.point_size, 0.5, 20.0),
                "`point_size` must be from 0.5 to 20 points",
            ),
            (
                "height",
                outside(self.height, 0.5, 20.0),
                "`height` must be from 0.5 to 20 inches",
            ),
            (
                "width",
                self.width() < NARROWEST * TEXT_SIZE,
                "the text is too large for this width; lower `font_size`",
            ),
        ])
    }

    /// A drawing's text always has one size in its own units, so the font's size sets the scale.
    pub(super) fn units_per_inch(&self) -> f64 {
        72.0 * TEXT_SIZE / self.font_size.unwrap_or(9.0)
    }

    pub(super) fn width(&self) -> f64 {
        (self.width.map_or(DOUBLE, |Width(inches)| inches) * self.units_per_inch()).round()
    }

    pub(super) fn marker_radius(&self) -> f64 {
        self.point_size.unwrap_or(4.5) * self.units_per_inch() / 144.0
    }

    /// What the reader sees for a group.
    pub(super) fn label(&self, key: &[Cell]) -> String {
        let named = |cell: &Cell| match self.names.iter().find(|(value, _)| is_key(value, cell)) {
            Some((_, name)) => name.as_str().into(),
            None => cell.clone(),
        };
        key_label(&Vec::from_iter(key.iter().map(named)))
    }

    /// Sorts groups as `order` says.
    pub(super) fn rank(&self, key: &[Cell]) -> Vec<usize> {
        let place = |cell| {
            self.order
                .iter()
                .position(|value| matches(&value.into(), cell))
        };
        key.iter()
            .map(|cell| place(cell).unwrap_or(usize::MAX))
            .collect()
    }
}
