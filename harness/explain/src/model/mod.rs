//! What is expected of a run: learnt from passing logs, or written by hand.

mod alphabet;
mod specification;
mod steps;
mod store;

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub(crate) use self::alphabet::Alphabet;
pub(crate) use self::specification::Specification;
use crate::automaton::infer::infer;
use crate::automaton::{Automaton, dot_text};
use crate::error::{Error, Result};
use crate::lanes::{Lanes, View};
use crate::log::{Reader, Rules, Run, Shapes, Source};
use crate::{Options, Reading};

#[derive(Debug, Clone)]
pub(crate) struct PassingFile {
    pub path: PathBuf,
    /// A saved model has none: the file may have changed since.
    pub source: Option<Source>,
}

/// What is expected of a run.
#[derive(Debug, Clone)]
pub struct Model {
    pub(crate) reading: Reading,
    pub(crate) rules: Rules,
    pub(crate) shapes: Shapes,
    pub(crate) files: Vec<PassingFile>,
    pub(crate) runs: Vec<Run>,
    pub(crate) specification: Option<Specification>,
    pub(crate) warnings: Vec<String>,
}

impl Model {
    /// Reads passing logs. A path is a log, or a folder with logs at any depth.
    pub fn learn(passing: &[impl AsRef<Path>], reading: &Reading) -> Result<Self, Error> {
        let reader = Reader::new(reading, Rules::default())?;
        let mut model = Self::empty(reading.clone(), None);
        let mut seen = HashSet::new();
        for given in passing.iter().map(AsRef::as_ref) {
            for path in logs_in(given)? {
                if !seen.insert(path.canonicalize().unwrap_or(path.clone())) {
                    continue;
                }
                let source = Source::open(&path)?;
                if path != given && source.is_binary()? {
                    model
                        .warnings
                        .push(format!("{}: this binary file is left out", path.display()));
                    continue;
                }
                let runs = reader.read(
                    &source,
                    model.files.len(),
                    &mut model.shapes,
                    &mut model.warnings,
                )?;
                if runs.is_empty() {
                    model
                        .warnings
                        .push(format!("{}: this empty log is left out", path.display()));
                    continue;
                }
                model.runs.extend(runs);
                model.files.push(PassingFile {
                    path,
                    source: Some(source),
                });
            }
        }
        if model.runs.is_empty() {
            let names: Vec<_> = passing
                .iter()
                .take(3)
                .map(|path| path.as_ref().display().to_string())
                .collect();
            return Err(Error(format!(
                "{}: the passing logs are empty, or there are none; give the log of at least one good run",
                names.join(", ")
            )));
        }
        Ok(model)
    }

    fn empty(reading: Reading, specification: Option<Specification>) -> Self {
        Self {
            reading,
            rules: Rules::default(),
            shapes: Shapes::default(),
            files: Vec::new(),
            runs: Vec::new(),
            specification,
            warnings: Vec::new(),
        }
    }

    /// Opens a saved model or a specification. What `reading` sets replaces what the model
    /// remembers, for the failing log.
    pub fn open(path: &Path, reading: &Reading) -> Result<Self, Error> {
        if !path
            .metadata()
            .map_err(|error| Error::at(path, error))?
            .is_file()
        {
            return Err(Error::at(path, "a model must be a regular file"));
        }
        let mut is_json = false;
        let first_line = Source::open(path)?.lines(|_, line| {
            is_json = line.trim_start().starts_with('{');
            if line.is_empty() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        first_line.map_err(|_| {
            Error::at(
                path,
                "this is neither a saved model nor a specification in TOML",
            )
        })?;
        let mut model = if is_json {
            store::open(path)?
        } else {
            Self::empty(Reading::default(), Some(Specification::read(path)?))
        };
        if reading.values && !model.reading.values {
            return Err(Error::at(
                path,
                "this model does not know how values recur; save one with --values",
            ));
        }
        model.reading.format = reading.format.clone().or(model.reading.format);
        model.reading.split = reading.split.clone().or(model.reading.split);
        Ok(model)
    }

    /// Writes a model that was learnt, for [`Self::open`].
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        if self.specification.is_some() {
            return Err(Error(
                "a specification is already a model, and cannot be saved as another".to_owned(),
            ));
        }
        store::save(self, path)
    }

    /// The automaton, or that of each component, in Graphviz's DOT language.
    pub fn dot(&self, options: &Options) -> Result<String, Error> {
        options.check()?;
        let alphabet = Alphabet::new(&self.shapes.all, self);
        let runs: Vec<_> = self.runs.iter().collect();
        let mut dot = "digraph model {\n".to_owned();
        for (lane, automaton) in self.automata(&runs, &alphabet, options)? {
            let first = automaton.edges(0).first().filter(|_| options.per_component);
            let component = first.map_or(String::new(), |edge| {
                alphabet.component_name(edge.symbol.into())
            });
            let _ = writeln!(
                dot,
                "  subgraph cluster{lane} {{\n    label={};",
                dot_text(&component)
            );
            automaton.write_dot(
                lane as usize,
                |symbol| alphabet.name(symbol.into()),
                &mut dot,
            );
            dot.push_str("  }\n");
        }
        Ok(dot + "}\n")
    }

    pub(crate) fn view(&self, options: &Options) -> View {
        if options.per_component && self.specification.is_none() {
            View::Component
        } else {
            View::Whole
        }
    }

    /// The automaton of each lane of [`Self::view`].
    pub(crate) fn automata(
        &self,
        runs: &[&Run],
        alphabet: &Alphabet,
        options: &Options,
    ) -> Result<BTreeMap<u32, Automaton>> {
        if let Some(specification) = &self.specification {
            return Ok(BTreeMap::from([(0, specification.automaton.clone())]));
        }
        let mut traces: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for run in runs {
            for lane in Lanes::new(self.view(options), &run.events, alphabet, |_| true).iter() {
                traces
                    .entry(lane.id())
                    .or_default()
                    .push(lane.symbols(&run.events, alphabet));
            }
        }
        let automaton = |(lane, mut traces): (u32, Vec<_>)| {
            if traces.len() < runs.len() {
                traces.push(Vec::new());
            }
            Ok((lane, infer(&traces, options)?))
        };
        traces.into_iter().map(automaton).collect()
    }
}

/// The path itself, or the files below a folder that are not hidden, in the order of their names.
pub(crate) fn logs_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let paths = shown.map(|entry| {
        entry
            .map(|entry| entry.into_path())
            .map_err(|error| Error::at(path, error))
    });
    paths
        .filter(|path| path.as_ref().map_or(true, |path| path.is_file()))
        .collect()
}
