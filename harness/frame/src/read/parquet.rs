//! Parquet, in slices.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Once, mpsc};

use polars_core::prelude::{Column, DataType, PolarsError, PolarsResult};
use polars_io::SerReader;
use polars_io::parquet::metadata::FileMetadataRef;
use polars_io::parquet::read::ParquetReader;

use super::{ReadError, Row, Value, Wanted, is_plain, no_header, places};

const SLICE_ROWS: usize = 1 << 20;

pub(super) fn read<const N: usize>(
    path: &Path,
    columns: &[Wanted; N],
    mut each: impl FnMut(&Row<N>) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let damaged =
        |error| ReadError::of_file(path, format!("this cannot be read as Parquet: {error}"));
    let file = File::open(path).map_err(|error| ReadError::of_file(path, error))?;
    let table = unless_panicking(|| Table::open(file)).map_err(damaged)?;
    let header: Vec<_> = table
        .metadata
        .schema()
        .fields()
        .iter()
        .map(|field| field.name())
        .collect();
    let places = places(columns, &header).ok_or_else(|| no_header(path, columns))?;
    let names = places.map(|place| Some(header[place?]));
    let (table, firsts) = (&table, (0..table.metadata.num_rows).step_by(SLICE_ROWS));
    std::thread::scope(|scope| {
        // The next slice is decoded while the rows of this one are handed out.
        let (sender, slices) = mpsc::sync_channel(0);
        scope.spawn(move || {
            firsts.into_iter().try_for_each(|first| {
                sender
                    .send(unless_panicking(|| table.slice(first, names)))
                    .ok()
            })
        });
        let mut number = 0;
        for slice in slices {
            let (height, cells) = slice.map_err(damaged)?;
            let mut cells: [_; N] = std::array::from_fn(|i| values(cells[i].as_ref()));
            for _ in 0..height {
                number += 1;
                let values = cells
                    .each_mut()
                    .map(|cells| cells.next().unwrap_or(Value::NoColumn));
                each(&Row {
                    number,
                    columns,
                    values,
                    semicolons: false,
                })?;
            }
        }
        Ok(())
    })
}

/// Polars panics on some damaged files, on threads of its own too. That is the file's fault, so
/// the user gets an error and no backtrace.
fn unless_panicking<T>(read: impl FnOnce() -> PolarsResult<T>) -> PolarsResult<T> {
    static READS: AtomicUsize = AtomicUsize::new(0);
    static HUSHED: Once = Once::new();
    HUSHED.call_once(|| {
        let tell = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let is_in_polars = panic
                .location()
                .is_some_and(|at| at.file().contains("polars"));
            if !is_in_polars || READS.load(SeqCst) == 0 {
                tell(panic);
            }
        }));
    });
    READS.fetch_add(1, SeqCst);
    let result = catch_unwind(AssertUnwindSafe(read));
    READS.fetch_sub(1, SeqCst);
    result.unwrap_or_else(|_| Err(PolarsError::ComputeError("the file is damaged".into())))
}

struct Table {
    file: File,
    metadata: FileMetadataRef,
}

impl Table {
    fn open(file: File) -> PolarsResult<Self> {
        let mut metadata = (**ParquetReader::new(file.try_clone()?).get_metadata()?).clone();
        // Without the writer's own schema, its categorical columns are read as plain ones.
        metadata.key_value_metadata = None;
        Ok(Self {
            file,
            metadata: Arc::new(metadata),
        })
    }

    /// The number of rows from `first` on that one slice holds, and their columns.
    fn slice<const N: usize>(
        &self,
        first: usize,
        names: [Option<&str>; N],
    ) -> PolarsResult<(usize, Vec<Option<Column>>)> {
        let mut reader = ParquetReader::new(self.file.try_clone()?);
        reader.set_metadata(self.metadata.clone());
        let reader = reader.with_columns(Some(
            names.into_iter().flatten().map(str::to_owned).collect(),
        ));
        let slice = reader.with_slice(Some((first, SLICE_ROWS))).finish()?;
        let columns = names.into_iter().map(|name| {
            name.map(|name| text_or_numbers(slice.column(name)?))
                .transpose()
        });
        Ok((slice.height(), columns.collect::<PolarsResult<_>>()?))
    }
}

fn text_or_numbers(column: &Column) -> PolarsResult<Column> {
    let is_number = column.dtype().is_primitive_numeric() || column.dtype().is_bool();
    column.cast(if is_number {
        &DataType::Float64
    } else {
        &DataType::String
    })
}

fn trimmed(text: &str) -> &str {
    if is_plain(text) { text } else { text.trim() }
}

fn values(column: Option<&Column>) -> Box<dyn Iterator<Item = Value<'_>> + '_> {
    match column.map(|column| (column.str(), column.f64())) {
        Some((Ok(texts), _)) => Box::new(
            texts
                .iter()
                .map(|text| Value::Text(trimmed(text.unwrap_or_default()))),
        ),
        Some((_, Ok(numbers))) => Box::new(
            numbers
                .iter()
                .map(|x| x.map_or(Value::Text(""), Value::Number)),
        ),
        _ => Box::new(std::iter::empty()),
    }
}
