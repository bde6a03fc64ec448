//! Gathers lines into records: a line with its stack trace, or whatever else continues it.

use std::ops::ControlFlow;

use super::field::{Severity, severity};
use super::header::Parts;
use super::layout::Headers;
use super::source::Source;
use super::structured::{self, Format};
use crate::error::{Error, Result};

/// One entry of a log. Its buffers are used again for the next.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub lines: [u32; 2],
    /// The first line, or both where the header has a line of its own.
    pub text: String,
    pub time: String,
    pub level: String,
    pub thread: String,
    pub component: String,
    pub message: String,
    pub has_trace: bool,
}

impl Record {
    pub fn severity(&self) -> Severity {
        // Some JSON loggers count levels in tens.
        let stated = severity(&self.level).unwrap_or(match self.level.as_str() {
            "40" | "W" => Severity::Warning,
            "50" | "60" | "E" | "F" => Severity::Error,
            _ => Severity::Normal,
        });
        stated.max(if self.has_trace {
            Severity::Warning
        } else {
            Severity::Normal
        })
    }

    fn start(&mut self, number: u32, line: &str) {
        (self.lines, self.has_trace) = ([number; 2], false);
        for part in [
            &mut self.time,
            &mut self.level,
            &mut self.thread,
            &mut self.component,
            &mut self.message,
        ] {
            part.clear();
        }
        line.clone_into(&mut self.text);
    }

    fn set(&mut self, parts: Parts) {
        self.time.push_str(parts.time);
        self.level.push_str(parts.level);
        self.thread.push_str(parts.thread);
        self.component.push_str(parts.component);
        self.message.push_str(parts.message);
    }

    /// Whether a line of plain text, with these parts, belongs to this record.
    fn is_continued_by(&self, line: &str, parts: Parts) -> bool {
        let has_header = !self.time.is_empty() || !self.level.is_empty();
        let is_indented = line.starts_with([' ', '\t']);
        if is_trace(line) {
            return true;
        }
        if !parts.time.is_empty() || !parts.level.is_empty() && !is_indented {
            return false;
        }
        let is_open = self.lines[1] > self.lines[0]
            || self.message.is_empty()
            || self.message.ends_with([':', '[', '{']);
        is_indented && (has_header || self.has_trace)
            || is_open && !self.time.is_empty()
            || is_exception(line) && (has_header || self.has_trace)
    }

    /// Whether this is only a time and an origin, and `parts` the level and message that go with
    /// them, as `java.util.logging` writes by default.
    fn is_completed_by(&self, parts: Parts) -> bool {
        self.lines[0] == self.lines[1]
            && !self.time.is_empty()
            && self.level.is_empty()
            && parts.time.is_empty()
            && !parts.level.is_empty()
            && self.message.matches(' ').count() <= usize::from(self.time.ends_with('M'))
    }

    fn continue_with(&mut self, number: u32, line: &str) {
        self.lines[1] = number;
        self.has_trace |= is_trace(line);
        if !self.message.contains(char::is_alphanumeric) {
            line.trim_start().clone_into(&mut self.message);
        }
    }

    fn finish(&mut self) -> &Self {
        if self.message.is_empty() {
            self.message.push_str(if self.component.is_empty() {
                &self.text
            } else {
                &self.component
            });
        }
        self
    }
}

fn is_trace(line: &str) -> bool {
    let inner = line.trim_start();
    let is_frame = inner.len() < line.len()
        && (inner.starts_with("at ") || inner.starts_with("File \"") || inner.starts_with("... "));
    is_frame || inner.starts_with("Caused by: ") || inner.starts_with("Traceback (most")
}

fn is_exception(line: &str) -> bool {
    let name = line.split(':').next().unwrap_or(line);
    !name.contains(' ')
        && name.len() > 5
        && (name.ends_with("Exception") || name.ends_with("Error"))
}

/// Calls `visit` with each record of a log. Returns the warnings.
pub(crate) fn records(
    source: &Source,
    format: Option<&Format>,
    mut visit: impl FnMut(&Record) -> Result<()>,
) -> Result<Vec<String>> {
    let (mut open, mut next) = (Record::default(), Record::default());
    let (mut failure, mut matched, mut unmatched) = (None, 0, 0);
    let mut headers = Headers::default();
    let mut warnings = source.lines(|number, line| {
        if line.is_empty() {
            return ControlFlow::Continue(());
        }
        let is_open = open.lines[0] > 0;
        next.start(number, line);
        let continues = match format {
            Some(format) if format.parse(line, &mut next) => {
                matched += 1;
                false
            }
            Some(_) => {
                unmatched += u32::from(!is_trace(line));
                is_open
            }
            None if structured::parse(line, &mut next) => false,
            None => {
                let parts = headers.parse(line);
                next.set(parts);
                if is_open && open.is_completed_by(parts) {
                    open.level.push_str(parts.level);
                    let message = line.split_once(parts.level).map_or(line, |(_, rest)| rest);
                    message
                        .trim_start_matches([':', ']', ' '])
                        .clone_into(&mut open.message);
                    open.text.extend([" ", line]);
                    open.lines[1] = number;
                    return ControlFlow::Continue(());
                }
                is_open && open.is_continued_by(line, parts)
            }
        };
        if continues {
            open.continue_with(number, line);
            return ControlFlow::Continue(());
        }
        if is_open && let Err(error) = visit(open.finish()) {
            failure = Some(error);
            return ControlFlow::Break(());
        }
        std::mem::swap(&mut open, &mut next);
        ControlFlow::Continue(())
    })?;
    failure.map_or(Ok(()), Err)?;
    if matched == 0 && unmatched > 0 {
        return Err(Error::at(
            &source.path,
            "no line matches the format; correct it, or leave it out",
        ));
    }
    if unmatched > matched {
        let path = source.path.display();
        warnings.push(format!(
            "{path}: most lines do not match the format, and count as part of the line before"
        ));
    }
    if open.lines[0] > 0 {
        visit(open.finish())?;
    }
    Ok(warnings)
}
