//! Figures: what a config asks for, the numbers to draw, and the drawing.

mod axis;
mod bar;
mod boxplot;
mod canvas;
mod categories;
mod cumulative;
mod export;
mod grid;
mod legend;
mod line;

use indexmap::IndexSet;
use reprise_document::Problem;
use serde::Deserialize;

use self::canvas::Canvas;
use self::categories::Categories;
pub(crate) use self::export::{Exporter, Images};
use self::legend::{Legend, Series};
use crate::aggregate::Aggregate;
use crate::filter::Filter;
use crate::layout::names;
use crate::source::{Data, key_label};

const MAX_SERIES: usize = 24;

/// A `[[figure]]`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FigureSpec {
    pub name: String,
    pub kind: FigureKind,
    pub title: Option<String>,
    pub note: Option<String>,
    pub from: Option<String>,
    #[serde(rename = "where")]
    pub filter: Filter,
    #[serde(deserialize_with = "names")]
    pub x: Vec<String>,
    pub y: Option<String>,
    #[serde(deserialize_with = "names")]
    pub series: Vec<String>,
    pub aggregate: Option<Aggregate>,
    pub divide_by: Option<String>,
    pub log_x: bool,
    pub log_y: bool,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FigureKind {
    #[default]
    Bar,
    Box,
    Cumulative,
    Line,
}

/// The numbers of a figure.
pub(crate) struct Plot {
    marks: Marks,
    series: Vec<String>,
    series_title: String,
    axes: Axes,
    /// How many failed trials are not shown.
    pub left_out: usize,
}

enum Marks {
    Bars(Categories<f64>),
    Boxes(Categories<boxplot::Summary>),
    Curves(Vec<cumulative::Curve>),
    Lines(Vec<line::Line>),
}

struct Axes {
    x_title: String,
    y_title: String,
    log_x: bool,
    log_y: bool,
}

/// The names of the series met so far. A series' place here picks its colour in every figure.
pub(crate) type Palette = IndexSet<String>;

impl FigureSpec {
    pub(crate) fn plot(&self, data: &Data) -> Result<Plot, Problem> {
        self.check_keys()?;
        let source = data.source(self.from.as_deref())?;
        let mut selection = source.everything();
        self.filter.apply(source, &mut selection)?;
        let grouped_by_status = self
            .x
            .iter()
            .chain(&self.series)
            .any(|name| name == "status" || name == "reason");
        let keeps_failed = grouped_by_status || self.filter.mentions("status");
        let left_out = if keeps_failed {
            0
        } else {
            source.retain_ok(&mut selection)
        };
        let (keys, groups): (Vec<_>, Vec<_>) = source
            .split(&selection, &source.fields(&self.series, "series")?)
            .into_iter()
            .unzip();
        if keys.len() > MAX_SERIES {
            let message = format!(
                "{} series are over the limit of {MAX_SERIES}; narrow them with `where`",
                keys.len()
            );
            return Err(Problem::new(&["series"], message));
        }
        let y = self.y.as_ref().map(|name| data.label(name));
        let (marks, y_title) = match self.kind {
            FigureKind::Bar => {
                let title = y.map(|y| format!("{} {y}", self.aggregate.unwrap_or_default().name()));
                (
                    Marks::Bars(bar::heights(self, source, &selection, &groups)?),
                    title,
                )
            }
            FigureKind::Box => (
                Marks::Boxes(boxplot::summaries(self, source, &selection, &groups)?),
                y,
            ),
            FigureKind::Line => (
                Marks::Lines(line::means(self, source, &groups)?),
                y.map(|y| format!("mean {y}")),
            ),
            FigureKind::Cumulative => {
                let share = self
                    .divide_by
                    .as_ref()
                    .map(|name| format!(" / {name}"))
                    .unwrap_or_default();
                let title = format!("cumulative {}{share}", y.as_deref().unwrap_or("count"));
                (
                    Marks::Curves(cumulative::curves(self, source, &groups)?),
                    Some(title),
                )
            }
        };
        let x_title = self
            .x
            .iter()
            .map(|name| data.label(name))
            .collect::<Vec<_>>()
            .join(", ");
        let axes = Axes {
            x_title: self.x_label.clone().unwrap_or(x_title),
            y_title: self
                .y_label
                .clone()
                .or(y_title)
                .unwrap_or("count".to_owned()),
            log_x: self.log_x,
            log_y: self.log_y,
        };
        let series = keys.iter().map(|key| key_label(key)).collect();
        Ok(Plot {
            marks,
            series,
            series_title: self.series.join(", "),
            axes,
            left_out,
        })
    }

    fn check_keys(&self) -> Result<(), Problem> {
        let cumulative = self.kind == FigureKind::Cumulative;
        let is_curve = cumulative || self.kind == FigureKind::Line;
        let faults = [
            (
                "aggregate",
                self.aggregate.is_some() && self.kind != FigureKind::Bar,
                "`aggregate` is only for kind = \"bar\"",
            ),
            (
                "aggregate",
                self.aggregate.is_some_and(|how| !how.counts()) && self.y.is_none(),
                "`aggregate` needs `y`",
            ),
            (
                "divide_by",
                self.divide_by.is_some() && !cumulative,
                "`divide_by` is only for kind = \"cumulative\"",
            ),
            (
                "log_x",
                self.log_x && !is_curve,
                "`log_x` is only for kind = \"cumulative\" or \"line\"; the values' axis is `log_y`",
            ),
            (
                "x",
                is_curve && self.x.len() != 1,
                "a cumulative or line figure needs one column as `x`",
            ),
            (
                "y",
                self.kind == FigureKind::Box && self.y.is_none(),
                "a box plot needs a column as `y`",
            ),
            (
                "y",
                self.kind == FigureKind::Line && self.y.is_none(),
                "a line needs a column as `y`",
            ),
        ];
        let fault = faults.into_iter().find(|(_, wrong, _)| *wrong);
        fault.map_or(Ok(()), |(key, _, message)| {
            Err(Problem::new(&[key], message))
        })
    }
}

impl Plot {
    /// The figure as SVG with its text as text.
    pub(crate) fn draw(&self, palette: &mut Palette) -> String {
        let series = Series::styled(&self.series, palette);
        let legend = Legend::new(
            &self.series_title,
            &series,
            matches!(self.marks, Marks::Curves(_) | Marks::Lines(_)),
        );
        let canvas: Canvas = match &self.marks {
            Marks::Bars(heights) => bar::draw(heights, &self.axes, &legend),
            Marks::Boxes(summaries) => boxplot::draw(summaries, &self.axes, &legend),
            Marks::Lines(lines) => line::draw(lines, &self.axes, &legend),
            Marks::Curves(curves) => cumulative::draw(curves, &self.axes, &legend),
        };
        canvas.svg()
    }

    /// What it shows, in a few words.
    pub(crate) fn description(&self) -> String {
        let by = [&self.axes.x_title, &self.series_title]
            .into_iter()
            .filter(|title| !title.is_empty());
        match by.map(String::as_str).collect::<Vec<_>>().join(" and ") {
            by if by.is_empty() => self.axes.y_title.clone(),
            by => format!("{} by {by}", self.axes.y_title),
        }
    }
}
