//! A table as a LaTeX float, for the booktabs package.

use super::{Entry, Heading, Table, one_line};

/// About how many characters of a table fit in one column of a paper, and in both.
const COLUMN: usize = 50;
const PAGE: usize = 105;
/// Text wraps in a column of its own beyond this many characters.
const LONGEST: usize = 45;

/// What pdfLaTeX has no glyph for in text, and its name in mathematics.
const SYMBOLS: &str = "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi \
    ρrho σsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega \
    ≤leq ≥geq ≠neq ≈approx ∞infty ∈in";

fn symbol(c: char) -> Option<&'static str> {
    (!c.is_ascii()).then(|| SYMBOLS.split(' ').find_map(|entry| entry.strip_prefix(c)))?
}

/// Text that stays text, in any font encoding.
pub(crate) fn escape(text: &str) -> String {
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
            '"' => escaped.push_str(r"\texttt{\char34}"),
            '`' => escaped.push_str(r"\textasciigrave{}"),
            '−' => escaped.push_str("$-$"),
            _ => match symbol(c) {
                Some(name) => escaped += &format!("$\\{name}$"),
                None => escaped.push(c),
            },
        }
    }
    escaped.replace("Â12", r"$\hat{A}_{12}$")
}

/// With a true minus, and a small p-value as a power of ten.
fn number(text: &str) -> String {
    match (text.strip_prefix('-'), text.split_once("e-")) {
        (Some(size), _) => format!("$-${}", number(size)),
        (None, Some((digits, power))) => format!(r"{}$\times10^{{-{power}}}$", escape(digits)),
        (None, None) => escape(text),
    }
}

/// A cell of a column that wraps. LaTeX would not break a long word, such as a qualified name.
fn wrapping(text: &str) -> String {
    let word = |word: &str| {
        let mut length = 0;
        let ends_a_piece = |c: char| {
            length += 1;
            let ends = length > LONGEST / 2 || (length > LONGEST / 4 && !c.is_alphanumeric());
            if ends {
                length = 0;
            }
            ends
        };
        let pieces: Vec<_> = word.split_inclusive(ends_a_piece).map(escape).collect();
        pieces.join(r"\allowbreak{}")
    };
    let words: Vec<_> = text.split_whitespace().map(word).collect();
    format!(r"\rightskip=0pt plus 1fil\relax {}", words.join(" "))
}

fn row(cells: impl Iterator<Item = String>) -> String {
    format!("    {} \\\\\n", cells.collect::<Vec<_>>().join(" & "))
}

impl Table {
    pub(crate) fn latex(&self) -> String {
        let widths = self.latex_widths();
        let column = |(&numeric, &width): (&bool, &usize)| match numeric {
            true => "r".to_owned(),
            false if width > LONGEST => format!("p{{{}em}}", LONGEST / 2),
            false => "l".to_owned(),
        };
        let alignment: String = self.numeric().iter().zip(&widths).map(column).collect();
        let (mut body, longest) = (self.latex_header(), self.longest_suffixes());
        for (i, entries) in self.rows.iter().enumerate() {
            if i == 0 || (self.has_total && i + 1 == self.rows.len()) {
                body += "    \\midrule\n";
            }
            let cells = entries.iter().zip(&longest).zip(&widths);
            body += &row(
                cells.map(|((entry, longest), &width)| self.latex_entry(entry, longest, width))
            );
        }
        let width: usize = widths.iter().map(|&width| width.min(LONGEST) + 3).sum();
        let float = if width > COLUMN { "table*" } else { "table" };
        let mut tabular = format!(
            "\\begin{{tabular}}{{{alignment}}}\n    \\toprule\n{body}    \\bottomrule\n  \\end{{tabular}}"
        );
        if width > PAGE {
            // Shrunk to fit, where the paper has loaded graphicx.
            let shrink = r"\providecommand{\resizebox}[3]{#3}\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}";
            tabular = format!("{shrink}{{%\n  {tabular}}}");
        }
        format!(
            "\\begin{{{float}}}\n  \\centering\\small\\setlength{{\\belowcaptionskip}}{{4pt}}\n  \\caption{{{}}}\n  \\label{{tab:{}}}\n  {tabular}\n  \
             \\par\\smallskip{{\\footnotesize {}\\par}}\n\\end{{{float}}}\n",
            escape(&self.title),
            crate::outputs::file_stem(&self.name),
            escape(&self.notes.join(" ")),
        )
    }

    /// In characters, for each column.
    fn latex_widths(&self) -> Vec<usize> {
        let length = |text: &str| text.chars().count();
        let columns = self
            .columns()
            .into_iter()
            .zip(self.column_headings())
            .enumerate();
        let width = |(i, ((name, part), heading)): (usize, ((&str, Option<&str>), &Heading))| {
            let cells = self
                .rows
                .iter()
                .map(|row| length(&row[i].text) + length(&self.suffix(&row[i])));
            let above = [
                length(name) / heading.parts.len().max(1),
                part.map_or(0, length),
            ];
            cells.chain(above).max().unwrap_or(0)
        };
        columns.map(width).collect()
    }

    fn latex_entry(&self, entry: &Entry, longest_suffix: &str, width: usize) -> String {
        let text = match entry.value.number() {
            Some(_) => number(&entry.text),
            None if width > LONGEST => wrapping(&entry.text),
            None => escape(&entry.text),
        };
        // Bold of the ordinary width, so that the digits stay aligned.
        let text = if entry.is_bold {
            format!("{{\\fontseries{{b}}\\selectfont {text}}}")
        } else {
            text
        };
        match longest_suffix {
            "" => text,
            _ => format!(
                "{text}\\rlap{{{}}}\\hphantom{{{}}}",
                escape(&self.suffix(entry)),
                escape(longest_suffix)
            ),
        }
    }

    fn latex_header(&self) -> String {
        let lowest = row(self
            .columns()
            .into_iter()
            .map(|(name, part)| escape(part.unwrap_or(name))));
        if !self.is_pivoted() {
            return lowest;
        }
        let span = |Heading { name, parts, .. }: &Heading| match parts.len() {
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
    fn a_long_name_may_break() {
        assert_eq!(
            super::wrapping("return com.google.common.collect.Sets_2"),
            r"\rightskip=0pt plus 1fil\relax return com.google.common.\allowbreak{}collect.Sets\_\allowbreak{}2"
        );
    }

    #[test]
    fn numbers_are_set_as_in_a_paper() {
        assert_eq!(super::number("5.6e-8"), r"5.6$\times10^{-8}$");
        assert_eq!(super::number("-2.1%"), r"$-$2.1\%");
        assert_eq!(super::escape("Â12"), r"$\hat{A}_{12}$");
    }

    #[test]
    fn commands_and_comments_stay_text() {
        assert_eq!(
            super::escape(r"[1] \input{x} 5% a_b --x"),
            r"{[}1] \textbackslash{}input\{x\} 5\% a\_b -{}-x"
        );
    }
}
