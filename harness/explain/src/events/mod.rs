//! Shows how a log is read.

mod json;
mod parameters;
mod spool;

use std::io;
use std::ops::Range;
use std::path::Path;

use self::parameters::Parameters;
use self::spool::{Entry, Spool};
use crate::error::{Error, Result};
use crate::log::gather::{Parsing, records};
use crate::log::shape::head;
use crate::log::{Format, Shapes, Source};
use crate::template::Templates;

/// The events of one log. Templates are known only at its end, so the events wait in a temporary
/// file and take no memory.
pub struct Events {
    spool: Spool,
    templates: Vec<(String, usize)>,
    /// The template of each shape, and its parameters.
    shapes: Vec<(u32, Parameters)>,
    warnings: Vec<String>,
}

/// One entry of a log. A part that its line lacks is empty.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LogEvent<'a> {
    /// Its first and last line.
    pub lines: [u32; 2],
    /// The number of its template, from 1.
    pub event: usize,
    /// Its message, with `<*>` for each parameter.
    pub template: &'a str,
    /// Its time, as written.
    pub time: &'a str,
    /// Its level, as written.
    pub level: &'a str,
    /// Its thread or process.
    pub thread: &'a str,
    /// The logger or program that wrote it.
    pub component: &'a str,
    message: &'a str,
    /// All of these parts in one.
    texts: &'a str,
    parameters: &'a [Range<usize>],
}

impl<'a> LogEvent<'a> {
    /// The values of its parameters.
    pub fn parameters(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let message = self.message;
        self.parameters
            .iter()
            .map(move |span| &message[span.clone()])
    }
}

impl Events {
    /// Reads a log, optionally with a [format](crate::Reading::format).
    pub fn read(path: &Path, format: Option<&str>) -> Result<Self> {
        let format = format.map(Format::new).transpose()?;
        let fail = |error| Error(format!("cannot write a temporary file: {error}"));
        let mut spool = Spool::new().map_err(fail)?;
        let (mut shapes, mut counts) = (Shapes::default(), Vec::new());
        let (mut values, mut ends) = (Vec::new(), Vec::new());
        let parsing = Parsing {
            format: format.as_ref(),
            ..Parsing::default()
        };
        let mut warnings = records(&Source::open(path)?, parsing, |record| {
            let shape = shapes.of(record, &mut values)?;
            ends.clear();
            // Among too many shapes, one may have masks for more than these values.
            if !shapes.is_crowded() {
                ends.extend(values.iter().map(|value| value.end));
            }
            counts.resize(shapes.all.len(), 0);
            counts[shape as usize] += 1;
            let parts = [
                head(&record.time),
                head(&record.level),
                head(&record.thread),
                head(&record.component),
                head(&record.message),
            ];
            spool
                .push(&Entry {
                    lines: record.lines,
                    shape,
                    parts,
                    ends: &ends,
                })
                .map_err(fail)
        })?;
        if counts.is_empty() {
            warnings.push(format!("{}: the log is empty", path.display()));
        }
        let mut mined = Templates::default();
        mined.extend(&shapes.all);
        let mut templates: Vec<_> = (0..mined.len() as u32)
            .map(|id| (mined.text(id), 0))
            .collect();
        for (&template, count) in mined.of_shape.iter().zip(counts) {
            templates[template as usize].1 += count;
        }
        let tokens = mined.tokens();
        let shapes = shapes
            .all
            .iter()
            .zip(&mined.of_shape)
            .map(|(shape, &template)| {
                (
                    template,
                    Parameters::new(
                        &shape.text,
                        &tokens[template as usize],
                        mined.has_phrase(template),
                    ),
                )
            });
        Ok(Self {
            spool,
            templates,
            shapes: shapes.collect(),
            warnings,
        })
    }

    /// Each template and the number of its events, in the order of [`LogEvent::event`].
    pub fn templates(&self) -> impl Iterator<Item = (&str, usize)> {
        self.templates
            .iter()
            .map(|(text, count)| (text.as_str(), *count))
    }

    /// Doubts about the log.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Calls `visit` with each event in turn, until it fails.
    pub fn for_each(
        &mut self,
        mut visit: impl FnMut(LogEvent) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut spans = Vec::new();
        self.spool.for_each(|entry, texts| {
            let [time, level, thread, component, message] = entry.parts;
            let (template, parameters) = &self.shapes[entry.shape as usize];
            parameters.find(message, entry.ends, &mut spans);
            visit(LogEvent {
                lines: entry.lines,
                event: *template as usize + 1,
                template: &self.templates[*template as usize].0,
                time,
                level,
                thread,
                component,
                message,
                texts,
                parameters: &spans,
            })
        })
    }
}
