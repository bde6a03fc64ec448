//! What people do without a model. Each gives the JSON of `reprise explain`, in the order of the log.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Value, json};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::Model;
use crate::error::Result;
use crate::log::mask::masked;
use crate::log::{Reader, Source};
use crate::template::Templates;

fn answer<'a>(claims: impl Iterator<Item = (&'a str, [u32; 2])>) -> Value {
    let claims: Vec<_> = claims
        .map(|(pattern, lines)| json!({"score": 1.0, "type": pattern, "lines": lines}))
        .collect();
    json!({"interpretations": claims})
}

pub(super) fn first_error(failing: &Path) -> Result<Value> {
    let first = Source::open(failing)?
        .all_lines()?
        .iter()
        .position(|line| line.to_lowercase().contains("error"));
    Ok(answer(
        first
            .map(|at| ("insertion", [at as u32 + 1; 2]))
            .into_iter(),
    ))
}

pub(super) fn diff(failing: &Path, passing: &Path) -> Result<Value> {
    let [old, new] = [
        Source::open(passing)?.all_lines()?,
        Source::open(failing)?.all_lines()?,
    ]
    .map(|lines| lines.iter().map(|line| masked(line)).collect::<Vec<_>>());
    let hunks = capture_diff_slices(Algorithm::Myers, &old, &new)
        .into_iter()
        .filter_map(|op| {
            let (tag, _, range) = op.as_tag_tuple();
            let pattern = match tag {
                DiffTag::Equal => return None,
                DiffTag::Delete if range.start == new.len() => "early-termination",
                DiffTag::Delete => "deletion",
                DiffTag::Insert => "insertion",
                DiffTag::Replace => "replacement",
            };
            let first = new.len().min(range.start + 1);
            Some((pattern, [first as u32, first.max(range.end) as u32]))
        });
    Ok(answer(hunks))
}

pub(super) fn unseen_templates(failing: &Path, model: &Model) -> Result<Value> {
    let (mut shapes, mut templates) = (model.shapes.clone(), Templates::default());
    templates.extend(&shapes.all);
    let mut seen: HashSet<_> = templates.of_shape.iter().copied().collect();
    let runs = Reader::new(&model.reading, model.rules)?.read(
        &Source::open(failing)?,
        0,
        &mut shapes,
        &mut Vec::new(),
    )?;
    templates.extend(&shapes.all);
    let unseen = runs
        .iter()
        .flat_map(|run| &run.events)
        .filter(|event| seen.insert(templates.of_shape[event.shape as usize]));
    Ok(answer(unseen.map(|event| {
        ("insertion", [event.line, event.last_line()])
    })))
}
