//! Writes all that a results folder holds besides its journal.

use std::path::Path;

use reprise_document::Problem;
use reprise_experiment::{Error, Frames, Manifest, Results};

use crate::figure::{Exporter, FigureSpec, Palette};
use crate::outputs::Outputs;
use crate::page::{self, PageFigure};
use crate::source::Data;
use crate::table::Table;
use crate::{Layout, defaults, details};

/// A report that has been written.
#[derive(Debug)]
pub struct Report {
    tables: Vec<Table>,
    errors: Vec<reprise_document::Error>,
    warnings: Vec<String>,
}

pub(crate) fn left_out_note(count: usize) -> Option<String> {
    match count {
        0 => None,
        1 => Some("1 trial failed or timed out, and is left out.".to_owned()),
        _ => Some(format!(
            "{count} trials failed or timed out, and are left out."
        )),
    }
}

impl Report {
    /// Writes the manifest, the data, the details, the tables, the figures and the page.
    pub fn write(
        folder: &Path,
        manifest: &Manifest,
        results: &Results,
        layout: &Layout,
    ) -> Result<Self, Error> {
        let mut outputs = Outputs::open(folder)?;
        let frames = results.frames();
        write_data(&mut outputs, manifest, results, &frames)?;
        let plan = results.plan();
        let data = Data::new(
            &frames,
            plan,
            plan.is_open_ended() && results.counts().done == 0,
        );
        let mut report = Self {
            tables: Vec::new(),
            errors: Vec::new(),
            warnings: results.warnings(),
        };
        report.write_tables(&mut outputs, &data, layout)?;
        let figures = report.write_figures(&mut outputs, &data, layout)?;
        let notices = report
            .errors
            .iter()
            .map(ToString::to_string)
            .chain(report.warnings.clone());
        let page = page::render(
            manifest,
            results,
            layout,
            &report.tables,
            &figures,
            notices.collect(),
        );
        outputs.write_bytes("report.html", page)?;
        outputs.remove_stale()?;
        Ok(report)
    }

    fn write_tables(
        &mut self,
        outputs: &mut Outputs,
        data: &Data,
        layout: &Layout,
    ) -> Result<(), Error> {
        let specs = if layout.tables.is_empty() {
            &defaults::tables(data)
        } else {
            &layout.tables
        };
        for (i, spec) in specs.iter().enumerate() {
            match spec.build(data) {
                Ok(table) => {
                    let stem = outputs.free_stem("tables", &table.name, "md");
                    outputs.write_bytes(&format!("{stem}.md"), table.markdown())?;
                    outputs.write_bytes(&format!("{stem}.tex"), table.latex())?;
                    outputs.write(&format!("{stem}.csv"), |file| table.write_csv(file))?;
                    self.tables.push(table);
                }
                Err(problem) => self.errors.push(layout.locate("table", i, problem)),
            }
        }
        Ok(())
    }

    fn write_figures(
        &mut self,
        outputs: &mut Outputs,
        data: &Data,
        layout: &Layout,
    ) -> Result<Vec<PageFigure>, Error> {
        let specs = if layout.figures.is_empty() {
            &defaults::figures(data)
        } else {
            &layout.figures
        };
        let exporter = Exporter::new();
        let mut palette = Palette::new();
        let mut draw = |spec: &FigureSpec| {
            let plot = spec.plot(data)?;
            let images = exporter.export(&plot.draw(&mut palette));
            Ok((
                plot,
                images.map_err(|error| {
                    Problem::new(&[], format!("cannot draw this figure: {error}"))
                })?,
            ))
        };
        let mut figures = Vec::new();
        for (i, spec) in specs.iter().enumerate() {
            match draw(spec) {
                Ok((plot, images)) => {
                    let stem = outputs.free_stem("figures", &spec.name, "svg");
                    outputs.write_bytes(&format!("{stem}.svg"), &images.svg)?;
                    outputs.write_bytes(&format!("{stem}.png"), &images.png)?;
                    outputs.write_bytes(&format!("{stem}.pdf"), &images.pdf)?;
                    let title = spec.title.clone().unwrap_or_else(|| plot.description());
                    let notes = spec
                        .note
                        .iter()
                        .cloned()
                        .chain(left_out_note(plot.left_out));
                    figures.push(PageFigure::new(title, stem, notes.collect(), &images));
                }
                Err(Problem { .. }) if layout.figures.is_empty() => {
                    self.warnings.push("there are too many configurations for a default figure; describe one with [[figure]]".to_owned());
                    break;
                }
                Err(problem) => self.errors.push(layout.locate("figure", i, problem)),
            }
        }
        Ok(figures)
    }

    /// The tables, for a terminal.
    pub fn tables_as_text(&self) -> String {
        self.tables
            .iter()
            .map(Table::text)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The tables and figures that could not be made, and why.
    pub fn errors(&self) -> &[reprise_document::Error] {
        &self.errors
    }

    /// What makes the results doubtful.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn write_data(
    outputs: &mut Outputs,
    manifest: &Manifest,
    results: &Results,
    frames: &Frames,
) -> Result<(), Error> {
    outputs.write("manifest.json", |file| manifest.write(file))?;
    outputs.write("trials.csv", |file| frames.trials.write_csv(file))?;
    outputs.write("trials.parquet", |file| frames.trials.write_parquet(file))?;
    for (name, table) in &frames.observations {
        let stem = outputs.free_stem("observations", name, "parquet");
        outputs.write(&format!("{stem}.parquet"), |file| {
            table.frame.write_parquet(file)
        })?;
    }
    for (trial, record) in results
        .ended()
        .filter(|(_, record)| !record.outcome.details.is_empty())
    {
        outputs.write_bytes(
            &format!("details/{}.md", trial.id),
            details::markdown(trial, record),
        )?;
    }
    Ok(())
}
