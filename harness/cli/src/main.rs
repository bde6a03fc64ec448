//! The `reprise` command: arguments, the list of techniques, progress and exit statuses.

mod arguments;
mod commands;
mod execution;
mod output;
mod progress;
mod techniques;

use std::process::ExitCode;

use clap::Parser;

/// Software-testing techniques, and a harness that runs them on real programs.
#[derive(Parser)]
#[command(name = "reprise", version)]
#[command(
    after_help = "Examples:\n  reprise equiv java.util.Stack --method 'pop()'\n  reprise init && reprise run experiment.toml"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// How a command ended. An error is bad input or a missing tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// It did its work.
    Done = 0,
    /// The answer is no, or trials failed.
    Negative = 1,
    /// The input was bad, or a tool is missing.
    BadInput = 2,
    /// The user pressed Ctrl-C.
    Interrupted = 130,
}

fn main() -> ExitCode {
    let exit = Cli::parse().command.run().unwrap_or_else(|error| {
        if reprise_process::interrupted() {
            output::message("interrupted");
            return Exit::Interrupted;
        }
        output::message(&format!("error: {error:#}"));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
