//! Shows how a log is read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;

use crate::error::{Error, Result};
use crate::log::memo::Memo;
use crate::log::record::records;
use crate::log::shape::head;
use crate::log::{Format, Shapes, Source};
use crate::template::{Templates, token};

/// The events of one log. Templates are known only at its end, so the events wait in a temporary
/// file and take no memory.
pub struct Events {
    spool: File,
    templates: Vec<(String, usize)>,
    /// The template of each shape, and which of its tokens are parameters.
    shapes: Vec<(u32, Vec<bool>)>,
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

/// The numbers before an event's texts in the spool: its lines, its shape and five lengths.
const NUMBERS: usize = 8;

impl Events {
    /// Reads a log, optionally with a [format](crate::Reading::format).
    pub fn read(path: &Path, format: Option<&str>) -> Result<Self> {
        let format = format.map(Format::new).transpose()?;
        let fail = |error| Error(format!("cannot write a temporary file: {error}"));
        let mut spool = BufWriter::with_capacity(1 << 16, tempfile::tempfile().map_err(fail)?);
        let (mut shapes, mut counts) = (Shapes::default(), Vec::new());
        let mut warnings = records(&Source::open(path)?, format.as_ref(), |record| {
            let shape = shapes.of(record, |_| {})?;
            counts.resize(shapes.all.len(), 0);
            counts[shape as usize] += 1;
            let texts = [
                &record.time,
                &record.level,
                &record.thread,
                &record.component,
                &record.message,
            ]
            .map(|text| head(text));
            let ([first, last], [a, b, c, d, e]) =
                (record.lines, texts.map(|text| text.len() as u32));
            let numbers: [u32; NUMBERS] = [first, last, shape, a, b, c, d, e];
            spool
                .write_all(numbers.map(u32::to_le_bytes).as_flattened())
                .map_err(fail)?;
            texts
                .iter()
                .try_for_each(|text| spool.write_all(text.as_bytes()))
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
        let shapes = shapes.all.iter().zip(0..).map(|(shape, id)| {
            (
                mined.of_shape[id as usize],
                mined.parameters(id, &shape.text),
            )
        });
        Ok(Self {
            spool: spool
                .into_inner()
                .map_err(|error| fail(error.into_error()))?,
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
        self.spool.rewind()?;
        let mut spool = BufReader::with_capacity(1 << 16, &self.spool);
        let (mut numbers, mut bytes) = ([[0; 4]; NUMBERS], Vec::new());
        let (mut memo, mut parameters) = (Memo::<Vec<_>>::default(), Vec::new());
        while !spool.fill_buf()?.is_empty() {
            if reprise_process::interrupted() {
                return Err(io::Error::other("interrupted"));
            }
            spool.read_exact(numbers.as_flattened_mut())?;
            let [first, last, shape, lengths @ ..] = numbers.map(u32::from_le_bytes);
            bytes.resize(lengths.iter().sum::<u32>() as usize, 0);
            spool.read_exact(&mut bytes)?;
            let mut rest = str::from_utf8(&bytes).map_err(io::Error::other)?;
            let [time, level, thread, component, message] = lengths.map(|length| {
                let text;
                (text, rest) = rest.split_at(length as usize);
                text
            });
            let (template, is_parameter) = &self.shapes[shape as usize];
            parameters.clear();
            if let Some(known) = memo.get(shape, &[message]) {
                parameters.extend_from_slice(known);
            } else {
                let tokens = is_parameter.iter().zip(token::spans(message));
                parameters.extend(tokens.filter(|(is, _)| **is).map(|(_, span)| span));
                memo.set(|| parameters.clone());
            }
            visit(LogEvent {
                lines: [first, last],
                event: *template as usize + 1,
                template: &self.templates[*template as usize].0,
                time,
                level,
                thread,
                component,
                message,
                parameters: &parameters,
            })?;
        }
        Ok(())
    }
}
