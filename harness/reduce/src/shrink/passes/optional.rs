//! Deleting what a node can do without, such as `static`, `= 3` or an `else`. The parser says
//! which those are.

use reprise_syntax::Role;

use super::{Proposal, Source};

const LONGEST_RUN: usize = 3;

pub(super) fn parts(source: &Source, least: usize) -> Vec<Proposal> {
    let (Some(shape), mut proposals) = (source.shape(), Vec::new()) else {
        return Vec::new();
    };
    for parent in shape.at_least(least) {
        let children = Vec::from_iter(shape.children(parent).map(|child| &shape[child]));
        for length in (1..=LONGEST_RUN).filter(|&length| length < children.len()) {
            for run in children.windows(length) {
                let bytes = run[0].bytes.start..run[length - 1].bytes.end;
                let is_in_list = run
                    .iter()
                    .all(|it| it.role == Role::Element || it.kind == ",");
                if bytes.len() >= least && !is_in_list {
                    proposals.push(Proposal::new([source.cut(bytes)]));
                }
            }
        }
    }
    proposals
}
