//! Tables of typed columns, read and written as CSV and, through polars, as Parquet.
//! Internal to Reprise.
//!
//! ```
//! use reprise_frame::{Cell, Column, Frame};
//!
//! let mut frame = Frame::default();
//! frame.insert("level", Column::new(vec![Cell::Int(1), Cell::Float(1.5), Cell::Null]));
//! let mut csv = Vec::new();
//! frame.write_csv(&mut csv)?;
//! assert_eq!(csv, b"level\n1.0\n1.5\n\"\"\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod cell;
mod frame;
mod read;
mod write;

pub use cell::{Cell, Kind};
pub use frame::{Column, Frame, FrameBuilder};
pub use read::{ReadError, Row, Wanted, read_rows};
pub use write::spreadsheet_text;
