//! A table for the terminal.

use super::{Entry, Table, one_line};

const GAP: &str = "  ";
const MAX_ROWS: usize = 60;

fn width(text: &str) -> usize {
    text.chars().count()
}

impl Table {
    pub(crate) fn text(&self) -> String {
        let header = self
            .columns()
            .into_iter()
            .map(|(name, part)| one_line(part.unwrap_or(name)));
        let mut lines: Vec<Vec<String>> = vec![header.collect()];
        let body_length = self.rows.len() - usize::from(self.has_total);
        let shown = self
            .rows
            .iter()
            .take(MAX_ROWS.min(body_length))
            .chain(&self.rows[body_length..]);
        let longest = self.longest_suffixes();
        let cell = |(entry, longest): (&Entry, &String)| {
            one_line(&format!(
                "{}{:<2$}",
                entry.text,
                self.suffix(entry),
                longest.len()
            ))
        };
        lines.extend(shown.map(|row| row.iter().zip(&longest).map(cell).collect()));
        let column_width = |i: usize| lines.iter().map(|line| width(&line[i])).max().unwrap_or(0);
        let mut widths: Vec<usize> = (0..lines[0].len()).map(column_width).collect();
        let spans = self.spans(&mut widths);

        let numeric = self.numeric();
        let rule = widths
            .iter()
            .map(|&width| "─".repeat(width))
            .collect::<Vec<_>>()
            .join(GAP);
        let mut text = vec![one_line(&self.title), String::new()];
        text.extend(self.is_pivoted().then_some(spans));
        for (i, line) in lines.iter().enumerate() {
            if i == 1 || (self.has_total && i + 1 == lines.len()) {
                text.push(rule.clone());
            }
            let cells = line
                .iter()
                .zip(&widths)
                .zip(&numeric)
                .map(|((cell, &width), &numeric)| {
                    if numeric {
                        format!("{cell:>width$}")
                    } else {
                        format!("{cell:<width$}")
                    }
                });
            text.push(cells.collect::<Vec<_>>().join(GAP));
        }
        if body_length > MAX_ROWS {
            text.push(format!(
                "… and {} more rows, in the table's files",
                body_length - MAX_ROWS
            ));
        }
        text.extend(self.notes.iter().map(|note| one_line(note)));
        text.iter()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }

    /// The line of headings above the pivot's values. Columns are widened to fit under them.
    fn spans(&self, widths: &mut [usize]) -> String {
        let mut spans = Vec::new();
        let mut first = 0;
        for heading in &self.headings {
            let name = if heading.parts.is_empty() {
                String::new()
            } else {
                one_line(&heading.name)
            };
            let count = heading.parts.len().max(1);
            let below =
                widths[first..first + count].iter().sum::<usize>() + GAP.len() * (count - 1);
            let lacking = width(&name).saturating_sub(below);
            (0..lacking).for_each(|i| widths[first + i % count] += 1);
            spans.push(format!("{name:^below$}"));
            first += count;
        }
        spans.join(GAP)
    }
}
