//! Some columns of a CSV or Parquet file, a row at a time, so that memory does not grow with it.

mod csv;
mod number;
mod parquet;

use std::borrow::Cow;
use std::path::Path;

/// A column to read.
#[derive(Debug, Clone, Copy)]
pub struct Wanted<'a> {
    names: &'a [&'a str],
    is_required: bool,
}

impl<'a> Wanted<'a> {
    /// The column with the first of these names that the table has, in any letter case.
    pub const fn required(names: &'a [&'a str]) -> Self {
        Self {
            names,
            is_required: true,
        }
    }

    /// As [`Self::required`], for a column that may be missing.
    pub const fn optional(names: &'a [&'a str]) -> Self {
        Self {
            names,
            is_required: false,
        }
    }
}

/// What is wrong with a table, and where.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {message}")]
pub struct ReadError {
    place: String,
    message: String,
}

impl ReadError {
    /// A fault of a whole file.
    pub fn of_file(path: &Path, message: impl ToString) -> Self {
        Self {
            place: path.display().to_string(),
            message: message.to_string(),
        }
    }

    /// A fault of the row with this [`Row::number`].
    pub fn of_row(path: &Path, row: u64, message: impl ToString) -> Self {
        Self {
            place: format!("{}, row {row}", path.display()),
            message: message.to_string(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Value<'a> {
    NoColumn,
    Text(&'a str),
    Number(f64),
}

/// The wanted cells of one row, by their column's place among those wanted.
#[derive(Debug)]
pub struct Row<'a, const N: usize> {
    number: u64,
    columns: &'a [Wanted<'a>; N],
    values: [Value<'a>; N],
    /// Whether the file is in the style of the countries that write 1.234,5.
    semicolons: bool,
}

impl<'a, const N: usize> Row<'a, N> {
    /// Its line in a CSV file, or its place in a Parquet file. Both count from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the table has this column.
    pub fn has(&self, column: usize) -> bool {
        self.values[column] != Value::NoColumn
    }

    /// A cell that must not be empty, as text.
    pub fn name(&self, column: usize) -> Result<Cow<'a, str>, String> {
        match self.values[column] {
            Value::NoColumn | Value::Text("") => Err(format!(
                "the `{}` cell is empty",
                self.columns[column].names[0]
            )),
            Value::Text(text) => Ok(text.into()),
            Value::Number(x) => Ok(x.to_string().into()),
        }
    }

    /// A cell that must be a finite number.
    pub fn amount(&self, column: usize) -> Result<f64, String> {
        match self.values[column] {
            Value::Number(x) if x.is_finite() => Ok(x),
            _ => number::parse(&self.name(column)?, self.semicolons),
        }
    }

    fn is_blank(&self) -> bool {
        self.values
            .iter()
            .all(|value| matches!(value, Value::NoColumn | Value::Text("")))
    }
}

/// Calls `each` with every row that is not blank. Its error is reported with the file and row.
///
/// A file whose name does not end in `.parquet` is text in UTF-8, or in UTF-16 with a byte order
/// mark. It may have commas, semicolons, tabs or bars between its cells, and a title above its header.
pub fn read_rows<const N: usize>(
    path: &Path,
    columns: &[Wanted; N],
    mut each: impl FnMut(&Row<N>) -> Result<(), String>,
) -> Result<(), ReadError> {
    let each = |row: &Row<N>| match row.is_blank() {
        true => Ok(()),
        false => each(row).map_err(|message| ReadError::of_row(path, row.number, message)),
    };
    if path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("parquet"))
    {
        parquet::read(path, columns, each)
    } else {
        csv::read(path, columns, each)
    }
}

/// Where each wanted column stands in `header`, if all that are required do.
fn places<const N: usize>(columns: &[Wanted; N], header: &[&str]) -> Option<[Option<usize>; N]> {
    let place = |name: &&str| {
        header
            .iter()
            .position(|cell| cell.trim().eq_ignore_ascii_case(name))
    };
    let places = columns.map(|column| column.names.iter().find_map(place));
    let complete = columns
        .iter()
        .zip(&places)
        .all(|(column, place)| place.is_some() || !column.is_required);
    complete.then_some(places)
}

/// Whether a cell starts and ends with a letter or a digit, as most do, and so needs no cleaning.
#[inline]
fn is_plain(cell: &str) -> bool {
    [cell.as_bytes().first(), cell.as_bytes().last()]
        .iter()
        .all(|byte| byte.is_some_and(u8::is_ascii_alphanumeric))
}

fn no_header(path: &Path, columns: &[Wanted]) -> ReadError {
    let required = columns.iter().filter(|column| column.is_required);
    let names: Vec<_> = required
        .map(|column| format!("`{}`", column.names.join("` or `")))
        .collect();
    ReadError::of_file(
        path,
        format!(
            "the table needs a header with the columns {}",
            names.join(", and ")
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Column, Frame};

    fn read(name: &str, bytes: &[u8]) -> Result<Vec<(u64, String, f64)>, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let mut rows = Vec::new();
        let columns = [
            Wanted::required(&["part"]),
            Wanted::required(&["share", "count"]),
        ];
        let done = read_rows(&path, &columns, |row| {
            rows.push((row.number(), row.name(0)?.into_owned(), row.amount(1)?));
            Ok(())
        });
        done.map(|()| rows).map_err(|error| error.to_string())
    }

    #[test]
    fn a_saved_table_reads_like_a_clean_one() {
        let utf16 = "\u{feff}part\tshare\r\n=é\t0.25\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes);
        let saved: [(&[u8], u64); 7] = [
            ("part,share\n=é,0.25\n".as_bytes(), 2),
            (
                "\u{feff}Part,note, COUNT \r\n\r\n'=é,x,25%\r\n,,\r\n".as_bytes(),
                3,
            ),
            (
                "sep=;\nUsage, by part\n;\nshare;part\n0,25;\"=é\"".as_bytes(),
                5,
            ),
            ("part|share\r\r=é |2.5e-1\r".as_bytes(), 3),
            ("part,share\n\n\npart,share\n=é,\"0,25\"\n".as_bytes(), 5),
            ("part, share\n \"=é\", 0.25\n".as_bytes(), 2),
            (&utf16.collect::<Vec<_>>(), 2),
        ];
        for (bytes, line) in saved {
            assert_eq!(
                read("t.csv", bytes),
                Ok(vec![(line, "=é".to_owned(), 0.25)]),
                "{}",
                bytes.escape_ascii()
            );
        }
    }

    #[test]
    fn a_fault_names_its_row() {
        let faults: [(&[u8], &str); 5] = [
            (
                b"a,1\n",
                "t.csv: the table needs a header with the columns `part`, and `share` or `count`",
            ),
            (
                b"part,share\r\na,1\r\n,2\r\n",
                "t.csv, row 3: the `part` cell is empty",
            ),
            (
                b"part,share\na,0,25\n",
                "t.csv, row 2: this row has more cells than the header",
            ),
            (b"part,share\n\xE9,1\n", "t.csv, row 2: this is not UTF-8"),
            (
                b"part,share\na,many\n",
                "t.csv, row 2: `many` is not a number",
            ),
        ];
        for (bytes, message) in faults {
            let error = read("t.csv", bytes).unwrap_err();
            assert!(error.contains(message), "{error}");
        }
        assert!(
            read("t.parquet", b"part,share\n")
                .unwrap_err()
                .contains("t.parquet: ")
        );
    }

    #[test]
    fn parquet_gives_numbers_as_names_and_skips_null_rows() {
        let mut frame = Frame::default();
        frame.insert("Count", Column::new(vec![Cell::Null, "3".into()]));
        frame.insert("part", Column::new(vec![Cell::Null, Cell::Int(7)]));
        let mut bytes = Vec::new();
        frame.write_parquet(&mut bytes).unwrap();
        assert_eq!(
            read("t.parquet", &bytes),
            Ok(vec![(2, "7".to_owned(), 3.0)])
        );
    }
}
