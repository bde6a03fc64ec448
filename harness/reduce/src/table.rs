//! Small tables as people save them, with every cell as text.

use std::path::Path;

use reprise_frame::{Wanted, read_rows};

use crate::Error;

/// A row's line, and its cells in the order of the columns that were asked for.
pub(crate) type Row<const N: usize> = (u64, [String; N]);

/// Reads these columns, of which the first `required` must be there. Others give empty cells.
pub(crate) fn read<const N: usize>(
    path: &Path,
    columns: [&str; N],
    required: usize,
) -> Result<Vec<Row<N>>, Error> {
    let wanted: [_; N] = std::array::from_fn(|column| match column < required {
        true => Wanted::required(&columns[column..=column]),
        false => Wanted::optional(&columns[column..=column]),
    });
    let mut rows = Vec::new();
    read_rows(path, &wanted, |row| {
        let cell = |column| row.name(column).unwrap_or_default().into_owned();
        rows.push((row.number(), std::array::from_fn(cell)));
        Ok(())
    })
    .map_err(|error| Error::Input(error.to_string()))?;
    Ok(rows)
}
