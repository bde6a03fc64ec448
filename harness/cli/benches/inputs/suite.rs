//! A suite of 100,000 tests and 20 million spectrum rows, in the folders `parquet` and `csv`.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use rand::{Rng, SeedableRng};
use reprise_frame::{Cell, Column, Frame};

const TESTS: usize = 100_000;
const PARTITIONS: usize = 50;
/// A test runs one entity of each module, and the first ones far more often than the last.
const MODULES: usize = 200;
const ENTITIES_PER_MODULE: usize = 250;

pub fn write(folder: &Path) -> std::io::Result<()> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let entities: Vec<Cell> = (0..MODULES * ENTITIES_PER_MODULE)
        .map(|i| format!("src/file.c:{i}").as_str().into())
        .collect();
    let mut tests = "test,partition\n".to_owned();
    let mut columns: [Vec<Cell>; 3] = Default::default();
    for test in 0..TESTS {
        tests += &format!("t{test},p{}\n", test % PARTITIONS);
        let name = Cell::from(format!("t{test}").as_str());
        for module in entities.chunks(ENTITIES_PER_MODULE) {
            columns[0].push(name.clone());
            columns[1].push(
                module[(random.random::<f64>().powi(3) * module.len() as f64) as usize].clone(),
            );
            columns[2].push(Cell::Int(random.random_range(1..20)));
        }
    }
    let mut spectra = Frame::default();
    for (name, cells) in ["test", "entity", "count"].into_iter().zip(columns) {
        spectra.insert(name, Column::new(cells));
    }
    for format in ["parquet", "csv"] {
        fs::create_dir(folder.join(format))?;
        fs::write(folder.join(format).join("tests.csv"), &tests)?;
        let mut file = BufWriter::new(File::create(
            folder.join(format).join(format!("spectra-branch.{format}")),
        )?);
        if format == "csv" {
            spectra.write_csv(&mut file)
        } else {
            spectra.write_parquet(&mut file)
        }?;
        file.flush()?;
    }
    Ok(())
}
