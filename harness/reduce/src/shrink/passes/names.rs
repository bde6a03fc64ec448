//! Changing every mention of a name at once.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use reprise_syntax::{Edit, Node, Role};

use super::lists::List;
use super::{Proposal, Source, sets_of};

/// Drops a name: the element or the statement around each mention goes, or the first does and the
/// others become 0.
pub(super) fn with_uses(source: &Source, _: usize) -> Vec<Proposal> {
    let (Some(shape), mut proposals) = (source.shape(), Vec::new()) else {
        return Vec::new();
    };
    let mut lists = HashMap::new();
    let mut delete_around = |place: &Range<usize>, fits: fn(&Node) -> bool| {
        let name = shape
            .nodes()
            .partition_point(|it| it.bytes.start <= place.start)
            - 1;
        let is_unit = |&it: &usize| it > 0 && shape[it].role == Role::Element && fits(&shape[it]);
        let unit = shape.outwards(name).find(is_unit)?;
        let parent = shape[unit].parent;
        let list = lists
            .entry(parent)
            .or_insert_with(|| List::of(shape, parent));
        Some(source.cut(list.extent_of(unit)))
    };
    for places in source.names().iter().filter(|places| places.len() > 1) {
        for fits in [|_: &Node| true, Node::is_statement] {
            proposals.push(Proposal::new(
                places.iter().filter_map(|it| delete_around(it, fits)),
            ));
        }
        let zeros = places[1..].iter().map(|it| Edit::replace(it.clone(), b"0"));
        proposals.push(Proposal::new(
            zeros.chain(delete_around(&places[0], |_| true)),
        ));
    }
    proposals
}

/// Gives names single letters that the file does not use, and then pairs of letters.
pub(super) fn shorter(source: &Source, least: usize) -> Vec<Proposal> {
    let text = |place: &Range<usize>| &source.text[place.clone()];
    let short = source.tokens().iter().filter(|token| token.len() <= 2);
    let taken = HashSet::<&[u8]>::from_iter(short.map(text));
    let letters = || (b'a'..=b'z').chain(b'A'..=b'Z');
    let pairs = letters().flat_map(|first| (b'A'..=b'Z').map(move |second| vec![first, second]));
    let mut free = letters().map(|letter| vec![letter]).chain(pairs);
    let mut renamings = Vec::new();
    for places in source.names().iter().filter(|places| places[0].len() > 1) {
        let Some(name) = free.find(|name| !taken.contains(&name[..])) else {
            break;
        };
        if name.len() < places[0].len() {
            renamings.push(Vec::from_iter(
                places.iter().map(|it| Edit::replace(it.clone(), &name)),
            ));
        }
    }
    sets_of(&renamings, least)
}
