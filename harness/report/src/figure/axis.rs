//! Numeric axes, linear or logarithmic, that end on round numbers.

use super::canvas::{
    Anchor, Canvas, GRID, INK, LINE_HEIGHT, MARGIN, WIDTH, round_numbers, shorten, text_width,
};

const TICK: f64 = 7.0;
/// The room below a plot for its tick labels and title.
pub(super) const BOTTOM_ROOM: f64 = TICK + 2.0 * LINE_HEIGHT + MARGIN;

/// The rectangle inside the axes.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    /// Draws the two axis lines and their titles.
    pub(super) fn draw_frame(self, canvas: &mut Canvas, bottom_title: &str, left_title: &str) {
        let Self {
            left,
            top,
            right,
            bottom,
        } = self;
        canvas.line((left, top), (left, bottom), INK, 2);
        canvas.line((left, bottom), (right, bottom), INK, 2);
        let below = ((left + right) / 2.0, bottom + TICK + 1.6 * LINE_HEIGHT);
        canvas.text(&shorten(bottom_title, right - left), below, Anchor::Middle);
        let beside = (MARGIN + LINE_HEIGHT / 3.0, (top + bottom) / 2.0);
        canvas.text(
            &shorten(left_title, bottom - top + 2.0 * MARGIN),
            beside,
            Anchor::Upright,
        );
    }

    pub(super) fn label_below(self, canvas: &mut Canvas, x: f64, label: &str) {
        canvas.line((x, self.bottom), (x, self.bottom + TICK), INK, 2);
        canvas.text(
            label,
            (x, self.bottom + TICK + 0.55 * LINE_HEIGHT),
            Anchor::Middle,
        );
    }

    pub(super) fn label_beside(self, canvas: &mut Canvas, y: f64, label: &str) {
        canvas.line((self.left - TICK, y), (self.left, y), INK, 2);
        canvas.text(label, (self.left - 2.0 * TICK, y), Anchor::End);
    }
}

/// The room at the left of a plot for these labels and a title.
pub(super) fn left_room<'a>(labels: impl Iterator<Item = &'a String>) -> f64 {
    MARGIN + LINE_HEIGHT + 3.0 * TICK + labels.map(|label| text_width(label)).fold(0.0, f64::max)
}

pub(super) struct Axis {
    log: bool,
    /// The ends, as powers of ten if `log`.
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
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

    /// Where a value lies, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        let value = if self.log {
            value.max(0.0).log10()
        } else {
            value
        };
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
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

    /// Where a plot ends when this is its horizontal axis.
    pub(super) fn right_edge(&self) -> f64 {
        WIDTH
            - MARGIN
            - self
                .ticks
                .last()
                .map_or(0.0, |(_, label)| text_width(label) / 2.0)
    }

    pub(super) fn draw_vertical(&self, canvas: &mut Canvas, area: Area) {
        for (value, label) in &self.ticks {
            let y = self.y(area, *value);
            canvas.line((area.left, y), (area.right, y), GRID, 1);
            area.label_beside(canvas, y, label);
        }
    }

    pub(super) fn draw_horizontal(&self, canvas: &mut Canvas, area: Area) {
        let mut free_from = 0.0;
        for (value, label) in &self.ticks {
            let (x, half) = (self.x(area, *value), text_width(label) / 2.0);
            canvas.line((x, area.top), (x, area.bottom), GRID, 1);
            if x - half >= free_from {
                area.label_below(canvas, x, label);
                free_from = x + half + MARGIN;
            }
        }
    }
}

/// A tick's label, with the digits that `step` needs, on an axis that reaches `size`.
fn label(value: f64, step: f64, size: f64) -> String {
    let power = |x: f64| (x.abs().log10() + 1e-9).floor();
    if value == 0.0 {
        "0".to_owned()
    } else if (1e-4..1e7).contains(&size) {
        format!("{value:.*}", (-power(step)).max(0.0) as usize)
    } else {
        format!(
            "{value:.*e}",
            (power(value) - power(step)).max(0.0) as usize
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64], log: bool) -> Vec<String> {
        Axis::new(values.iter().copied(), log)
            .ticks
            .into_iter()
            .map(|(_, label)| label)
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
                let distinct = axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1);
                assert!(
                    distinct && (2..=12).contains(&axis.ticks.len()),
                    "{a} {b} {log}: {:?}",
                    axis.ticks
                );
                assert!((0.0..=1.0).contains(&axis.share(a)), "{a} {b} {log}");
            }
        }
    }
}
