//! One run of the tool.

use std::io;
use std::process::Command;
use std::time::{Duration, Instant};

use reprise_process::Output;
use reprise_trial::{Block, Context, Error, Outcome, Result, Row};

use super::{Params, metrics};

/// The tool's output, if it succeeds.
pub(super) fn run(params: &Params, context: &Context, task: &Row) -> Result<String> {
    let output = start(params, context, task, |command, timeout| {
        reprise_process::run(command, timeout)
    })?;
    if output.success() {
        return Ok(output.stdout_text().into_owned());
    }
    Err(failed(
        &output,
        metrics::read(&output.stdout_text()),
        context,
    ))
}

/// Gives `run` the tool's command and the time that is left.
pub(super) fn start(
    params: &Params,
    context: &Context,
    task: &Row,
    run: impl FnOnce(&mut Command, Option<Duration>) -> io::Result<Output>,
) -> Result<Output> {
    let names: Vec<_> = task.keys().map(String::as_str).collect();
    let words = params.expand(&params.run, &names, |name| match name {
        "subject" => {
            let subject = context.subject()?;
            Ok(context.setup(|| subject.path())?.to_string_lossy().into())
        }
        "case" => Ok(context.case()?.into()),
        "seed" => Ok(context.seed().get().into()),
        _ => Ok(task[name].clone()),
    })?;
    let (program, arguments) = words.split_first().ok_or("`run` is empty")?;
    let folder = context.folder();
    let mut command = Command::new(if program.contains('/') {
        folder.join(program)
    } else {
        program.into()
    });
    let timeout = context
        .deadline()
        .map(|deadline| deadline.saturating_duration_since(Instant::now()));
    run(command.args(arguments).current_dir(folder), timeout)
        .map_err(|error| format!("cannot start `{program}`: {error}").into())
}

/// Why the tool failed. The trial keeps `outcome`, with the end of what the tool printed.
pub(super) fn failed(output: &Output, mut outcome: Outcome, context: &Context) -> Error {
    for (name, text) in [
        ("output", output.stdout_text()),
        ("error output", output.stderr_text()),
    ] {
        if !text.trim().is_empty() {
            outcome.detail(Block::text(format!("The end of the {name}:")));
            outcome.detail(Block::code("text", tail(text.trim_end(), 4000)));
        }
    }
    context.best_so_far(&outcome);
    failure(output).into()
}

fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

fn failure(output: &Output) -> String {
    let errors = output.stderr_text();
    match errors.lines().map(str::trim).rfind(|line| !line.is_empty()) {
        Some(line) => format!("{}: {}", output.end, &line[..line.floor_char_boundary(300)]),
        None => output.end.to_string(),
    }
}
