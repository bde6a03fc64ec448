//! Lines whose fields have names: JSON, logfmt, and a user's regular expression.

use regex::Regex;
use serde_json::Value;

use super::record::Record;
use crate::error::{Error, Result};
use crate::scan::{self, Window};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Time,
    Level,
    Thread,
    Component,
    Message,
    Trace,
    Ignored,
}

fn role(name: &str) -> Option<Role> {
    let name = name.trim_start_matches(['@', '_']).to_ascii_lowercase();
    Some(match name.as_str() {
        "time" | "timestamp" | "ts" | "t" | "t.$date" | "date" | "datetime" | "asctime" => {
            Role::Time
        }
        "level" | "lvl" | "severity" | "levelname" | "loglevel" | "log.level" => Role::Level,
        "thread" | "threadname" | "thread_name" | "tid" | "process.thread.name" => Role::Thread,
        "component" | "logger" | "logger_name" | "loggername" | "log.logger" | "module"
        | "target" | "service" => Role::Component,
        "message" | "msg" | "event" | "log" | "text" | "fields.message" => Role::Message,
        "stack" | "stacktrace" | "stack_trace" | "exc_info" | "exception" | "error.stack_trace" => {
            Role::Trace
        }
        "pid" | "hostname" | "caller" => Role::Ignored,
        _ => return None,
    })
}

/// Fills a record. Fields without a role follow the message, as its parameters.
struct Fields<'a> {
    record: &'a mut Record,
    rest: String,
}

impl Fields<'_> {
    fn add(&mut self, name: &str, value: &str) {
        let record = &mut *self.record;
        let part = match role(name) {
            // A date and a time of day may be two fields.
            Some(Role::Time) => {
                record
                    .time
                    .extend((!record.time.is_empty() && !value.is_empty()).then_some(' '));
                &mut record.time
            }
            Some(Role::Level) if record.level.is_empty() => &mut record.level,
            Some(Role::Thread) if record.thread.is_empty() => &mut record.thread,
            Some(Role::Component) if record.component.is_empty() => &mut record.component,
            Some(Role::Message) if record.message.is_empty() => &mut record.message,
            Some(Role::Trace) => return record.has_trace |= !matches!(value, "" | "null"),
            Some(Role::Level | Role::Thread | Role::Ignored) => return,
            _ => return self.rest.extend([" ", name, "=\"", value, "\""]),
        };
        part.push_str(value.trim());
    }

    fn add_json(&mut self, name: &str, value: &Value) {
        match value {
            Value::String(text) => self.add(name, text),
            Value::Object(fields) => {
                for (inner, value) in fields {
                    self.add_json(&format!("{name}.{inner}"), value);
                }
            }
            _ => self.add(name, &value.to_string()),
        }
    }

    fn finish(self) {
        let message = &mut self.record.message;
        if message.is_empty() {
            // Without quotes the values are words, which tell events apart.
            message.extend(self.rest.trim_start().chars().filter(|&c| c != '"'));
        } else {
            message.push_str(&self.rest);
        }
    }
}

/// Reads a JSON object or a line of logfmt into an empty record, if it is one.
pub(super) fn parse(line: &str, record: &mut Record) -> bool {
    let mut fields = Fields {
        record,
        rest: String::new(),
    };
    if line.starts_with('{') {
        let Ok(Value::Object(object)) = serde_json::from_str(line) else {
            return false;
        };
        object
            .iter()
            .for_each(|(name, value)| fields.add_json(name, value));
    } else if let Some(pairs) = logfmt(line) {
        pairs
            .iter()
            .for_each(|(name, value)| fields.add(name, value));
    } else {
        return false;
    }
    fields.finish();
    true
}

fn logfmt(mut line: &str) -> Option<Vec<(&str, &str)>> {
    let mut pairs = Vec::new();
    while !line.is_empty() {
        let in_name = |window: Window| window.letters() | window.digits() | window.any_of(b"_.-@");
        let length = scan::skip(line.as_bytes(), 0, in_name);
        let (name, rest) = line.split_at(length);
        let rest = rest.strip_prefix('=').filter(|_| length > 0)?;
        let (value, rest) = match rest.strip_prefix('"') {
            Some(quoted) => {
                let mut escaped = false;
                let end = quoted.bytes().position(|b| {
                    let closes = b == b'"' && !escaped;
                    escaped = b == b'\\' && !escaped;
                    closes
                })?;
                (&quoted[..end], &quoted[end + 1..])
            }
            None => rest.split_once(' ').unwrap_or((rest, "")),
        };
        pairs.push((name, value));
        line = rest.trim_start();
    }
    (pairs.len() >= 2).then_some(pairs)
}

/// A user's description of a line.
#[derive(Debug, Clone)]
pub(crate) struct Format {
    pattern: Regex,
    has_message: bool,
}

impl Format {
    pub fn new(pattern: &str) -> Result<Self> {
        let pattern = Regex::new(pattern)
            .map_err(|error| Error(format!("the format is not a regular expression: {error}")))?;
        let roles: Vec<_> = pattern.capture_names().flatten().filter_map(role).collect();
        if roles.is_empty() {
            let message = "the format names no part of a line; give it groups such as (?<message>.*), among time, level, thread, component and message";
            return Err(Error(message.to_owned()));
        }
        Ok(Self {
            has_message: roles.contains(&Role::Message),
            pattern,
        })
    }

    /// Reads a line into an empty record, if it matches. Other groups are left out.
    pub(super) fn parse(&self, line: &str, record: &mut Record) -> bool {
        let Some(found) = self.pattern.captures(line) else {
            return false;
        };
        let mut fields = Fields {
            record,
            rest: String::new(),
        };
        for name in self
            .pattern
            .capture_names()
            .flatten()
            .filter(|name| role(name).is_some())
        {
            fields.add(name, found.name(name).map_or("", |group| group.as_str()));
        }
        if !self.has_message {
            fields.add("message", &line[found.get_match().end()..]);
        }
        fields.finish();
        true
    }
}
