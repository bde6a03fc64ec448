//! A saved model: the events of the passing runs without their text, as JSON. All else is learnt
//! from those again, so one file serves every ranking and option.

use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::iter::{repeat, zip};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Model, PassingFile};
use crate::Reading;
use crate::error::{Error, Result};
use crate::log::{Clock, Event, Rules, Run, Shape, Shapes};

const FORMAT: u32 = 1;

/// The fields of an event, in their order.
type SavedEvent = (u32, u16, u16, u32, u32, u32, u32);

#[derive(Serialize, Deserialize)]
struct Saved<Runs> {
    format: u32,
    reading: Reading,
    #[serde(default = "first_rules")]
    rules: Rules,
    files: Vec<PathBuf>,
    shapes: Vec<Shape>,
    runs: Runs,
}

fn first_rules() -> Rules {
    Rules::First
}

#[derive(Serialize, Deserialize)]
struct SavedRun {
    file: usize,
    events: Vec<SavedEvent>,
    /// One for each event. A model without them finds no delays.
    #[serde(default)]
    clocks: Vec<Clock>,
}

/// Converts one run at a time.
struct Lazily<'a>(&'a [Run]);

impl Serialize for Lazily<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = |e: &Event| {
            (
                e.line,
                e.more_lines,
                e.recurring,
                e.shape,
                e.message,
                e.thread,
                e.key,
            )
        };
        serializer.collect_seq(self.0.iter().map(|run| SavedRun {
            file: run.file,
            events: run.events.iter().map(fields).collect(),
            clocks: run.events.iter().map(|event| event.clock).collect(),
        }))
    }
}

fn check_format(path: &Path, found: u64) -> Result<()> {
    reprise_document::check_format("model", found, FORMAT)
        .map_err(|message| Error::at(path, message))
}

pub(super) fn save(model: &Model, path: &Path) -> Result<()> {
    let saved = Saved {
        format: FORMAT,
        reading: model.reading.clone(),
        rules: model.rules,
        files: model
            .files
            .iter()
            .map(|file| file.path.to_string_lossy().as_ref().into())
            .collect(),
        shapes: model.shapes.all.clone(),
        runs: Lazily(&model.runs),
    };
    let write = |file: &mut BufWriter<File>| {
        serde_json::to_writer(&mut *file, &saved)?;
        writeln!(file)
    };
    reprise_document::save_file(path, write).map_err(|error| Error::at(path, error))
}

/// As a stream, since a model may be larger than its events are in memory.
fn parse<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let file = File::open(path).map_err(|error| Error::at(path, error))?;
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file);
    serde_json::from_reader(BufReader::new(text)).map_err(|error| {
        Error::at(
            path,
            format!("this is not a saved model ({error}); save it again with --save-model"),
        )
    })
}

pub(super) fn open(path: &Path) -> Result<Model> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let saved = parse::<Saved<Vec<SavedRun>>>(path).or_else(|error| {
        check_format(path, parse::<Version>(path)?.format)?;
        Err(error)
    })?;
    check_format(path, saved.format.into())?;
    let event = |((line, more_lines, recurring, shape, message, thread, key), clock)| Event {
        line,
        more_lines,
        recurring,
        shape,
        message,
        thread,
        key,
        clock,
    };
    let runs: Vec<_> = saved
        .runs
        .into_iter()
        .map(|run| Run {
            file: run.file,
            events: zip(
                run.events,
                run.clocks.into_iter().chain(repeat(Clock::UNKNOWN)),
            )
            .map(event)
            .collect(),
        })
        .collect();
    let is_whole = |run: &Run| {
        run.file < saved.files.len()
            && !run.events.is_empty()
            && run
                .events
                .iter()
                .all(|event| (event.shape as usize) < saved.shapes.len())
    };
    if runs.is_empty() || !runs.iter().all(is_whole) {
        return Err(Error::at(
            path,
            "this model is damaged; save it again with --save-model",
        ));
    }
    Ok(Model {
        reading: saved.reading,
        rules: saved.rules,
        shapes: Shapes::from_saved(saved.shapes),
        files: saved
            .files
            .into_iter()
            .map(|path| PassingFile { path, source: None })
            .collect(),
        runs,
        specification: None,
        warnings: Vec::new(),
    })
}
