//! A figure's rows, split into facets and series.

use indexmap::IndexMap;
use reprise_document::Problem;

use super::{FigureKind, FigureSpec};
use crate::source::{Data, Field, Key, Selection, Source, parts_variants};

const MAX_SERIES: usize = 24;
const MAX_FACETS: usize = 36;

pub(super) struct Groups<'a> {
    pub spec: &'a FigureSpec,
    pub source: Source<'a>,
    pub everything: Selection,
    pub facets: Vec<Facet<'a>>,
    /// In the order of the plan, which decides their looks.
    pub series: Vec<Key>,
}

pub(super) struct Facet<'a> {
    pub key: Key,
    /// One for each series.
    pub parts: Vec<Part<'a>>,
}

/// The rows of one series in one facet, and the column of its values.
pub(super) struct Part<'a> {
    pub rows: Selection,
    pub y: Option<&'a str>,
}

impl FigureSpec {
    /// Whether the columns of `y` stand along the x axis, and not in the legend.
    pub(super) fn columns_are_categories(&self) -> bool {
        matches!(self.kind, FigureKind::Bar | FigureKind::Box)
            && self.y.len() > 1
            && self.x.is_empty()
    }
}

fn within(count: usize, limit: usize, key: &str, noun: &str) -> Result<(), Problem> {
    let message =
        || format!("{count} {noun} are over the limit of {limit}; narrow them with `where`");
    (count <= limit)
        .then_some(())
        .ok_or_else(|| Problem::new(&[key], message()))
}

impl<'a> Groups<'a> {
    pub(super) fn new(spec: &'a FigureSpec, data: &'a Data<'a>) -> Result<Self, Problem> {
        let source = data.source(spec.from.as_deref())?;
        let mut everything = source.everything();
        spec.filter.apply(source, &mut everything)?;
        let mut grouping = spec.x.iter().chain(&*spec.series).chain(&*spec.facet);
        let keeps_failed = grouping.any(|name| name == "status" || name == "reason")
            || spec.filter.mentions("status");
        if !keeps_failed {
            source.retain_ok(&mut everything);
        }
        let columns_are_series =
            spec.y.len() > 1 && !spec.columns_are_categories() && spec.kind != FigureKind::Heatmap;
        let columns = match columns_are_series {
            true => spec.y.iter().map(|name| Some(name.as_str())).collect(),
            false => vec![spec.y.first().map(String::as_str)],
        };
        let by_series = source.fields(&spec.series, "series")?;
        let keys = source
            .split(&everything, &by_series)
            .into_iter()
            .map(|(key, _)| key);
        let series: Vec<_> = keys
            .flat_map(|key| columns.iter().map(move |&y| (key.clone(), y)))
            .collect();
        within(series.len(), MAX_SERIES, "series", "series")?;
        let spreads = spec.kind == FigureKind::CriticalDifference
            || spec
                .x
                .iter()
                .chain(&*spec.series)
                .any(|name| parts_variants(name));
        let mut facets = source
            .spreading(spreads)
            .split(&everything, &source.fields(&spec.facet, "facet")?);
        within(facets.len(), MAX_FACETS, "facet", "facets")?;
        facets.sort_by_key(|(key, _)| spec.style.rank(key));
        let facet = |(key, rows): (Key, Selection)| {
            let groups: IndexMap<_, _> = source.split(&rows, &by_series).into_iter().collect();
            let part = |(key, y): &(Key, _)| Part {
                rows: groups.get(key).cloned().unwrap_or_default(),
                y: *y,
            };
            Facet {
                key,
                parts: series.iter().map(part).collect(),
            }
        };
        let facets = facets.into_iter().map(facet).collect();
        let named = |(key, y): (Key, Option<&str>)| {
            key.into_iter()
                .chain(y.filter(|_| columns_are_series).map(Into::into))
                .collect()
        };
        Ok(Self {
            spec,
            source,
            everything,
            facets,
            series: series.into_iter().map(named).collect(),
        })
    }

    /// A mark for each facet and series. `mark` also sees no rows for each column of `y`, so that a
    /// wrong name shows before any trial has run.
    pub(super) fn each<T>(
        &self,
        mark: impl Fn(&Part) -> Result<T, Problem>,
    ) -> Result<Vec<Vec<T>>, Problem> {
        for y in self
            .spec
            .y
            .iter()
            .map(|name| Some(name.as_str()))
            .chain(self.spec.y.is_empty().then_some(None))
        {
            mark(&Part {
                rows: Selection::default(),
                y,
            })?;
        }
        self.facets
            .iter()
            .map(|facet| facet.parts.iter().map(&mark).collect())
            .collect()
    }

    pub(super) fn x(&self) -> Result<Field<'a>, Problem> {
        self.source.numeric_field(&self.spec.x[0], "x")
    }

    pub(super) fn y(&self, part: &Part) -> Result<Field<'a>, Problem> {
        self.source.numeric_field(part.y.unwrap_or_default(), "y")
    }

    /// The combinations of some columns, in the order to draw them.
    pub(super) fn categories(
        &self,
        names: &[String],
        key: &str,
        limit: usize,
    ) -> Result<Vec<Key>, Problem> {
        let split = self
            .source
            .split(&self.everything, &self.source.fields(names, key)?);
        within(split.len(), limit, key, "categories")?;
        let mut keys: Vec<_> = split.into_iter().map(|(key, _)| key).collect();
        keys.sort_by_key(|key| self.spec.style.rank(key));
        Ok(keys)
    }
}

/// Each mark of [`Groups::each`], with its facet and series.
pub(super) fn numbered<T>(marks: &[Vec<T>]) -> impl Iterator<Item = (usize, usize, &T)> + Clone {
    let facets = marks.iter().enumerate();
    facets.flat_map(|(facet, marks)| {
        marks
            .iter()
            .enumerate()
            .map(move |(series, mark)| (facet, series, mark))
    })
}
