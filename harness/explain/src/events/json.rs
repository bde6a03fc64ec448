//! Writes events as JSON. A log has millions, so each template is escaped only once, and other
//! texts only if they need it.

use std::io::{self, Write};

use serde_json::Value;

use super::Events;
use crate::scan;

const BUFFER: usize = 60 << 10;

impl Events {
    /// Writes the JSON of `reprise events`, an event a line.
    pub fn write_json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let middle = |((template, _), event): ((&str, _), usize)| {
            let template = Value::from(template);
            format!(r#","event":{event},"template":{template},"parameters":["#)
        };
        let middles: Vec<_> = self.templates().zip(1..).map(middle).collect();
        let (mut json, mut is_first) = (b"{\"events\":[".to_vec(), true);
        self.for_each(|event| {
            if !std::mem::take(&mut is_first) {
                json.push(b',');
            }
            json.extend_from_slice(b"\n{\"lines\":");
            serde_json::to_writer(&mut json, &event.lines)?;
            json.extend_from_slice(middles[event.event - 1].as_bytes());
            let is_plain = is_plain(event.texts);
            for (i, parameter) in event.parameters().enumerate() {
                if i > 0 {
                    json.push(b',');
                }
                value(parameter, is_plain, &mut json)?;
            }
            json.extend_from_slice(b"],\"time\":");
            value(event.time, is_plain, &mut json)?;
            json.extend_from_slice(b",\"level\":");
            value(event.level, is_plain, &mut json)?;
            json.extend_from_slice(b",\"thread\":");
            value(event.thread, is_plain, &mut json)?;
            json.extend_from_slice(b",\"component\":");
            value(event.component, is_plain, &mut json)?;
            json.push(b'}');
            if json.len() >= BUFFER {
                out.write_all(&json)?;
                json.clear();
            }
            Ok(())
        })?;
        out.write_all(&json)?;
        writeln!(out, "\n],\"warnings\":{}}}", Value::from(self.warnings()))
    }
}

/// Whether it needs no escapes.
fn is_plain(text: &str) -> bool {
    let special = |window: scan::Window| window.controls() | window.any_of(b"\"\\");
    scan::find(text.as_bytes(), 0..text.len(), special).is_none()
}

/// An empty text is null.
#[inline(always)]
fn value(text: &str, is_known_plain: bool, json: &mut Vec<u8>) -> io::Result<()> {
    if text.is_empty() {
        json.extend_from_slice(b"null");
    } else if is_known_plain || is_plain(text) {
        json.push(b'"');
        json.extend_from_slice(text.as_bytes());
        json.push(b'"');
    } else {
        serde_json::to_writer(json, text)?;
    }
    Ok(())
}
