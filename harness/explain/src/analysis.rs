//! Explains a failing log by a model.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use crate::conformance::Conformance;
use crate::contrast::Contrast;
use crate::describe::Describer;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::log::{Reader, Rules, Run, Shapes, Source};
use crate::model::Alphabet;
use crate::{Explanation, Model, Options, Ranking};

const MOST_INTERPRETATIONS: usize = 1000;

/// What finds the anomalies of a run.
enum Detector<'a> {
    Contrast(Box<Contrast<'a>>),
    Automata(Conformance<'a>),
}

/// A failing log as it was read. The shapes and warnings start with the model's.
struct Failing {
    runs: Vec<Run>,
    shapes: Shapes,
    warnings: Vec<String>,
}

impl Model {
    /// Finds the anomalies of a failing log, and ranks their interpretations. `-` is standard input.
    pub fn explain(&self, failing: &Path, options: &Options) -> Result<Explanation, Error> {
        self.analyse(failing, options, None)
    }

    /// Interprets the anomalies that another detector found at these lines of a failing log, as
    /// AVA-core does: by the automaton and the paper's scores, whatever [`Options::ranking`] says.
    /// A line past the last event stands for the end of the run.
    pub fn interpret(
        &self,
        failing: &Path,
        anomalies: &[u32],
        options: &Options,
    ) -> Result<Explanation, Error> {
        self.analyse(
            failing,
            &Options {
                ranking: Ranking::Ava,
                ..options.clone()
            },
            Some(anomalies),
        )
    }

    fn analyse(
        &self,
        path: &Path,
        options: &Options,
        chosen: Option<&[u32]>,
    ) -> Result<Explanation> {
        options.check()?;
        let failing = Source::open(path)?;
        let Failing {
            runs,
            shapes,
            mut warnings,
        } = self.read(&failing)?;
        if runs.is_empty() {
            return Err(Error::at(
                path,
                "the failing log is empty; the program may not have started, or may log elsewhere",
            ));
        }
        let passing = self.passing_runs(path, &mut warnings);
        let alphabet = Alphabet::new(&shapes.all, self);
        let mut findings: Vec<(usize, Finding)> = Vec::new();
        let mut omitted = 0;
        let detector = if options.ranking == Ranking::Contrast && self.specification.is_none() {
            Detector::Contrast(Box::new(Contrast::learn(
                &passing,
                self.reading.values,
                &alphabet,
                options,
            )))
        } else {
            Detector::Automata(Conformance::learn(self, &passing, &alphabet, options)?)
        };
        for (number, run) in runs.iter().enumerate() {
            Error::if_interrupted()?;
            let found = match &detector {
                Detector::Contrast(contrast) => contrast.interpret(&run.events),
                Detector::Automata(automata) => {
                    automata.interpret(&run.events, chosen, &mut warnings)
                }
            };
            findings.extend(found.into_iter().map(|finding| (number, finding)));
            if findings.len() > 4 * MOST_INTERPRETATIONS || number + 1 == runs.len() {
                findings.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
                omitted += findings.len().saturating_sub(MOST_INTERPRETATIONS);
                findings.truncate(MOST_INTERPRETATIONS);
            }
        }
        if self.is_foreign(&runs, &passing, &alphabet) {
            warnings.push(format!("{}: hardly any of its events are expected, so it comes from another program, or from a run that failed at once; all scores are halved", path.display()));
            findings
                .iter_mut()
                .for_each(|(_, finding)| finding.score *= 0.5);
        }

        let mut numbers = HashMap::default();
        for (run, finding) in &mut findings {
            let next = numbers.len() + 1;
            finding.anomaly = *numbers.entry((*run, finding.anomaly)).or_insert(next);
        }
        let describer = Describer::new(&alphabet, &passing, &self.files);
        let interpretations = findings.into_iter().map(|(run, mut finding)| {
            finding.cause = finding
                .cause
                .and_then(|cause| numbers.get(&(run, cause)).copied());
            describer.describe(&finding, &runs[run].events)
        });
        warnings.dedup();
        Ok(Explanation {
            interpretations: interpretations.collect(),
            omitted,
            passing_runs: passing.len(),
            warnings,
            failing,
        })
    }

    fn read(&self, source: &Source) -> Result<Failing> {
        let read = |rules| -> Result<_> {
            let (mut shapes, mut warnings) = (self.shapes.clone(), self.warnings.clone());
            let runs =
                Reader::new(&self.reading, rules)?.read(source, 0, &mut shapes, &mut warnings)?;
            Ok(Failing {
                runs,
                shapes,
                warnings,
            })
        };
        let failing = read(self.rules)?;
        let Some(specification) = &self.specification else {
            return Ok(failing);
        };
        // A specification does not say for which rules it was written, so the better fit counts.
        let fit = |Failing { shapes, .. }: &Failing| {
            let known = shapes
                .all
                .iter()
                .filter_map(|shape| specification.symbol(shape));
            known.collect::<HashSet<_>>().len()
        };
        if fit(&failing) * 2 > specification.events.len().min(failing.shapes.all.len()) {
            return Ok(failing);
        }
        let wrapped = read(Rules::First)?;
        Ok(if fit(&wrapped) > fit(&failing) {
            wrapped
        } else {
            failing
        })
    }

    /// The runs to compare with. A folder of passing logs may hold the failing one too.
    fn passing_runs(&self, failing: &Path, warnings: &mut Vec<String>) -> Vec<&Run> {
        let real = failing
            .canonicalize()
            .ok()
            .filter(|_| failing != Path::new("-"));
        let own = self.files.iter().position(|file| {
            file.source.is_some() && real.is_some() && file.path.canonicalize().ok() == real
        });
        let runs: Vec<_> = self
            .runs
            .iter()
            .filter(|run| Some(run.file) != own || self.files.len() == 1)
            .collect();
        if own.is_some() {
            let fate = if self.files.len() == 1 {
                "is compared with itself"
            } else {
                "is left out of them"
            };
            warnings.push(format!(
                "{}: the failing log is among the passing logs, and {fate}",
                failing.display()
            ));
        }
        if runs.len() == 1 {
            warnings.push("there is only one passing run, so what varies between good runs cannot be told from a fault; give more, or --split a file that holds many".to_owned());
        }
        runs
    }

    fn is_foreign(&self, failing: &[Run], passing: &[&Run], alphabet: &Alphabet) -> bool {
        let symbols = |runs: &mut dyn Iterator<Item = &Run>| {
            runs.flat_map(|run| &run.events)
                .map(|event| alphabet.symbol(event))
                .collect::<HashSet<_>>()
        };
        let (observed, usual) = (
            symbols(&mut failing.iter()),
            symbols(&mut passing.iter().copied()),
        );
        let is_known = |symbol| {
            usual.contains(&symbol)
                || self
                    .specification
                    .as_ref()
                    .is_some_and(|specification| specification.has(symbol))
        };
        let known = observed.iter().filter(|&&symbol| is_known(symbol)).count();
        let starts_as_usual = failing[0]
            .events
            .iter()
            .take(3)
            .any(|event| is_known(alphabet.symbol(event)));
        known == 0 || known * 5 < observed.len() && known * 2 < usual.len() && !starts_as_usual
    }
}
