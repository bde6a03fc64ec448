//! Gathers the lines of a log into records.

use std::ops::ControlFlow;

use super::Rules;
use super::header::Parts;
use super::layout::Headers;
use super::record::{Record, is_trace};
use super::source::{LONGEST_LINE, Source};
use super::structured::{self, Format};
use super::wrapper::{Wrapped, Wrappers};
use crate::error::{Error, Result};

/// How lines become records.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parsing<'a> {
    pub format: Option<&'a Format>,
    pub rules: Rules,
    /// Whether every record needs its [`Record::text`].
    pub keeps_text: bool,
}

struct Gatherer<'a> {
    parsing: Parsing<'a>,
    wrappers: Wrappers,
    headers: Headers,
    /// The record that later lines may continue, and the one that the latest line would start.
    open: Box<Record>,
    next: Box<Record>,
    /// The first line and the text so far of a line that its collector cut into parts.
    partial: Option<(u32, String)>,
    /// The lines that match the format, and the others.
    matched: u32,
    unmatched: u32,
}

/// Calls `visit` with each record of a log. Returns the warnings.
pub(crate) fn records(
    source: &Source,
    parsing: Parsing,
    mut visit: impl FnMut(&Record) -> Result<()>,
) -> Result<Vec<String>> {
    let mut gatherer = Gatherer {
        parsing,
        wrappers: Wrappers::default(),
        headers: Headers::new(parsing.rules),
        open: Box::default(),
        next: Box::default(),
        partial: None,
        matched: 0,
        unmatched: 0,
    };
    let (mut failure, mut last) = (None, 0);
    let mut warnings = source.lines(|number, line| {
        last = number;
        if !line.is_empty()
            && gatherer.starts_record(number, line)
            && let Err(error) = gatherer.advance(&mut visit)
        {
            failure = Some(error);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    })?;
    failure.map_or(Ok(()), Err)?;
    if gatherer.matched == 0 && gatherer.unmatched > 0 {
        return Err(Error::at(
            &source.path,
            "no line matches the format; correct it, or leave it out",
        ));
    }
    if gatherer.unmatched > gatherer.matched {
        let path = source.path.display();
        warnings.push(format!(
            "{path}: most lines do not match the format, and count as part of the line before"
        ));
    }
    // A log may end in the middle of a line.
    if let Some((first, text)) = gatherer.partial.take()
        && gatherer.read_wrapped([first, last], &text, &text, &Wrapped::default())
    {
        gatherer.advance(&mut visit)?;
    }
    gatherer.advance(&mut visit)?;
    Ok(warnings)
}

impl Gatherer<'_> {
    fn is_open(&self) -> bool {
        self.open.lines[0] > 0
    }

    /// Hands over the open record, and opens the next.
    fn advance(&mut self, visit: &mut impl FnMut(&Record) -> Result<()>) -> Result<()> {
        if self.is_open() {
            visit(self.open.finish())?;
        }
        std::mem::swap(&mut self.open, &mut self.next);
        Ok(())
    }

    /// Reads a line into the next record, or adds it to the open one.
    fn starts_record(&mut self, number: u32, line: &str) -> bool {
        if let Some(format) = self.parsing.format {
            return self.read_by_format(number, line, format);
        }
        if self.parsing.rules == Rules::Unwrapping
            && let Some(wrapped) = self.wrappers.take_off(line)
        {
            return self.join_parts(number, line, &wrapped);
        }
        self.start([number; 2], line);
        self.read_text(line, None)
    }

    fn start(&mut self, lines: [u32; 2], line: &str) {
        let text = if self.parsing.keeps_text { line } else { "" };
        self.next.start(lines, text);
    }

    fn read_by_format(&mut self, number: u32, line: &str, format: &Format) -> bool {
        self.next.start([number; 2], line);
        if format.parse(line, &mut self.next) {
            self.matched += 1;
            return true;
        }
        self.unmatched += u32::from(!is_trace(line));
        if self.is_open() {
            self.open.continue_with(number, line);
        }
        !self.is_open()
    }

    fn join_parts(&mut self, number: u32, line: &str, wrapped: &Wrapped) -> bool {
        if self.partial.is_none() && !wrapped.is_partial {
            return self.read_wrapped([number; 2], line, &wrapped.text, wrapped);
        }
        let (first, mut text) = self.partial.take().unwrap_or((number, String::new()));
        let room = LONGEST_LINE - text.len();
        text.push_str(&wrapped.text[..wrapped.text.floor_char_boundary(room)]);
        if wrapped.is_partial {
            self.partial = Some((first, text));
            return false;
        }
        self.read_wrapped([first, number], &text, &text, wrapped)
    }

    /// One wrapper may hold several lines of `text`, which are then one record.
    fn read_wrapped(&mut self, lines: [u32; 2], line: &str, text: &str, wrapped: &Wrapped) -> bool {
        let text = text.trim_end().trim_start_matches(['\r', '\n']);
        if text.is_empty() {
            return false;
        }
        let end = memchr::memchr(b'\n', text.as_bytes());
        let (first, more) = text.split_at(end.unwrap_or(text.len()));
        self.start(lines, line);
        self.next.wrap(wrapped);
        let starts = self.read_text(first.trim_end(), Some(wrapped));
        if !more.is_empty() {
            let record = if starts {
                &mut self.next
            } else {
                &mut self.open
            };
            for line in more.lines().filter(|line| !line.is_empty()) {
                record.continue_with(lines[1], line);
            }
        }
        starts
    }

    /// `text` is a line as its program wrote it.
    #[inline(always)]
    fn read_text(&mut self, text: &str, wrapped: Option<&Wrapped>) -> bool {
        let starts = structured::parse(text, &mut self.next) || self.read_plain(text, wrapped);
        if starts && self.next.message.is_empty() {
            text.clone_into(&mut self.next.text);
        }
        starts
    }

    #[inline(always)]
    fn read_plain(&mut self, text: &str, wrapped: Option<&Wrapped>) -> bool {
        let mut parts = self.headers.parse(text);
        // Where the wrapper names the program, brackets alone make no second header.
        if wrapped.is_some_and(|wrapped| !wrapped.program.is_empty())
            && parts.time.is_empty()
            && parts.level.is_empty()
        {
            parts = Parts {
                message: text.trim_start(),
                ..Parts::default()
            };
        }
        let number = self.next.lines[1];
        if self.is_open() && wrapped.is_none_or(|wrapped| self.open.has_writer_of(wrapped)) {
            if self.open.is_completed_by(parts) {
                self.open.complete_with(number, text, parts.level);
                return false;
            }
            if self.open.is_continued_by(text, parts, wrapped.is_some()) {
                self.open.continue_with(number, text);
                return false;
            }
        }
        self.next.set(parts);
        true
    }
}
