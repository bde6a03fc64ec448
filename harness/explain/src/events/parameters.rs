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
    /// Its first and last token.
    tokens: [u16; 2],
    start: Place,
    end: Place,
}

/// The parameters of one shape.
pub(super) struct Parameters {
    all: Vec<Parameter>,
    masks: usize,
}

impl Parameters {
    /// If the template `has_phrase`, words that follow each other are one parameter.
    pub fn new(shape: &str, template: &Tokens, has_phrase: bool) -> Self {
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
        let (mut all, mut last_end) = (Vec::<Parameter>::new(), 0);
        for (span, token) in parameters {
            let (start, end) = (place(span.start), place(span.end));
            match all.last_mut() {
                Some(last) if has_phrase && &shape[last_end..span.start] == " " => {
                    (last.tokens[1], last.end) = (token, end);
                }
                _ => all.push(Parameter {
                    tokens: [token; 2],
                    start,
                    end,
                }),
            }
            last_end = span.end;
        }
        Self {
            all,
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
            let span = |one: &Parameter| {
                let [first, last] = one.tokens.map(|token| tokens.get(usize::from(token)));
                Some(first?.start..last?.end)
            };
            spans.extend(self.all.iter().filter_map(span));
        }
    }
}
