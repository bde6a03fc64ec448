//! What each trial found and observed, in chunks that the page's script unpacks when it needs one.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;
use reprise_experiment::{Ended, Frames};
use serde::Serialize;
use serde_json::{Value, json};

use super::script_json;
use super::trials::Exact;

pub(super) const TRIALS_A_CHUNK: usize = 64;
/// The first chunks stay plain, so that a search of the file finds their text.
const PLAIN_BYTES: usize = 2 << 20;
const MAX_BYTES: usize = 48 << 20;
/// Of one table of one trial.
const MAX_OBSERVATIONS: usize = 1000;

#[derive(Serialize)]
pub(super) struct Chunk {
    number: usize,
    /// `plain`, `gzip`, or `absent` once the page is full.
    form: &'static str,
    text: String,
}

fn of_trial(frames: &Frames, row: usize, record: &Ended) -> Value {
    let tables = frames.observations.iter().filter_map(|(name, table)| {
        let [first, end] =
            [row, row + 1].map(|row| table.trial_rows.partition_point(|&own| own < row));
        let columns = || table.frame.columns().skip(1);
        let cells =
            |i: usize| Vec::from_iter(columns().map(|(_, column)| Exact(&column.cells()[i])));
        (first < end).then(|| {
            json!({
                "name": name,
                "count": end - first,
                "columns": Vec::from_iter(columns().map(|(name, _)| name)),
                "rows": Vec::from_iter((first..end).take(MAX_OBSERVATIONS).map(cells)),
            })
        })
    });
    let tables = Vec::from_iter(tables);
    if tables.is_empty() && record.details.is_empty() && record.warnings.is_empty() {
        return Value::Null;
    }
    json!({"details": record.details, "warnings": record.warnings, "observations": tables})
}

fn packed(text: &str) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    let bytes = encoder
        .write_all(text.as_bytes())
        .and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(bytes.expect("memory takes every write"))
}

/// Of the trials that the page holds, each with its row. A chunk with nothing in it is left out.
pub(super) fn chunks(frames: &Frames, trials: &[(usize, &Ended)]) -> Vec<Chunk> {
    let (mut chunks, mut bytes) = (Vec::new(), 0);
    let parts = Vec::from_iter(trials.chunks(TRIALS_A_CHUNK).enumerate());
    for batch in parts.chunks(rayon::current_num_threads()) {
        let chunk = |&(number, trials): &(usize, &[(usize, &Ended)])| {
            if bytes >= MAX_BYTES {
                return Some((number, String::new()));
            }
            let found = Vec::from_iter(
                trials
                    .iter()
                    .map(|&(row, record)| of_trial(frames, row, record)),
            );
            (!found.iter().all(Value::is_null)).then(|| (number, script_json(&found)))
        };
        let texts: Vec<_> = batch
            .par_iter()
            .filter_map(chunk)
            .map(|(number, text)| (number, packed(&text), text))
            .collect();
        for (number, packed, plain) in texts {
            let (form, text) = match bytes {
                MAX_BYTES.. => ("absent", String::new()),
                _ if bytes + plain.len() <= PLAIN_BYTES => ("plain", plain),
                _ => ("gzip", packed),
            };
            bytes += text.len();
            chunks.push(Chunk { number, form, text });
        }
    }
    chunks
}
