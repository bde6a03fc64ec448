//! The tables of a measured suite, and their files.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use reprise_frame::{Cell, Column, Frame, Kind};
use reprise_syntax::Level;
use reprise_testbed::Counted;
use serde_json::json;

use super::Measurement;
use crate::suite::{DESCRIPTION, FORMAT, LINES, checksums};
use crate::{Criterion, Error};

const LEVELS: [(Level, Criterion); 3] = [
    (Level::Function, Criterion::Function),
    (Level::Statement, Criterion::Statement),
    (Level::Branch, Criterion::Branch),
];
const FAULTS: &str = "faults.csv";

#[derive(Default)]
pub(super) struct Tables {
    /// The tests that failed or flaked.
    pub left_out: Vec<String>,
    tests: Table<3>,
    lines: BTreeMap<String, Vec<u32>>,
    faults: Table<2>,
    /// In the order of [`LEVELS`].
    spectra: [Table<3>; 3],
}

struct Table<const N: usize>([Vec<Cell>; N]);

impl<const N: usize> Default for Table<N> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Vec::new()))
    }
}

impl<const N: usize> Table<N> {
    fn push(&mut self, row: [Cell; N]) {
        self.0
            .iter_mut()
            .zip(row)
            .for_each(|(column, cell)| column.push(cell));
    }

    fn distinct(&self, column: usize) -> usize {
        self.0[column].iter().collect::<HashSet<_>>().len()
    }

    fn frame(self, names: [&str; N]) -> Frame {
        let mut frame = Frame::default();
        for (name, cells) in names.into_iter().zip(self.0) {
            let kind = match name {
                "count" | "checksum" => Kind::Int,
                "seconds" => Kind::Float,
                _ => Kind::Text,
            };
            frame.insert(name, Column::with_default_kind(kind, cells));
        }
        frame
    }
}

/// Only a suite that was measured before may be overwritten.
pub(super) fn check_folder(out: &Path) -> Result<(), Error> {
    match fs::read_dir(out).map(|mut entries| entries.next().is_some()) {
        Ok(true) if !out.join(DESCRIPTION).is_file() => Err(Error::at(
            out,
            "this folder holds other files; give a new or empty one",
        )),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::at(out, error)),
        _ => Ok(()),
    }
}

impl Tables {
    pub fn add_test(&mut self, name: &str, partition: &str, counted: Counted) {
        let test = Cell::from(name);
        for (entity, times) in counted.counts {
            let table = LEVELS
                .iter()
                .position(|(level, _)| *level == entity.level)
                .expect("every level has a table");
            self.spectra[table].push([
                test.clone(),
                Cell::Text(entity.name),
                Cell::Int(times as i64),
            ]);
        }
        let seconds = counted.time.map(|time| time.as_micros() as f64 / 1e6);
        self.tests.push([test, partition.into(), seconds.into()]);
    }

    pub fn add_file(&mut self, path: &str, text: &[u8]) {
        self.lines.insert(path.to_owned(), checksums(text));
    }

    pub fn add_fault<'a>(&mut self, name: &str, revealers: impl Iterator<Item = &'a str>) {
        revealers.for_each(|test| self.faults.push([name.into(), test.into()]));
    }

    pub fn sizes(&self) -> Measurement {
        let [functions, statements, branches] =
            self.spectra.each_ref().map(|table| table.distinct(1));
        let (tests, partitions, faults) = (
            self.tests.distinct(0),
            self.tests.distinct(1),
            self.faults.distinct(0),
        );
        Measurement {
            tests,
            partitions,
            functions,
            statements,
            branches,
            faults,
            ..Measurement::default()
        }
    }

    /// The files of an earlier measurement are replaced only when all the new ones are whole.
    pub fn write(self, out: &Path, measurement: &Measurement, seed: u64) -> Result<(), Error> {
        let write = || -> io::Result<()> {
            fs::create_dir_all(out)?;
            let draft = tempfile::tempdir_in(out)?;
            let create = |name: &str| File::create(draft.path().join(name));
            let description = json!({"format": FORMAT, "seed": seed, "measurement": measurement, "left_out": self.left_out});
            fs::write(draft.path().join(DESCRIPTION), format!("{description:#}\n"))?;
            self.tests
                .frame(["test", "partition", "seconds"])
                .write_csv(create("tests.csv")?)?;
            for (table, (_, criterion)) in self.spectra.into_iter().zip(LEVELS) {
                let mut file = BufWriter::new(create(&format!("{}.parquet", criterion.table()))?);
                table
                    .frame(["test", "entity", "count"])
                    .write_parquet(&mut file)?;
                file.into_inner()?;
            }
            let mut lines = Table::default();
            for (file, checksums) in &self.lines {
                let file = Cell::from(file.as_str());
                checksums
                    .iter()
                    .for_each(|it| lines.push([file.clone(), Cell::Int(i64::from(*it))]));
            }
            let mut file = BufWriter::new(create(&format!("{LINES}.parquet"))?);
            lines.frame(["file", "checksum"]).write_parquet(&mut file)?;
            file.into_inner()?;
            if measurement.faults > 0 {
                self.faults
                    .frame(["fault", "test"])
                    .write_csv(create(FAULTS)?)?;
            } else if had_seeded_faults(out) && out.join(FAULTS).exists() {
                fs::remove_file(out.join(FAULTS))?;
            }
            fs::read_dir(draft.path())?.try_for_each(|entry| {
                entry.and_then(|entry| fs::rename(entry.path(), out.join(entry.file_name())))
            })
        };
        write().map_err(|error| Error::at(out, error))
    }
}

/// A fault table that the user has added stays.
fn had_seeded_faults(out: &Path) -> bool {
    crate::suite::description(out)["measurement"]["faults"]
        .as_u64()
        .is_some_and(|faults| faults > 0)
}
