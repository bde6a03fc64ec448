//! Delimited text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{ReadError, Row, Value, Wanted, is_plain, no_header, places};

/// The header must lie within this many bytes of the start.
const HEAD_BYTES: u64 = 1 << 20;

pub(super) fn read<const N: usize>(
    path: &Path,
    columns: &[Wanted; N],
    mut each: impl FnMut(&Row<N>) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let unreadable = |error: io::Error| ReadError::of_file(path, error);
    let file = File::open(path).map_err(unreadable)?;
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file);
    let mut text = LineFeeds {
        text: BufReader::with_capacity(1 << 16, text),
        after_return: false,
    };
    let mut head = Vec::new();
    text.by_ref()
        .take(HEAD_BYTES)
        .read_to_end(&mut head)
        .map_err(unreadable)?;
    let headers = b",;\t|"
        .iter()
        .filter_map(|&delimiter| Header::find(&head, delimiter, columns));
    let header = headers
        .max_by_key(|header| header.cells.len())
        .ok_or_else(|| no_header(path, columns))?;

    // With a last line end, every record ends on the line before the reader's position.
    let mut reader = reader(head.chain(text).chain(&b"\n"[..]), header.delimiter);
    let mut record = ByteRecord::new();
    while reader
        .read_byte_record(&mut record)
        .map_err(|error| ReadError::of_file(path, error))?
    {
        let number = reader.position().line() - 1;
        if reader.position().record() <= header.records
            || record.as_slice() == header.cells.as_slice()
        {
            continue;
        }
        if record.len() > header.cells.len()
            && record
                .iter()
                .skip(header.cells.len())
                .any(|cell| !cell.trim_ascii().is_empty())
        {
            return Err(ReadError::of_row(
                path,
                number,
                "this row has more cells than the header; put quotes around a cell that holds the separator",
            ));
        }
        let mut values = [Value::NoColumn; N];
        for (value, place) in values.iter_mut().zip(header.places) {
            let Some(place) = place else { continue };
            let cell = str::from_utf8(record.get(place).unwrap_or_default());
            let cell = cell.map_err(|_| {
                ReadError::of_row(
                    path,
                    number,
                    "this is not UTF-8 text; save the file as UTF-8",
                )
            })?;
            *value = Value::Text(bare(cell));
        }
        each(&Row {
            number,
            columns,
            values,
            semicolons: header.delimiter == b';',
        })?;
    }
    Ok(())
}

fn reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

/// Without blanks, quotes that follow a blank, and the apostrophe that keeps a formula as text.
fn bare(cell: &str) -> &str {
    if is_plain(cell) {
        return cell;
    }
    let quoted = cell
        .starts_with(' ')
        .then(|| cell.trim().strip_prefix('"')?.strip_suffix('"'));
    let cell = quoted.flatten().unwrap_or(cell).trim();
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
        .unwrap_or(cell)
}

struct Header<const N: usize> {
    delimiter: u8,
    cells: ByteRecord,
    places: [Option<usize>; N],
    /// The number of records up to and including it.
    records: u64,
}

impl<const N: usize> Header<N> {
    fn find(head: &[u8], delimiter: u8, columns: &[Wanted; N]) -> Option<Self> {
        let records = reader(head, delimiter).into_byte_records().flatten();
        records.zip(1..).find_map(|(cells, records)| {
            let names: Vec<_> = cells
                .iter()
                .map(|cell| bare(str::from_utf8(cell).unwrap_or_default()))
                .collect();
            Some(Self {
                delimiter,
                places: places(columns, &names)?,
                cells,
                records,
            })
        })
    }
}

/// Turns CR and CRLF into LF, the only line end by which the CSV reader counts lines rightly.
struct LineFeeds<R> {
    text: R,
    after_return: bool,
}

impl<R: BufRead> Read for LineFeeds<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.after_return) && self.text.fill_buf()?.starts_with(b"\n") {
            self.text.consume(1);
        }
        let mut text = self.text.fill_buf()?;
        let end = memchr::memchr(b'\r', &text[..text.len().min(out.len())]);
        let length = end.map_or(text.len().min(out.len()), |end| end + 1);
        text.read_exact(&mut out[..length])?;
        if let Some(end) = end {
            (out[end], self.after_return) = (b'\n', true);
        }
        self.text.consume(length);
        Ok(length)
    }
}
