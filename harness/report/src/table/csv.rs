//! A table as CSV, with unrounded values.

use std::io::{self, Write};

use reprise_frame::{Cell, spreadsheet_text};

use super::Table;

impl Table {
    pub(crate) fn write_csv(&self, to: impl Write) -> io::Result<()> {
        let field = |value: &Cell| match value {
            Cell::Text(text) => spreadsheet_text(text).into_owned(),
            value => value.to_string(),
        };
        let widths: Vec<_> = self
            .column_headings()
            .map(|heading| if heading.has_intervals { 3 } else { 1 })
            .collect();
        let mut writer = ::csv::Writer::from_writer(to);
        for (name, &width) in self.flat_headings().iter().zip(&widths) {
            for ending in &["", " low", " high"][..width] {
                writer.write_field(spreadsheet_text(&format!("{name}{ending}")).as_bytes())?;
            }
        }
        writer.write_record(None::<&[u8]>)?;
        for row in &self.rows {
            let values = row.iter().zip(&widths).flat_map(|(entry, &width)| {
                let end = |i: usize| entry.interval.map(|ends| ends[i]).into();
                [entry.value.clone(), end(0), end(1)]
                    .into_iter()
                    .take(width)
            });
            writer.write_record(values.map(|value| field(&value)))?;
        }
        writer.flush()
    }
}
