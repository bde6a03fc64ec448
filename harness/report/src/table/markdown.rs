//! A table as GitHub-flavoured Markdown.

use super::{Entry, Table, one_line};

/// Text that stays text.
pub(crate) fn escape(text: &str) -> String {
    let characters: Vec<char> = one_line(text).chars().collect();
    let in_word = |i: usize| {
        i > 0
            && [i - 1, i + 1]
                .iter()
                .all(|&j| characters.get(j).is_some_and(|c| c.is_alphanumeric()))
    };
    let mut escaped = String::new();
    for (i, &c) in characters.iter().enumerate() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '_' if in_word(i) => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', c]),
            '#' | '>' if i == 0 => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// The header and the rows, whose cells are Markdown already. Columns are aligned to the right
/// where `numeric` says so.
pub(crate) fn grid(
    headings: &[String],
    numeric: &[bool],
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let line = |cells: &[String]| {
        cells
            .iter()
            .map(|cell| format!("| {cell} "))
            .collect::<String>()
            + "|\n"
    };
    let rule = (0..headings.len()).map(|i| {
        if numeric.get(i) == Some(&true) {
            "|---:"
        } else {
            "|---"
        }
    });
    line(&Vec::from_iter(
        headings.iter().map(|heading| escape(heading)),
    )) + &rule.collect::<String>()
        + "|\n"
        + &rows.map(|row| line(&row)).collect::<String>()
}

impl Table {
    pub(crate) fn markdown(&self) -> String {
        let cell = |entry: &Entry| {
            let stress = if entry.is_bold { "**" } else { "" };
            format!(
                "{stress}{}{stress}{}",
                escape(&entry.text),
                escape(&self.suffix(entry))
            )
        };
        let rows = self.rows.iter().map(|row| row.iter().map(cell).collect());
        let grid = grid(&self.flat_headings(), &self.numeric(), rows);
        let notes: String = self
            .notes
            .iter()
            .map(|note| format!("\n{}\n", escape(note)))
            .collect();
        format!("**{}**\n\n{grid}{notes}", escape(self.title.trim()))
    }
}
