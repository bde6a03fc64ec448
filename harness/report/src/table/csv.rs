//! A table as CSV, with unrounded values.

use std::io::{self, Write};

use reprise_frame::{Cell, spreadsheet_text};

use super::{Entry, Table};

impl Table {
    pub(crate) fn write_csv(&self, to: impl Write) -> io::Result<()> {
        let field = |entry: &Entry| match &entry.value {
            Cell::Text(text) => spreadsheet_text(text).into_owned(),
            value => value.to_string(),
        };
        let mut writer = ::csv::Writer::from_writer(to);
        writer.write_record(
            self.flat_headings()
                .iter()
                .map(|name| spreadsheet_text(name).into_owned()),
        )?;
        for row in &self.rows {
            writer.write_record(row.iter().map(field))?;
        }
        writer.flush()
    }
}
