//! Deleting elements of the syntax tree's lists: declarations, statements, arguments, members.

use std::ops::Range;

use reprise_syntax::{Edit, Node, Role, Shape};

use super::{Proposal, Source, halves, sets_of};

/// The children of one node.
pub(super) struct List<'a> {
    shape: &'a Shape,
    children: Vec<usize>,
    /// The places of the elements among the children.
    elements: Vec<usize>,
}

impl<'a> List<'a> {
    pub fn of(shape: &'a Shape, parent: usize) -> Self {
        let children = Vec::from_iter(shape.children(parent));
        let is_element = |&place: &usize| shape[children[place]].role == Role::Element;
        let elements = (0..children.len()).filter(is_element).collect();
        Self {
            shape,
            children,
            elements,
        }
    }

    fn child(&self, place: usize) -> &'a Node {
        &self.shape[self.children[place]]
    }

    /// What goes with the element that is this node.
    pub fn extent_of(&self, node: usize) -> Range<usize> {
        let number = self
            .elements
            .partition_point(|&place| self.children[place] < node);
        self.extent(number..number + 1)
    }

    /// What goes with a run of elements: all up to the next one, or else a comma beside them.
    fn extent(&self, run: Range<usize>) -> Range<usize> {
        let (first, last) = (self.elements[run.start], self.elements[run.end - 1]);
        let (start, end) = (self.child(first).bytes.start, self.child(last).bytes.end);
        let is_comma = |place: usize| place < self.children.len() && self.child(place).kind == ",";
        match self.elements.get(run.end) {
            Some(&next) if (last + 1..next).all(|place| !self.child(place).is_code()) => {
                start..self.child(next).bytes.start
            }
            _ if first > 0 && is_comma(first - 1) => self.child(first - 1).bytes.start..end,
            _ if is_comma(last + 1) => start..self.child(last + 1).bytes.end,
            _ => start..end,
        }
    }

    /// Deletes all of these elements, then halves of them, and so on.
    fn deletions(&self, source: &Source, chosen: &[usize], least: usize) -> Vec<Proposal> {
        let sizes = Vec::from_iter(chosen.iter().map(|&it| self.extent(it..it + 1).len()));
        let delete = |run: Range<usize>| {
            let neighbours = chosen[run].chunk_by(|one, next| one + 1 == *next);
            Proposal::new(neighbours.map(|it| source.cut(self.extent(it[0]..it[0] + it.len()))))
        };
        halves(&sizes, least).into_iter().map(delete).collect()
    }
}

fn of_each_list(source: &Source, least: usize, is_chosen: impl Fn(&Node) -> bool) -> Vec<Proposal> {
    let lists = source.shape().into_iter().flat_map(|shape| {
        shape
            .at_least(least)
            .map(move |parent| List::of(shape, parent))
    });
    let deletions = |list: List| {
        let all = 0..list.elements.len();
        let chosen = Vec::from_iter(all.filter(|&it| is_chosen(list.child(list.elements[it]))));
        list.deletions(source, &chosen, least)
    };
    lists.flat_map(deletions).collect()
}

pub(super) fn any(source: &Source, least: usize) -> Vec<Proposal> {
    of_each_list(source, least, |_| true)
}

/// Only elements that hold no first mention of a name that is mentioned again after them. In most
/// languages these define nothing that is still needed.
pub(super) fn unused(source: &Source, least: usize) -> Vec<Proposal> {
    of_each_list(source, least, |Node { bytes, .. }| {
        let names = source.names();
        let later = &names[names.partition_point(|places| places[0].start < bytes.start)..];
        let mut own = later
            .iter()
            .take_while(|places| places[0].start < bytes.end);
        own.all(|places| places[places.len() - 1].start < bytes.end)
    })
}

pub(super) fn comments(source: &Source, least: usize) -> Vec<Proposal> {
    let nodes = source.shape().into_iter().flat_map(Shape::nodes);
    let comments = nodes.filter(|node| node.role == Role::Comment);
    let cuts: Vec<[Edit; 1]> = comments
        .map(|node| [source.cut(node.bytes.clone())])
        .collect();
    sets_of(&cuts, least)
}
