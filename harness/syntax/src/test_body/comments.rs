//! The comments and blank lines that belong to a statement.

use std::ops::Range;

use tree_sitter::Node;

use super::TestBody;
use crate::parse::{children, lines_of};

/// The comments on these lines, in the order of the text.
pub(super) fn on_lines(root: Node, [first, last]: [usize; 2]) -> Vec<Range<usize>> {
    let (mut comments, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        let [start, end] = lines_of(node);
        if start <= last && end >= first {
            match node.kind().ends_with("comment") {
                true => comments.push(node.byte_range()),
                false => pending.extend(children(node)),
            }
        }
    }
    comments.sort_by_key(|comment| comment.start);
    comments
}

impl TestBody {
    /// If a statement has its lines to itself, those lines without the last one's end. They take in
    /// the comments right above it and the blank lines above those; if it `leads` its block, also
    /// the blank lines below.
    pub(super) fn with_comments(
        &self,
        statement: Range<usize>,
        leads: bool,
    ) -> Option<Range<usize>> {
        let text = &self.file().text;
        let start_of = |at: usize| {
            text[..at]
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(0, |at| at + 1)
        };
        let end_of = |at: usize| {
            at + text[at..]
                .iter()
                .take_while(|byte| !b"\r\n".contains(byte))
                .count()
        };
        let is_blank = |range: Range<usize>| text[range].trim_ascii().is_empty();
        let (mut start, mut end) = (start_of(statement.start), end_of(statement.end));
        let is_split = self
            .comment_at(end)
            .is_some_and(|comment| comment.end > end + 1);
        if !is_blank(start..statement.start) || !self.has_no_code(statement.end..end) || is_split {
            return None;
        }
        let above = |start: usize| start.checked_sub(1).map(|end| start_of(end)..end);
        let mut top = start;
        while let Some(line) = above(top).filter(|line| self.has_no_code(line.clone())) {
            let is_in_comment = self
                .comment_at(line.start)
                .is_some_and(|comment| comment.start < line.start);
            if is_blank(line.clone()) && !is_in_comment {
                break;
            }
            top = line.start;
            start = if is_in_comment { start } else { top };
        }
        while let Some(line) = above(start).filter(|line| is_blank(line.clone())) {
            start = line.start;
        }
        let next = end
            + text[end..]
                .iter()
                .take_while(|byte| byte.is_ascii_whitespace())
                .count();
        if leads && start_of(next) > end && next < self.end {
            let last_break = start_of(next).saturating_sub(1).max(end);
            end = last_break - usize::from(last_break > end && text[last_break - 1] == b'\r');
        }
        Some(start..end)
    }

    fn comment_at(&self, at: usize) -> Option<&Range<usize>> {
        let next = self.comments.partition_point(|comment| comment.end <= at);
        self.comments
            .get(next)
            .filter(|comment| comment.contains(&at))
    }

    fn has_no_code(&self, mut range: Range<usize>) -> bool {
        range.all(|at| self.file().text[at].is_ascii_whitespace() || self.comment_at(at).is_some())
    }
}
