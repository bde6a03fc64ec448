//! Finds the parameters of a message. They stand where those of its shape do, but for the lengths
//! of the masked values.

use std::ops::Range;

use crate::template::token::{self, MASK, Tokens};

/// A place in a shape: so many bytes after so many masks.
#[derive(Clone, Copy)]
struct Place {
    masks: u16,
    bytes: u16,
}

struct Parameter {
    token: u16,
    start: Place,
    end: Place,
}

/// The parameters of one shape.
pub(super) struct Parameters {
    all: Vec<Parameter>,
    masks: usize,
}

impl Parameters {
    pub fn new(shape: &str, template: &Tokens) -> Self {
        let masks = memchr::memchr_iter(MASK as u8, shape.as_bytes());
        let ends: Vec<_> = [0].into_iter().chain(masks.map(|at| at + 1)).collect();
        let place = |at: usize| {
            let masks = ends.partition_point(|&end| end <= at) - 1;
            Place {
                masks: masks as u16,
                bytes: (at - ends[masks]) as u16,
            }
        };
        let tokens = token::spans(shape).zip(0..);
        let parameters = tokens.filter(|(span, token)| {
            place(span.start).masks < place(span.end).masks
                || !template.has(&shape[span.clone()], usize::from(*token))
        });
        let all = parameters.map(|(span, token)| Parameter {
            token,
            start: place(span.start),
            end: place(span.end),
        });
        Self {
            all: all.collect(),
            masks: ends.len() - 1,
        }
    }

    /// Where they stand in a message whose masked values end at `ends`. Without an end for each
    /// mask, its tokens are counted.
    pub fn find(&self, message: &str, ends: &[u16], spans: &mut Vec<Range<usize>>) {
        spans.clear();
        if ends.len() == self.masks {
            let at = |Place { masks, bytes }| {
                let end = usize::from(masks)
                    .checked_sub(1)
                    .map_or(0, |mask| ends[mask]);
                usize::from(end + bytes)
            };
            spans.extend(self.all.iter().map(|one| at(one.start)..at(one.end)));
        } else {
            let tokens: Vec<_> = token::spans(message).collect();
            let span = |one: &Parameter| tokens.get(usize::from(one.token)).cloned();
            spans.extend(self.all.iter().filter_map(span));
        }
    }
}
