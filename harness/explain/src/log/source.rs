//! A log file as lines of text.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use regex::Regex;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// The rest of a longer line is skipped.
pub(super) const LONGEST_LINE: usize = 64 << 10;
const MOST_LINES: u32 = 200_000_000;

static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b(\[[0-?]*[ -/]*[@-~]|\(B)").expect("a valid pattern"));

/// A log that can be read more than once.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// What came through a pipe.
    copy: Option<Arc<NamedTempFile>>,
}

impl Source {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let fail = |error| Error::at(path, error);
        let mut pipe: Option<Box<dyn Read>> = None;
        if path == Path::new("-") {
            pipe = Some(Box::new(io::stdin()));
        } else if path.is_dir() {
            return Err(Error::at(path, "this is a folder; name one log in it"));
        } else if !path.metadata().map_err(fail)?.is_file() {
            pipe = Some(Box::new(File::open(path).map_err(fail)?));
        }
        let copy = pipe.map(|mut pipe| {
            let mut file = NamedTempFile::new()?;
            io::copy(&mut pipe, &mut file).map(|_| Arc::new(file))
        });
        Ok(Self {
            path: path.to_owned(),
            copy: copy.transpose().map_err(fail)?,
        })
    }

    fn text(&self) -> io::Result<impl BufRead + use<>> {
        let path = self.copy.as_ref().map_or(&*self.path, |copy| copy.path());
        let mut file = BufReader::new(File::open(path)?);
        let bytes: Box<dyn Read> = if file.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
            Box::new(MultiGzDecoder::new(file))
        } else {
            Box::new(file)
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.utf8_passthru(true).strip_bom(true);
        Ok(BufReader::with_capacity(LONGEST_LINE, decoder.build(bytes)))
    }

    fn start(&self) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        let read = self
            .text()
            .and_then(|t| t.take(8192).read_to_end(&mut start));
        // A damaged archive may still give its first lines.
        match read {
            Err(error) if start.is_empty() => Err(Error::at(&self.path, error)),
            _ => Ok(start),
        }
    }

    pub fn is_binary(&self) -> Result<bool> {
        Ok(is_binary(&self.start()?))
    }

    /// Calls `visit` with each line and its number, without colours. Returns the warnings.
    pub fn lines(
        &self,
        mut visit: impl FnMut(u32, &str) -> ControlFlow<()>,
    ) -> Result<Vec<String>> {
        let start = self.start()?;
        if is_binary(&start) {
            let message = "this is a binary file; a log is text in UTF-8, or in UTF-16 with a byte order mark, and may be gzipped";
            return Err(Error::at(&self.path, message));
        }
        let only_returns = start.contains(&b'\r') && !start.contains(&b'\n');
        let end = if only_returns { b'\r' } else { b'\n' };
        let mut text = self.text().map_err(|error| Error::at(&self.path, error))?;
        let (mut number, mut long, mut invalid, mut broken) = (0, None, None, None);
        let mut bytes = Vec::new();
        'blocks: loop {
            let is_cut = match read_lines(&mut text, end, &mut bytes) {
                Ok(_) if bytes.is_empty() => break,
                Ok(is_cut) => is_cut,
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    broken = Some(number + 1);
                    break;
                }
                Err(error) => return Err(Error::at(&self.path, error)),
            };
            Error::if_interrupted()?;
            let block = str::from_utf8(&bytes)
                .map(Cow::Borrowed)
                .unwrap_or_else(|error| {
                    if !is_cut {
                        let before = memchr::memchr_iter(end, &bytes[..error.valid_up_to()]);
                        invalid.get_or_insert(number + 1 + before.count() as u32);
                    }
                    String::from_utf8_lossy(&bytes)
                });
            if is_cut {
                long.get_or_insert(number + 1);
            }
            let (block, mut start) = (plain(block), 0);
            for stop in memchr::memchr_iter(end, block.as_bytes()) {
                number += 1;
                if number > MOST_LINES {
                    let message = "a log may have at most 200 million lines";
                    return Err(Error::at(&self.path, message));
                }
                // A file that was truncated while open starts with zeros, and C strings end in one.
                let line = block[start..stop]
                    .trim_end_matches(|c: char| c.is_whitespace() || c == '\0')
                    .trim_start_matches('\0');
                if visit(number, line).is_break() {
                    break 'blocks;
                }
                start = stop + 1;
            }
        }
        let warnings = [
            (
                long,
                "only the first 64 KiB of this line, and of others as long, are read",
            ),
            (
                invalid,
                "bytes that are not UTF-8, here and perhaps later, are read as U+FFFD",
            ),
            (
                broken,
                "the archive is cut short here, so the log may seem to end early",
            ),
        ];
        let path = self.path.display();
        let warnings = warnings
            .iter()
            .filter_map(|(line, text)| Some(format!("{path}:{}: {text}", (*line)?)));
        Ok(warnings.collect())
    }

    pub fn all_lines(&self) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        self.lines(|_, line| {
            lines.push(line.to_owned());
            ControlFlow::Continue(())
        })?;
        Ok(lines)
    }

    /// The lines within some ranges, each cut to a length that can be shown.
    pub fn excerpt(&self, ranges: &[[u32; 2]]) -> Result<BTreeMap<u32, String>> {
        let (mut ranges, mut lines) = (ranges.to_vec(), BTreeMap::new());
        ranges.sort_unstable_by(|a, b| b.cmp(a));
        self.lines(|number, line| {
            while ranges.pop_if(|range| range[1] < number).is_some() {}
            let Some(range) = ranges.last() else {
                return ControlFlow::Break(());
            };
            if range[0] <= number {
                lines.insert(number, super::shape::head(line).to_owned());
            }
            ControlFlow::Continue(())
        })?;
        Ok(lines)
    }
}

/// Reads the next whole lines, each with its `end`, into `lines`. Returns whether it is one line
/// that was too long.
fn read_lines(text: &mut impl BufRead, end: u8, lines: &mut Vec<u8>) -> io::Result<bool> {
    lines.clear();
    let buffer = text.fill_buf()?;
    if let Some(last) = memchr::memrchr(end, buffer) {
        lines.extend_from_slice(&buffer[..=last]);
        text.consume(last + 1);
        return Ok(false);
    }
    let length = text.take(LONGEST_LINE as u64).read_until(end, lines)?;
    if lines.last().is_none_or(|&last| last == end) {
        return Ok(false);
    }
    lines.push(end);
    Ok(length == LONGEST_LINE && text.skip_until(end)? > 1)
}

/// The text without colour codes and no-break spaces.
pub(super) fn plain(text: Cow<str>) -> Cow<str> {
    // Each of those starts with one of these bytes.
    if memchr::memchr3(0x1b, 0xc2, 0xe2, text.as_bytes()).is_none() {
        return text;
    }
    let colourless = COLOUR.replace_all(&text, "");
    colourless.replace(['\u{a0}', '\u{202f}'], " ").into()
}

/// Whether control characters are strewn all over. One stretch of zeros is only a hole.
fn is_binary(start: &[u8]) -> bool {
    let is_control = |byte: u8| byte < 7 || (14..27).contains(&byte) || (28..32).contains(&byte);
    let stretches = start
        .chunk_by(|a, b| a == b)
        .filter(|run| is_control(run[0]));
    let text = start.iter().filter(|&&byte| byte != 0).count();
    let stretches = stretches.count();
    stretches * 40 > text && (stretches > 2 || text == 0)
}
