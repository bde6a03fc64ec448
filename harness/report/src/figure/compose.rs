//! Lays out a whole figure: its facets, the titles of its axes, and its legend.

use super::canvas::{Anchor, Canvas, LINE_HEIGHT, MARGIN};
use super::legend::legend;
use super::style::Side;
use super::text::{Label, most};
use super::{Palette, Panels, Plot, Room};

/// A facet is no narrower than this, and by default no narrower than the second.
const NARROWEST: f64 = 300.0;
const NARROW: f64 = 390.0;
const EDGE: f64 = 6.0;

pub(super) fn figure(plot: &Plot, palette: &Palette) -> Canvas {
    let (spec, looks) = (&plot.spec, palette.looks(plot));
    let width = spec.style.width();
    if let Some(reason) = plot.why_empty {
        return message(&format!("This figure is empty: {reason}."), width);
    }
    let has_series = plot.series.iter().any(|key| !key.is_empty());
    let side = match spec.style.legend.unwrap_or_default() {
        Side::Right if 0.7 * width < NARROW + 100.0 => Side::Bottom,
        side => side,
    };
    let title = spec
        .style
        .legend_title
        .clone()
        .unwrap_or_else(|| spec.series.join(", "));
    let is_beside = side == Side::Right && has_series;
    let legend_width = if is_beside {
        0.3 * width
    } else {
        width - 2.0 * EDGE
    };
    let legend = (has_series && side != Side::None)
        .then(|| legend(&title, &looks, spec.kind, legend_width, is_beside));
    let beside = legend
        .as_ref()
        .filter(|_| is_beside)
        .map_or(0.0, |legend| legend.width + MARGIN);
    let (body, key) = body(plot, &looks, width - 2.0 * EDGE - beside);

    let mut canvas = Canvas::new(width, body.height + 2.0 * EDGE);
    let mut top = EDGE;
    if let Some(legend) = legend.or(key.filter(|_| side != Side::None)) {
        let centred = (width - legend.width) / 2.0;
        let at = match side {
            _ if is_beside => (width - EDGE - legend.width, EDGE + MARGIN),
            Side::Top => (centred, EDGE),
            _ => (centred, EDGE + body.height + MARGIN),
        };
        top += if side == Side::Top {
            legend.height + MARGIN / 2.0
        } else {
            0.0
        };
        canvas.height = (top + body.height).max(at.1 + legend.height) + EDGE;
        canvas.paste(legend, at);
    }
    canvas.paste(body, (EDGE, top));
    canvas
}

/// Words in place of a plot.
pub(super) fn message(text: &str, width: f64) -> Canvas {
    let label = Label::new(text, width - 2.0 * MARGIN);
    let mut canvas = Canvas::new(width, label.height() + 2.0 * MARGIN);
    canvas.text(&label, (width / 2.0, canvas.height / 2.0), Anchor::Middle);
    canvas
}

/// The facets with the titles of the axes round them, and the marks' own key if they have one.
fn body(plot: &Plot, looks: &[super::Look], width: f64) -> (Canvas, Option<Canvas>) {
    // The left title's lines depend on the plots' height, and their room on its lines.
    let mut title_room = 0.0;
    loop {
        let (grid, panels) = facets(plot, looks, width - title_room);
        let (below, beside) = if panels.lie_on_side {
            (&plot.y_title, &plot.x_title)
        } else {
            (&plot.x_title, &plot.y_title)
        };
        let span = grid.height.max(Label::whole(beside).width() / 2.5);
        let beside = Label::new(beside, span);
        let needed = if beside.0.is_empty() {
            0.0
        } else {
            beside.height() + EDGE
        };
        if needed > title_room {
            title_room = needed;
            continue;
        }
        let left = title_room
            + if plot.facets.len() == 1 {
                panels.left.min(grid.width / 3.0)
            } else {
                0.0
            };
        let below = Label::new(below, width - left);
        let height = grid.height.max(beside.width());
        let mut canvas = Canvas::new(width, height + below.height());
        // Level with the area inside the axes, if it is short enough.
        let middle = ((height - LINE_HEIGHT) / 2.0).max(beside.width() / 2.0);
        canvas.text(&beside, (beside.height() / 2.0, middle), Anchor::Upright);
        canvas.text(
            &below,
            ((left + width) / 2.0, height + below.height() / 2.0),
            Anchor::Middle,
        );
        let top = height - grid.height;
        canvas.paste(grid, (title_room, top));
        return (canvas, panels.key);
    }
}

fn facets(plot: &Plot, looks: &[super::Look], width: f64) -> (Canvas, Panels) {
    let (spec, count) = (&plot.spec, plot.facets.len().max(1));
    let fitting = |narrowest: f64| ((width / narrowest) as usize).clamp(1, count);
    let even = count.div_ceil(count.div_ceil(fitting(NARROW)));
    let columns = spec
        .facet_columns
        .map_or(even, |wanted| wanted.get().min(fitting(NARROWEST)));
    let each = width / columns as f64;
    let height = spec
        .style
        .height
        .map_or((0.55 * each).clamp(260.0, 520.0), |inches| {
            inches * spec.style.units_per_inch()
        });
    let mut panels = plot.marks.draw(&Room {
        width: each,
        height,
        looks,
        spec,
    });
    let left = panels.left.min(each / 3.0);
    let titles: Vec<_> = plot
        .facets
        .iter()
        .map(|key| Label::new(&spec.style.label(key), each - left - MARGIN))
        .collect();
    let mut canvases = std::mem::take(&mut panels.canvases).into_iter();
    let mut grid = Canvas::new(width, 0.0);
    for row in titles.chunks(columns) {
        let top = grid.height + most(row, Label::height);
        for (i, (title, canvas)) in row.iter().zip(&mut canvases).enumerate() {
            let x = i as f64 * each;
            grid.text(
                title,
                (x + (left + each) / 2.0, top - title.height() / 2.0),
                Anchor::Middle,
            );
            grid.height = grid.height.max(top + canvas.height + EDGE);
            grid.paste(canvas, (x, top));
        }
    }
    (grid, panels)
}
