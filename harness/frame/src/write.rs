//! Tables as CSV and Parquet.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use polars_core::prelude::{CompatLevel, DataFrame, IntoColumn, NamedFrom, SchemaExt, Series};
use polars_io::parquet::write::{KeyValueMetadata, ParquetCompression, ParquetWriter};
use polars_parquet::write::schema_to_metadata_key;

use crate::{Cell, Frame, Kind};

/// Only so many rows are held twice while a table is written.
const ROW_GROUP: usize = 1 << 18;

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if formula && !text.parse::<f64>().is_ok_and(f64::is_finite) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

impl Frame {
    /// Writes a header and the rows. An unknown value is an empty field.
    pub fn write_csv(&self, to: impl Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(to);
        writer.write_record(
            self.columns()
                .map(|(name, _)| spreadsheet_text(name).into_owned()),
        )?;
        for row in 0..self.height() {
            for (_, column) in self.columns() {
                match &column.cells()[row] {
                    Cell::Text(text) => writer.write_field(spreadsheet_text(text).as_bytes()),
                    // With its point, so that readers infer the same type from any part of the file.
                    Cell::Float(x) => writer.write_field(format!("{x:?}")),
                    cell => writer.write_field(cell.to_string()),
                }?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        writer.flush()
    }

    /// Writes the table with its types.
    pub fn write_parquet(&self, mut to: impl Write) -> io::Result<()> {
        let part = |rows: Range<usize>| {
            let columns = self.columns().map(|(name, column)| {
                series(name, column.kind(), &column.cells()[rows.clone()]).into_column()
            });
            DataFrame::new(rows.len(), columns.collect()).map_err(io::Error::other)
        };
        let table = part(0..0)?;
        // Polars would declare text as Arrow's string views, which pyarrow cannot sort.
        let schema = schema_to_metadata_key(&table.schema().to_arrow(CompatLevel::oldest()));
        let metadata = vec![(schema.key, schema.value.unwrap_or_default())];
        // In memory first, since Polars would report a full disk as a malformed file.
        let mut bytes = Vec::new();
        let writer = ParquetWriter::new(&mut bytes)
            .with_compression(ParquetCompression::Snappy)
            .with_key_value_metadata(Some(KeyValueMetadata::from_static(metadata)));
        let mut writer = writer.batched(table.schema()).map_err(io::Error::other)?;
        for first in (0..self.height()).step_by(ROW_GROUP) {
            writer
                .write_batch(&part(first..self.height().min(first + ROW_GROUP))?)
                .map_err(io::Error::other)?;
        }
        writer.finish().map_err(io::Error::other)?;
        drop(writer);
        to.write_all(&bytes)
    }
}

fn series(name: &str, kind: Kind, cells: &[Cell]) -> Series {
    macro_rules! series_of {
        ($pattern:pat => $value:expr) => {{
            let values = cells.iter().map(|cell| match cell {
                $pattern => Some($value),
                _ => None,
            });
            Series::new(name.into(), values.collect::<Vec<_>>())
        }};
    }
    match kind {
        Kind::Bool => series_of!(Cell::Bool(flag) => *flag),
        Kind::Int => series_of!(Cell::Int(n) => *n),
        Kind::Float => series_of!(Cell::Float(x) => *x),
        Kind::Text => series_of!(Cell::Text(text) => &**text),
    }
}

#[cfg(test)]
mod tests {
    use polars_core::prelude::{AnyValue, DataType, Schema};
    use polars_io::SerReader;
    use polars_io::parquet::read::ParquetReader;

    use super::*;
    use crate::FrameBuilder;

    fn sample() -> Frame {
        let mut rows = FrameBuilder::default();
        rows.push([("n", Cell::Int(-1)), ("mixed", Cell::Int(2))]);
        rows.push([("mixed", "=1+1".into()), ("flag", Cell::Bool(true))]);
        let mut frame = Frame::default();
        rows.into_columns()
            .for_each(|(name, column)| frame.insert(&name, column));
        frame
    }

    #[test]
    fn csv_keeps_formulas_as_text_and_numbers_as_numbers() {
        let mut csv = Vec::new();
        sample().write_csv(&mut csv).unwrap();
        assert_eq!(
            String::from_utf8(csv).unwrap(),
            "n,mixed,flag\n-1,2,\n,'=1+1,true\n"
        );
    }

    #[test]
    fn parquet_keeps_types_nulls_and_exact_text() {
        let mut bytes = Vec::new();
        sample().write_parquet(&mut bytes).unwrap();
        let schema = ParquetReader::new(io::Cursor::new(&bytes))
            .get_metadata()
            .unwrap()
            .key_value_metadata()
            .clone();
        let plain = [
            ("n", DataType::Int64),
            ("mixed", DataType::String),
            ("flag", DataType::Boolean),
        ];
        let plain = Schema::from_iter(plain.map(|(name, kind)| (name.into(), kind)));
        assert_eq!(
            schema.unwrap(),
            [schema_to_metadata_key(
                &plain.to_arrow(CompatLevel::oldest())
            )]
        );
        let table = ParquetReader::new(io::Cursor::new(bytes)).finish().unwrap();
        assert_eq!(
            table.dtypes(),
            [DataType::Int64, DataType::String, DataType::Boolean]
        );
        let row = table.get(1).unwrap();
        assert_eq!(
            row,
            [
                AnyValue::Null,
                AnyValue::String("=1+1"),
                AnyValue::Boolean(true)
            ]
        );
    }
}
