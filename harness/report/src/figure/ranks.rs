//! Demšar's critical-difference diagram: the rivals by mean rank, with a bar across each group
//! that Nemenyi's test does not tell apart.

use std::ops::Range;

use reprise_document::Problem;
use reprise_frame::Cell;
use reprise_trial::Better;

use super::canvas::{Anchor, Canvas, INK, LINE_HEIGHT, MARGIN};
use super::compose::message;
use super::groups::{Groups, numbered};
use super::text::{Label, most, text_width};
use super::{DataRow, Marks, Panels, Room};
use crate::measure::{Between, Contender, Rivalry, blocks};
use crate::number::Format;
use crate::statistics::{ALPHA, Ranking};

const BAR_GAP: f64 = 14.0;

const MAX_RIVALS: usize = 100;
pub(super) const NO_BLOCK: &str = "no seed has a value of every rival, or there are fewer than two";

/// The configurations of one facet, and their ranks.
struct Ranked {
    rivals: Vec<Contender>,
    ranking: Ranking,
}

/// By facet, for its one series. A facet may have no complete block.
pub(super) struct Ranks(Vec<Vec<Option<Ranked>>>);

impl Ranks {
    pub(super) fn new(groups: &Groups) -> Result<Self, Problem> {
        let (spec, source) = (groups.spec, groups.source);
        source.field(&spec.x[0], "x")?;
        let rivalry = Rivalry::new(
            source,
            &groups.everything,
            (&spec.y[0], "y"),
            &Between::all(&spec.x[0]),
            &spec.pair_by,
        )?;
        let better = spec.better.or(source.better(&spec.y[0]));
        let better = better
            .ok_or_else(|| Problem::new(&["y"], "ranks need better = \"lower\" or \"higher\""))?;
        let sign = if better == Better::Lower { 1.0 } else { -1.0 };
        let knows =
            |name: &str| spec.facet.iter().any(|facet| facet == name) || spec.filter.mentions(name);
        let ranked = groups.each(|part| {
            let rivals = rivalry.lineup(&part.rows, &part.rows, knows)?;
            if rivals.len() > MAX_RIVALS {
                let message = format!(
                    "{} configurations are over the limit of {MAX_RIVALS}; narrow them with `where` or `facet`",
                    rivals.len()
                );
                return Err(Problem::new(&["x"], message));
            }
            let mut blocks = blocks(&Vec::from_iter(&rivals));
            blocks.iter_mut().flatten().for_each(|value| *value *= sign);
            Ok(Ranking::new(&blocks).map(|ranking| Ranked { rivals, ranking }))
        });
        ranked.map(Self)
    }
}

