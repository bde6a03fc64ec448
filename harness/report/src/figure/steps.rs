//! Rising curves: a running total, an empirical distribution, and a cactus plot.

use reprise_document::Problem;

use super::canvas::{Canvas, Point};
use super::grid::Grid;
use super::groups::{Groups, Part};
use super::palette::Look;
use super::scatter::rows_of_points;
use super::{DataRow, FigureKind, Marks, Panels, Room};
use crate::aggregate::sum_over_trials;

/// Its points, in the order of x.
type Curve = Vec<Point>;

pub(super) struct Curves(Vec<Vec<Curve>>);

impl Curves {
    pub(super) fn new(groups: &Groups) -> Result<Self, Problem> {
        let curve = if groups.spec.kind == FigureKind::Cactus {
            cactus
        } else {
            running_total
        };
        groups.each(|part| curve(groups, part)).map(Self)
    }
}

/// The values in ascending order, against their count so far.
fn cactus(groups: &Groups, part: &Part) -> Result<Curve, Problem> {
    let mut values: Vec<_> = groups.source.numbers(groups.y(part)?, &part.rows).collect();
    values.sort_by(f64::total_cmp);
    Ok((1_u32..).map(f64::from).zip(values).collect())
}

fn running_total(groups: &Groups, part: &Part) -> Result<Curve, Problem> {
    let (source, x) = (groups.source, groups.x()?);
    let y = part.y.map(|_| groups.y(part)).transpose()?;
    let step = |&row: &usize| {
        source
            .number(x, row)
            .zip(y.map_or(Some(1.0), |y| source.number(y, row)))
    };
    let steps: Vec<_> = part.rows.rows.iter().filter_map(step).collect();
    let whole = match groups
        .spec
        .divide_by
        .as_ref()
        .map(|name| source.numeric_field(name, "divide_by"))
        .transpose()?
    {
        Some(field) if field.of_trials => sum_over_trials(field, &part.rows),
        Some(field) => source.numbers(field, &part.rows).sum(),
        None if groups.spec.kind == FigureKind::Ecdf => steps.len() as f64,
        None => 1.0,
    };
    Ok(if whole == 0.0 {
        Curve::new()
    } else {
        accumulate(steps, whole)
    })
}

fn accumulate(mut steps: Vec<Point>, whole: f64) -> Curve {
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut total = 0.0;
    let level = |equals: &[Point]| {
        total += equals.iter().map(|step| step.1).sum::<f64>();
        (equals[0].0, total / whole)
    };
    steps.chunk_by(|a, b| a.0 == b.0).map(level).collect()
}

impl Marks for Curves {
    fn draw(&self, room: &Room) -> Panels {
        let points = self.0.iter().flatten().flatten().copied();
        let start = match (room.spec.kind, points.clone().next()) {
            (FigureKind::Ecdf, Some((x, _))) => (x, 0.0),
            _ => (0.0, 0.0),
        };
        let grid = Grid::new(room, points.chain([start]));
        let draw = |canvas: &mut Canvas, look: &Look, curve: &Curve| {
            let places: Vec<_> = curve.iter().map(|&point| grid.at(point)).collect();
            // Of the points within one unit of width, the last is the one that shows.
            let knots: Vec<_> = places
                .chunk_by(|a, b| a.0.round() == b.0.round())
                .filter_map(<[_]>::last)
                .copied()
                .collect();
            if room.spec.kind == FigureKind::Cactus || knots.is_empty() {
                return grid.curve(canvas, look, &knots, &knots);
            }
            let mut level = grid.at((0.0, 0.0)).1;
            let mut path = vec![(grid.area.left.min(knots[0].0), level)];
            for &(x, y) in &knots {
                path.extend([(x, level), (x, y)]);
                level = y;
            }
            path.push((grid.area.right.max(knots[knots.len() - 1].0), level));
            path.dedup();
            grid.curve(canvas, look, &path, &knots);
        };
        grid.panels(room, &self.0, &[&draw])
    }

    fn data(&self, row: DataRow) {
        rows_of_points(&self.0, row);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn steps_add_up_in_the_order_of_x() {
        let curve = super::accumulate(vec![(9.0, 1.0), (2.0, 1.0), (5.0, 0.0), (2.0, 1.0)], 4.0);
        assert_eq!(curve, [(2.0, 0.5), (5.0, 0.5), (9.0, 0.75)]);
    }
}
