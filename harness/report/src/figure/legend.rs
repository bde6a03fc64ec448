//! The key to a figure's series.

use super::FigureKind;
use super::canvas::{Anchor, Canvas, LINE_HEIGHT, Point};
use super::palette::Look;
use super::text::Label;

const SWATCH: f64 = 56.0;
const GAP: f64 = 28.0;

/// Entries flow in rows no wider than `width`, or stand one under another if `stacked`.
pub(super) fn legend(
    title: &str,
    looks: &[Look],
    kind: FigureKind,
    width: f64,
    stacked: bool,
) -> Canvas {
    let swatch = if matches!(
        kind,
        FigureKind::Bar | FigureKind::Box | FigureKind::Scatter
    ) {
        0.6 * SWATCH
    } else {
        SWATCH
    };
    let title = (!title.is_empty()).then(|| (None, 0.0, Label::new(&format!("{title}:"), width)));
    let entries = looks.iter().map(|look| {
        (
            Some(look),
            swatch + 10.0,
            Label::new(&look.name, width - swatch - 10.0),
        )
    });
    let mut canvas = Canvas::default();
    let (mut x, mut top) = (0.0, 0.0);
    for (look, indent, label) in title.into_iter().chain(entries) {
        if x > 0.0 && (stacked || x + indent + label.width() > width) {
            (x, top) = (0.0, canvas.height + 4.0);
        }
        if let Some(look) = look {
            sample(
                &mut canvas,
                look,
                kind,
                (x, top + LINE_HEIGHT / 2.0),
                swatch,
            );
        }
        canvas.text(
            &label,
            (x + indent, top + label.height() / 2.0),
            Anchor::Start,
        );
        x += indent + label.width() + GAP;
        canvas.width = canvas.width.max(x - GAP);
        canvas.height = canvas.height.max(top + label.height().max(LINE_HEIGHT));
    }
    canvas
}

fn sample(canvas: &mut Canvas, look: &Look, kind: FigureKind, (x, y): Point, width: f64) {
    match kind {
        FigureKind::Bar | FigureKind::Box => {
            return look.block(canvas, (x, y - 12.0), (x + width, y + 12.0));
        }
        FigureKind::Scatter => {}
        _ => look.curve(canvas, vec![(x, y), (x + width, y)]),
    }
    look.marker(canvas, (x + width / 2.0, y));
}
