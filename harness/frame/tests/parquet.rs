//! Parquet files as other programs write them.

use polars_core::prelude::{Column, DataFrame, DataType};
use polars_io::parquet::write::ParquetWriter;
use reprise_frame::{Wanted, read_rows};

#[test]
fn whole_numbers_of_every_width_are_read() {
    use DataType::*;
    let file = tempfile::Builder::new()
        .suffix(".parquet")
        .tempfile()
        .unwrap();
    for width in [Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64] {
        let counts = Column::new("count".into(), [1, 127]).cast(&width).unwrap();
        let mut table = DataFrame::new(2, vec![counts]).unwrap();
        ParquetWriter::new(std::fs::File::create(&file).unwrap())
            .finish(&mut table)
            .unwrap();
        let mut read = Vec::new();
        read_rows(file.path(), &[Wanted::required(&["count"])], |row| {
            row.amount(0).map(|count| read.push(count))
        })
        .unwrap();
        assert_eq!(read, [1.0, 127.0], "{width}");
    }
}
