//! Small tables as people save them: with commas, semicolons or tabs, and perhaps a title above.

use std::path::Path;

use crate::Error;

/// A row's line, and its cells in the order of the columns that were asked for.
pub(crate) type Row<const N: usize> = (u64, [String; N]);

/// Reads these columns, of which the first `required` must be there. Others give empty cells.
pub(crate) fn read<const N: usize>(
    path: &Path,
    columns: [&str; N],
    required: usize,
) -> Result<Vec<Row<N>>, Error> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|error| Error::Input(format!("{name}: {error}")))?;
    let text =
        reprise_document::decode(&name, &bytes).map_err(|error| Error::Input(error.to_string()))?;
    parse(&name, &text, columns, required)
}

pub(crate) fn parse<const N: usize>(
    name: &str,
    text: &str,
    columns: [&str; N],
    required: usize,
) -> Result<Vec<Row<N>>, Error> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    for delimiter in *b",;\t" {
        let mut reader = csv::ReaderBuilder::new();
        reader
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All);
        let mut records = reader.from_reader(text.as_bytes()).into_records().flatten();
        let places = records.by_ref().find_map(|header| {
            let places = columns.map(|column| {
                header
                    .iter()
                    .position(|cell| cell.eq_ignore_ascii_case(column))
            });
            places[..required]
                .iter()
                .all(Option::is_some)
                .then_some(places)
        });
        let Some(places) = places else { continue };
        let rows = records
            .filter(|record| record.iter().any(|cell| !cell.is_empty()))
            .map(|record| {
                let cell = |place: Option<usize>| {
                    place
                        .and_then(|place| record.get(place))
                        .unwrap_or_default()
                        .to_owned()
                };
                (
                    record
                        .position()
                        .map_or(0, |position| line(&text, position)),
                    places.map(cell),
                )
            });
        return Ok(rows.collect());
    }
    let needed = columns[..required].join("`, `");
    Err(Error::Input(format!(
        "{name}: no row names the columns; the table needs a header with `{needed}`"
    )))
}

/// The reader counts the blank lines before a record as its start.
fn line(text: &str, position: &csv::Position) -> u64 {
    let rest = text.as_bytes().iter().skip(position.byte() as usize);
    position.line() + rest.take_while(|&&byte| byte == b'\n').count() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_table_reads_like_a_clean_one() {
        let cells = |text| -> Vec<_> {
            parse("t", text, ["test", "feature"], 1)
                .unwrap()
                .into_iter()
                .map(|row| row.1)
                .collect()
        };
        for text in [
            "test,feature\na,undo\n",
            "My labels;\r\n;\r\n Feature ;TEST\r\n\r\n\"undo\"; a\r\n;\r\n",
            "test\tfeature\ra\tundo",
        ] {
            assert_eq!(cells(text), [["a", "undo"]], "{text:?}");
        }
        assert!(
            parse("t", "a,undo", ["test"], 1)
                .unwrap_err()
                .to_string()
                .contains("a header with `test`")
        );
    }
}
