//! The ground truth: a table of known equivalences, with the columns `method` and `body`.

use std::path::Path;

use reprise_frame::{ReadError, Wanted, read_rows};

use crate::target::normalise;

pub(super) struct Known {
    pub body: String,
    pub line: u64,
}

/// The rows of the method `signature`.
pub(super) fn read(path: &Path, signature: &str) -> Result<Vec<Known>, ReadError> {
    let mut known = Vec::new();
    read_rows(
        path,
        &[Wanted::required(&["method"]), Wanted::required(&["body"])],
        |row| {
            let (method, body) = (row.name(0)?, row.name(1)?.into_owned());
            if !method.ends_with(')') {
                return Err("a row needs a signature, such as pop(), and a body".to_owned());
            }
            known.extend((normalise(&method) == signature).then_some(Known {
                body,
                line: row.number(),
            }));
            Ok(())
        },
    )?;
    Ok(known)
}

#[cfg(test)]
mod tests {
    fn bodies(text: &str) -> Result<Vec<String>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let rows =
            super::read(file.path(), "set(int,String)").map_err(|error| error.to_string())?;
        Ok(rows.into_iter().map(|row| row.body).collect())
    }

    #[test]
    fn a_spreadsheets_table_reads_as_the_clean_one() {
        let clean =
            bodies("method\tbody\nset(int,String)\tself.put(p0, \"a\");\npop()\treturn 1;\n");
        let saved = "Known rows;\r\n;\r\nBody; Method\r\n\"self.put(p0, \"\"a\"\");\";set(int, String)\r\n;\r\n";
        assert_eq!(clean, Ok(vec!["self.put(p0, \"a\");".to_owned()]));
        assert_eq!(bodies(saved), clean);
    }

    #[test]
    fn a_body_that_its_separator_cuts_is_refused() {
        let error = bodies("method,body\npop(),self.add(0, 1);\n").unwrap_err();
        assert!(error.contains("row 2") && error.contains("more"), "{error}");
    }
}
