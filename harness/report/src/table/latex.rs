//! A table as a LaTeX float, for the booktabs package.

use super::{Heading, Table, one_line};

/// Text that stays text, in any font encoding.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            '–' => escaped.push_str("--"),
            // `\\` would take a leading bracket or star as its own, and two hyphens make a dash.
            '[' | '*' if escaped.is_empty() => escaped.extend(['{', c, '}']),
            '-' if escaped.ends_with('-') => escaped.push_str("{}-"),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn row(cells: impl Iterator<Item = String>) -> String {
    format!("    {} \\\\\n", cells.collect::<Vec<_>>().join(" & "))
}

impl Table {
    pub(crate) fn latex(&self) -> String {
        let alignment: String = self
            .numeric()
            .iter()
            .map(|&numeric| if numeric { 'r' } else { 'l' })
            .collect();
        let mut body = self.latex_header();
        for (i, entries) in self.rows.iter().enumerate() {
            if i == 0 || (self.has_total && i + 1 == self.rows.len()) {
                body += "    \\midrule\n";
            }
            body += &row(entries.iter().map(|entry| escape(&entry.text)));
        }
        let notes = match self.notes.join(" ") {
            notes if notes.is_empty() => notes,
            notes => format!(
                "  \\par\\smallskip{{\\footnotesize {}\\par}}\n",
                escape(&notes)
            ),
        };
        let label = crate::outputs::file_stem(&self.name);
        format!(
            "\\begin{{table}}\n  \\centering\n  \\caption{{{}}}\n  \\label{{tab:{label}}}\n  \
             \\begin{{tabular}}{{{alignment}}}\n    \\toprule\n{body}    \\bottomrule\n  \
             \\end{{tabular}}\n{notes}\\end{{table}}\n",
            escape(&self.title)
        )
    }

    fn latex_header(&self) -> String {
        let lowest = row(self
            .columns()
            .into_iter()
            .map(|(name, part)| escape(part.unwrap_or(name))));
        if !self.is_pivoted() {
            return lowest;
        }
        let span = |Heading { name, parts }: &Heading| match parts.len() {
            0 => String::new(),
            width => format!("\\multicolumn{{{width}}}{{c}}{{{}}}", escape(name)),
        };
        let mut rules = String::new();
        let mut last = 0;
        for heading in &self.headings {
            let first = last + 1;
            last += heading.parts.len().max(1);
            if !heading.parts.is_empty() {
                rules += &format!("\\cmidrule(lr){{{first}-{last}}}");
            }
        }
        format!(
            "{}    {rules}\n{lowest}",
            row(self.headings.iter().map(span))
        )
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn commands_and_comments_stay_text() {
        assert_eq!(
            super::escape(r"[1] \input{x} 5% a_b --x"),
            r"{[}1] \textbackslash{}input\{x\} 5\% a\_b -{}-x"
        );
    }
}
