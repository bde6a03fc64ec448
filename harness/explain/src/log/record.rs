//! A record: a line with its stack trace, or whatever else continues it.

use std::mem::swap;

use super::field::{Severity, severity};
use super::header::Parts;
use super::wrapper::Wrapped;

/// One entry of a log. Its buffers are used again for the next.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub lines: [u32; 2],
    /// The first line, or both where the header has a line of its own. Unless it was asked for,
    /// only a record without a message has it.
    pub text: String,
    pub time: String,
    pub level: String,
    pub thread: String,
    pub component: String,
    pub message: String,
    pub has_trace: bool,
    /// What the wrapper of its first line says. It waits here until the record is whole, so that
    /// lines join as they would without wrappers.
    wrapper: Wrapper,
}

#[derive(Debug, Default)]
struct Wrapper {
    is_on: bool,
    time: String,
    level: String,
    process: String,
    program: String,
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

    pub(super) fn start(&mut self, lines: [u32; 2], line: &str) {
        (self.lines, self.has_trace, self.wrapper.is_on) = (lines, false, false);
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

    pub(super) fn wrap(&mut self, wrapped: &Wrapped) {
        self.wrapper.is_on = true;
        wrapped.time.clone_into(&mut self.wrapper.time);
        wrapped.level.clone_into(&mut self.wrapper.level);
        wrapped.process.clone_into(&mut self.wrapper.process);
        wrapped.program.clone_into(&mut self.wrapper.program);
    }

    /// Whether a wrapped line may be more of this record.
    pub(super) fn has_writer_of(&self, wrapped: &Wrapped) -> bool {
        let own = &self.wrapper;
        !wrapped.is_remark
            && (!own.is_on || own.program == wrapped.program && own.process == wrapped.process)
    }

    pub(super) fn set(&mut self, parts: Parts) {
        self.time.push_str(parts.time);
        self.level.push_str(parts.level);
        self.thread.push_str(parts.thread);
        self.component.push_str(parts.component);
        self.message.push_str(parts.message);
    }

    /// Whether a line of plain text, with these parts, belongs to this record.
    pub(super) fn is_continued_by(&self, line: &str, parts: Parts, is_wrapped: bool) -> bool {
        // To a bare line, a wrapper is a header like any other.
        let has_time = !self.time.is_empty() || self.wrapper.is_on && !is_wrapped;
        let has_header = has_time || !self.level.is_empty();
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
            || is_open && has_time
            || is_exception(line) && (has_header || self.has_trace)
    }

    /// Whether this is only a time and an origin, and `parts` the level and message that go with
    /// them, as `java.util.logging` writes by default.
    pub(super) fn is_completed_by(&self, parts: Parts) -> bool {
        self.lines[0] == self.lines[1]
            && !self.time.is_empty()
            && self.level.is_empty()
            && parts.time.is_empty()
            && !parts.level.is_empty()
            && self.message.matches(' ').count() <= usize::from(self.time.ends_with('M'))
    }

    pub(super) fn complete_with(&mut self, number: u32, line: &str, level: &str) {
        self.level.push_str(level);
        let message = line.split_once(level).map_or(line, |(_, rest)| rest);
        message
            .trim_start_matches([':', ']', ' '])
            .clone_into(&mut self.message);
        self.text.extend([" ", line]);
        self.lines[1] = number;
    }

    pub(super) fn continue_with(&mut self, number: u32, line: &str) {
        self.lines[1] = number;
        self.has_trace |= is_trace(line);
        if !self.message.contains(char::is_alphanumeric) {
            line.trim_start().clone_into(&mut self.message);
        }
    }

    pub(super) fn finish(&mut self) -> &Self {
        if self.wrapper.is_on {
            self.fill_from_wrapper();
        }
        if self.message.is_empty() {
            self.message.push_str(if self.component.is_empty() {
                &self.text
            } else {
                &self.component
            });
        }
        self
    }

    /// The program knows best, but for the time: only the collector's is on every line.
    fn fill_from_wrapper(&mut self) {
        let wrapper = &mut self.wrapper;
        if !wrapper.time.is_empty() {
            swap(&mut self.time, &mut wrapper.time);
        }
        for (own, outer) in [
            (&mut self.level, &mut wrapper.level),
            (&mut self.thread, &mut wrapper.process),
            (&mut self.component, &mut wrapper.program),
        ] {
            if own.is_empty() {
                swap(own, outer);
            }
        }
    }
}

pub(super) fn is_trace(line: &str) -> bool {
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
