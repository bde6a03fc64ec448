//! The tables and figures of a config that describes none.

use reprise_frame::{Cell, Column, Kind};

use crate::figure::{FigureKind, FigureSpec};
use crate::measure::{Between, ColumnSpec, Rivalry};
use crate::names::Names;
use crate::source::Data;
use crate::table::TableSpec;

const MAX_COMPARISONS: usize = 4;
const MAX_FIGURES: usize = 6;
const MAX_SERIES: usize = 6;

fn distinct(data: &Data, name: &str) -> usize {
    let cells = data
        .frames
        .trials
        .column(name)
        .map_or(&[][..], Column::cells);
    cells.iter().collect::<foldhash::HashSet<&Cell>>().len()
}

/// The columns that tell the configurations apart.
fn dimensions(data: &Data) -> Vec<String> {
    let varied = ["subject", "variant"]
        .into_iter()
        .filter(|name| distinct(data, name) > 1);
    varied
        .map(str::to_owned)
        .chain(data.plan.swept().iter().cloned())
        .collect()
}

fn is_numeric(column: &Column) -> bool {
    column.kind() != Kind::Text && column.cells().iter().any(|cell| !cell.is_null())
}

/// The numeric metrics, and the time.
fn measures<'a>(data: &Data<'a>) -> impl Iterator<Item = &'a str> {
    let frames = data.frames;
    let metrics = frames
        .metrics
        .iter()
        .filter(|name| frames.trials.column(name).is_some_and(is_numeric));
    metrics.map(String::as_str).chain(["seconds"])
}

/// A count, and the mean of all that is measured.
pub(crate) fn columns(data: &Data, from: Option<&str>) -> Vec<ColumnSpec> {
    let (counted, measured): (_, Vec<_>) =
        match from.and_then(|name| data.frames.observations.get(name)) {
            Some(table) => (
                "rows",
                table
                    .frame
                    .columns()
                    .filter(|(_, c)| is_numeric(c))
                    .map(|(name, _)| name)
                    .collect(),
            ),
            None => ("trials", measures(data).collect()),
        };
    let count = ColumnSpec {
        name: Some(counted.to_owned()),
        count: Some("trial".to_owned()),
        ..ColumnSpec::default()
    };
    let mean = |name: &str| ColumnSpec {
        mean: Some(name.to_owned()),
        ..ColumnSpec::default()
    };
    [count]
        .into_iter()
        .chain(measured.into_iter().map(mean))
        .collect()
}

/// A test of the variants on each of the first metrics.
pub(crate) fn comparisons(data: &Data) -> Vec<TableSpec> {
    let Some(source) = data
        .source(None)
        .ok()
        .filter(|_| distinct(data, "variant") > 1)
    else {
        return Vec::new();
    };
    let mut rows = source.everything();
    source.retain_ok(&mut rows);
    let is_declared = |name: &str| data.plan.metrics().any(|metric| metric.name == name);
    // A declared metric with no direction describes the subject, and is nothing to win.
    let is_contested = |name: &&str| source.better(name).is_some() || !is_declared(name);
    let table = |name: &str| {
        let rivalry = Rivalry::new(source, &rows, (name, ""), &Between::all("variant"), &[]);
        let units = match rivalry.is_ok_and(|rivalry| rivalry.only_repeats_itself(&rows)) {
            true => &["subject", "case"][..],
            false => &[],
        };
        let names = |names: &[&str]| Names(names.iter().map(|name| (*name).to_owned()).collect());
        TableSpec {
            name: format!("comparison-{name}"),
            title: Some(format!("The variants compared: {name}")),
            significance: names(&[name]),
            pair_by: names(units),
            show: names(&[
                "A", "B", "Median A", "Median B", "Change", "Â12", "n", "p (Holm)", "Finding",
            ]),
            is_default: true,
            ..TableSpec::default()
        }
    };
    measures(data)
        .filter(is_contested)
        .take(MAX_COMPARISONS)
        .map(table)
        .collect()
}

pub(crate) fn summary(data: &Data) -> TableSpec {
    TableSpec {
        name: "summary".to_owned(),
        title: Some("Summary".to_owned()),
        by: Names(dimensions(data)),
        is_default: true,
        ..TableSpec::default()
    }
}

/// A figure for each of the first metrics and for the time: boxes, or bars for single trials.
pub(crate) fn figures(data: &Data) -> Vec<FigureSpec> {
    let mut x = dimensions(data);
    x.retain(|name| distinct(data, name) > 1);
    let has_series = x.len() > 1
        && x.last()
            .is_some_and(|name| distinct(data, name) <= MAX_SERIES);
    let series = x.split_off(x.len() - usize::from(has_series));
    let repeated = distinct(data, "repetition") > 1 || distinct(data, "case") > 1;
    let mut names: Vec<_> = measures(data).collect();
    names.drain((MAX_FIGURES.min(names.len()) - 1)..names.len() - 1);
    let figure = |name: &str| FigureSpec {
        name: name.to_owned(),
        kind: if repeated {
            FigureKind::Box
        } else {
            FigureKind::Bar
        },
        x: Names(x.clone()),
        y: Names(vec![name.to_owned()]),
        series: Names(series.clone()),
        ..FigureSpec::default()
    };
    names.into_iter().map(figure).collect()
}
