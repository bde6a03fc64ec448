//! Numeric axes, linear or logarithmic, that end on round numbers.

use super::area::{Area, left_room};
use super::canvas::{Canvas, GRID, LINE_HEIGHT, MARGIN, round_numbers};
use super::text::{Label, most};

pub(super) struct Axis {
    log: bool,
    /// The ends, as powers of ten if `log`.
    low: f64,
    high: f64,
    ticks: Vec<(f64, Label)>,
}

impl Axis {
    /// An axis that holds all the values. A logarithmic one shows those not above zero at its start.
    pub(super) fn new(values: impl Iterator<Item = f64>, log: bool) -> Self {
        Self::fitted(values, log, 1e-9)
    }

    /// As [`Self::new`], but the lowest value may stand at the very start, as no bar needs room there.
    pub(super) fn tight(values: impl Iterator<Item = f64>, log: bool) -> Self {
        Self::fitted(values, log, -1e-9)
    }

    fn fitted(values: impl Iterator<Item = f64>, log: bool, room: f64) -> Self {
        let values = values
            .map(|x| if log { x.log10() } else { x })
            .filter(|x| x.is_finite());
        let range = values.fold(None, |range, x| {
            Some(range.map_or((x, x), |(low, high): (f64, f64)| (low.min(x), high.max(x))))
        });
        let (low, high) = range.unwrap_or((0.0, 1.0));
        if log {
            Self::logarithmic(low - room, high)
        } else {
            Self::linear(low.max(-1e300), high.min(1e300))
        }
    }

    fn linear(low: f64, high: f64) -> Self {
        let size = low.abs().max(high.abs());
        let (low, high) = match high - low {
            _ if size < 1e-290 => (0.0, 1.0),
            span if span <= size * 1e-9 => (low.min(0.0), high.max(0.0)),
            _ => (low, high),
        };
        // Steps are chosen at a modest scale, where plotters' tolerances hold.
        let scale = 10_f64.powf((high - low).log10().floor());
        let step = match round_numbers(0.0, (high - low) / scale, 7)[..] {
            [first, second, ..] => (second - first) * scale,
            _ => scale,
        };
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let ticks = (first as i64..=last as i64).map(|i| i as f64 * step);
        let ticks = ticks.map(|x| (x, label(x, step, size))).collect();
        Self {
            log: false,
            low: first * step,
            high: last * step,
            ticks,
        }
    }

    fn logarithmic(low: f64, high: f64) -> Self {
        let low = low.floor().clamp(-300.0, 299.0);
        let high = high.ceil().clamp(low + 1.0, 300.0);
        let powers =
            (low as i32..=high as i32).step_by(((high - low) / 8.0).ceil().max(1.0) as usize);
        let multiples: &[f64] = if high - low <= 2.0 {
            &[1.0, 2.0, 5.0]
        } else {
            &[1.0]
        };
        let values = powers.flat_map(|power| multiples.iter().map(move |m| m * 10_f64.powi(power)));
        let ticks = values
            .filter(|x| x.log10() <= high + 1e-9)
            .map(|x| (x, label(x, x, x)))
            .collect();
        Self {
            log: true,
            low,
            high,
            ticks,
        }
    }

    /// The same kind of axis, with these ends if there are any.
    pub(super) fn limited(self, limits: Option<[f64; 2]>) -> Self {
        let Some(limits) = limits else { return self };
        let [low, high] = limits.map(|end| if self.log { end.log10() } else { end });
        let mut axis = Self {
            low,
            high,
            ..Self::tight(limits.into_iter(), self.log)
        };
        let ticks = std::mem::take(&mut axis.ticks).into_iter();
        axis.ticks = ticks
            .filter(|(value, _)| (-1e-9..=1.0 + 1e-9).contains(&axis.share(*value)))
            .collect();
        if axis.ticks.len() < 2 {
            axis.ticks = limits
                .map(|end| (end, Label::whole(&end.to_string())))
                .into();
        }
        axis
    }

    /// Where a value lies: 0 at the start and 1 at the end.
    pub(super) fn share(&self, value: f64) -> f64 {
        let value = match self.log {
            true if value <= 0.0 => self.low,
            true => value.log10(),
            false => value,
        };
        ((value - self.low) / (self.high - self.low)).clamp(-1e3, 1e3)
    }

