//! Writes all that a results folder holds besides its journal.

use std::path::Path;

use rayon::prelude::*;
use reprise_experiment::{Error, Frames, Manifest, Results, write_atomically};

use crate::figure::{Exporter, Palette};
use crate::headline::{self, Headline};
use crate::outputs::Outputs;
use crate::page::{self, PageFigure};
use crate::scorecard::Section;
use crate::source::Data;
use crate::table::Table;
use crate::{Layout, Scorecard, defaults, details, notes};

/// A report that has been written.
#[derive(Default)]
pub struct Report {
    pub(crate) description: Option<String>,
    pub(crate) headlines: Vec<Headline>,
    pub(crate) scorecard: Scorecard,
    pub(crate) tables: Vec<Table>,
    pub(crate) figures: Vec<PageFigure>,
    pub(crate) errors: Vec<reprise_document::Error>,
    pub(crate) warnings: Vec<String>,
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
        let mut frames = results.frames();
        write_data(&mut outputs, manifest, results, &frames)?;
        let (plan, counts) = (results.plan(), results.counts());
        let provisional = plan.is_open_ended() && counts.done == 0;
        let mut report = Self {
            description: layout.entries.description.clone(),
            warnings: results.warnings(),
            ..Self::default()
        };
        report
            .errors
            .extend(layout.derive(&mut frames, plan, provisional).err());
        let mut data = Data::new(&frames, plan, provisional);
        report.errors.extend(layout.direct(&mut data).err());
        report.write_findings(&mut outputs, &data, layout)?;
        report.write_tables(&mut outputs, &data, layout)?;
        report.write_figures(&mut outputs, &data, layout)?;
        outputs.write_bytes(
            "report.html",
            page::render(manifest, results, &data, &report),
        )?;
        outputs.remove_stale()?;
        Ok(report)
    }

    fn write_findings(
        &mut self,
        outputs: &mut Outputs,
        data: &Data,
        layout: &Layout,
    ) -> Result<(), Error> {
        let (entries, name) = (&layout.entries, data.plan.name());
        self.headlines = layout.each("number", &entries.number, &mut self.errors, |number| {
            number.compute(data)
        });
        let claims = layout.each("claim", &entries.claim, &mut self.errors, |claim| {
            claim.judge(data)
        });
        let findings = layout.each("finding", &entries.finding, &mut self.errors, |finding| {
            finding.judge(data)
        });
        self.scorecard = Scorecard::of(Section {
            paper: entries.paper.as_deref().unwrap_or(name).to_owned(),
            experiment: name.to_owned(),
            effort: notes::effort(data),
            findings,
            claims: claims.concat(),
        });
        for name in Scorecard::FILES {
            outputs.write(name, |file| self.scorecard.write_csv(name, file))?;
        }
        let macros = headline::macros(name, &self.headlines, self.scorecard.claims());
        let pending = notes::pending(data).map(|note| format!("% {note}\n"));
        outputs.write_bytes("macros.tex", pending.unwrap_or_default() + &macros)
    }

    fn write_tables(
        &mut self,
        outputs: &mut Outputs,
        data: &Data,
        layout: &Layout,
    ) -> Result<(), Error> {
        let specs = &layout.entries.table;
        self.tables = layout.each("table", specs, &mut self.errors, |spec| spec.build(data));
        if specs.is_empty() {
            let comparisons = defaults::comparisons(data);
            match comparisons.iter().map(|spec| spec.build(data)).collect() {
                Ok(tables) => self.tables = tables,
                Err(_) => self.warnings.push("there are too many configurations to compare them all; choose some in a [[table]] of `significance`".to_owned()),
            }
            let summary = [defaults::summary(data)];
            self.tables
                .extend(layout.each("table", &summary, &mut self.errors, |spec| spec.build(data)));
        }
        for table in &mut self.tables {
            table.stem = outputs.free_stem("tables", &table.name, "md");
            let stem = &table.stem;
            outputs.write_bytes(&format!("{stem}.md"), table.markdown())?;
            outputs.write_bytes(&format!("{stem}.tex"), table.latex())?;
            outputs.write(&format!("{stem}.csv"), |file| table.write_csv(file))?;
            self.warnings.extend(
                table
                    .warnings
                    .iter()
                    .map(|warning| format!("in the table `{}`, {warning}", table.name)),
            );
        }
        Ok(())
    }

    fn write_figures(
        &mut self,
        outputs: &mut Outputs,
        data: &Data,
        layout: &Layout,
    ) -> Result<(), Error> {
        let is_default = layout.figures.is_empty();
        let specs = if is_default {
            &defaults::figures(data)
        } else {
            &layout.figures
        };
        let mut errors = Vec::new();
        let plots = layout.each("figure", specs, &mut errors, |spec| {
            Ok((spec, spec.plot(data, &layout.entries.style)?))
        });
        if is_default && !errors.is_empty() {
            self.warnings.push("there are too many configurations for a default figure; describe one with [[figure]]".to_owned());
        } else {
            self.errors.extend(errors);
        }
        let (palette, exporter) = (
            Palette::new(plots.iter().map(|(_, plot)| plot)),
            Exporter::new(),
        );
        let drawings: Vec<_> = plots.iter().map(|(_, plot)| plot.draw(&palette)).collect();
        let images: Vec<_> = drawings
            .par_iter()
            .map(|drawing| exporter.export(drawing))
            .collect();
        for ((spec, plot), images) in plots.iter().zip(images) {
            let stem = outputs.free_stem("figures", &spec.name, "svg");
            let images = images.map_err(|cause| Error::Io {
                path: stem.clone().into(),
                cause: std::io::Error::other(cause),
            })?;
            outputs.write_bytes(&format!("{stem}.svg"), &images.svg)?;
            outputs.write_bytes(&format!("{stem}.png"), &images.png)?;
            outputs.write_bytes(&format!("{stem}.pdf"), &images.pdf)?;
            outputs.write(&format!("{stem}.csv"), |file| plot.write_data(file))?;
            let title = spec.title.clone().unwrap_or_else(|| plot.description());
            let empty = plot
                .why_empty
                .map(|reason| format!("This figure is empty: {reason}."));
            let notes = spec.note.iter().chain(&plot.notes).cloned().chain(empty);
            if let Some(reason) = plot
                .why_empty
                .filter(|_| !is_default && data.frames.trials.height() > 0)
            {
                self.warnings
                    .push(format!("in the figure `{}`, {reason}", spec.name));
            }
            self.figures
                .push(PageFigure::new(title, stem, notes.collect(), &images));
        }
        Ok(())
    }

    /// Its findings and claims.
    pub fn scorecard(&self) -> &Scorecard {
        &self.scorecard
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
    let folder = outputs.folder();
    let (csv, parquet) = rayon::join(
        || {
            write_atomically(&folder.join("trials.csv"), |file| {
                frames.trials.write_csv(file)
            })
        },
        || {
            write_atomically(&folder.join("trials.parquet"), |file| {
                frames.trials.write_parquet(file)
            })
        },
    );
    csv.and(parquet)?;
    for (name, table) in &frames.observations {
        let stem = outputs.free_stem("observations", name, "parquet");
        outputs.write(&format!("{stem}.parquet"), |file| {
            table.frame.write_parquet(file)
        })?;
    }
    for (trial, record) in results
        .ended()
        .filter(|(_, record)| !record.details.is_empty())
    {
        outputs.write_bytes(
            &format!("details/{}.md", trial.id),
            details::markdown(trial, record),
        )?;
    }
    Ok(())
}
