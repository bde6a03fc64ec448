//! The ground truth: a table of known equivalences, with the columns `method` and `body`.

use crate::session::normalise;

pub(super) struct Known {
    pub method: String,
    pub body: String,
    pub line: u64,
}

/// Reads the table as people save it: with tabs, commas or semicolons, and anything above the header.
pub(super) fn parse(file: &str, text: &str) -> Result<Vec<Known>, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    for delimiter in *b"\t,;|" {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let mut rows = reader
            .records()
            .map_while(Result::ok)
            .filter(|row| row.iter().any(|field| !field.is_empty()));
        let columns = rows.find_map(|row| {
            let column = |name: &str| {
                row.iter()
                    .position(|field| field.eq_ignore_ascii_case(name))
            };
            Some((column("method")?, column("body")?, row.len()))
        });
        let Some((method, body, width)) = columns else {
            continue;
        };
        let known = |row: csv::StringRecord| {
            let line = row.position().map_or(0, csv::Position::line);
            match (row.get(method), row.get(body)) {
                _ if row.iter().skip(width).any(|field| !field.is_empty()) => Err(format!(
                    "{file}:{line}: this row has more fields than the header; quote its body, or separate with tabs"
                )),
                (Some(method), Some(body)) if method.ends_with(')') && !body.is_empty() => {
                    Ok(Known {
                        method: normalise(method),
                        body: body.to_owned(),
                        line,
                    })
                }
                _ => Err(format!(
                    "{file}:{line}: a row needs a signature, such as pop(), and a body"
                )),
            }
        };
        return rows.map(known).collect();
    }
    Err(format!(
        "{file}:1: there is no header with the columns `method` and `body`"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<(String, String)> {
        parse("known.tsv", text)
            .unwrap()
            .into_iter()
            .map(|row| (row.method, row.body))
            .collect()
    }

    #[test]
    fn a_spreadsheets_table_reads_as_the_clean_one() {
        let clean = rows("method\tbody\nset(int,String)\tself.put(p0, \"a\");\n");
        let saved = "Known rows;\r\n;\r\nBody; Method\r\n\"self.put(p0, \"\"a\"\");\";set(int, String)\r\n;\r\n";
        assert_eq!(
            clean,
            [(
                "set(int,String)".to_owned(),
                "self.put(p0, \"a\");".to_owned()
            )]
        );
        assert_eq!(rows(saved), clean);
    }

    #[test]
    fn a_body_that_its_separator_cuts_is_refused() {
        let error = parse("k.csv", "method,body\npop(),self.add(0, 1);\n")
            .err()
            .unwrap();
        assert!(
            error.starts_with("k.csv:2: this row has more fields"),
            "{error}"
        );
    }
}
