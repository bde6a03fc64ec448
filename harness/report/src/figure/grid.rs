//! The empty plot of a figure with two numeric axes.

use super::Axes;
use super::axis::{Area, Axis, BOTTOM_ROOM};
use super::canvas::Canvas;
use super::legend::Legend;

const HEIGHT: f64 = 560.0;

pub(super) fn draw(x_axis: &Axis, y_axis: &Axis, axes: &Axes, legend: &Legend) -> (Canvas, Area) {
    let top = legend.bottom();
    let area = Area {
        left: y_axis.left_edge(),
        top,
        right: x_axis.right_edge(),
        bottom: top + HEIGHT,
    };
    let mut canvas = Canvas::new(area.bottom + BOTTOM_ROOM);
    legend.draw(&mut canvas);
    x_axis.draw_horizontal(&mut canvas, area);
    y_axis.draw_vertical(&mut canvas, area);
    area.draw_frame(&mut canvas, &axes.x_title, &axes.y_title);
    (canvas, area)
}
