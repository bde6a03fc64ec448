//! The runner: a process that runs one trial after another, and can be killed if one hangs.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use reprise_process::{Meter, Usage};
use reprise_subject::Subject;
use reprise_trial::{AnyTechnique, Context, Event, Outcome};

use crate::journal::write_line;
use crate::protocol::{Reply, Request, seconds};

/// Runs the trials that arrive on standard input, until it ends.
pub fn serve(mut techniques: Vec<Box<dyn AnyTechnique>>) -> io::Result<()> {
    let (input, output) = reprise_process::take_standard_streams()?;
    let mut subjects = HashMap::new();
    for line in BufReader::new(input).lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let technique = techniques
            .iter_mut()
            .find(|technique| technique.name() == request.technique);
        let technique = technique.ok_or_else(|| io::Error::other("unknown technique"))?;
        let subject = request.subject.as_ref().map(|reference| {
            let entry = subjects.entry(reference.clone());
            entry
                .or_insert_with(|| Subject::load(reference, &request.folder))
                .as_ref()
        });
        write_line(&output, &Reply::Started)?;
        let reply = match subject.transpose() {
            Ok(subject) => attempt(&request, technique.as_mut(), subject, &output),
            Err(error) => {
                let (failure, zero) = (Some(error.to_string()), Duration::ZERO);
                Reply::Ended(
                    request
                        .record(Outcome::default(), failure, zero, zero)
                        .into(),
                )
            }
        };
        write_line(&output, &reply)?;
    }
    Ok(())
}

/// What the events of a trial have told so far.
#[derive(Default)]
struct Progress {
    best: Outcome,
    cpu_before_setup: Duration,
    setup_cpu: Duration,
}

fn attempt(
    request: &Request,
    technique: &mut dyn AnyTechnique,
    subject: Option<&Subject>,
    output: &File,
) -> Reply<'static> {
    let external = technique.external();
    let meter = Meter::start();
    let usage = || {
        let reading = meter.read();
        reading.children
            + if external {
                Usage::default()
            } else {
                reading.own
            }
    };
    let progress = Mutex::new(Progress::default());
    let listener = |event: Event| {
        let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
        let reply = match event {
            Event::SetupStarted => {
                progress.cpu_before_setup = usage().cpu;
                Reply::SetupStarted
            }
            Event::SetupEnded => {
                let spent = usage().cpu.saturating_sub(progress.cpu_before_setup);
                progress.setup_cpu += spent;
                Reply::SetupEnded
            }
            Event::Best(outcome) => {
                progress.best = outcome.clone();
                Reply::Best(Cow::Borrowed(outcome))
            }
        };
        // If the supervisor has gone, its watchdog is about to end this process.
        let _ = write_line(output, &reply);
    };
    let mut context = Context::new(request.seed)
        .with_jobs(request.jobs)
        .with_folder(&request.folder)
        .with_timeout(request.timeout)
        .with_listener(&listener);
    if let Some(subject) = subject {
        context = context.with_subject(subject, request.case.as_deref());
    }

    let result = catch_unwind(AssertUnwindSafe(|| {
        technique.run(&request.params, &context)
    }));

    let (time, setup, usage) = (context.elapsed(), context.setup_time(), usage());
    let progress = progress
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    let reply = if result.is_ok() {
        Reply::Ended
    } else {
        Reply::Panicked
    };
    let (outcome, failure) = match result {
        Ok(Ok(outcome)) => (outcome, None),
        Ok(Err(error)) => (progress.best, Some(error.to_string())),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text
                .or(panic.downcast_ref::<&str>().copied())
                .unwrap_or_default();
            (
                progress.best,
                Some(format!("the technique panicked: {text}")),
            )
        }
    };
    let mut record = request.record(outcome, failure, time, setup);
    record.cpu_seconds = Some(seconds(usage.cpu.saturating_sub(progress.setup_cpu)));
    record.peak_bytes = Some(usage.peak_bytes).filter(|&bytes| bytes > 0);
    reply(record.into())
}
