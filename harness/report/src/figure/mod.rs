//! Figures: from a description to the numbers to draw, and the drawing.

mod area;
mod axis;
mod bar;
mod boxplot;
mod canvas;
mod categories;
mod compose;
mod export;
mod grid;
mod groups;
mod heatmap;
mod legend;
mod line;
mod palette;
mod ranks;
mod scatter;
mod spec;
mod steps;
mod style;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, Write};

use reprise_document::Problem;
use reprise_frame::{Cell, FrameBuilder};

use self::canvas::Canvas;
pub(crate) use self::export::{Drawing, Exporter, Images};
use self::groups::Groups;
use self::palette::Look;
pub(crate) use self::palette::Palette;
pub(crate) use self::spec::{FigureKind, FigureSpec};
pub(crate) use self::style::Style;
use crate::notes;
use crate::source::{Data, Key, key_label};

/// The numbers of a figure.
pub(crate) struct Plot {
    /// With the shared style filled in.
    spec: FigureSpec,
    marks: Box<dyn Marks>,
    facets: Vec<Key>,
    series: Vec<Key>,
    x_title: String,
    y_title: String,
    /// Of the trials that failed or are pending.
    pub notes: Vec<String>,
    pub why_empty: Option<&'static str>,
}

/// Takes the facet, the series and the values of one mark.
type DataRow<'a> = &'a mut dyn FnMut(usize, usize, &[(&str, Cell)]);

/// What one kind of figure shows in all its facets.
trait Marks {
    /// A canvas for each facet, with the labels of its ticks but no titles. They share their axes.
    fn draw(&self, room: &Room) -> Panels;

    /// Calls `row` for each mark.
    fn data(&self, row: DataRow);
}

/// The space of one facet, and the looks of what stands in it.
struct Room<'a> {
    width: f64,
    /// Of the area inside the axes. Many categories take more.
    height: f64,
    looks: &'a [Look],
    spec: &'a FigureSpec,
}

#[derive(Default)]
struct Panels {
    canvases: Vec<Canvas>,
    /// Whether x runs downwards.
    lie_on_side: bool,
    /// Where the area inside the axes starts.
    left: f64,
    /// In place of a legend.
    key: Option<Canvas>,
}

impl FigureSpec {
    pub(crate) fn plot(&self, data: &Data, shared: &Style) -> Result<Plot, Problem> {
        let mut spec = Self {
            style: self.style.over(shared),
            ..self.clone()
        };
        spec.check().and(spec.style.check())?;
        if spec.kind == FigureKind::Line
            && spec.series.is_empty()
            && line::has_baseline(&spec, data)?
        {
            spec.series.0.push("variant".to_owned());
        }
        let groups = Groups::new(&spec, data)?;
        let marks: Box<dyn Marks> = match spec.kind {
            FigureKind::Bar => Box::new(bar::bars(&groups)?),
            FigureKind::Box => Box::new(boxplot::boxes(&groups)?),
            FigureKind::Line => Box::new(line::Lines::new(&groups)?),
            FigureKind::Scatter => Box::new(scatter::Points::new(&groups)?),
            FigureKind::Heatmap => Box::new(heatmap::Heatmap::new(&groups, data)?),
            FigureKind::Cumulative | FigureKind::Ecdf | FigureKind::Cactus => {
                Box::new(steps::Curves::new(&groups)?)
            }
            FigureKind::CriticalDifference => Box::new(ranks::Ranks::new(&groups)?),
        };
        let (x_title, y_title) = spec.titles(data);
        let (source, mut is_empty) = (groups.source, true);
        marks.data(&mut |_, _, _| is_empty = false);
        let otherwise = match spec.kind {
            FigureKind::CriticalDifference => ranks::NO_BLOCK,
            _ => "no trial has the values that it needs",
        };
        let is_shown = |trial: &usize| groups.everything.trials.binary_search(trial).is_ok();
        let failures = notes::failures(&spec.filter.failures(source), is_shown);
        Ok(Plot {
            marks,
            facets: groups
                .facets
                .iter()
                .map(|facet| facet.key.clone())
                .collect(),
            series: groups.series.clone(),
            x_title: spec.x_label.clone().unwrap_or(x_title),
            y_title: spec.y_label.clone().unwrap_or(y_title),
            notes: notes::pending(data).into_iter().chain(failures).collect(),
            why_empty: is_empty.then(|| notes::why_empty(source, &spec.filter, otherwise)),
            spec,
        })
    }

    fn titles(&self, data: &Data) -> (String, String) {
        let joined =
            |names: &[String]| Vec::from_iter(names.iter().map(|name| data.label(name))).join(", ");
        let (x, y) = (joined(&self.x), joined(&self.y));
        let counted = if y.is_empty() { "count" } else { &y };
        match self.kind {
            FigureKind::Bar if y.is_empty() => (x, "count".to_owned()),
            FigureKind::Bar | FigureKind::Line => (
                x,
                format!("{} {y}", self.aggregate.unwrap_or_default().name()),
            ),
            FigureKind::Box | FigureKind::Scatter | FigureKind::Heatmap => (x, y),
            FigureKind::Cumulative => {
                let share = self.divide_by.as_ref().map(|name| format!(" / {name}"));
                (
                    x,
                    format!("cumulative {counted}{}", share.unwrap_or_default()),
                )
            }
            FigureKind::Ecdf => (x, "share at or below".to_owned()),
            FigureKind::Cactus => (
                format!(
                    "{}, from the lowest",
                    self.from.as_deref().unwrap_or("trials")
                ),
                y,
            ),
            FigureKind::CriticalDifference => {
                (format!("mean rank in {y}; 1 is best"), String::new())
            }
        }
    }
}

impl Plot {
    pub(crate) fn draw(&self, palette: &Palette) -> Drawing {
        Drawing {
            svg: compose::figure(self, palette).svg(),
            units_per_inch: self.spec.style.units_per_inch() as f32,
        }
    }

    /// Writes what it shows as CSV, with the values' own names.
    pub(crate) fn write_data(&self, to: impl Write) -> io::Result<()> {
        let labels = |keys: &[Key]| {
            Vec::from_iter(
                keys.iter()
                    .map(|key| (!key.is_empty()).then(|| Cell::from(key_label(key).as_str()))),
            )
        };
        let (facets, series) = (labels(&self.facets), labels(&self.series));
        let mut rows = FrameBuilder::default();
        self.marks.data(&mut |facet, one, values| {
            let groups = [("facet", &facets[facet]), ("series", &series[one])];
            let groups = groups
                .into_iter()
                .filter_map(|(name, label)| Some((name, label.clone()?)));
            rows.push(groups.chain(values.iter().cloned()));
        });
        rows.finish().write_csv(to)
    }

    /// What it shows, in a few words.
    pub(crate) fn description(&self) -> String {
        let by = [self.x_title.clone(), self.spec.series.join(", ")];
        match (
            self.y_title.as_str(),
            Vec::from_iter(by.into_iter().filter(|title| !title.is_empty())).join(" and "),
        ) {
            (y, by) if by.is_empty() || y.is_empty() => by + y,
            (y, by) => format!("{y} by {by}"),
        }
    }
}
