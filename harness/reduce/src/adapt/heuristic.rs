//! Which statements the search tries, and in what order. H1, H2 and CBLS are from Christi and
//! Groce, "Target Selection for Test-Based Resource Adaptation", QRS 2018; AdFL is from Christi,
//! Groce and Gopinath, "Evaluating Fault Localization for Resource Adaptation", QRS 2019.

use reprise_syntax::{Kind, Program, StatementId, Statements};

use super::{Cutoff, Heuristic, Options, Spectrum};
use crate::Error;
use crate::search::levels;

/// The statements to try, in groups that delta debugging takes one after another.
pub(super) fn plan(
    program: &Program,
    spectrum: Option<&Spectrum>,
    options: &Options,
) -> Result<Vec<Vec<StatementId>>, Error> {
    let spectrum = spectrum.ok_or_else(|| {
        let advice = "`cbls` and `adfl` need coverage, which only Java and Python give, without --test-command; use `h1`, `h2` or `none`";
        Error::Input(advice.to_owned())
    });
    let chosen =
        |keep: &dyn Fn(StatementId) -> bool| levels(program, program.ids().filter(|&id| keep(id)));
    Ok(match options.heuristic {
        Heuristic::None => chosen(&|_| true),
        Heuristic::H1 => {
            let leaves = program.ids().filter(|&id| program[id].height == 0);
            let near: Statements = leaves
                .flat_map(|id| [Some(id), program[id].parent])
                .flatten()
                .collect();
            chosen(&|id| near.contains(id))
        }
        Heuristic::H2 => {
            chosen(&|id| matches!(program[id].kind, Kind::If | Kind::Return | Kind::Expression))
        }
        Heuristic::Cbls => {
            let spectrum = spectrum?;
            chosen(&|id| spectrum.is_in_cbls(id))
        }
        Heuristic::Adfl => {
            let spectrum = spectrum?;
            let mut ranking = spectrum.ranking(options.formula, options.seed);
            match options.cutoff {
                Cutoff::Guard => ranking.retain(|&id| spectrum.is_in_cbls(id)),
                Cutoff::Percent(percent) => {
                    ranking.truncate((ranking.len() * usize::from(percent)).div_ceil(100))
                }
            }
            ranking.into_iter().map(|id| vec![id]).collect()
        }
    })
}
