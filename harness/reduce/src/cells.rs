//! Numbers in the studies' tables.

use reprise_frame::Row;

/// A cell that counts or numbers something.
pub(crate) fn whole_number<const N: usize>(row: &Row<N>, column: usize) -> Result<usize, String> {
    match row.amount(column)? {
        number if number >= 0.0 && number.fract() == 0.0 => Ok(number as usize),
        _ => Err(format!("`{}` is not a whole number", row.name(column)?)),
    }
}

/// A cell that is in percent, whether or not it has the sign.
pub(crate) fn percentage<const N: usize>(row: &Row<N>, column: usize) -> Result<f64, String> {
    let scale = if row.name(column)?.ends_with('%') {
        100.0
    } else {
        1.0
    };
    Ok(row.amount(column)? * scale)
}
