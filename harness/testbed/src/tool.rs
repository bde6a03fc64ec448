//! Running compilers, build tools and test runners.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use reprise_process::{End, Output};

use crate::Error;

/// Runs a tool. Ctrl-C ends a run that it arrives in, but not one that starts later to confirm the
/// best result so far.
pub(crate) fn execute(command: &mut Command, limit: Duration) -> Result<Output, Error> {
    let program = command.get_program().display().to_string();
    let run = reprise_process::Run::new(command).timeout(limit);
    let run = if reprise_process::interrupted() {
        run.uninterruptible()
    } else {
        run
    };
    match run.finish() {
        Ok(output) if output.end == End::Interrupted => Err(Error::Interrupted),
        other => other.map_err(|cause| Error::Tool { program, cause }),
    }
}

/// The end of what a tool printed, and how it ended.
pub(crate) fn log(output: &Output) -> String {
    const LINES: usize = 25;
    let text = output.stdout_text() + output.stderr_text();
    let lines: Vec<_> = text.trim_end().lines().collect();
    let end = match output.end {
        End::Exited(status) => status.to_string(),
        _ => format!("stopped after {:.0?}", output.elapsed),
    };
    format!(
        "{}\n({end})",
        lines[lines.len().saturating_sub(LINES)..].join("\n")
    )
    .trim_start()
    .to_owned()
}

/// The exit status, unless a signal or a limit ended the tool.
pub(crate) fn status(output: &Output) -> Option<i32> {
    match output.end {
        End::Exited(status) => status.code(),
        _ => None,
    }
}

/// Where a program on the PATH really lies.
pub(crate) fn on_path(program: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let mut places = std::env::split_paths(&path).map(|folder| folder.join(program));
    places.find(|place| place.is_file())?.canonicalize().ok()
}

/// After this long, a run on a variant counts as endless.
pub(crate) fn time_limit(usual: Duration) -> Duration {
    usual * 5 + Duration::from_secs(4)
}