    pub(super) fn x(&self, area: Area, value: f64) -> f64 {
        area.left + self.share(value) * (area.right - area.left)
    }

    pub(super) fn y(&self, area: Area, value: f64) -> f64 {
        area.bottom - self.share(value) * (area.bottom - area.top)
    }

    /// Where a plot starts when this is its vertical axis.
    pub(super) fn left_edge(&self) -> f64 {
        left_room(self.ticks.iter().map(|(_, label)| label))
    }

    /// Where a plot of this width ends when this is its horizontal axis.
    pub(super) fn right_edge(&self, width: f64) -> f64 {
        width
            - (most(self.ticks.iter().map(|(_, label)| label), Label::width) / 2.0 + 4.0)
                .max(MARGIN)
    }

    /// Every how many ticks get a label, if each takes `size` of an axis that is `length` long.
    fn stride(&self, length: f64, size: f64) -> usize {
        let fits = |stride: &usize| {
            let places: Vec<_> = self
                .ticks
                .iter()
                .step_by(*stride)
                .map(|(value, _)| length * self.share(*value))
                .collect();
            places.windows(2).all(|pair| pair[1] - pair[0] >= size)
        };
        (1..).find(fits).unwrap_or(1)
    }

    pub(super) fn draw_vertical(&self, canvas: &mut Canvas, area: Area) {
        let stride = self.stride(area.bottom - area.top, LINE_HEIGHT);
        for (i, (value, label)) in self.ticks.iter().enumerate() {
            let y = self.y(area, *value);
            canvas.line((area.left, y), (area.right, y), GRID, 1);
            if i % stride == 0 {
                area.label_beside(canvas, y, label);
            }
        }
    }

    pub(super) fn draw_horizontal(&self, canvas: &mut Canvas, area: Area) {
        let widest = most(self.ticks.iter().map(|(_, label)| label), Label::width);
        let stride = self.stride(area.right - area.left, widest + MARGIN);
        for (i, (value, label)) in self.ticks.iter().enumerate() {
            let x = self.x(area, *value);
            canvas.line((x, area.top), (x, area.bottom), GRID, 1);
            if i % stride == 0 && x >= label.width() / 2.0 {
                area.label_below(canvas, x, label);
            }
        }
    }
}

/// A tick's label, with the digits that `step` needs, on an axis that reaches `size`.
fn label(value: f64, step: f64, size: f64) -> Label {
    let power = |x: f64| (x.abs().log10() + 1e-9).floor();
    Label::whole(&if value == 0.0 {
        "0".to_owned()
    } else if (1e-4..1e7).contains(&size) {
        format!("{value:.*}", (-power(step)).max(0.0) as usize)
    } else {
        format!(
            "{value:.*e}",
            (power(value) - power(step)).max(0.0) as usize
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64], log: bool) -> Vec<String> {
        Axis::new(values.iter().copied(), log)
            .ticks
            .into_iter()
            .map(|(_, label)| label.0.concat())
            .collect()
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        assert_eq!(
            labels(&[0.0, 0.93], false),
            ["0", "0.2", "0.4", "0.6", "0.8", "1.0"]
        );
        assert_eq!(
            labels(&[0.0, 0.02, 30.0], true),
            ["0.01", "0.1", "1", "10", "100"]
        );
    }

    #[test]
    fn any_values_give_a_few_distinct_ticks_and_places_inside_the_plot() {
        let values = [
            0.0,
            -3.0,
            1.0,
            1.000_001,
            7e-12,
            1e-320,
            4e18,
            -1e308,
            f64::MAX,
        ];
        for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
            for log in [false, true] {
                let axis = Axis::new([a, b].into_iter(), log);
                let distinct = axis.ticks.windows(2).all(|pair| pair[0].1.0 != pair[1].1.0);
                assert!(
                    distinct && (2..=12).contains(&axis.ticks.len()),
                    "{a} {b} {log}: {:?}",
                    axis.ticks
                );
                let is_inside = (-1e-9..=1.0 + 1e-9).contains(&axis.share(a));
                assert!(
                    is_inside || !(1e-300..1e300).contains(&a.abs()),
                    "{a} {b} {log}"
                );
            }
        }
    }
}
