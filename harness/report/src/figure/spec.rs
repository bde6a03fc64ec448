//! What a config writes for a figure.

use reprise_document::{Problem, deserialize, unknown};
use reprise_experiment::keys_of;
use reprise_trial::{Better, Row};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Style;
use crate::aggregate::Aggregate;
use crate::filter::Filter;
use crate::names::Names;

/// A figure.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Figure", deny_unknown_fields)]
pub(crate) struct FigureSpec {
    /// The name of its files.
    pub name: String,
    /// What is drawn.
    pub kind: FigureKind,
    /// Stands above it on the page, and is not in the image.
    pub title: Option<String>,
    /// Stands below it on the page.
    pub note: Option<String>,
    /// `trials`, or a table of observations.
    pub from: Option<String>,
    /// Conditions that its rows must all meet.
    #[serde(rename = "where")]
    pub filter: Filter,
    /// The columns that name the categories, or one numeric column.
    pub x: Names,
    /// The values. Several columns stand side by side.
    pub y: Names,
    /// The column that colours a heat map.
    pub value: Option<String>,
    /// The columns that give colours.
    pub series: Names,
    /// A plot for each combination of these columns.
    pub facet: Names,
    /// How many plots stand side by side.
    pub facet_columns: Option<std::num::NonZeroUsize>,
    /// What a bar or a cell of a heat map shows; the mean by default.
    pub aggregate: Option<Aggregate>,
    /// False leaves out a bar's interval or a line's band.
    pub interval: Option<bool>,
    /// A cumulative curve is divided by the sum of this column.
    pub divide_by: Option<String>,
    /// The columns that make a block of a critical-difference diagram.
    pub pair_by: Names,
    /// Which way is better, if the technique does not say.
    pub better: Option<Better>,
    /// Makes the x axis logarithmic.
    pub log_x: bool,
    /// Makes the y axis logarithmic.
    pub log_y: bool,
    /// The title of the x axis.
    pub x_label: Option<String>,
    /// The title of the y axis.
    pub y_label: Option<String>,
    /// The ends of the x axis.
    pub x_limits: Option<[f64; 2]>,
    /// The ends of the y axis.
    pub y_limits: Option<[f64; 2]>,
    /// Read apart, since serde loses a fault's key in a flattened struct.
    #[serde(skip_deserializing)]
    #[schemars(flatten, !skip_deserializing)]
    pub style: Style,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FigureKind {
    #[default]
    Bar,
    Box,
    Line,
    Scatter,
    Heatmap,
    Cumulative,
    Ecdf,
    Cactus,
    CriticalDifference,
}

impl FigureSpec {
    pub(crate) fn read(table: &Row) -> Result<Self, Problem> {
        let (known, of_style) = (keys_of::<Self>(), keys_of::<Style>());
        if let Some(key) = table.keys().find(|key| !known.contains(key)) {
            return Err(Problem::new(&[key], unknown("key", key, known)));
        }
        let (style, own): (Row, Row) = table
            .clone()
            .into_iter()
            .partition(|(key, _)| of_style.contains(key));
        Ok(Self {
            style: deserialize(&Value::Object(style))?,
            ..deserialize(&Value::Object(own))?
        })
    }

    pub(super) fn check(&self) -> Result<(), Problem> {
        use FigureKind::*;
        let is = |kinds: &[FigureKind]| kinds.contains(&self.kind);
        let has_x_axis = is(&[Line, Scatter, Cumulative, Ecdf, Cactus]);
        let counted = if is(&[Heatmap]) {
            self.value.is_none()
        } else {
            self.y.is_empty()
        };
        let is_unfit = |limits: Option<[f64; 2]>, log: bool| {
            limits.is_some_and(|[low, high]| low >= high || (log && low <= 0.0))
        };
        let limits = "limits are [low, high], and above zero on a logarithmic axis";
        Problem::first([
            (
                "aggregate",
                self.aggregate.is_some() && !is(&[Bar, Heatmap]),
                "`aggregate` is only for bars and heat maps",
            ),
            (
                "aggregate",
                self.aggregate.is_some_and(|how| !how.counts()) && counted,
                "`aggregate` needs `y`, or a heat map's `value`",
            ),
            (
                "divide_by",
                self.divide_by.is_some() && !is(&[Cumulative]),
                "`divide_by` is only for kind = \"cumulative\"",
            ),
            (
                "value",
                self.value.is_some() && !is(&[Heatmap]),
                "`value` is only for kind = \"heatmap\"",
            ),
            (
                "pair_by",
                !self.pair_by.is_empty() && !is(&[CriticalDifference]),
                "`pair_by` is only for kind = \"critical-difference\"",
            ),
            (
                "log_x",
                self.log_x && !has_x_axis,
                "this figure has categories for `x`; the values' axis is `log_y`",
            ),
            (
                "x_limits",
                self.x_limits.is_some() && !has_x_axis,
                "this figure has categories for `x`; the values' axis is `y_limits`",
            ),
            ("x_limits", is_unfit(self.x_limits, self.log_x), limits),
            ("y_limits", is_unfit(self.y_limits, self.log_y), limits),
            (
                "x",
                is(&[Line, Scatter, Cumulative, Ecdf]) && self.x.len() != 1,
                "this figure needs one numeric column as `x`",
            ),
            (
                "x",
                is(&[Cactus]) && !self.x.is_empty(),
                "a cactus plot counts trials along x, and needs only `y`",
            ),
            (
                "x",
                is(&[CriticalDifference]) && self.x.len() != 1,
                "name the rivals' column as `x`, such as \"variant\"",
            ),
            (
                "y",
                is(&[Ecdf]) && !self.y.is_empty(),
                "an ECDF shows shares along y, and needs only `x`",
            ),
            (
                "y",
                is(&[Box]) && self.y.is_empty(),
                "a box plot needs a column as `y`",
            ),
            (
                "y",
                is(&[Line, Scatter, Heatmap, Cactus]) && self.y.is_empty(),
                "this figure needs a column as `y`",
            ),
            (
                "y",
                is(&[CriticalDifference]) && self.y.len() != 1,
                "name one metric as `y`",
            ),
            (
                "series",
                is(&[Heatmap, CriticalDifference]) && !self.series.is_empty(),
                "this figure has no series; try `facet`",
            ),
        ])
    }
}
