//! Bar charts: one aggregate for each category and series, with its bootstrap interval.

use reprise_document::Problem;
use reprise_frame::Cell;

use super::canvas::{Canvas, INK, PAPER};
use super::categories::{Categories, Mark, Slot};
use super::groups::Groups;
use crate::aggregate::Aggregate;
use crate::measure::Measure;
use crate::source::Selection;

pub(super) struct Bar {
    height: f64,
    interval: Option<[f64; 2]>,
}

pub(super) fn bars(groups: &Groups) -> Result<Categories<Bar>, Problem> {
    let spec = groups.spec;
    let how = spec.aggregate.unwrap_or(if spec.y.is_empty() {
        Aggregate::Count
    } else {
        Aggregate::Mean
    });
    let has_intervals = spec.interval.unwrap_or(how != Aggregate::Sum);
    Categories::new(groups, |y| {
        let measure = Measure::aggregate(groups.source, how, y.unwrap_or("trial"), "y")?;
        Ok(move |rows: &Selection| {
            Some(Bar {
                height: measure.of(rows)?,
                interval: has_intervals.then(|| measure.interval(rows)).flatten(),
            })
        })
    })
}

impl Mark for Bar {
    fn extent(&self) -> Vec<f64> {
        self.interval
            .into_iter()
            .flatten()
            .chain([0.0, self.height])
            .collect()
    }

    fn draw(&self, canvas: &mut Canvas, slot: &Slot) {
        slot.look
            .block(canvas, slot.at(0.0, -1.0), slot.at(self.height, 1.0));
        let Some([low, high]) = self.interval.filter(|[low, high]| low < high) else {
            return;
        };
        // A pale edge keeps it clear of a dark bar.
        for (colour, width) in [(PAPER, 5), (INK, 3)] {
            canvas.line(slot.at(low, 0.0), slot.at(high, 0.0), colour, width);
            for end in [low, high].into_iter().filter(|&end| slot.shows(end)) {
                canvas.line(slot.at(end, -0.35), slot.at(end, 0.35), colour, width);
            }
        }
    }

    fn values(&self) -> Vec<(&'static str, Cell)> {
        let end = |i: usize| self.interval.map(|ends| ends[i]).into();
        vec![("y", self.height.into()), ("low", end(0)), ("high", end(1))]
    }
}