impl Ranked {
    fn panel(&self, room: &Room) -> Canvas {
        let ranking = &self.ranking;
        let (count, critical) = (self.rivals.len(), ranking.critical_difference());
        let mut order: Vec<_> = (0..count).collect();
        order.sort_by(|&a, &b| ranking.means[a].total_cmp(&ranking.means[b]));
        let means: Vec<_> = order.iter().map(|&i| ranking.means[i]).collect();
        let name = |&i: &usize| {
            format!(
                "{} ({:.2})",
                self.rivals[i].label(|name| room.spec.style.label(std::slice::from_ref(name))),
                ranking.means[i]
            )
        };
        let labels: Vec<_> = order
            .iter()
            .map(|i| Label::new(&name(i), 0.3 * room.width))
            .collect();
        let (better, worse) = labels.split_at(count.div_ceil(2));
        let (left, right) = (
            most(better, Label::width) + 2.0 * MARGIN,
            room.width - most(worse, Label::width) - 2.0 * MARGIN,
        );
        let x = |rank: f64| left + (rank - 1.0) / (count - 1) as f64 * (right - left);
        let p = ranking.friedman();
        let facts = format!(
            "critical difference {critical:.2}; {} blocks; Friedman p {}",
            ranking.blocks,
            Format::P_VALUE.number(p)
        );
        let facts = Label::new(&facts, room.width - MARGIN);
        let axis = facts.height() + MARGIN + LINE_HEIGHT + MARGIN;

        let mut canvas = Canvas::new(room.width, 0.0);
        canvas.text(
            &facts,
            (room.width / 2.0, facts.height() / 2.0),
            Anchor::Middle,
        );
        canvas.line((left, axis), (right, axis), INK, 2);
        let stride = ((text_width(&count.to_string()) + MARGIN) / (x(2.0) - x(1.0)))
            .ceil()
            .max(1.0) as usize;
        for rank in (1..=count).step_by(stride) {
            canvas.line((x(rank as f64), axis), (x(rank as f64), axis - 8.0), INK, 2);
            canvas.text(
                &Label::whole(&rank.to_string()),
                (x(rank as f64), axis - 10.0 - LINE_HEIGHT / 2.0),
                Anchor::Middle,
            );
        }
        // The pairs are looked at only if Friedman's test finds any difference.
        let cliques = cliques(&means, if p < ALPHA { critical } else { f64::INFINITY });
        for (i, clique) in cliques.iter().enumerate() {
            let y = axis + (i + 1) as f64 * BAR_GAP;
            canvas.line(
                (x(means[clique.start]) - 5.0, y),
                (x(means[clique.end - 1]) + 5.0, y),
                INK,
                7,
            );
        }
        let start = axis + (cliques.len() + 1) as f64 * BAR_GAP;
        let sides = [
            (
                Vec::from_iter(0..better.len()),
                left - MARGIN,
                -6.0,
                Anchor::End,
            ),
            (
                Vec::from_iter((better.len()..count).rev()),
                right + MARGIN,
                6.0,
                Anchor::Start,
            ),
        ];
        for (rivals, edge, gap, anchor) in sides {
            let mut top = start;
            for i in rivals {
                let y = top + labels[i].height() / 2.0;
                canvas.path(
                    vec![(x(means[i]), axis), (x(means[i]), y), (edge, y)],
                    INK,
                    2,
                    None,
                );
                canvas.text(&labels[i], (edge + gap, y), anchor);
                top += labels[i].height() + 6.0;
            }
            canvas.height = canvas.height.max(top);
        }
        canvas
    }
}

/// The longest runs of ascending `means` that span less than `critical`.
fn cliques(means: &[f64], critical: f64) -> Vec<Range<usize>> {
    let runs = (0..means.len())
        .map(|start| start..means.partition_point(|mean| mean - means[start] < critical));
    let mut runs: Vec<_> = runs.collect();
    runs.dedup_by_key(|run| run.end);
    runs.retain(|run| run.len() > 1);
    runs
}

impl Marks for Ranks {
    fn draw(&self, room: &Room) -> Panels {
        let panel = |ranked: &Vec<Option<Ranked>>| match ranked.first() {
            Some(Some(ranked)) => ranked.panel(room),
            _ => message(NO_BLOCK, room.width),
        };
        Panels {
            canvases: self.0.iter().map(panel).collect(),
            ..Panels::default()
        }
    }

    fn data(&self, row: DataRow) {
        for (facet, series, ranked) in numbered(&self.0) {
            let Some(Ranked { rivals, ranking }) = ranked else {
                continue;
            };
            let shared = [
                ("critical_difference", ranking.critical_difference().into()),
                ("friedman_p", ranking.friedman().into()),
                ("blocks", Cell::Int(ranking.blocks as i64)),
            ];
            for (rival, &mean) in rivals.iter().zip(&ranking.means) {
                let name = rival.label(Cell::to_string);
                row(
                    facet,
                    series,
                    &[
                        &[("x", name.as_str().into()), ("mean_rank", mean.into())][..],
                        &shared,
                    ]
                    .concat(),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_bar_joins_the_longest_runs_within_the_critical_difference() {
        assert_eq!(
            super::cliques(&[1.0, 1.5, 1.9, 2.4, 5.0], 1.0),
            [0..3, 1..4]
        );
    }
}
