//! From trials to values: what tables, claims and headline numbers share.

mod behind;
mod comparison;
mod compute;
mod lineup;
mod rivalry;
mod spec;

use indexmap::IndexMap;
use reprise_document::{Problem, unknown};
use reprise_frame::Cell;

pub(crate) use self::behind::Behind;
pub(crate) use self::compute::Measure;
use self::compute::ratio_of;
pub(crate) use self::lineup::{Contender, blocks};
pub(crate) use self::rivalry::{Between, Rivalry};
pub(crate) use self::spec::{Asked, Bold, ColumnSpec, is_key, published_at};
use crate::filter::Filter;
use crate::formula::Formula;
use crate::source::{Data, Key, Selection, Source, merge, parts_variants};
use crate::statistics::holm;

/// The rows that values are computed from, and how they are grouped.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub data: &'a Data<'a>,
    pub from: Option<&'a str>,
    pub filter: &'a Filter,
    pub by: &'a [String],
    pub pivot: Option<&'a String>,
    pub has_total: bool,
    pub between: Option<&'a Between>,
}

/// A row, or none for the total; and a value of the pivot, if there is one.
pub(crate) type Place = (Option<Key>, Option<Cell>);
pub(crate) type Estimates = IndexMap<Place, Estimate>;

#[derive(Debug, Clone, Default)]
pub(crate) struct Estimate {
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub behind: Behind,
}

impl<'a> Scope<'a> {
    /// Whether failed trials count, because the config asks about their status.
    pub(crate) fn keeps_failed(&self, own: &Filter) -> bool {
        let is_status = |name: &String| name == "status" || name == "reason";
        self.by.iter().chain(self.pivot).any(is_status)
            || self.filter.mentions("status")
            || own.mentions("status")
    }

    /// Its own source and all the rows that its conditions keep.
    pub(crate) fn rows(&self) -> Result<(Source<'a>, Selection), Problem> {
        let source = self.data.source(self.from)?;
        let mut selection = source.everything();
        self.filter.apply(source, &mut selection)?;
        Ok((source, selection))
    }

    /// Whether a baseline that lacks a parameter stands at every value of it in a column's groups.
    fn spreads(&self, column: &ColumnSpec) -> bool {
        matches!(column.asked(), Ok(Asked::Comparison(_, [_])))
            || self.pivot.is_some_and(|pivot| parts_variants(pivot))
            || column.filter.mentions("variant")
    }

    /// The failed trials that a column is about.
    pub(crate) fn failures(&self, column: &ColumnSpec) -> Result<Vec<usize>, Problem> {
        let filter = self.filter.and(&column.filter);
        let from = column.from.as_deref().or(self.from);
        let mut failed = Vec::new();
        match column.asked()? {
            Asked::Published => {}
            Asked::Formula(_) => {
                for term in column.terms.values() {
                    merge(
                        &mut failed,
                        &Scope {
                            filter: &filter,
                            from,
                            ..*self
                        }
                        .failures(term)?,
                    );
                }
            }
            asked => {
                let between = column.between.as_ref().or(self.between);
                let between = between.filter(|_| matches!(asked, Asked::Comparison(_, [_])));
                failed = filter.among(between).failures(self.data.source(from)?);
            }
        }
        Ok(failed)
    }

    /// A column's values. A formula gets the names that are not among its terms from `others`.
    pub(crate) fn estimates(
        &self,
        column: &ColumnSpec,
        others: &dyn Fn(&str, &Place) -> Option<Option<f64>>,
    ) -> Result<Estimates, Problem> {
        let mut estimates = match column.asked()? {
            Asked::Formula(formula) => self.by_formula(column, formula, others)?,
            _ => self.by_measure(column)?,
        };
        if column.holm {
            holm(
                estimates
                    .values_mut()
                    .filter_map(|estimate| estimate.value.as_mut()),
            );
        }
        Ok(estimates)
    }

    /// Calls `visit` with each group of rows, failed trials still among them.
    fn groups(
        &self,
        source: Source<'a>,
        selection: &Selection,
        mut visit: impl FnMut(Place, Selection) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let pivot = source.fields(self.pivot.map_or(&[], std::slice::from_ref), "from")?;
        let rows = source.split(selection, &source.fields(self.by, "from")?);
        let rows = rows.into_iter().map(|(key, group)| (Some(key), group));
        for (row, group) in rows.chain(self.has_total.then(|| (None, selection.clone()))) {
            for (mut part, group) in source.split(&group, &pivot) {
                visit((row.clone(), part.pop()), group)?;
            }
        }
        Ok(())
    }

    fn by_measure(&self, column: &ColumnSpec) -> Result<Estimates, Problem> {
        let source = self.data.source(column.from.as_deref().or(self.from))?;
        let source = source.spreading(self.spreads(column));
        let mut selection = source.everything();
        self.filter.known_to(source).apply(source, &mut selection)?;
        let measure = Measure::new(column, source, &selection, self.between)?;
        // Its names are checked even when there is no group yet.
        column.filter.apply(source, &mut Selection::default())?;
        let mut estimates = Estimates::new();
        self.groups(source, &selection, |place, mut group| {
            // A group is narrowed after the split, so that one with nothing left still counts zero.
            column.filter.apply(source, &mut group)?;
            let failed = if self.keeps_failed(&column.filter) {
                Vec::new()
            } else {
                source.retain_ok(&mut group)
            };
            let estimate = Estimate {
                value: measure.of(&group),
                interval: column.interval.then(|| measure.interval(&group)).flatten(),
                behind: measure.behind(&group, failed, column.reads()),
            };
            estimates.insert(place, estimate);
            Ok(())
        })?;
        Ok(estimates)
    }

    fn by_formula(
        &self,
        column: &ColumnSpec,
        formula: &Formula,
        others: &dyn Fn(&str, &Place) -> Option<Option<f64>>,
    ) -> Result<Estimates, Problem> {
        let filter = self.filter.and(&column.filter);
        let scope = Scope {
            filter: &filter,
            from: column.from.as_deref().or(self.from),
            ..*self
        };
        let mut terms = IndexMap::new();
        for (name, term) in &column.terms {
            let estimates = scope.estimates(term, others);
            terms.insert(
                name,
                estimates.map_err(|problem| problem.under(&["terms", name]))?,
            );
        }
        let is_known =
            |name: &&String| terms.contains_key(name) || others(name, &(None, None)).is_some();
        if let Some(name) = formula.names().iter().find(|name| !is_known(name)) {
            let advice = "An earlier column of the table may be named too, as in {Paper: recall}.";
            return Err(Problem::new(
                &["formula"],
                format!("{} {advice}", unknown("term", name, terms.keys())),
            ));
        }
        let (source, selection) = scope.rows()?;
        let mut estimates = Estimates::new();
        let spreads = self.spreads(column) || column.terms.values().any(|term| self.spreads(term));
        scope.groups(source.spreading(spreads), &selection, |place, _| {
            let value = |name: &String| match terms.get(name) {
                Some(term) => term.get(&place)?.value,
                None => others(name, &place)?,
            };
            let parts = terms.values().filter_map(|term| term.get(&place));
            let behind = parts.fold(Behind::default(), |all, term| all.and(&term.behind));
            let value = formula.of(formula.names().iter().map(value));
            estimates.insert(
                place,
                Estimate {
                    value,
                    interval: None,
                    behind,
                },
            );
            Ok(())
        })?;
        Ok(estimates)
    }
}
